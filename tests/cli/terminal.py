"""Runs the tool on a pseudo-terminal."""

import contextlib
import fcntl
import os
import struct
import subprocess
import termios

from support import ENVIRONMENT, PATIENCE_SECONDS, TOOL, ToolTest


class TerminalTest(ToolTest):
    def shown(self, *arguments, size=(80, 24), status=0, stdin=None, **environment):
        """The lines that a terminal of that size gets, from both stdout and stderr."""
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        settings = {**ENVIRONMENT, "NO_COLOR": "1", "PAGER": "cat", **environment}
        process = subprocess.Popen(
            [TOOL, *map(str, arguments)],
            stdin=stdin or subprocess.DEVNULL,
            stdout=terminal,
            stderr=terminal,
            env={name: value for name, value in settings.items() if value is not None},
        )
        os.close(terminal)
        data = b""
        with contextlib.suppress(OSError):  # which is how Linux ends a terminal's output
            while block := os.read(screen, 1 << 16):
                data += block
        self.assertEqual(process.wait(PATIENCE_SECONDS), status, data)
        return data.decode().splitlines()
