"""`record` against the real Arm NN, by way of tests/armnn/chain, which TLD_CHAIN names."""

import contextlib
import os
import signal
import subprocess
import threading
import unittest
from pathlib import Path

from merged import Merged
from support import ENVIRONMENT, PATIENCE_SECONDS, ROOT, TOOL, ToolTest, standing_still, wait_until

CHAIN = os.environ.get("TLD_CHAIN")
ISOLATED = ROOT / "tests/armnn/isolated.sh"


def chain(layers, inferences, *switches):
    # Arm NN throws if its sending thread falls behind, so the pause is generous.
    return [CHAIN, "--layers", layers, "--inferences", inferences, "--pause", 5000, *switches]


def words(command):
    return list(map(str, command))


def kill_group(process):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def has_open(process, path):
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if descriptor.samefile(path):
                return True
    return False


@unittest.skipUnless(CHAIN, "configure found no Arm NN with CpuRef, or no C++ compiler")
class ArmNN(ToolTest):
    def setUp(self):
        probe = subprocess.run([ISOLATED, "true"], stderr=subprocess.PIPE, text=True)
        if probe.returncode == 77:
            self.skipTest(probe.stderr.strip())
        self.capture = self.scratch() / "run.bin"

    @contextlib.contextmanager
    def recording(self, *application):
        """The recorder, whose standard input and output are also the application's."""
        command = words([ISOLATED, TOOL, "record", "-o", self.capture, "--", *application])
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(
            command, env=ENVIRONMENT, text=True, start_new_session=True, **pipes
        ) as recorder:
            watchdog = threading.Timer(PATIENCE_SECONDS, kill_group, [recorder])
            watchdog.start()
            try:
                yield recorder
            finally:
                watchdog.cancel()
                if recorder.returncode is None:
                    kill_group(recorder)

    def reach(self, recorder, point):
        self.assertEqual(recorder.stdout.readline(), f"{point}\n")

    def finish(self, recorder, applications=1, status=0):
        """Let the applications run to their end, which they must reach unharmed."""
        output, errors = recorder.communicate()
        self.assertEqual(output.count("finished\n"), applications, errors)
        self.assertEqual(recorder.returncode, status, errors)
        return errors

    def wait_until_saved(self, text, *command):
        """Wait until a command finds `text` in the growing capture."""
        command = [TOOL, *command, self.capture]
        wait_until(
            lambda: text.encode() in subprocess.run(command, capture_output=True).stdout,
            text,
            pause=0.05,
        )

    def assert_holds(self, capture, layers, inferences):
        self.assert_sound(capture)
        report = self.json("report", capture)
        [summary] = report["summary"]
        self.assertEqual((summary["inferences"], summary["unfinished"]), (inferences, 0))
        names = ["input", *(f"relu{i}" for i in range(1, layers - 1)), "output"]
        self.assertEqual(
            sorted((row["index"], row["layer"], row["count"]) for row in report["layers"]),
            [(index, name, inferences) for index, name in enumerate(names, 1)],
        )

    def test_a_file_written_by_arm_nn(self):
        command = words(chain(6, 12, "--file", self.capture))
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=PATIENCE_SECONDS)
        self.assert_holds(self.capture, 6, 12)

    def test_one_application(self):
        with self.recording(*chain(7, 20)) as recorder:
            self.assertIn("passes the checks", self.finish(recorder))
        self.assert_holds(self.capture, 7, 20)

    def test_a_region_encloses_its_inference_in_the_merged_trace(self):
        regions = self.capture.with_name("regions.bin")
        traced = Path(CHAIN).with_name("traced")
        with self.recording("env", f"TLD_TRACE={regions}", traced, *chain(5, 20)[1:]) as recorder:
            self.finish(recorder)
        merged = Merged(self.run_tool("export", regions, self.capture))
        self.assertEqual([capture["timeline"] for capture in merged.captures], [1, 1])
        inferences = merged.slices(2, "inference")
        self.assertEqual(len(inferences), 20)
        for region, inference in zip(merged.slices(1, "enqueue"), inferences, strict=True):
            self.assertTrue(region[0] <= inference[0] < inference[1] <= region[1], region)

    def test_two_applications_at_once_get_a_file_each(self):
        # The second starts once the first has connected, and both then wait for the test.
        script = """exec 3<&0
            "$0" --step --pause 5000 --layers 4 --inferences 10 <&3 | {
                read -r started
                "$0" --step --pause 5000 --layers 9 --inferences 14 <&3
                cat
            }"""
        with self.recording("sh", "-c", script, CHAIN) as recorder:
            self.reach(recorder, "started")
            self.finish(recorder, applications=2)
        second = self.capture.with_name("run.2.bin")
        self.assertCountEqual(self.capture.parent.iterdir(), [self.capture, second])
        self.assert_holds(self.capture, 4, 10)
        self.assert_holds(second, 9, 14)

    def test_a_timeline_left_off_is_turned_on(self):
        with self.recording(*chain(5, 10, "--no-timeline", "--step")) as recorder:
            self.reach(recorder, "started")
            # Arm NN sends its well-known labels when the timeline comes on.
            self.wait_until_saved("workload_execution", "dump")
            self.finish(recorder)
        self.assert_holds(self.capture, 5, 10)

    def test_the_application_survives_an_interrupt(self):
        with self.recording(*chain(5, 20, "--step")) as recorder:
            self.reach(recorder, "started")
            print(file=recorder.stdin, flush=True)
            self.reach(recorder, "halfway")
            self.wait_until_saved('"inferences":10,', "report", "-f", "json")
            recorder.send_signal(signal.SIGINT)
            wait_until(lambda: not has_open(recorder, self.capture), "the file to be closed")
            self.finish(recorder)
        self.assert_holds(self.capture, 5, 10)

    def stall_from_halfway(self, inferences, status):
        """What the recorder says, having stood still until the application ended."""
        with self.recording(*chain(5, inferences, "--step")) as recorder:
            self.reach(recorder, "started")
            print(file=recorder.stdin, flush=True)
            self.reach(recorder, "halfway")
            with standing_still(recorder):
                print(file=recorder.stdin, flush=True)
                self.reach(recorder, "finished")
            return self.finish(recorder, applications=0, status=status)

    def test_a_stall_that_loses_the_end_is_noticed(self):
        self.assertIn("probably lost", self.stall_from_halfway(200, status=1).splitlines()[-1])
        [summary] = self.rows("summary", "report", self.capture)
        self.assertLess(summary["inferences"], 200)

    def test_a_stall_that_loses_nothing_raises_no_alarm(self):
        self.stall_from_halfway(20, status=0)
        self.assert_holds(self.capture, 5, 20)
