"""A process that imports libraries once, and then forks workers.

Importing NumPy and netCDF4 takes ten times as long as a small job's own work, and a fork takes
almost no time.

The `Launcher` starts this with one end of a socket as its standard input. For each worker it sends
a further connection through that socket. It carries an order and the modules to import for it, and
then from the worker the shares of the job that are done. Last come its cause of failure or None,
and the further modules that it needed. A worker takes orders until its connection is closed. When
the first socket closes, because the run ended or was killed, this process stops its workers and
exits.
"""

import gc
import importlib
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from lifelong.pipeline import worker
from lifelong.pipeline.job import Order
from lifelong.pipeline.provenance import installed_versions

FIRST_CALLS: dict[str, Callable[[Any], Any]] = {
    "numba": lambda numba: numba.njit(lambda: 0)(),
    "netCDF4": lambda netcdf: netcdf.Dataset("in memory", "w", memory=1).close(),
}
"""These libraries set themselves up at their first call, which is best made once for all jobs."""


def serve(launcher: socket.socket, modules: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C, the run stops its workers itself.
    worker.set_environment()
    _import(["lifelong.pipeline.calling", *modules])
    installed_versions()
    workers: set[int] = set()
    while descriptors := socket.recv_fds(launcher, 1, 1)[1]:
        with Connection(descriptors[0]) as connection:
            try:
                order, modules = connection.recv()
            except (EOFError, OSError):
                break  # The run was killed as it began to ask.
            _import(modules)
            if not (process := os.fork()):
                launcher.close()
                _work(connection, order)
        workers = {other for other in workers if not os.waitpid(other, os.WNOHANG)[0]} | {process}
    for process in workers:
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)


def _import(modules: list[str]) -> None:
    """An import that fails is left for the worker to meet, which reports it in the job's log."""
    gc.disable()  # Imports make many objects and no garbage.
    for name in modules:
        with suppress(Exception):
            importlib.import_module(name)
    for library in FIRST_CALLS.keys() & sys.modules.keys():
        FIRST_CALLS.pop(library)(sys.modules[library])
    gc.freeze()  # A worker then never copies their memory by looking for garbage in it.
    gc.enable()


def _work(connection: Connection, order: Order) -> NoReturn:
    try:
        os.open(os.devnull, os.O_RDONLY)  # It becomes the standard input, which is closed by now.
        packages = {name.partition(".")[0] for name in sys.modules}
        while True:
            earlier = set(sys.modules)
            cause = worker.work(order, connection.send)
            # A new package is not passed on, since one such as PyTorch would burden every job.
            late = [m for m in sys.modules if m not in earlier and m.partition(".")[0] in packages]
            connection.send((cause, [] if order.job.runs_users_code else late))
            order, _ = connection.recv()  # This raises EOFError when there are no more.
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve(socket.socket(fileno=sys.stdin.fileno()), sys.argv[1:])
    os._exit(0)  # Taking the libraries apart would only delay the end of the run.
