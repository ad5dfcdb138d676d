"""The command of a job on this machine: `python -I -S client.py FOLDER LOG THREADS`.

It asks the run that listens in FOLDER to do the job in a warm process, and waits for the outcome.
Starting this takes a hundredth of a second, where starting a worker takes a third of one.
"""

import _socket  # Importing `socket` would double the time that this takes.
import os
import sys

SOCKET, SUCCESS = "socket", b"done"

if __name__ == "__main__":
    folder, log, threads = sys.argv[1:]
    os.chdir(folder)  # The path of a socket must be short, and that of the folder may not be.
    run = _socket.socket(_socket.AF_UNIX)
    run.connect(SOCKET)
    run.sendall(os.fsencode(f"{threads} {log}\n"))
    try:
        os._exit(run.recv(len(SUCCESS)) != SUCCESS)
    except (KeyboardInterrupt, ConnectionError):
        os._exit(1)
