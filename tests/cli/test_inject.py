"""`record --inject`, with the real Arm NN and the applications of tests/armnn."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from support import (
    BUILT_WITHOUT,
    CAPTURES,
    ENVIRONMENT,
    PATIENCE_SECONDS,
    RELATIONSHIP,
    ROOT,
    TEXT,
    TOOL,
    ToolTest,
    needs,
    standing_still,
    timeline_messages,
    wait_until,
)

CHAIN = os.environ.get("TLD_CHAIN")
PLAIN = os.environ.get("TLD_PLAIN")
MIXED = os.environ.get("TLD_MIXED")
UNRULY = PLAIN and Path(PLAIN).with_name("unruly")
ISOLATED = ROOT / "tests/armnn/isolated.sh"
LIBRARIES = ["tldecode-preload.so", "tldecode-armnn.so"]
SYSTEM_PYTHON = "/usr/bin/python3"

# The layers of tests/armnn/mixed.cpp. MACs are the pixels times the weights that each one meets.
MIXED_LAYERS = {
    "conv": ("Convolution2d", "1x13x8x3", "1x6x6x4", (6 * 6) * (4 * 3 * 3 * 3)),
    "relu": ("Activation", "1x6x6x4", "1x6x6x4", None),
    "depthwise": ("DepthwiseConvolution2d", "1x6x6x4", "1x4x4x4", (4 * 4) * (3 * 3 * 4)),
    "pool": ("Pooling2d", "1x4x4x4", "1x2x2x4", None),
    "upsample": ("TransposeConvolution2d", "1x2x2x4", "1x4x4x2", (2 * 2) * (2 * 2 * 2 * 4)),
    "dense": ("FullyConnected", "1x4x4x2", "1x10", 32 * 10),
    "product": ("BatchMatMul", "1x10", "1x5", 10 * 5),
}


def labels_by_layer(capture):
    """Each named entity's labels, read without the tool."""
    texts, entities = {}, {}
    for _, kind, values in timeline_messages(capture.read_bytes()):
        if kind == TEXT:
            texts[values[0]] = values[1]
        elif kind == RELATIONSHIP and values[0] == 3:
            _, _, entity, value, key = values
            entities.setdefault(entity, {})[texts[key]] = texts[value]
    return {labels["name"]: labels for labels in entities.values() if "name" in labels}


def has_pyarmnn():
    probe = ["sh", "-c", '"$0" -c "import pyarmnn"', SYSTEM_PYTHON]
    return subprocess.run(probe, capture_output=True).returncode == 0


def plugin(name, mode):
    """A command that calls main() in a library, which Python loads with dlopen()."""
    script = (
        "import ctypes, sys;"
        f"library = ctypes.CDLL(sys.argv[1], ctypes.{mode});"
        "sys.exit(library.main(1, (ctypes.c_char_p * 2)(b'plugin')))"
    )
    return [sys.executable, "-c", script, Path(PLAIN).with_name(name)]


def times_asleep(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"\nvoluntary_ctxt_switches:\s*(\d+)", status)[1])


@contextlib.contextmanager
def busy_loops(count):
    loops = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


class Described(ToolTest):
    def assert_is_mixed(self, capture):
        self.assert_sound(capture)
        report = self.json("report", capture)
        columns = ("operator", "input_shape", "output_shape", "macs")
        found = {row["layer"]: tuple(row[name] for name in columns) for row in report["layers"]}
        self.assertEqual({name: found[name] for name in MIXED_LAYERS}, MIXED_LAYERS)
        self.assertEqual(
            labels_by_layer(capture)["conv"],
            {
                "name": "conv",
                "type": "layer",
                "operator": "Convolution2d",
                "input_shape": "1x13x8x3",
                "weights_shape": "4x3x3x3",
                "output_shape": "1x6x6x4",
                "data_layout": "NHWC",
                "data_type": "Float32",
                "parameters": "stride=2x1 pad=0,0,0,0 dilation=1x1 bias=no",
            },
        )


class WithoutArmNN(Described):
    def record(self, *arguments):
        socket = f"tldecode-test-inject-{os.getpid()}"
        return self.refusal("record", "--socket", socket, "-o", self.scratch() / "x", *arguments)

    def test_a_saved_capture_alone_gives_operators_and_macs(self):
        self.assert_is_mixed(CAPTURES / "cases/injected.bin")

    def test_silence_suggests_it(self):
        self.assertIn("--inject", self.record("--", "true"))

    def test_it_needs_a_command(self):
        self.assertIn("needs a command", self.record("--inject"))

    def test_a_command_that_gets_nothing_is_told_why(self):
        cause = "built with Arm NN's headers" if "armnn" in BUILT_WITHOUT else "created no runtime"
        self.assertIn(cause, self.record("--inject", "--", "true"))


@needs("armnn")
@unittest.skipUnless(PLAIN, "configure found no Arm NN with CpuRef")
class Injected(Described):
    def setUp(self):
        probe = subprocess.run([ISOLATED, "true"], stderr=subprocess.PIPE, text=True)
        if probe.returncode == 77:
            self.skipTest(probe.stderr.strip())
        self.capture = self.scratch() / "run.bin"

    def start(self, *application, tool=TOOL, **variables):
        command = [ISOLATED, tool, "record", "--inject", "--force", "-o", self.capture, "--"]
        return subprocess.Popen(
            list(map(str, [*command, *application])),
            env={**ENVIRONMENT, **variables},
            text=True,
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )

    def finish(self, recorder, status=0):
        try:
            output, errors = recorder.communicate(timeout=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(recorder.pid, signal.SIGKILL)
            raise
        self.assertEqual(recorder.returncode, status, errors)
        return output, errors

    def record(self, *application, status=0, **settings):
        return self.finish(self.start(*application, **settings), status)

    def assert_holds(self, inferences, capture=None):
        """Returns the names of the layers that ran in every inference."""
        self.assert_sound(capture or self.capture)
        report = self.json("report", capture or self.capture)
        [summary] = report["summary"]
        self.assertEqual((summary["inferences"], summary["unfinished"]), (inferences, 0))
        return {row["layer"] for row in report["layers"] if row["count"] == inferences}

    def installed_in(self, name, *libraries):
        folder = self.scratch() / name
        folder.mkdir()
        for library in libraries:
            shutil.copy(Path(TOOL).with_name(library), folder)
        return shutil.copy(TOOL, folder)

    def test_a_program_that_never_mentions_profiling(self):
        for source in ("plain.cpp", "application.hpp"):
            self.assertNotIn("profil", (ROOT / "tests/armnn" / source).read_text().lower())
        output, errors = self.record(PLAIN)
        self.assertEqual(output, "finished\n")
        self.assertIn("passes the checks", errors)
        self.assertLessEqual({"input", "conv1", "conv2", "conv3", "output"}, self.assert_holds(10))

    def test_a_python_program(self):
        if not has_pyarmnn():
            self.skipTest("python3-pyarmnn is not installed")
        self.record(SYSTEM_PYTHON, ROOT / "tests/armnn/python_app.py")
        self.assertEqual(self.assert_holds(10), {"input", "relu", "output"})

    def test_arm_nn_may_arrive_by_dlopen(self):
        for mode in ("RTLD_LOCAL", "RTLD_GLOBAL"):
            with self.subTest(mode):
                self.record(*plugin("plain.so", mode))
                self.assertIn("conv1", self.assert_holds(10))

    def test_300_layers_run_20_times_in_20_beside_four_busy_loops(self):
        captures = [self.scratch() / f"{i}.bin" for i in range(20)]
        with busy_loops(4):
            for self.capture in captures:
                self.record(PLAIN, "--layers", 300, "--side", 1, "--inferences", 3)
        for capture in captures:
            self.assertLessEqual({f"conv{i}" for i in range(1, 299)}, self.assert_holds(3, capture))

    def test_inferences_with_no_pause_between_them(self):
        self.record(PLAIN, "--layers", 3, "--side", 1, "--inferences", 20000)
        self.assert_holds(20000)

    def test_a_recorder_that_stalls_holds_the_application_up_and_loses_nothing(self):
        script = 'echo $$ && exec "$0" --step --pause 0 --inferences 4000'
        with self.start("sh", "-c", script, CHAIN) as recorder:
            application = int(recorder.stdout.readline())
            self.assertEqual(recorder.stdout.readline(), "started\n")
            with standing_still(recorder):
                before = times_asleep(application)
                print("\n", file=recorder.stdin, flush=True)
                wait_until(lambda: times_asleep(application) > before + 500, "it to be held up")
            errors = self.finish(recorder)[1]
        self.assertIn("made to wait between inferences", errors)
        self.assertNotIn("in the middle", errors)
        self.assert_holds(4000)

    def test_the_application_outlives_a_recorder_that_is_killed(self):
        with self.start("sh", "-c", '"$0" step; echo $?', UNRULY) as recorder:
            self.assertEqual(recorder.stdout.readline(), "started\n")
            recorder.kill()
            recorder.wait()
            self.assertEqual(self.finish(recorder, -signal.SIGKILL)[0], "finished\n0\n")

    def test_the_application_gives_up_on_a_recorder_that_is_stopped_for_good(self):
        with self.start("sh", "-c", '"$0" step; kill -CONT $PPID', UNRULY) as recorder:
            self.assertEqual(recorder.stdout.readline(), "started\n")
            recorder.send_signal(signal.SIGSTOP)
            output, errors = self.finish(recorder, status=1)
        self.assertEqual(output, "finished\n")
        self.assertIn("lost", errors)

    def test_a_forked_child_may_use_and_destroy_its_parents_runtime(self):
        output, errors = self.record(UNRULY, "fork")
        self.assertEqual(output, "finished\nfinished\n")
        self.assertIn("a forked process used its parent's runtime", errors)
        self.assert_holds(5010)

    def test_signals_and_exits_are_the_applications_own(self):
        for habit in ("sigwait", "exit-in-handler", "exit-in-thread"):
            with self.subTest(habit):
                self.record(UNRULY, habit)
                self.assert_holds(10)

    def test_two_runtimes_in_two_threads(self):
        with self.start(UNRULY, "runtimes") as recorder:
            output, errors = recorder.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual(output, "finished\n")
        self.assertEqual(errors.count(" 5000 inferences from"), 2, errors)
        self.assertIn("several runtimes", errors)

    def test_a_note_is_heard_after_those_of_many_processes(self):
        script = 'for i in $(seq 12); do "$0" exit-in-thread; done; "$0" fork'
        self.assertIn("a forked process", self.record("sh", "-c", script, UNRULY)[1])

    def test_an_exit_that_leaves_the_runtime_alive_loses_nothing(self):
        self.record(PLAIN, "--abandon", "--side", 1, "--inferences", 2000)
        self.assert_holds(2000)

    def test_a_program_that_writes_its_own_file_still_does(self):
        own = self.scratch() / "own.bin"
        self.record(CHAIN, "--file", own)
        self.assertEqual(self.assert_holds(10), self.assert_holds(10, own))

    def test_a_shell_and_its_other_children_gain_no_arm_nn_and_no_cxx_runtime(self):
        output, _ = self.record("sh", "-c", 'cat /proc/self/maps && "$0"', PLAIN)
        self.assertIn("tldecode-preload.so", output)
        self.assertNotRegex(output, r"armnn\.so|libstdc\+\+")
        self.assert_holds(10)

    def test_the_users_own_preload_stays_first(self):
        # A sanitized recorder would otherwise refuse to start after it.
        options = ENVIRONMENT.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        script = 'printenv LD_PRELOAD && "$0"'
        output, _ = self.record(
            "sh", "-c", script, PLAIN, LD_PRELOAD="libm.so.6", ASAN_OPTIONS=options
        )
        self.assertRegex(output, r"\Alibm\.so\.6:/.*/tldecode-preload\.so\n")
        self.assert_holds(10)

    def test_another_arm_nn_runs_untouched(self):
        for mode in ("RTLD_LOCAL", "RTLD_GLOBAL"):
            with self.subTest(mode):
                output, errors = self.record(*plugin("other.so", mode), status=2)
                self.assertEqual(output, "untouched\n")
                self.assertRegex(errors, r"Arm NN is in \S*other\.so, .* for libarmnn\.so\.\d+")

    def test_a_process_that_cannot_reach_the_recorder_runs_untouched(self):
        output, errors = self.record("env", "TLDECODE_INJECT=gone", PLAIN, status=2)
        self.assertEqual(output, "finished\n")
        self.assertIn("nothing connected", errors)

    def test_a_folder_that_ld_preload_cannot_name(self):
        self.record(PLAIN, tool=self.installed_in("my tools:$LIB", *LIBRARIES))
        self.assert_holds(10)

    def test_half_an_installation_is_named_and_does_no_harm(self):
        output, errors = self.record(PLAIN, tool=self.installed_in("bin", LIBRARIES[0]), status=2)
        self.assertEqual(output, "finished\n")
        self.assertRegex(errors, r"not injected: .*tldecode-armnn\.so")

    @unittest.skipUnless(MIXED, "this Arm NN cannot walk a network")
    def test_each_layer_is_described(self):
        self.record(MIXED)
        self.assert_is_mixed(self.capture)
