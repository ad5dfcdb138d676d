"""The command of a job on this machine: `python -I -S client.py FOLDER LOG THREADS`.

It asks the run that listens in FOLDER to do the job in a warm process, and waits for the outcome.
Starting this takes a hundredth of a second, where starting a worker takes a third of one.
"""

# These are the compiled modules beneath `socket` and `os`, which take longer to import than all the
# rest of this takes to run.
import _socket
import posix
import sys

SOCKET, SUCCESS = "socket", b"done"

if __name__ == "__main__":
    folder, log, threads = sys.argv[1:]
    posix.chdir(folder)  # The path of a socket must be short, and that of the folder may not be.
    run = _socket.socket(_socket.AF_UNIX)
    run.connect(SOCKET)
    run.sendall(f"{threads} {log}\n".encode(sys.getfilesystemencoding(), "surrogateescape"))
    try:
        posix._exit(run.recv(len(SUCCESS)) != SUCCESS)
    except (KeyboardInterrupt, ConnectionError):
        posix._exit(1)
