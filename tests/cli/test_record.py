"""record, against a mock application that replays real captures.

Every test has a socket of its own, so none can meet a real application or another recorder.
"""

import contextlib
import os
import signal
import socket
import struct
import subprocess
import sys
import uuid

from support import (
    CAPTURES,
    CONVNET,
    CUT,
    ENVIRONMENT,
    KILLED,
    PATIENCE_SECONDS,
    TINY,
    TOOL,
    ToolTest,
    packet_spans,
    packets,
    standing_still,
    wait_until,
)

SUN_PATH_BYTES = 108
NOBODY = 65534

ACKNOWLEDGE, LIST, ACTIVATE, DEACTIVATE = (struct.pack("<II", n << 16, 0) for n in (1, 3, 6, 7))
SELECTION = struct.pack("<I", 4 << 16)

# Connects once, with no retry, as Arm NN does; sends a capture; and exits with a given status, or
# if that is negative, by that signal.
ONE_SHOT = f"""
import os, resource, socket, sys
name, capture, status = sys.argv[1:]
print("from the application")
with socket.socket(socket.AF_UNIX) as link:
    link.connect(("\\0" + name).ljust({SUN_PATH_BYTES}, "\\0"))
    link.sendall(open(capture, "rb").read())
    link.recv(8)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
sys.exit(int(status)) if int(status) >= 0 else os.kill(os.getpid(), -int(status))
"""


def selection(period_us, *uids):
    return SELECTION + struct.pack(f"<II{len(uids)}H", 4 + 2 * len(uids), period_us, *uids)


EVERY_COUNTER = selection(10_000, 0, 1, 2, 3, 4)
SAMPLES = [p for p in packets(CONVNET.read_bytes()) if p.startswith(b"\0\0\0\x0c")]
ALL_CLEAR = "passes the checks"


def padded(name):
    return f"\0{name}".ljust(SUN_PATH_BYTES, "\0")


def wait_for_content(path, data):
    wait_until(lambda: path.exists() and path.read_bytes() == data)


@contextlib.contextmanager
def acting_as(uid):
    before = os.geteuid()
    os.seteuid(uid)
    try:
        yield
    finally:
        os.seteuid(before)


class Application:
    """As fragile as Arm NN: it fails if the recorder closes first or sends part of a command."""

    def __init__(self, link):
        self.link = link
        self.commands = []

    def send(self, *pieces):
        self.link.sendall(b"".join(pieces))

    def receive(self):
        """Take what has arrived; False if the recorder has closed."""
        data = self.link.recv(1 << 16)
        commands = packets(data)
        whole = max((end for _, end in packet_spans(data)), default=0)
        assert whole == len(data), f"part of a command came alone: {data.hex()}"
        self.commands += commands
        return bool(data)

    def wait_for(self, command):
        while command not in self.commands:
            assert self.receive(), "the recorder closed first"

    def play(self, capture):
        metadata, *rest = packets(capture.read_bytes())
        self.send(metadata)
        self.wait_for(ACKNOWLEDGE)
        self.send(*rest)

    def flood(self):
        """Send far more than a socket and a pipe hold, which ends only if the recorder reads."""
        data = b"".join(SAMPLES) * 500
        self.send(data)
        return data

    def offer(self, pieces):
        """Write each piece without waiting, as Arm NN does, and return those that fitted."""
        self.link.setblocking(False)
        sent = []
        for piece in pieces:
            with contextlib.suppress(BlockingIOError):
                sent.append(piece[: self.link.send(piece)])
        self.link.settimeout(PATIENCE_SECONDS)
        return sent

    def leave(self):
        """End the stream, and return every command that came."""
        self.link.shutdown(socket.SHUT_WR)
        while self.receive():
            pass
        return self.commands


class RecordTest(ToolTest):
    def setUp(self):
        self.name = f"tldecode-test-{uuid.uuid4().hex}"
        self.folder = self.scratch()
        self.output = self.folder / "run.bin"

    def arguments(self, *more, output=None):
        return ("record", "--socket", self.name, "-o", output or self.output, *more)

    def recording(self, *more, output=None):
        return self.running(*self.arguments(*more, output=output))

    def one_shot(self, capture=TINY, status=0):
        return ("--", sys.executable, "-c", ONE_SHOT, self.name, capture, status)

    def connect(self, recorder, family=socket.AF_UNIX, address=None):
        def connected():
            self.assertIsNone(recorder.poll(), "the recorder has ended")
            return link.connect_ex(address or padded(self.name)) == 0

        link = socket.socket(family)
        self.addCleanup(link.close)
        link.settimeout(PATIENCE_SECONDS)
        wait_until(connected)
        return Application(link)

    def ending(self, recorder, status=0):
        """What the recorder has said by the time it exits."""
        said = recorder.stderr.read().decode()
        self.assertEqual(recorder.wait(), status, said)
        return said

    def interrupt(self, recorder, status=0):
        recorder.send_signal(signal.SIGINT)
        return self.ending(recorder, status)

    def commands(self, *options, capture=TINY, until=ACKNOWLEDGE):
        with self.recording("--force", *options) as recorder:
            application = self.connect(recorder)
            application.play(capture)
            application.wait_for(until)
            commands = application.leave()
            self.interrupt(recorder)
        return commands

    def assert_turned_off_and_drained(self, application):
        application.wait_for(DEACTIVATE)
        application.flood()
        last = [c for c in application.leave() if c.startswith(SELECTION)][-1]
        self.assertFalse(any(last[8:12]), "sampling was left on")


class Saving(RecordTest):
    def test_the_bytes_of_each_release_are_saved_unchanged(self):
        for capture in CAPTURES.glob("armnn-2*/convnet.bin"):
            with self.subTest(capture.parent.name):
                self.commands(capture=capture)
                self.assertEqual(self.output.read_bytes(), capture.read_bytes())

    def test_applications_at_once_get_a_file_each(self):
        files = {"run.bin": TINY, "run.2.bin": CONVNET, "run.3.bin": TINY}
        with self.recording() as recorder:
            applications = []
            for capture in files.values():
                applications.append(self.connect(recorder))
                applications[-1].play(capture)
            for application in applications:
                application.leave()
            self.interrupt(recorder)
        self.assertEqual(
            {path.name: path.read_bytes() for path in self.folder.iterdir()},
            {name: capture.read_bytes() for name, capture in files.items()},
        )

    def test_only_force_overwrites(self):
        self.output.write_bytes(CONVNET.read_bytes())
        self.assert_mentions(self.refusal(*self.arguments(*self.one_shot())), "run.bin", "--force")
        self.assertEqual(self.output.read_bytes(), CONVNET.read_bytes())
        self.run_tool(*self.arguments("--force", *self.one_shot()))
        self.assertEqual(self.output.read_bytes(), TINY.read_bytes())

    def test_a_later_file_is_not_overwritten_either(self):
        second = self.folder / "run.2.bin"
        second.write_bytes(b"precious")
        with self.recording() as recorder:
            self.connect(recorder).play(TINY)
            application = self.connect(recorder)
            application.send(TINY.read_bytes())
            application.leave()
        self.assertEqual(second.read_bytes(), b"precious")

    def test_a_killed_recorder_leaves_what_had_arrived(self):
        with self.recording() as recorder:
            self.connect(recorder).play(TINY)
            wait_for_content(self.output, TINY.read_bytes())
            recorder.kill()
        self.run_tool("check", "--strict", self.output)

    def test_the_summary_counts_inferences(self):
        said = self.run_tool(*self.arguments(*self.one_shot(CONVNET))).stderr
        self.assert_mentions(said, "run.bin", "20 inferences")

    def test_loss_is_saved_as_it_came_and_exits_1(self):
        self.run_tool(*self.arguments(*self.one_shot(CUT)), status=1)
        self.assertEqual(self.output.read_bytes(), CUT.read_bytes())


class Verdict(RecordTest):
    def said_of(self, capture, ends_with=0, status=0):
        arguments = self.arguments("--force", *self.one_shot(capture, ends_with))
        return self.run_tool(*arguments, status=status).stderr

    def test_a_whole_run_is_told_what_was_checked(self):
        self.assert_mentions(self.said_of(CONVNET).splitlines()[-1], ALL_CLEAR, "socket")

    def test_it_names_what_check_does_and_only_loss_exits_1(self):
        for capture, status in (
            (CAPTURES / "damaged/packets-lost.bin", 1),
            (KILLED, 0),
            (CAPTURES / "armnn-23.08/aarch64/inferences-failed.bin", 0),
            (CAPTURES / "armnn-23.08/x86-64/async.bin", 0),
            (CAPTURES / "armnn-23.08/x86-64/async-partial.bin", 0),
        ):
            with self.subTest(capture.name):
                said = self.said_of(capture, status=status)
                self.assertNotIn(ALL_CLEAR, said)
                for row in self.jsonl("check", "--strict", capture, status=1):
                    if row["severity"] != "note":
                        self.assertIn(f"{row['rule']}: {row['message']}", said)

    def test_a_command_that_fails_may_have_left_the_end_unsent(self):
        for ending, status in ((-signal.SIGSEGV, 139), (-signal.SIGKILL, 137), (3, 3)):
            with self.subTest(ending):
                said = self.said_of(TINY, ending, status)
                self.assertIn("may lack its end", said.splitlines()[-1])
                self.assertNotIn("BufferExhaustion", said)

    def test_an_abort_points_to_buffer_exhaustion_even_through_a_shell(self):
        for ending in (-signal.SIGABRT, 134):
            with self.subTest(ending):
                said = self.said_of(TINY, ending, status=134)
                self.assert_mentions(said, "may lack its end", "BufferExhaustion", "pause")
                self.assertNotIn(ALL_CLEAR, said)

    def stall(self, pieces):
        """Offer `pieces` to a stopped recorder: how many fitted, its status and what it said."""
        with self.recording() as recorder:
            application = self.connect(recorder)
            application.play(TINY)
            wait_for_content(self.output, TINY.read_bytes())
            with standing_still(recorder):
                sent = application.offer(pieces)
            application.leave()
            recorder.send_signal(signal.SIGINT)
            said = recorder.stderr.read().decode()
            self.assertEqual(self.output.read_bytes(), TINY.read_bytes() + b"".join(sent))
            return len(sent), recorder.wait(), said

    def test_a_stall_that_fills_the_socket_is_a_loss_that_the_file_cannot_show(self):
        fitted, status, said = self.stall(SAMPLES[:1] * 100_000)
        self.assertLess(fitted, 100_000)
        self.assertEqual(status, 1, said)
        self.assertIn("did not read", said)
        self.assertIn("probably lost", said.splitlines()[-1])
        self.run_tool("check", "--strict", self.output)

    def test_a_stall_that_leaves_room_is_no_loss(self):
        fitted, status, said = self.stall(SAMPLES[:1] * 100)
        self.assertEqual((fitted, status), (100, 0), said)
        self.assertIn(ALL_CLEAR, said)


class Inputs(RecordTest):
    def test_the_script_is_not_replaced(self):
        for script in (self.folder / "run.2.bin", self.output):
            with self.subTest(script.name):
                script.write_text("LIST\n")
                arguments = self.arguments("--force", "--script", script, *self.one_shot())
                self.assert_mentions(self.refusal(*arguments), script.name, "input")
                self.assertEqual(script.read_text(), "LIST\n")

    def test_the_command_is_not_replaced(self):
        self.output.write_text("#!/bin/sh\n")
        self.output.chmod(0o755)
        said = self.refusal(*self.arguments("--force", "--", self.output))
        self.assertIn("part of the command", said)
        self.assertEqual(self.output.read_text(), "#!/bin/sh\n")

    def test_a_dangling_link_is_left_alone(self):
        self.output.symlink_to("absent")
        self.refusal(*self.arguments("--force", *self.one_shot()))
        self.assertEqual(os.readlink(self.output), "absent")
        self.assertFalse(self.output.exists())

    def test_the_log_behind_standard_error_is_kept(self):
        self.output.write_text("earlier\n")
        arguments = self.arguments("--force", *self.one_shot(), output="/dev/stderr")
        with self.output.open("a") as log:
            result = subprocess.run(
                [TOOL, *map(str, arguments)], stderr=log, env=ENVIRONMENT, timeout=PATIENCE_SECONDS
            )
        self.assertEqual(result.returncode, 2)
        self.assertRegex(self.output.read_text(), "^earlier\ntldecode: /dev/stderr ")


class Commands(RecordTest):
    def test_by_default_everything_is_turned_on(self):
        self.assertEqual(self.commands(), [ACKNOWLEDGE, ACTIVATE, EVERY_COUNTER])

    def test_acknowledgement_and_selection_are_those_of_a_real_recording(self):
        real = packets((CAPTURES / "armnn-20.08/convnet.incoming.bin").read_bytes())[:2]
        self.assertEqual([c for c in self.commands(capture=CONVNET) if c != ACTIVATE], real)

    def test_releases_without_activation_are_not_sent_it(self):
        commands = self.commands(capture=CAPTURES / "armnn-20.02/tiny.bin")
        self.assertEqual(commands, [ACKNOWLEDGE, EVERY_COUNTER])

    def test_counters_are_chosen_by_name(self):
        commands = self.commands("--counters", "Network unloads,Inferences run")
        self.assertEqual(commands, [ACKNOWLEDGE, ACTIVATE, selection(10_000, 1, 4)])

    def test_no_counters(self):
        self.assertEqual(self.commands("--counters", "none"), [ACKNOWLEDGE, ACTIVATE])

    def test_an_unknown_counter_is_named(self):
        said = self.run_tool(*self.arguments("--counters", "Bogus", *self.one_shot())).stderr
        self.assertIn("Bogus", said)

    def test_a_period_is_in_microseconds_unless_it_has_a_unit(self):
        for period in ("250000", "250ms", "0.25s"):
            with self.subTest(period):
                commands = self.commands("--counters", "all", "--period", period)
                self.assertEqual(commands[-1], selection(250_000, 0, 1, 2, 3, 4))

    def test_bad_times_are_refused(self):
        for option in ("--period", "--duration"):
            self.assert_mentions(self.refusal(*self.arguments(option, "soon")), option, "soon")


class Scripts(RecordTest):
    def script(self, text):
        return ("--script", self.file_of(text.encode()))

    def test_every_command_with_any_line_end(self):
        lines = ["LIST", "", "SET 20000 1 4", "ENABLE", "WAIT 1000", "  ", "DISABLE"]
        for end in ("\n", "\r\n", "\r"):
            with self.subTest(end):
                self.assertEqual(
                    self.commands(*self.script(end.join(lines) + end), until=DEACTIVATE),
                    [ACKNOWLEDGE, LIST, selection(20_000, 1, 4), ACTIVATE, DEACTIVATE],
                )

    def test_a_byte_order_mark_gives_the_encoding(self):
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            with self.subTest(encoding):
                script = self.file_of("\ufeffLIST\r\n".encode(encoding))
                commands = self.commands("--script", script, until=LIST)
                self.assertEqual(commands, [ACKNOWLEDGE, ACTIVATE, LIST])

    def test_without_enable_the_timeline_is_still_activated(self):
        commands = self.commands(*self.script("LIST"), until=LIST)
        self.assertEqual(commands, [ACKNOWLEDGE, ACTIVATE, LIST])

    def test_a_wait_holds_back_commands_but_not_reading(self):
        with self.recording(*self.script("LIST\nWAIT 1000000000\nDISABLE\n")) as recorder:
            application = self.connect(recorder)
            application.play(TINY)
            application.wait_for(LIST)
            application.flood()
            self.assertNotIn(DEACTIVATE, application.leave())

    def test_a_bad_line_is_named_before_anything_starts(self):
        for line in ("FROB", "WAIT", "WAIT soon", "SET 10000 65536"):
            with self.subTest(line):
                script = self.script(f"LIST\r\n\r\n{line}\r\n")
                said = self.refusal(*self.arguments(*script, *self.one_shot()))
                self.assertRegex(said, r"(line |:)3\b")
                self.assertFalse(self.output.exists())


class Child(RecordTest):
    def test_a_failing_status_comes_before_loss(self):
        self.run_tool(*self.arguments(*self.one_shot(CUT, status=7)), status=7)

    def test_a_signal_adds_128(self):
        self.run_tool(*self.arguments("--", "sh", "-c", "kill $$"), status=128 + signal.SIGTERM)

    def test_a_command_that_cannot_start(self):
        said = self.run_tool(*self.arguments("--", self.folder / "absent"), status=127).stderr
        self.assertIn("absent", said)

    def test_it_says_why_nothing_connected_and_leaves_no_file(self):
        self.assertIn("m_EnableProfiling", self.refusal(*self.arguments("--", "true")))
        self.assertFalse(self.output.exists())

    def test_its_output_is_left_alone(self):
        self.assertEqual(self.text(*self.arguments(*self.one_shot())), "from the application\n")


class Pipe(RecordTest):
    def test_the_stream_has_standard_output_to_itself(self):
        result = self.run_tool(*self.arguments(*self.one_shot(), output="-"))
        self.assertEqual(result.stdout, TINY.read_bytes())
        self.assertIn("from the application", result.stderr)

    def test_a_stalled_reader_delays_nothing_and_loses_nothing(self):
        with self.recording(output="-") as recorder:
            application = self.connect(recorder)
            application.play(TINY)
            sent = TINY.read_bytes() + application.flood()
            self.assertTrue(recorder.stdout.read(len(sent)) == sent)
            application.leave()
            self.interrupt(recorder)

    def test_a_second_application_is_drained_and_discarded(self):
        with self.recording(output="-") as recorder:
            first = self.connect(recorder)
            first.play(TINY)
            second = self.connect(recorder)
            second.send(CONVNET.read_bytes())
            second.flood()
            second.leave()
            first.leave()
            said = self.interrupt(recorder, status=1)
            self.assert_mentions(said.splitlines()[-1], "lost", "1 application", "discarded")
            self.assertEqual(recorder.stdout.read(), TINY.read_bytes())

    def test_a_closed_pipe_does_not_harm_the_application(self):
        with self.recording(output="-") as recorder:
            application = self.connect(recorder)
            application.play(TINY)
            application.wait_for(EVERY_COUNTER)
            recorder.stdout.close()
            application.flood()
            self.assert_turned_off_and_drained(application)
            self.ending(recorder)


class Stopping(RecordTest):
    def started(self, recorder):
        application = self.connect(recorder)
        application.play(TINY)
        application.wait_for(EVERY_COUNTER)
        return application

    def test_a_signal_waits_for_the_application(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(number.name), self.recording("--force") as recorder:
                application = self.started(recorder)
                wait_for_content(self.output, TINY.read_bytes())
                recorder.send_signal(number)
                self.assert_turned_off_and_drained(application)
                self.ending(recorder)
                self.run_tool("check", "--strict", self.output)

    def test_a_second_interrupt_leaves_at_once_with_a_warning(self):
        with self.recording() as recorder:
            application = self.started(recorder)
            wait_for_content(self.output, TINY.read_bytes())
            recorder.send_signal(signal.SIGINT)
            application.wait_for(DEACTIVATE)
            recorder.send_signal(signal.SIGINT)
            self.assertRegex(self.ending(recorder, status=1), "warning.*abort")
        self.assertEqual(self.output.read_bytes(), TINY.read_bytes())

    def test_a_duration_waits_for_the_application(self):
        with self.recording("--duration", "1") as recorder:
            self.assert_turned_off_and_drained(self.started(recorder))
            self.ending(recorder)
        self.run_tool("check", "--strict", self.output)

    def test_a_duration_ends_even_if_nothing_connects(self):
        self.assertIn("connected", self.refusal(*self.arguments("--duration", "10ms")))

    def test_a_full_disk_does_not_harm_the_application(self):
        with open("/dev/full", "wb") as full:
            command = [TOOL, *self.arguments(output="-")]
            recorder = subprocess.Popen(
                command, stdout=full, stderr=subprocess.PIPE, env=ENVIRONMENT
            )
        self.addCleanup(recorder.stderr.close)
        self.addCleanup(recorder.kill)
        application = self.connect(recorder)
        application.play(TINY)
        application.wait_for(DEACTIVATE)
        application.flood()
        application.leave()
        self.assertIn("No space left", self.ending(recorder, status=2))


class Peers(RecordTest):
    def stranger(self, recorder):
        if os.geteuid() != 0:
            self.skipTest("only root can connect as another user")
        with acting_as(NOBODY):
            return self.connect(recorder)

    def test_another_user_is_drained_and_discarded(self):
        with self.recording() as recorder:
            stranger = self.stranger(recorder)
            stranger.send(CONVNET.read_bytes())
            stranger.flood()
            stranger.leave()
            application = self.connect(recorder)
            application.play(TINY)
            application.leave()
            self.assert_mentions(self.interrupt(recorder), str(NOBODY), "--any-user")
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir()], [TINY.read_bytes()])

    def test_any_user(self):
        with self.recording("--any-user") as recorder:
            stranger = self.stranger(recorder)
            stranger.play(TINY)
            stranger.leave()
            self.interrupt(recorder)
        self.assertEqual(self.output.read_bytes(), TINY.read_bytes())

    def test_an_address_in_use_points_to_gatord(self):
        with socket.socket(socket.AF_UNIX) as holder:
            holder.bind(padded(self.name))
            self.assert_mentions(self.refusal(*self.arguments()), self.name, "gatord")
        self.assertFalse(self.output.exists())

    def test_tcp(self):
        for host in ("", "127.0.0.1:"):
            # A port that is bound but not listening stays ours, and the recorder can share it.
            with self.subTest(host), socket.socket() as reservation:
                reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                reservation.bind(("127.0.0.1", 0))
                address = reservation.getsockname()
                options = ("--listen", f"{host}{address[1]}", "--force", "-o", self.output)
                with self.running("record", *options) as recorder:
                    application = self.connect(recorder, socket.AF_INET, address)
                    application.play(CONVNET)
                    self.assertEqual(application.leave(), [ACKNOWLEDGE, ACTIVATE, EVERY_COUNTER])
                    self.interrupt(recorder)
                self.assertEqual(self.output.read_bytes(), CONVNET.read_bytes())

    def test_a_port_in_use(self):
        with socket.create_server(("127.0.0.1", 0)) as holder:
            port = holder.getsockname()[1]
            said = self.refusal("record", "--listen", port, "-o", self.output)
        self.assert_mentions(said, str(port), "in use")
