"""Starting jobs: by a command, or on this machine more quickly, from warm processes."""

import json
import os
import shlex
import socket
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from io import BufferedRWPair
from pathlib import Path

from lifelong.cache.syntax import PACKAGE
from lifelong.pipeline.interruption import interrupted
from lifelong.pipeline.job import Job, components_in
from lifelong.pipeline.logs import KILLED

WORKER = "lifelong.pipeline.worker"

QUICK_SECONDS = 1
"""After a longer job the worker ends, which frees its memory and costs little by comparison."""


def shell_command(in_conda: bool) -> str:
    """The command of every rule, in Snakemake's notation. It imports the code that was hashed."""
    python, folder = sys.executable, PACKAGE.parent
    if in_conda:
        # A folder with lifelong alone in it, so that the libraries come from the environment.
        python, folder = "python", Path(".snakemake", "lifelong").absolute()
        folder.mkdir(parents=True, exist_ok=True)
        if (link := folder / PACKAGE.name).resolve() != PACKAGE.resolve():
            link.unlink(missing_ok=True)
            link.symlink_to(PACKAGE)
    command = shlex.join(["env", f"PYTHONPATH={_python_path(folder)}", python, "-P", "-m", WORKER])
    return command.replace("{", "{{").replace("}", "}}") + " {log:q} {threads}"


class Launcher:
    """Has one warm process for the cached jobs, and one for those that publish.

    Kept apart, the jobs that compute do not carry Matplotlib and pandas in their memory. A
    worker that has done a quick job waits for another of the same step.
    """

    def __init__(self) -> None:
        self._processes: dict[bool, _WarmProcess] = {}
        self._idle: dict[str, list[BufferedRWPair]] = defaultdict(list)
        self._lock = threading.Lock()

    def warm_up(self, jobs: Iterable[Job]) -> None:
        """Start importing for jobs that will run, while Snakemake is still busy."""
        jobs = list(jobs)
        if cached := [job for job in jobs if not job.stamp]:
            self._process_for(cached[0], ["lifelong.netcdf"])
        if publishing := [job for job in jobs if job.stamp]:
            self._process_for(publishing[0], [name for j in publishing for name in _modules(j)])

    def run(self, job: Job, log: Path, threads: int, report: Callable[[float], None]) -> str | None:
        """Do a job and wait for it. Returns why it failed, if it did."""
        if interrupted.is_set():
            return KILLED
        request = {"log": str(log), "threads": threads, "modules": _modules(job)}
        start = time.monotonic()
        with suppress(ConnectionError), ExitStack() as closing:
            worker = closing.enter_context(self._send(job, json.dumps(request).encode() + b"\n"))
            for message in map(json.loads, worker):
                if "share" in message:
                    report(message["share"])
                    continue
                was_quick = time.monotonic() < start + QUICK_SECONDS
                if message["cause"] is None and was_quick and _may_share_a_worker(job):
                    closing.pop_all()
                    self._idle[job.step].append(worker)
                return message["cause"]
        return KILLED

    def stop(self) -> None:
        while self._idle:
            for worker in self._idle.popitem()[1]:
                worker.close()
        while self._processes:
            self._processes.popitem()[1].stop()

    def _send(self, job: Job, request: bytes) -> BufferedRWPair:
        """Hand a request to an idle worker or to a new one, and return the line to that worker."""
        with self._lock:
            idle = self._idle[job.step]
            worker = idle.pop() if idle and _may_share_a_worker(job) else None
        if worker is None:
            ours, theirs = socket.socketpair()
            with ours, theirs:
                worker = ours.makefile("rwb")
                socket.send_fds(self._process_for(job, []).socket, [b"."], [theirs.fileno()])
        worker.write(request)
        worker.flush()
        return worker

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
        environment = os.environ | {"PYTHONPATH": _python_path(PACKAGE.parent)}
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
    components = components_in(job.arguments)
    return not job.stamp and all(component.is_built_in for component in components)


def _python_path(first: Path) -> str:
    return os.pathsep.join(filter(None, [str(first), os.environ.get("PYTHONPATH")]))
