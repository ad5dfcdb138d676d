"""Stopping a run at once, on Ctrl-C or SIGTERM."""

import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

import psutil

interrupted = threading.Event()


def stop_on_signals() -> None:
    """From now on, either signal ends the processes that the run has started, and then the run."""
    earlier = set(psutil.Process().children(recursive=True))

    def stop(*_: object) -> NoReturn:
        interrupted.set()
        for process in set(psutil.Process().children(recursive=True)) - earlier:
            with suppress(psutil.Error):
                process.terminate()
        sys.exit(1)  # Snakemake catches this, and cancels its jobs on a cluster.

    with suppress(ValueError):  # Only the main thread may handle signals.
        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)
