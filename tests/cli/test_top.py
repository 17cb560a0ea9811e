"""top: on files and pipes, on a pseudo-terminal, and with mock and real applications.

Every mock has a socket of its own, and the real Arm NN a network namespace.
"""

import contextlib
import csv
import glob
import io
import json
import os
import shlex
import signal
import socket
import struct
import subprocess
import sys
import unittest
import uuid

from streams import Layer, Stream
from support import (
    CAPTURES,
    CONVNET,
    CUT,
    PATIENCE_SECONDS,
    ROOT,
    TOOL,
    for_each_capture,
    needs,
    pick,
    wait_until,
)
from terminal import TerminalTest

CHAIN = os.environ.get("TLD_CHAIN")
PLAIN = os.environ.get("TLD_PLAIN")
ISOLATED = ROOT / "tests/armnn/isolated.sh"

MS = 1_000_000
ACKNOWLEDGE, ACTIVATE, DEACTIVATE = (struct.pack("<II", n << 16, 0) for n in (1, 6, 7))
# Often, and of all that has happened, so that no test depends on how soon it looks.
BRISK = ("--interval", "20ms", "--window", "3600s")


def steady(*layers, inferences=10, pid=77):
    """A stream and its network. An inference takes 10 ms, and of that the nth layer n ms."""
    stream = Stream(pid=pid)
    network = stream.network(*(layers or ("light", "middle", "heavy")))
    carry_on(network, inferences)
    return stream, network


def carry_on(network, inferences):
    """Returns the bytes that this adds."""
    before = len(bytes(network.stream))
    times = [n * MS for n in range(1, len(network.layers) + 1)]
    for _ in range(inferences):
        network.infer(*times, overhead=max(0, 10 * MS - sum(times)))
    return bytes(network.stream)[before:]


def summary_of(count):
    return rf"^ +1 +{count} +\S+ +10.0 ms"


def children_of(parent):
    """The state of each, by its pid."""
    children = {}
    for path in glob.glob("/proc/[0-9]*/stat"):
        with contextlib.suppress(OSError), open(path, errors="replace") as stat:
            state, its_parent, *_ = stat.read().rpartition(")")[2].split()
            if int(its_parent) == parent:
                children[int(path.split("/")[2])] = state
    return children


class TopTest(TerminalTest):
    def setUp(self):
        self.name = f"tldecode-test-{uuid.uuid4().hex}"

    def finished(self, data):
        """A capture that was last written long ago."""
        path = self.file_of(data if isinstance(data, bytes) else bytes(data))
        os.utime(path, (1e9, 1e9))
        return path

    def tables(self, data, *arguments, **options):
        tables = {"summary": [], "layers": [], "notes": []}
        for row in self.jsonl("top", self.finished(data), *arguments, **options):
            tables[row["table"]].append(row)
        return tables

    def connect(self):
        link = socket.socket(socket.AF_UNIX)
        self.addCleanup(link.close)
        link.settimeout(PATIENCE_SECONDS)
        wait_until(lambda: link.connect_ex(f"\0{self.name}".ljust(108, "\0")) == 0, "top to listen")
        return link

    def receive(self, link, command):
        received = b""
        while command not in received:
            data = link.recv(4096)
            self.assertTrue(data, "the socket was closed")
            received += data

    def next_row(self, process, **wanted):
        for line in process.stdout:
            if wanted.items() <= (row := json.loads(line)).items():
                return row
        self.fail(f"no row with {wanted}: {process.stderr.read()}")


class Figures(TopTest):
    def test_a_finished_file_gives_its_last_window_once(self):
        stream, network = steady(inferences=300)
        for _ in range(100):
            network.infer(MS, 14 * MS, 5 * MS)
        tables = self.tables(stream, "--window", "1s")
        # The run ends at 5.001 s, and the window's 19 whole slices start at 4.05 s.
        self.assertEqual(
            pick(tables["summary"], "update", "state", "pid", "inferences", "window_ns", "p95_ns"),
            [(1, "ended", 77, 48, 951 * MS, 20 * MS)],
        )
        self.assertAlmostEqual(tables["summary"][0]["per_second"], 48 / 0.951, places=2)
        self.assertEqual(
            pick(tables["layers"], "index", "layer", "count", "mean_ns", "share"),
            [(2, "middle", 48, 14 * MS, 70), (3, "heavy", 48, 5 * MS, 25), (1, "light", 48, MS, 5)],
        )
        self.assertEqual(tables["notes"], [])

    @for_each_capture("armnn-2*/**/*.bin", having=".layers.json")
    def a_window_on_the_whole_run_agrees_with_report(self, capture):
        result = subprocess.run([TOOL, "report", "-f", "json", capture], capture_output=True)
        report = json.loads(result.stdout)
        tables = self.tables(capture.read_bytes(), "--window", "86400s", status=result.returncode)
        columns = ("network", "index", "count", "total_ns", "max_ns")
        ran = [row for row in report["layers"] if row["count"]]
        self.assertCountEqual(pick(tables["layers"], *columns), pick(ran, *columns))
        timed = [[row for row in t["summary"] if row["median_ns"]] for t in (tables, report)]
        columns = ("network", "inferences", "min_ns", "max_ns", "failed")
        self.assertEqual(pick(timed[0], *columns), pick(timed[1], *columns))
        for ours, exact in zip(*timed):
            for column in ("median_ns", "p95_ns"):
                self.assertAlmostEqual(ours[column] / exact[column], 1, delta=0.01)

    def test_networks_and_applications_are_kept_apart(self):
        first, _ = steady(pid=11)
        first.network("other").infer(50 * MS)
        tables = self.tables(bytes(first) + bytes(steady(inferences=3, pid=22)[0]))
        self.assertEqual(
            pick(tables["summary"], "application", "pid", "network", "inferences", "median_ns"),
            [(1, 11, 1, 10, 10 * MS), (1, 11, 2, 1, 50 * MS), (2, 22, 1, 3, 10 * MS)],
        )

    def test_notes_say_what_is_missing(self):
        for name, rule, status in (
            ("armnn-23.08/x86-64/async-partial.bin", "asynchronous", 0),
            ("armnn-23.08/aarch64/inferences-failed.bin", "failed-inference", 0),
            ("damaged/packets-lost.bin", "lost-packets", 1),
            ("damaged/network-missing.bin", "unattributed-time", 0),
            (CUT, "lost-packets", 1),
        ):
            with self.subTest(name):
                tables = self.tables((CAPTURES / name).read_bytes(), *BRISK[2:], status=status)
                self.assertIn(rule, [note["rule"] for note in tables["notes"]])

    def test_a_note_is_never_left_out(self):
        capture = self.finished(steady(Layer("conv", backend="GpuAcc"))[0])
        self.assertIn("gpu-host-time", self.text("top", capture))
        self.assertIn("to queue the work", self.run_tool("top", "-f", "csv", capture).stderr)

    def test_a_window_that_is_too_short_for_a_rate(self):
        [note] = self.tables(steady()[0], "--window", "20ms")["notes"]
        self.assertIn("raise --window", note["message"])

    def test_people_get_ten_layers(self):
        capture = self.finished(steady(*(f"layer{n}" for n in range(30)))[0])
        self.assertEqual(self.text("top", capture).count(" layer2"), 10)
        self.assertEqual(self.text("top", capture, "--limit", 40).count(" CpuRef "), 30)

    def test_refusals(self):
        empty, text = self.finished(b""), self.finished(b"no capture at all\n" * 100_000)
        for arguments, cause in (
            ([empty], "is empty"),
            ([text], "put -- before it"),
            ([empty.parent], "is a folder"),
            (["/nonexistent"], "No such file"),
            ([CONVNET, CONVNET], "one capture"),
            (["--inject", CONVNET], "needs a command"),
            (["--socket", self.name, CONVNET], "no use with a capture"),
            (["--interval", "0", CONVNET], "from 10ms"),
            (["--window", "soon", CONVNET], "takes a time"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.refusal("top", *arguments))

    @needs("json-c")
    def test_a_json_profile_is_left_to_report(self):
        profile = self.finished(min((CAPTURES / "json").glob("*.json")).read_bytes())
        self.assertIn("'tldecode report' reads it", self.refusal("top", profile))


class OffATerminal(TopTest):
    def test_a_pipe_gets_a_table_at_each_interval(self):
        stream, network = steady()
        with self.running("top", "-", "-f", "jsonl", *BRISK, bufsize=0) as top:
            top.stdin.write(bytes(stream))
            first = self.next_row(top, inferences=10, state="running")
            self.next_row(top, inferences=10, update=first["update"] + 2)
            top.stdin.write(carry_on(network, 5))
            top.stdin.close()
            self.next_row(top, inferences=15, state="ended")
            self.assertEqual(top.wait(), 0)

    def test_an_idle_application_falls_to_nothing(self):
        with self.running("top", "-", "-f", "jsonl", "--interval=10ms", "--window=50ms") as top:
            top.stdin.write(bytes(steady()[0]))
            top.stdin.flush()
            self.next_row(top, state="idle", inferences=0, per_second=0, median_ns=None)

    def test_csv_has_one_header(self):
        with self.running("top", "-", "-f", "csv", *BRISK) as top:
            top.stdin.write(bytes(steady()[0]))
            top.stdin.flush()
            lines = b"".join(top.stdout.readline() for _ in range(10)).decode()
        updates = [int(row["update"]) for row in csv.DictReader(io.StringIO(lines))]
        self.assertEqual(updates, [updates[0] + n // 3 for n in range(9)])

    def test_a_growing_file_is_followed(self):
        stream, network = steady()
        path = self.finished(stream)
        with self.running("top", path, "--follow", "-f", "jsonl", *BRISK) as top:
            self.next_row(top, inferences=10, state="ended")
            with path.open("ab") as file:
                file.write(carry_on(network, 5) + carry_on(network, 1)[:20])
            self.next_row(top, inferences=15, state="running")
            top.send_signal(signal.SIGINT)
            self.assertEqual((top.communicate()[1], top.returncode), (b"", 0))

    def test_a_file_that_stops_growing_ends_it(self):
        output = self.text("top", self.file_of(bytes(steady()[0])), "--window", "200ms")
        self.assertIn("ended; these are its last 100 ms", output)

    def test_a_stalled_reader_keeps_neither_the_application_nor_a_signal_waiting(self):
        stream, network = steady(*(f"layer{n}" for n in range(1000)), inferences=1)
        with self.running("top", "--socket", self.name, "-f", "jsonl", *BRISK) as top:
            link = self.connect()
            link.sendall(bytes(stream))
            self.next_row(top, inferences=1)
            link.sendall(carry_on(network, 5))
            top.terminate()
            top.wait()
            self.assertNotEqual(top.returncode, -signal.SIGKILL)

    def test_a_command_writes_to_stderr_and_gives_its_status(self):
        top = ("top", "--socket", self.name, "--")
        result = self.run_tool(*top, "sh", "-c", "echo hello; exit 7", status=7)
        self.assertEqual(result.stdout, b"")
        self.assert_mentions(result.stderr, "hello", "nothing connected", "--inject")
        self.run_tool(*top, "true", status=2)
        self.assertIn("cannot run", self.run_tool(*top, "/nonexistent", status=127).stderr)

    def test_a_failure_with_nothing_to_show_leaves_the_output_file_alone(self):
        path = self.scratch() / "figures.csv"
        path.write_text("earlier")
        for command, status in (("true", 2), ("false", 1), ("/nonexistent", 127)):
            with self.subTest(command):
                arguments = ("top", "--socket", self.name, "-o", path, "--", command)
                self.assertNotIn("wrote", self.run_tool(*arguments, status=status).stderr)
                self.assertEqual([p.read_text() for p in path.parent.iterdir()], ["earlier"])

    def test_a_signal_to_both_of_its_processes_still_gives_the_output_file(self):
        path = self.scratch() / "figures"
        with self.running("top", "--socket", self.name, "-o", path, *BRISK) as top:
            link = self.connect()
            link.sendall(bytes(steady()[0]))
            wait_until(lambda: any("heavy" in p.read_text() for p in path.parent.iterdir()))
            [keeper] = children_of(top.pid)
            os.kill(keeper, signal.SIGTERM)
            wait_until(lambda: children_of(top.pid)[keeper] == "Z", "the keeper to end")
            top.terminate()
            self.assertEqual((top.communicate()[1], top.returncode), (b"", 0))
        self.assertIn("heavy", path.read_text())

    def test_an_application_outlives_even_a_kill(self):
        stream, network = steady()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.subTest(number):
                with self.running("top", "--socket", self.name, "-f", "jsonl", *BRISK) as top:
                    link = self.connect()
                    link.sendall(bytes(stream))
                    self.receive(link, ACKNOWLEDGE + ACTIVATE)
                    self.next_row(top, inferences=10)
                    top.send_signal(number)
                    top.communicate()
                if number != signal.SIGKILL:
                    self.receive(link, DEACTIVATE)
                link.sendall(bytes(4 << 20))
                link.shutdown(socket.SHUT_WR)
                while link.recv(4096):  # until the keeper lets go
                    pass

    def test_the_writer_of_a_named_pipe_outlives_it(self):
        path = self.scratch() / "pipe"
        os.mkfifo(path)
        with self.running("top", path, "-f", "jsonl", *BRISK) as top, path.open("wb", 0) as pipe:
            pipe.write(bytes(steady()[0]))
            self.next_row(top, inferences=10)
            top.terminate()
            top.communicate()
            self.assertEqual(pipe.write(bytes(1 << 20)), 1 << 20)

    def test_a_network_loaded_unseen_is_asked_for(self):
        stream = Stream()
        network = stream.network("light", "middle", "heavy", reported=False)
        carry_on(network, 3)
        with self.running("top", "--socket", self.name, *BRISK):
            link = self.connect()
            link.sendall(bytes(stream))
            self.receive(link, DEACTIVATE + ACTIVATE)


class OnATerminal(TopTest):
    def watching(self, stream, *more, **options):
        """top, once it has drawn a stream of ten inferences that comes through a pipe."""
        session = self.session(TOOL, "top", "-", *BRISK, *more, stdin=subprocess.PIPE, **options)
        self.feed(session, bytes(stream))
        session.wait_for(r"^ +1 +10 ")
        return session

    def feed(self, session, data):
        while data:
            data = data[os.write(session.process.stdin.fileno(), data[:4096]) :]
            session.read(0)

    def test_it_redraws_in_place(self):
        stream, network = steady()
        session = self.watching(stream)
        self.feed(session, carry_on(network, 5))
        screen = session.wait_for(summary_of(15) + r"(?s:.*)q quits$")
        self.assertEqual(screen.scroll, "")
        self.assertRegex(screen.lines[0], r"\(pid 77\): the last ")
        self.assertRegex("\n".join(screen.lines), r"heavy .* 50.0.*\n.*middle .*\n.*light ")

    def test_every_way_out_gives_the_terminal_back(self):
        ways = {
            "q": lambda session: session.type("q"),
            "Ctrl-C": lambda session: session.type("\x03"),
            "Ctrl-\\": lambda session: session.type("\x1c"),
            "SIGTERM": lambda session: session.process.terminate(),
            "SIGHUP": lambda session: session.process.send_signal(signal.SIGHUP),
            "SIGPIPE": lambda session: session.process.send_signal(signal.SIGPIPE),
            "the end": lambda session: session.process.stdin.close(),
        }
        for name, leave in ways.items():
            with self.subTest(name):
                session = self.watching(steady()[0])
                self.assertNotEqual(session.settings(), session.first_settings)
                leave(session)
                self.assertEqual(session.finish(), 0)
                self.assertIn("heavy", self.assert_given_back(session))

    def test_an_error_is_left_on_the_screen(self):
        session = self.session(TOOL, "top", "-", stdin=subprocess.PIPE)
        session.wait_for("waiting for data from standard input")
        self.feed(session, b"no capture\n")
        session.process.stdin.close()
        self.assertEqual(session.finish(), 2)
        self.assertIn("not an Arm NN capture", self.assert_given_back(session))

    def test_a_file_that_is_no_capture_is_not_followed(self):
        for path in (self.finished(b"text\n"), self.file_of(b"\x7fELF\2\1\1\0" * 1000)):
            session = self.session(TOOL, "top", path)
            self.assertEqual(session.finish(), 2)
            self.assertIn("put -- before it", self.assert_given_back(session))

    def test_it_can_be_suspended_and_resumed(self):
        script = '"$0" top "$1"; echo stopped; read -r; fg; echo "status $?"'
        session = self.session("bash", "-mc", script, TOOL, self.finished(steady()[0]))
        session.wait_for("the file is not growing")
        session.type("\x1a")
        session.wait_for(lambda screen: "stopped\n" in screen.scroll)
        self.assert_given_back(session)
        session.type("\n")
        session.wait_for(summary_of(10))
        session.type("q")
        session.finish()
        self.assertIn("status 0", self.assert_given_back(session))

    def test_it_follows_a_resize(self):
        capture = self.finished(steady(*(f"layer{n}" for n in range(40)))[0])
        session = self.session(TOOL, "top", capture, "--interval", "3600s")
        session.wait_for("15 of 40 layers")
        session.resize((44, 12))
        screen = session.wait_for("3 of 40 layers")
        self.assertRegex(screen.lines[10], r"layer37 .*%")
        session.resize((3, 1))
        session.resize((200, 60))
        session.wait_for(r"layer0 (?s:.*)^q quits$")

    def test_names_stay_text(self):
        session = self.watching(steady("\x1b]0;title\x07", "two\nlines", "\x9b2J")[0])
        session.wait_for(r"two\\nlines.*\n.*title")
        self.assertNotRegex(session.output.decode(), "\x1b]|\x07|\x9b")

    def test_a_dumb_terminal_gets_plain_tables(self):
        lines = self.shown("top", self.finished(steady()[0]), TERM="dumb")
        self.assertIn("heavy", "".join(lines))
        self.assertNotIn("\x1b", "".join(lines))

    def commanding(self, script):
        """top on a Python script, which goes on from wait() when this returns a line."""
        prologue = "import sys; wait = sys.stdin.readline\n"
        command = ("--", sys.executable, "-c", prologue + script)
        return self.session(TOOL, "top", "--socket", self.name, *BRISK, *command,
                            stdin=subprocess.PIPE)  # fmt: skip

    def test_the_output_of_a_command_is_held_back_and_not_lost(self):
        session = self.commanding(
            "for n in range(30000): print(n, '.' * 40, file=(sys.stdout, sys.stderr)[n % 2])\n"
            "print('latest'); wait(); print('last'); sys.exit(3)"
        )
        wait_until(lambda: session.read(0.05) and b"| latest" in session.output[-9999:], pause=0)
        self.assertEqual(session.screen().lines[1:-1], [""] * 22)
        self.feed(session, b"\n")
        self.assertEqual(session.finish(), 3)
        lines = [line.split()[0] for line in self.assert_given_back(session).splitlines()]
        self.assert_same(lines[:30002], [*map(str, range(30000)), "latest", "last"])

    def test_a_command_runs_on_after_quitting(self):
        for name, leave, status in (
            ("q", lambda session: session.type("q"), 0),
            ("SIGTERM", lambda session: session.process.terminate(), 128 + signal.SIGTERM),
        ):
            with self.subTest(name):
                session = self.commanding(
                    "import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)\n"
                    "print('before'); wait(); print('after')"
                )
                session.wait_for(r"\| before")
                leave(session)
                session.wait_for(lambda screen: "before\n" in screen.scroll)
                self.assert_given_back(session)
                self.feed(session, b"\n")
                session.wait_for(lambda screen: "after\n" in screen.scroll)
                self.assertEqual(session.finish(), status)

    def test_applications_come_and_go(self):
        session = self.session(TOOL, "top", "--socket", self.name, *BRISK)
        session.wait_for("waiting for an application")
        links = [self.connect(), self.connect()]
        for pid, link in enumerate(links, 11):
            link.sendall(bytes(steady(pid=pid)[0]))
            session.wait_for(rf"pid {pid}\): the last")
        links[0].shutdown(socket.SHUT_WR)
        session.wait_for(r"^1\. .*pid 11\): ended.*\n2\. .*pid 12\): the last")


@unittest.skipUnless(CHAIN, "configure found no Arm NN with CpuRef, or no C++ compiler")
class WithArmNN(TopTest):
    def setUp(self):
        probe = subprocess.run([ISOLATED, "true"], stderr=subprocess.PIPE, text=True)
        if probe.returncode == 77:
            self.skipTest(probe.stderr.strip())
        # Arm NN throws if its sending thread falls behind, so the pause is generous.
        self.chain = (CHAIN, "--inferences", 40, "--pause", 5000, "--step")
        self.gate = self.scratch() / "gate"
        os.mkfifo(self.gate)
        self.steps = os.fdopen(os.open(self.gate, os.O_RDWR), "wb", 0)
        self.addCleanup(self.steps.close)

    def quit_halfway(self, script):
        """Runs a script with $top and $chain in it, and quits top when it shows 20 inferences."""
        words = {"top": (TOOL, "top", *BRISK), "chain": self.chain, "tool": (TOOL,)}
        for name, command in words.items():
            script = script.replace(f"${name}", shlex.join(map(str, command)))
        session = self.session(ISOLATED, "sh", "-c", script, self.gate)
        self.steps.write(b"\n")
        session.wait_for(r"^ +1 +20 (?s:.*) relu2 .* 20 ")
        session.type("q")
        self.assert_given_back(session)
        return session

    def assert_runs_to_its_end(self, session):
        self.steps.write(b"\n")
        self.assertEqual(session.finish(), 0)
        self.assert_mentions(self.assert_given_back(session), "finished\n", "status 0")

    def test_a_command(self):
        self.assert_runs_to_its_end(self.quit_halfway('$top -- $chain <"$0"; echo status $?'))

    def test_an_application_that_connects_outlives_it(self):
        session = self.quit_halfway(
            """(until grep -qa @gatord_namespace /proc/net/unix; do sleep 0.05; done
                $chain <"$0" >"$0.log"; echo status $? >>"$0.log") &
            $top; echo gone; wait; cat "$0.log"
            """
        )
        session.wait_for(lambda screen: "gone\n" in screen.scroll)
        self.assert_runs_to_its_end(session)

    def test_behind_record(self):
        session = self.quit_halfway(
            """{ $tool record -o - -- $chain <"$0"; echo status $? >&2; } 2>"$0.log" | {
                $top -; exec <&-; echo gone; }
            cat "$0.log"
            """
        )
        session.wait_for(lambda screen: "gone\n" in screen.scroll)
        self.assert_runs_to_its_end(session)

    @needs("armnn")
    def test_a_program_that_never_mentions_profiling(self):
        plain = ("--inject", "--", PLAIN, "--inferences", "12", "--pause", "5000")
        session = self.session(ISOLATED, TOOL, "top", *BRISK, *plain)
        self.assertEqual(session.finish(), 0)
        self.assertRegex(self.assert_given_back(session), r"\n +1 +12 (?s:.*) conv2 ")


class Streamline(TerminalTest):
    def test_a_folder_is_read_as_its_data_file(self):
        folder = CAPTURES / "streamline/gator-9.7/annotated.apc"
        choice = ("top", "--window", "0.2", "-t", "layers", "-f", "csv")
        self.assertEqual(self.text(*choice, folder), self.text(*choice, folder / "0000000000"))
        self.assertGreater(len(self.text(*choice, folder).splitlines()), 1)
