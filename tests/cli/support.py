"""What the command-line tests share: the tool, the captures and their answer files.

TLDECODE names the program under test, and TLD_EXTRA_CAPTURES a further folder of captures.
TLD_BUILT_WITHOUT lists the optional libraries that it lacks, as configure names them.
"""

import contextlib
import itertools
import json
import lzma
import os
import re
import resource
import signal
import struct
import subprocess
import tempfile
import threading
import time
import unittest
from functools import partial
from pathlib import Path

from streams import Stream

ROOT = Path(__file__).resolve().parents[2]
TOOL = os.environ.get("TLDECODE", str(ROOT / "build/tldecode"))
CAPTURES = ROOT / "captures"
CAPTURE_FOLDERS = [CAPTURES, *map(Path, filter(None, [os.environ.get("TLD_EXTRA_CAPTURES")]))]
BUILT_WITHOUT = os.environ.get("TLD_BUILT_WITHOUT", "").split()

TINY = CAPTURES / "armnn-20.08/tiny.bin"
CONVNET = CAPTURES / "armnn-20.08/convnet.bin"
NAMES = CAPTURES / "armnn-20.08/names.bin"
CUT = CAPTURES / "damaged/cut-mid-packet.bin"
KILLED = CAPTURES / "damaged/killed.bin"
NO_TIMELINE = CAPTURES / "armnn-20.08/no-timeline.bin"
AWKWARD_NAMES = "armnn-20.08/name*.bin"

# The declaration ids of timeline messages.
TEXT, ENTITY, EVENT_CLASS, RELATIONSHIP, EVENT = range(5)

# Only there to turn a hang into a failure.
PATIENCE_SECONDS = 60

# Settings of the terminal that started the tests must not reach the tool.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "NO_COLOR")}


def read_bytes(path):
    """A file's content, from PATH.xz if it is stored compressed."""
    return path.read_bytes() if path.exists() else lzma.decompress(Path(f"{path}.xz").read_bytes())


def has_answer(capture, suffix):
    return any(capture.with_suffix(suffix + packing).exists() for packing in ("", ".xz"))


def answer(capture, suffix):
    return read_bytes(capture.with_suffix(suffix))


def truth(capture):
    return json.loads(answer(capture, ".truth.json"))


def layer_answers(capture):
    return json.loads(answer(capture, ".layers.json"))


def layer_names(network):
    return sorted(name or "<Unnamed>" for name in network["layers"])


def records(capture, kind=None):
    """The messages that Arm's decoder found, as lists of strings: the kind, then the values."""
    text = answer(capture, ".records.tsv").decode()[:-1]
    # Labels are not escaped, so a newline or tab may be part of one.
    lines = re.split(r"\n(?=(?:label|entity|event_class|event|relationship)\t\d)", text)
    # In any other message, an empty cell is a field that the release lacks.
    rows = [line.split("\t", 2) if line.startswith("label") else line.split() for line in lines]
    return [row for row in rows if kind in (None, row[0])]


def packet_spans(data):
    """The (offset, end) of each packet by its header alone; the last may end past the data."""
    offset = 0
    while offset + 8 <= len(data):
        word, length = struct.unpack_from("<II", data, offset)
        end = offset + 8 + (length & 0xFFFFFF if word >> 26 == 1 else length)
        yield offset, end
        offset = end


def packets(data):
    return [data[start:end] for start, end in packet_spans(data)]


def timeline_messages(data):
    """The (offset, declaration id, values) of each message in a capture from 20.08."""
    layouts = ("<QI", "<Q", "<QQ", "<IQQQQ", "<QIQ")
    for start, end in packet_spans(data):
        offset = start + 8
        while data[start : start + 4] == b"\0\0\1\4" and offset < end:
            (kind,) = struct.unpack_from("<I", data, offset)
            values = struct.unpack_from(layouts[kind], data, offset + 4)
            after = offset + 4 + struct.calcsize(layouts[kind])
            if kind == TEXT:
                values, length = (
                    (values[0], data[after : after + values[1] - 1].decode()),
                    values[1],
                )
                after += length + -length % 4
            yield offset + 4, kind, values
            offset = after


def exit_status(capture):
    """What decoding should exit with: 1 if the last packet is cut, otherwise 0."""
    data = capture.read_bytes()
    return int(max(end for _, end in packet_spans(data)) != len(data))


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def zstd(data):
    return subprocess.run(["zstd", "--check"], input=data, capture_output=True, check=True).stdout


@contextlib.contextmanager
def standing_still(process):
    """Stop a child process for the block and half a second more."""
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    try:
        yield
        time.sleep(0.5)
    finally:
        process.send_signal(signal.SIGCONT)


def wait_until(condition, what="the condition", pause=0.005):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"still waiting for {what}"
        time.sleep(pause)


def file_size_limit(size):
    """A preexec_fn under which writing past `size` bytes fails, as on a full disk."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


def needs(library):
    """Skip a test, or a class of them, if the tool was built without an optional library."""
    return unittest.skipIf(library in BUILT_WITHOUT, f"built without {library}")


def add_test(case, name, check, *arguments):
    setattr(case, f"test_{name}", lambda self: check(self, *arguments))


class Expansion:
    """Stands for a method, and becomes a test for each pair of a label and an argument's maker."""

    def __init__(self, cases, check):
        self.cases, self.check = cases, check

    def __set_name__(self, case, name):
        for label, make in self.cases:
            add_test(case, f"{name}[{label}]", self.run, make)

    def run(self, case, make):
        self.check(case, make())


def for_each_capture(pattern="*/*.bin", having=None):
    """Turn a method that takes a capture into one test for each capture that matches."""
    cases = []
    for number, folder in enumerate(CAPTURE_FOLDERS):
        found = [c for c in folder.glob(pattern) if not having or has_answer(c, having)]
        assert found or folder != CAPTURES, f"no capture matches {pattern}"
        for capture in found:
            label = f"{'extra/' if number else ''}{capture.relative_to(folder)}"
            cases.append((label, partial(Path, capture)))
    return partial(Expansion, cases)


def for_each_release(*releases):
    """Turn a method that takes an empty Stream into one test for each release."""
    releases = releases or ("20.02", "20.05", "20.08")
    return partial(Expansion, [(release, partial(Stream, release)) for release in releases])


class ToolTest(unittest.TestCase):
    tool = [TOOL]

    def scratch(self):
        """A new empty folder, removed after the test."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def file_of(self, data):
        path = self.scratch() / "capture.bin"
        path.write_bytes(data)
        return path

    def run_tool(self, *arguments, status=0, stdin=b"", stdout=subprocess.PIPE, **options):
        """Run to the end and check the exit status. stdout is bytes, and stderr text."""
        result = subprocess.run(
            [*self.tool, *map(str, arguments)],
            input=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            env=ENVIRONMENT,
            timeout=PATIENCE_SECONDS,
            **options,
        )
        result.stderr = result.stderr.decode()
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def assert_sound(self, capture):
        """A run made just now has no problem, but for stalls between its workloads."""
        command = [TOOL, "check", "--strict", "--ignore", "untimed-work", capture]
        result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    @contextlib.contextmanager
    def running(self, *arguments, **options):
        """The tool as a live process with three pipes, killed if it outlasts the block."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*self.tool, *map(str, arguments)]
        with subprocess.Popen(command, env=ENVIRONMENT, **pipes, **options) as process:
            watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
            watchdog.start()
            try:
                yield process
            finally:
                watchdog.cancel()
                process.kill()

    def text(self, *arguments, **options):
        return self.run_tool(*arguments, **options).stdout.decode()

    def json(self, *arguments, **options):
        return json.loads(self.text(*arguments, "-f", "json", **options))

    def jsonl(self, *arguments, **options):
        output = self.run_tool(*arguments, "-f", "jsonl", **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    def rows(self, table, *arguments, **options):
        return self.json(*arguments, "-t", table, **options)[table]

    def refusal(self, *arguments, **options):
        """What the tool says when it exits 2, having printed no data."""
        result = self.run_tool(*arguments, status=2, **options)
        self.assertFalse(result.stdout)
        return result.stderr

    def assert_same(self, actual, expected):
        """Compare long sequences, reporting the first difference; a full diff would take minutes."""
        for index, pair in enumerate(itertools.zip_longest(actual, expected)):
            self.assertEqual(*pair, f"at item {index}")

    def assert_same_bytes(self, actual, expected):
        self.assert_same(actual.splitlines(keepends=True), expected.splitlines(keepends=True))

    def assert_mentions(self, text, *words):
        for word in words:
            self.assertIn(word, text)
