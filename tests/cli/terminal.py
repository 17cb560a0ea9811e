"""Runs the tool on a pseudo-terminal."""

import contextlib
import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time

from support import ENVIRONMENT, PATIENCE_SECONDS, TOOL, ToolTest


SEQUENCE = re.compile(r"\x1b\[(\??[\d;]*)([A-Za-z])|([^\x1b])")


class Screen:
    """What a terminal shows after `output`. It fails on any control that it does not know."""

    def __init__(self, output, size):
        self.width, self.height = size
        self.modes = {"?1049": False, "?25": True, "?7": True}
        self.scrolled = []
        self.cells, self.row, self.column = {}, 0, 0
        for argument, command, character in SEQUENCE.findall(output):
            self.obey(argument, command) if command else self.put(character)
        self.scroll = "".join(self.scrolled).replace("\r", "")  # all that went to the normal screen

    @property
    def is_as_usual(self):
        return self.modes == {"?1049": False, "?25": True, "?7": True}

    @property
    def lines(self):
        """Those of the alternate screen."""
        columns = range(self.width)
        return [
            "".join(self.cells.get((row, column), " ") for column in columns).rstrip()
            for row in range(self.height)
        ]

    def obey(self, argument, command):
        if command in "hl":
            assert argument in self.modes, f"unknown mode {argument}"
            self.modes[argument] = command == "h"
            self.cells = {} if argument == "?1049" else self.cells
        elif command == "H":
            self.row, self.column = int(argument or 1) - 1, 0
        elif (argument, command) == ("2", "K"):
            for column in range(self.width):
                self.cells.pop((self.row, column), None)
        elif (argument, command) == ("", "J"):
            self.cells = {at: c for at, c in self.cells.items() if at < (self.row, self.column)}
        else:
            assert command == "m", f"unknown sequence {argument}{command}"

    def put(self, character):
        if not self.modes["?1049"]:
            self.scrolled.append(character)
        elif character == "\r":
            self.column = 0
        elif character == "\n":
            self.row += 1
        else:
            assert character >= " ", f"a control character, {character!r}"
            self.cells[self.row, min(self.column, self.width - 1)] = character
            self.column += 1


class Session:
    """A command that has a terminal of its own to be typed at, as its controlling terminal."""

    def __init__(self, command, size=(80, 24), stdin=None):
        self.keyboard, self.terminal = os.openpty()
        self.output = b""
        self.resize(size)
        self.first_settings = self.settings()
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=self.terminal if stdin is None else stdin,
            stdout=self.terminal,
            stderr=self.terminal,
            env={**ENVIRONMENT, "NO_COLOR": "1", "TERM": "xterm"},
            start_new_session=True,
            preexec_fn=self.take_control,
        )

    def take_control(self):
        fcntl.ioctl(self.terminal, termios.TIOCSCTTY, 0)
        for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP):
            signal.signal(number, signal.SIG_DFL)

    def close(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        if self.process.stdin:
            self.process.stdin.close()
        os.close(self.terminal)
        os.close(self.keyboard)

    def settings(self):
        return termios.tcgetattr(self.terminal)

    def resize(self, size):
        self.size = size
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def read(self, patience):
        ready = select.select([self.keyboard], [], [], patience)[0]
        self.output += os.read(self.keyboard, 1 << 16) if ready else b""
        return bool(ready)

    def screen(self):
        while self.read(0):
            pass
        return Screen(self.output.decode(errors="replace"), self.size)

    def wait_for(self, condition):
        """The first screen that meets the condition, or on which that pattern is drawn."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            screen = self.screen()
            picture = "\n".join(screen.lines)
            if condition(screen) if callable(condition) else re.search(condition, picture, re.M):
                return screen
            assert time.monotonic() < deadline, f"no {condition} in\n{screen.scroll}\n{picture}"
            self.read(0.05)

    def finish(self):
        """The exit status."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"still running after {self.output[-2000:]}"
            self.read(0.02)
        return self.process.returncode


class TerminalTest(ToolTest):
    def session(self, *command, **options):
        session = Session(command, **options)
        self.addCleanup(session.close)
        return session

    def assert_given_back(self, session):
        """The terminal is as it was at first. Returns what is left on it."""
        screen = session.wait_for(lambda screen: screen.is_as_usual)
        self.assertEqual(session.settings(), session.first_settings)
        return screen.scroll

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
