"""diff --run, with mock applications on a socket of each test's own, and with the real Arm NN."""

import json
import os
import shlex
import signal
import subprocess
import sys
import unittest
import uuid
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from streams import Stream
from support import (
    CAPTURES,
    CUT,
    ENVIRONMENT,
    KILLED,
    NO_TIMELINE,
    PATIENCE_SECONDS,
    ROOT,
    TOOL,
    ToolTest,
    needs,
    pick,
    wait_until,
)

REPLAY = Path(__file__).with_name("replay.py")
PLAIN = os.environ.get("TLD_PLAIN")
ISOLATED = ROOT / "tests/armnn/isolated.sh"
LOSSY = CAPTURES / "damaged/packets-lost.bin"


def run_of(conv3=100_000, layers=10):
    """A capture of a chain whose layers take 100 us, but for conv3."""
    stream = Stream()
    times = {f"conv{number}": 100_000 for number in range(layers)} | {"conv3": conv3}
    network = stream.network(*times)
    for inference in range(20):
        network.infer(*(time + inference for time in times.values()))
    return bytes(stream)


USUAL, SLOW = run_of(), run_of(300_000)
# Half as slow again is no proof against a base that was once slower still.
SCATTERED, SUSPECT = (USUAL, run_of(170_000), USUAL), run_of(150_000)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class RunTest(ToolTest):
    """No test may leave a temporary file."""

    def setUp(self):
        self.name = f"tldecode-test-{uuid.uuid4().hex}"
        self.folder, temporary = self.scratch(), self.scratch()
        self.kept, self.log = self.folder / "kept", self.folder / "log"
        self.log.touch()
        patch = mock.patch.dict(ENVIRONMENT, TMPDIR=str(temporary))
        patch.start()
        self.addCleanup(patch.stop)
        self.addCleanup(lambda: self.assertEqual(list(temporary.iterdir()), []))

    def sending(self, *captures):
        """A command that sends the next of these each time, and then the last for ever."""
        paths = [each if isinstance(each, Path) else self.file_of(each) for each in captures]
        queue = self.file_of("\n".join(map(str, paths)).encode())
        return shlex.join([sys.executable, "-IS", str(REPLAY), self.name, str(queue)])

    def arguments(self, base, new, *options):
        commands = (f"echo {word} >>{self.log}; {it}" for word, it in (("b", base), ("n", new)))
        return ("diff", "--run", "--socket", self.name, *commands, *options)

    def diff(self, base, new, *options, **settings):
        return self.run_tool(*self.arguments(base, new, *options), **settings)

    def turns(self):
        return self.log.read_text().replace("\n", "")

    def kept_files(self):
        files = (path for path in self.kept.rglob("*") if path.is_file())
        return {str(path.relative_to(self.kept)): path.read_bytes() for path in files}


class Verdicts(RunTest):
    def test_equal_commands_pass_after_four_turns(self):
        result = self.diff(self.sending(USUAL), self.sending(USUAL))
        self.assertRegex(result.stdout, b"^PASS: the same")
        self.assertEqual(self.turns(), "bn" * 4)
        self.assert_mentions(result.stderr, "base run 1", "new run 4", ": settled after 4 runs")

    def test_a_slower_layer_is_named(self):
        result = self.diff(self.sending(USUAL), self.sending(SLOW), status=1)
        self.assertRegex(result.stdout, b"^FAIL on layer.*\n  conv3 is slower: 100 us to 300 us")
        self.assertEqual(self.turns(), "bn" * 4)

    def test_a_suspect_is_run_until_it_is_cleared(self):
        result = self.diff(self.sending(*SCATTERED), self.sending(*[SUSPECT] * 5, USUAL))
        self.assertRegex(result.stdout, b"^PASS: the same")
        self.assertEqual(self.turns(), "bn" * 6)
        self.assert_mentions(result.stderr, "not settled after 5", ": settled after 6")

    def test_it_stops_at_the_most(self):
        result = self.diff(self.sending(*SCATTERED), self.sending(SUSPECT))
        self.assertRegex(result.stdout, b"^PASS, but.*\n.*may be slower: conv3.*quieter machine")
        self.assertEqual(self.turns(), "bn" * 12)
        self.assertIn("not settled after 12 runs a side, which is the most", result.stderr)

    def test_a_suspect_that_stays_fails_the_named_gate(self):
        options = ("--max-runs", 5, "--fail-on", "layer,inconclusive")
        result = self.diff(self.sending(*SCATTERED), self.sending(SUSPECT), *options, status=1)
        self.assertRegex(result.stdout, b"^FAIL on inconclusive")
        self.assertEqual(self.turns(), "bn" * 5)

    def test_a_run_of_another_network_is_named(self):
        new = self.sending(USUAL, USUAL, run_of(layers=11), USUAL)
        self.assertIn("new run 3: is no repeat", self.diff(self.sending(USUAL), new, status=1).stderr)


class Streams(RunTest):
    def test_the_commands_write_to_stderr(self):
        command = f"echo out; echo err >&2; {self.sending(USUAL)}"
        result = self.diff(command, command, "-f", "junit")
        self.assertEqual(ElementTree.fromstring(result.stdout).get("failures"), "0")
        self.assertEqual(result.stderr.count("out\nerr\n"), 8)

    def test_the_commands_leave_stdin_alone(self):
        command = f"cat >>{self.log}; {self.sending(USUAL)}"
        with self.file_of(b"the rest of a script").open("rb") as script:
            words = [TOOL, *self.arguments(command, command, "-q")]
            subprocess.run(words, stdin=script, env=ENVIRONMENT, check=True)
            self.assertEqual(script.read(), b"the rest of a script")
        self.assertEqual(self.turns(), "bn" * 4)

    def test_quiet_says_nothing(self):
        result = self.diff(self.sending(USUAL), self.sending(SLOW), "-q", status=1)
        self.assertEqual((result.stdout, result.stderr), (b"", ""))


class Keeping(RunTest):
    def test_the_folders_give_the_same_verdict(self):
        base, new = [*SCATTERED, USUAL, USUAL], [*[SUSPECT] * 4, run_of(110_000)]
        arguments = self.arguments(self.sending(*base), self.sending(*new), "--keep", self.kept)
        self.assertEqual(self.json(*arguments), self.json("diff", self.kept / "base", self.kept / "new"))
        sides = (("base", base), ("new", new))
        expected = {f"{side}/{n}.bin": run for side, runs in sides for n, run in enumerate(runs, 1)}
        self.assertEqual(self.kept_files(), expected)

    def test_older_runs_are_refused_and_untouched(self):
        (self.kept / "new").mkdir(parents=True)
        (self.kept / "new/9.bin").write_bytes(SLOW)
        said = self.refusal(*self.arguments("true", "true", "--keep", self.kept))
        self.assertIn("kept/new exists", said)
        self.assertEqual((self.turns(), self.kept_files()), ("", {"new/9.bin": SLOW}))
        self.assertFalse((self.kept / "base").exists())

    def test_the_report_can_go_beside_them(self):
        command = self.sending(USUAL)
        self.diff(command, command, "--keep", self.kept, "-o", self.kept / "diff.txt")
        self.assertIn("PASS", (self.kept / "diff.txt").read_text())

    def test_only_sound_runs_stay_after_an_error(self):
        self.diff(self.sending(USUAL), f"{self.sending(USUAL)}; false", "--keep", self.kept, status=2)
        self.assertEqual(self.kept_files(), {"base/1.bin": USUAL})


class Errors(RunTest):
    def error(self, new, *options):
        """The last line, of a diff that must write no report."""
        report = self.scratch() / "report"
        said = self.refusal(*self.arguments(self.sending(USUAL), new, "-o", report, *options))
        self.assertEqual(list(report.parent.iterdir()), [])
        return said.splitlines()[-1]

    def test_a_command_that_fails_is_not_run_again(self):
        new = f"{self.sending(USUAL)}; [ $(grep -c n {self.log}) -lt 3 ] || exit 7"
        self.assertIn("new run 3: the command failed with status 7", self.error(new))
        self.assertEqual(self.turns(), "bn" * 3)

    def test_each_cause_is_named(self):
        for command, cause in (
            ("/no/such/program", "status 127"),
            ("kill -9 $$", "signal 9"),
            ("trap '' TERM; kill 0", "recorder was stopped"),
            ("true", "nothing connected.*--inject"),
            (self.sending(NO_TIMELINE), "ran no inference"),
            (self.sending(KILLED), "unfinished-inference"),
        ):
            with self.subTest(cause):
                self.assertRegex(self.error(command), f"new run 1: .*{cause}")

    def test_a_loss_earns_another_attempt(self):
        new = self.sending(USUAL, CUT, LOSSY, USUAL)
        said = self.diff(self.sending(USUAL), new, "--keep", self.kept).stderr
        self.assertEqual(said.count("new run 2: data was lost, so it is run again"), 2)
        self.assertEqual(self.turns(), "bnbnnnbnbn")
        self.assertEqual(list(self.kept_files().values()), [USUAL] * 8)

    def test_a_third_loss_is_an_error(self):
        self.assertRegex(self.error(self.sending(CUT)), "new run 1: data was lost.*cut-packet")
        self.assertEqual(self.turns(), "bnnn")

    def test_several_applications_need_a_choice(self):
        both = f"{self.sending(USUAL)}; {self.sending(USUAL)}"
        self.assertRegex(self.error(both), "new run 1: 2 applications.*--stream")
        self.assertIn("base run 1: there is no stream 2", self.error(both, "--stream", 2))

    def test_only_the_chosen_application_counts(self):
        base, new = (
            "; ".join(map(self.sending, (other, other, USUAL, other))) for other in (USUAL, SLOW)
        )
        self.diff(base, new, "--stream", 3, "--keep", self.kept)
        self.assertEqual(list(self.kept_files().values()), [USUAL] * 8)

    def test_bad_options_are_refused_before_anything_runs(self):
        for options, cause in (
            (("--max-runs", 3), "--max-runs"),
            (("--skip", "x"), "--skip"),
            (("--stream", 0), "--stream"),
            (("--threshold", "x"), "--threshold"),
            (("--fail-on", "x"), "--fail-on"),
            (("-t", "x"), "unknown table"),
            (("--port", 1), "--port has no use"),
            (("--socket", "x" * 200), "cannot listen"),
            (("-o", self.folder / "no/report"), "cannot write"),
            (("--keep", self.folder / "no/kept"), "cannot make the folder"),
        ):
            with self.subTest(cause):
                arguments = self.arguments("true", "true", "--keep", self.kept, *options)
                self.assertIn(cause, self.refusal(*arguments))
                self.assertEqual((self.turns(), self.kept.exists()), ("", False))
        self.assertIn("new command is empty", self.refusal("diff", "--run", "true", " "))

    def test_its_options_need_it(self):
        for option in ("--max-runs=5", "--keep=x", "--inject", "--socket=x"):
            self.assertIn("--run", self.refusal("diff", option, KILLED, KILLED))


class Children(RunTest):
    def lingering(self, preface=""):
        """A command that notes its pid in `self.pids`, and sleeps."""
        self.pids = self.folder / "pids"
        self.pids.touch()
        return shlex.join(["sh", "-c", f"{preface} echo $$ >>{self.pids}; exec sleep 600"])

    def survivors(self):
        return list(filter(is_running, self.pids.read_text().split()))

    def interrupt(self, new, number, *options):
        with self.running(*self.arguments(self.sending(USUAL), new, *options)) as tool:
            wait_until(self.pids.read_text)
            tool.send_signal(number)
            self.assertEqual(tool.wait(), -number)

    def test_a_signal_ends_everything(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1):
            if signal.getsignal(number) == signal.SIG_IGN:
                continue
            with self.subTest(number):
                report = self.scratch() / "report"
                new = f"{self.sending(USUAL)}; timeout {PATIENCE_SECONDS} {self.lingering()}"
                self.pids.write_text("")
                self.interrupt(new, number, "-o", report)
                self.assertEqual((self.survivors(), list(report.parent.iterdir())), ([], []))

    def test_a_command_that_ignores_it_is_killed(self):
        self.interrupt(self.lingering("trap '' TERM;"), signal.SIGTERM, "--keep", self.kept)
        self.assertEqual((self.survivors(), self.kept_files()), ([], {"base/1.bin": USUAL}))

    def test_the_command_does_not_outlive_a_killed_tool(self):
        self.interrupt(self.lingering(), signal.SIGKILL, "--keep", self.kept)
        wait_until(lambda: not self.survivors())

    def test_what_a_run_leaves_behind_is_ended(self):
        new = f"{self.lingering()} & until [ -s {self.pids} ]; do sleep 0.01; done; false"
        self.diff(self.sending(USUAL), new, status=2)
        self.assertEqual(self.survivors(), [])

    def test_an_application_that_is_left_running_is_not_waited_for(self):
        sent = self.folder / "sent"
        # Arm NN's end of the socket stays open, as that of a server would.
        server = f"{self.sending(USUAL)} {self.lingering(f'touch {sent};')}"
        new = f"[ -e {sent} ] && exit 7; {server} & until [ -s {self.pids} ]; do sleep 0.01; done"
        said = self.diff(self.sending(USUAL), new, "--keep", self.kept, status=2).stderr
        self.assertIn("new run 2: the command failed with status 7", said)
        self.assertEqual((self.survivors(), self.kept_files()["new/1.bin"]), ([], USUAL))


@unittest.skipUnless(PLAIN, "configure found no Arm NN with CpuRef, or no C++ compiler")
@needs("armnn")
class ArmNN(RunTest):
    """A program that never mentions profiling.

    Its layers are far shorter than a time slice, so each has a true floor on a busy machine too.
    The threshold of 40% lies well between no change and the heavy layer, at about 150%.
    It abandons its runtime, which Arm NN would take most of a second to destroy.
    """

    def real(self, *switches, options=("--inject",)):
        base = shlex.join([PLAIN, "--layers", "8", "--inferences", "60", "--abandon"])
        gates = ("--fail-on", "structure,layer", "--threshold", "40", "-f", "json")
        command = [ISOLATED, TOOL, "diff", "--run", base, " ".join([base, *switches])]
        result = subprocess.run(
            [*command, *gates, *options],
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            timeout=5 * PATIENCE_SECONDS,
        )
        if result.returncode == 77:
            self.skipTest(result.stderr.strip())
        return result

    def verdict(self, *switches):
        result = self.real(*switches)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        layers = pick(json.loads(result.stdout)["layers"], "layer", "verdict")
        self.assertIn("conv6", dict(layers))
        return result.returncode, [layer for layer, verdict in layers if verdict == "slower"]

    def assert_verdict(self, expected, *switches):
        """An overloaded machine misleads one verdict in fifty, so a wrong one gets a second try."""
        if self.verdict(*switches) != expected:
            self.assertEqual(self.verdict(*switches), expected)

    def test_a_program_passes_against_itself(self):
        self.assert_verdict((0, []))

    def test_a_layer_three_times_heavier_is_named(self):
        self.assert_verdict((1, ["conv4"]), "--heavy", "conv4")

    def test_without_inject_it_is_suggested(self):
        result = self.real(options=())
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "base run 1: nothing connected.*--inject")

    def test_a_command_without_arm_nn_is_explained(self):
        said = self.refusal(*self.arguments("true", "true", "--inject"))
        self.assertRegex(said, "not injected.*\n.*base run 1: nothing connected")
