"""Why a job failed, in the words that a user is shown, with the place if it was in a plug-in."""

import traceback
from bdb import BdbQuit
from pathlib import Path
from types import FrameType

from lifelong.atomic import WriteError
from lifelong.cache.code import is_installed
from lifelong.cache.syntax import PACKAGE
from lifelong.errors import LifelongError
from lifelong.plug_ins import IMPORTED_PACKAGES

STARTED, FINISHED, FAILED = "The job has started.", "The job is done.", "The job failed: "
KILLED = (
    "it stopped without a message, so it was killed, by hand or at a limit of memory or time. "
    "Run again; finished jobs are kept."
)
ADVICE_ON_WRITING = (
    "Free some space (`lifelong prune`, or `keep_tasks: false`) or change `output`, then run "
    "again; finished jobs are kept."
)
ADVICE_ON_DEBUGGING = (
    "A job of a run has no terminal for `breakpoint()`. To stop there, call "
    '`lifelong.compute("config.yaml", name)` in Python, with the name of the scenario or study.'
)


def explained(error: BaseException) -> str:
    place = place_in_plug_in(error)
    if isinstance(error, WriteError):
        if not (place and error.__cause__):
            return f"{error} {ADVICE_ON_WRITING}"
        error = error.__cause__  # A generator of tasks failed while its file was being written.
    words = str(error) if isinstance(error, LifelongError) else f"{type(error).__name__}: {error}"
    if isinstance(error, BdbQuit):
        words = ADVICE_ON_DEBUGGING
    return f"{words}\n  It was raised at {place}" if place else words


def cause_in_log(log: Path) -> str | None:
    """Why a job failed, or None if it finished or never started."""
    text = log.read_text(encoding="utf-8", errors="replace")
    if FAILED in text:
        return text.rpartition(FAILED)[2].strip()
    return KILLED if STARTED in text and FINISHED not in text else None


def place_in_plug_in(error: BaseException | None) -> str | None:
    """The last line of the user's code on the way to this error, or to one that led to it."""
    while error:
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if _is_a_plug_ins(frame):
                return f"{frame.f_code.co_filename}, line {line}, in {frame.f_code.co_name}"
        error = error.__cause__ or error.__context__
    return None


def _is_a_plug_ins(frame: FrameType) -> bool:
    path, package = Path(frame.f_code.co_filename), frame.f_globals.get("__name__", "")
    is_named = package.partition(".")[0] in IMPORTED_PACKAGES
    is_own = path.is_relative_to(PACKAGE)
    return path.is_file() and not is_own and (is_named or not is_installed(path))
