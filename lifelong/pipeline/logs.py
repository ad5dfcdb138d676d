"""A job's log, and the description of the job that lies beside it."""

from pathlib import Path

STARTED, FINISHED, FAILED = "The job has started.", "The job is done.", "The job failed: "
KILLED = (
    "it stopped without a message, so it was killed, by hand or at a limit of memory or time. "
    "Run again; finished jobs are kept."
)


def description_of(log: Path) -> Path:
    return log.with_suffix(".json")


def cause_of_failure(log: Path) -> str | None:
    """Why a job failed, or None if it finished or never started."""
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    if FAILED in text:
        return text.rpartition(FAILED)[2].strip()
    return KILLED if STARTED in text and FINISHED not in text else None
