"""usage: replay.py SOCKET QUEUE [COMMAND...]

A mock application for diff --run. QUEUE lists captures, one a line. This takes the first off the
list, unless it is the only one, and sends it. With COMMAND, it then becomes that, and stays
connected. bench/verdicts.py uses this too.
"""

import fcntl
import os
import socket
import sys
import termios
import time

SUN_PATH_BYTES = 108
PIECE_BYTES = 16 << 10


def take_next(queue: str) -> bytes:
    with open(queue) as file:
        first, *rest = file.read().splitlines()
    with open(queue, "w") as file:
        file.write("\n".join(rest or [first]))
    with open(first, "rb") as capture:
        return capture.read()


def send(name: str, data: bytes, command: list[str]) -> None:
    """Wait for each piece to be read, since the recorder takes a full socket for a loss."""
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(f"\0{name}".ljust(SUN_PATH_BYTES, "\0"))
        for start in range(0, len(data), PIECE_BYTES):
            link.sendall(data[start : start + PIECE_BYTES])
            while any(fcntl.ioctl(link, termios.TIOCOUTQ, bytes(4))):
                time.sleep(0.0001)
        if command:
            link.set_inheritable(True)
            os.execvp(command[0], command)
        link.shutdown(socket.SHUT_WR)
        while link.recv(PIECE_BYTES):
            pass


if __name__ == "__main__":
    send(sys.argv[1], take_next(sys.argv[2]), sys.argv[3:])
