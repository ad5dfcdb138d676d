"""Starting a job on this machine quickly, from a process that has done the imports already."""

import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from shlex import quote

from lifelong.cache.syntax import PACKAGE
from lifelong.pipeline.causes import KILLED
from lifelong.pipeline.job import Job, Order, components_in

CLIENT = Path(__file__).with_name("client.sh")
QUICK_SECONDS = 1
"""After a longer job the worker ends, which frees its memory and costs little by comparison."""


def workers_environment(first_on_path: Path = PACKAGE.parent) -> dict[str, str]:
    """A worker imports the code that was hashed, and goes through a set in one fixed order."""
    folders = filter(None, [str(first_on_path), os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(folders), "PYTHONHASHSEED": "0"}


class Launcher:
    """Has one warm process for the cached jobs, and one for those that publish.

    Kept apart, the jobs that compute do not carry Matplotlib and pandas in their memory. A
    worker that has done a quick job waits for another of the same step. What a worker had to import
    in the middle of its job, the warm process imports for the workers to come.
    """

    def __init__(self) -> None:
        self._processes: dict[bool, _WarmProcess] = {}
        self._idle: dict[str, list[Connection]] = defaultdict(list)
        self._late_imports: dict[bool, list[str]] = defaultdict(list)
        self._lock = threading.Lock()

    def listen(self, do_job: Callable[[str, int], bool]) -> str:
        """Have `do_job(log, threads)` answer each `CLIENT`, and return that client's command."""
        self._folder = tempfile.TemporaryDirectory(prefix="lifelong-")  # Only its owner may enter.
        folder = Path(self._folder.name)
        os.mkfifo(folder / "requests")
        requests = os.fdopen(os.open(folder / "requests", os.O_RDWR), "rb")

        def answer(client: str, threads: str, log: str) -> None:
            reply, succeeded = folder / client, folder / f"{client}.succeeded"
            succeeded.unlink(missing_ok=True)  # An earlier client may have had the same number.
            with suppress(FileNotFoundError), reply.open("r+b", buffering=0) as pipe:
                try:
                    if do_job(log, int(threads)):
                        reply.rename(succeeded)
                finally:
                    reply.unlink(missing_ok=True)
                    pipe.write(b"\n")

        def serve() -> None:
            for line in requests:
                if request := os.fsdecode(line[:-1]):
                    words = request.split(" ", 2)
                    threading.Thread(target=answer, args=words, daemon=True).start()

        threading.Thread(target=serve, daemon=True).start()
        return f". {quote(str(CLIENT))}; lifelong_job {quote(str(folder))}"

    def warm_up(self, jobs: Iterable[Job]) -> None:
        """Start importing for jobs that will run, while Snakemake is still busy."""
        jobs = list(jobs)
        if cached := [job for job in jobs if not job.stamp]:
            self._process_for(cached[0], ["lifelong.netcdf"])
        if publishing := [job for job in jobs if job.stamp]:
            modules = [name for job in publishing for name in _modules(job)]
            self._process_for(publishing[0], modules)

    def run(self, order: Order, report: Callable[[float], None]) -> str | None:
        """Do a job and wait for it. Returns why it failed, if it did."""
        start, late_imports = time.monotonic(), self._late_imports[bool(order.job.stamp)]
        with suppress(OSError, EOFError), ExitStack() as closing:
            worker = closing.enter_context(self._worker_for(order.job))
            worker.send((order, _modules(order.job) + late_imports))
            while isinstance(message := worker.recv(), float):
                report(message)
            cause, imported = message
            late_imports += [name for name in imported if name not in late_imports]
            was_quick = time.monotonic() < start + QUICK_SECONDS
            if cause is None and was_quick and _may_share_a_worker(order.job):
                closing.pop_all()
                self._idle[order.job.step].append(worker)
            return cause
        return KILLED

    def stop(self) -> None:
        while self._idle:
            for worker in self._idle.popitem()[1]:
                worker.close()
        while self._processes:
            self._processes.popitem()[1].stop()

    def _worker_for(self, job: Job) -> Connection:
        """The connection to an idle worker, or to a new one."""
        with self._lock:
            if self._idle[job.step] and _may_share_a_worker(job):
                return self._idle[job.step].pop()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._process_for(job, []).socket, [b"."], [theirs.fileno()])
        return Connection(ours.detach())

    def _process_for(self, job: Job, modules: list[str]) -> "_WarmProcess":
        publishes = bool(job.stamp)
        with self._lock:
            if publishes not in self._processes or self._processes[publishes].has_ended():
                self._processes[publishes] = _WarmProcess(list(dict.fromkeys(modules)))
            return self._processes[publishes]


class _WarmProcess:
    def __init__(self, modules: list[str]) -> None:
        self.socket, theirs = socket.socketpair()
        command = [sys.executable, "-P", "-m", "lifelong.pipeline.warm_process", *modules]
        environment = os.environ | workers_environment()
        with theirs:
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), env=environment)

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def stop(self) -> None:
        self.socket.close()
        self._process.wait()


def _modules(job: Job) -> list[str]:
    """What a job imports from lifelong. A user's code is only ever imported by its own worker."""
    components = components_in(job.arguments)
    built_in = [component.source for component in components if component.is_built_in]
    return [f"lifelong.pipeline.steps.{job.step}", *built_in]


def _may_share_a_worker(job: Job) -> bool:
    """A user's code, or Matplotlib, could leave state behind that changes the next job's result."""
    return not (job.stamp or job.runs_users_code)
