"""Whatever is missing or unknown is said in the output itself, in every format."""

import json
import re
import sqlite3

from streams import END, Layer, Stream
from support import CAPTURES, CONVNET, CUT, KILLED, ToolTest, needs, pick

LOST = CAPTURES / "damaged/packets-lost.bin"
RELEASE = CAPTURES / "armnn-23.08"
ASYNCHRONOUS = RELEASE / "x86-64/async.bin"

# Each with a rule that it breaks, and the exit status of a report.
TROUBLED = (
    (LOST, "lost-packets", 1),
    (CUT, "cut-packet", 1),
    (KILLED, "unfinished-inference", 0),
    (ASYNCHRONOUS, "asynchronous", 0),
    (RELEASE / "aarch64/inferences-failed.bin", "failed-inference", 0),
    (RELEASE / "x86-64/late-cut.bin", "half-declared-network", 0),
    (RELEASE / "aarch64/fallback.bin", "cpuref-fallback", 0),
    (CAPTURES / "armnn-20.08/no-timeline.bin", "no-spans", 0),
)


class NotesTest(ToolTest):
    def notes(self, capture, **options):
        if isinstance(capture, Stream):
            capture = self.file_of(bytes(capture))
        return {row["rule"]: row for row in self.rows("notes", "report", capture, **options)}


class Everywhere(NotesTest):
    def test_people_see_them_ahead_of_any_figure(self):
        for capture, rule, status in TROUBLED:
            for name, first_figure in (("table", "-----"), ("markdown", "###"), ("html", "<section")):
                with self.subTest(capture=capture.name, format=name):
                    text = self.text("report", "-f", name, capture, status=status)
                    self.assertIn(rule, text.partition(first_figure)[0])

    def test_programs_get_them_unasked(self):
        for capture, rule, status in TROUBLED:
            with self.subTest(capture.name):
                notes = self.json("report", capture, status=status)["notes"]
                self.assertIn((rule,), pick(notes, "rule"))
                lines = self.jsonl("report", capture, status=status)
                self.assertEqual(sum(line["table"] == "notes" for line in lines), len(notes))
                trace = json.loads(self.text("export", capture, status=status))
                self.assertEqual(pick(trace["otherData"]["notes"], "rule"), pick(notes, "rule"))
                graph = self.text("export", "-f", "dot", capture, status=status)
                self.assertIn(notes[0]["message"][:60], graph)
                said = self.run_tool("report", "-f", "csv", capture, status=status).stderr
                self.assertIn(notes[0]["message"], said)

    @needs("sqlite3")
    def test_a_database_has_them(self):
        path = self.scratch() / "run.db"
        self.run_tool("export", "-f", "sqlite", "-o", path, LOST, status=1)
        database = sqlite3.connect(path)
        self.addCleanup(database.close)
        first = database.execute("SELECT severity, rule FROM notes").fetchone()
        self.assertEqual(first, ("error", "lost-packets"))

    def test_a_comparison_has_them_in_junit(self):
        text = self.text("diff", "-f", "junit", CONVNET, LOST, status=1)
        self.assertRegex(text, r'name="lost-packets">\s*<system-out>.*260 of 400')

    def test_no_layer_is_the_heaviest_without_a_time(self):
        notes = self.notes(RELEASE / "aarch64/inferences-failed.bin")
        self.assertNotIn("heaviest", notes["cpuref-fallback"]["message"])

    def test_the_gravest_come_first(self):
        notes = self.rows("notes", "report", RELEASE / "aarch64/gpu-fallback.bin")
        self.assertEqual(pick(notes, "severity"), [("warning",), ("warning",), ("note",)])

    def test_a_chosen_markdown_table_keeps_the_warnings(self):
        text = self.text("report", "-f", "markdown", "-t", "layers", LOST, status=1)
        self.assertTrue(text.startswith("- **error** `lost-packets`"))

    def test_advice_alone_adds_nothing_for_programs(self):
        self.assertNotIn("notes", self.json("report", CONVNET))
        self.assertNotIn("otherData", json.loads(self.text("export", CONVNET)))
        self.assertEqual(self.rows("problems", "check", "--strict", CONVNET), [])
        self.assertEqual(self.notes(CONVNET)["all-cpuref"]["severity"], "note")

    def test_a_name_in_a_note_stays_text(self):
        stream = Stream()
        stream.network(Layer("conv", "CpuAcc"), "<b>*\x1b[31m").infer(1, 2)
        path = self.file_of(bytes(stream))
        for name, shown in (("table", r"<b>*\x1b[31m"), ("markdown", r"&lt;b&gt;\*"), ("html", "&lt;b&gt;*")):
            text = self.text("report", "-f", name, path)
            self.assertRegex(text, "the heaviest is " + re.escape(shown))
            self.assertNotIn("\x1b", text)

    def test_an_outline_of_half_a_network_says_so(self):
        cut = RELEASE / "x86-64/late-cut.bin"
        self.assertIn("# Incomplete", self.text("export", "-f", "outline", cut))
        self.assertNotIn("#", self.text("export", "-f", "outline", CONVNET))

    def test_a_diff_names_the_file(self):
        arguments = ("diff", "--fail-on", "structure", RELEASE / "x86-64/convnet.bin", ASYNCHRONOUS)
        result = self.json(*arguments)
        self.assertEqual(pick(result["summary"], "new_ns", "verdict"), [(None, "inconclusive")])
        self.assertEqual(pick(result["notes"], "rule"), [("asynchronous",)])
        self.assertIn(f"(asynchronous): {ASYNCHRONOUS}", self.text(*arguments))


class Chart(NotesTest):
    def marks(self, capture, status=0):
        page = self.text("report", "-f", "html", capture, status=status)
        return re.findall(r'<path class=(hole|pause) d="M(\d+)', page)

    def test_a_hole(self):
        self.assertEqual([kind for kind, _ in self.marks(LOST, 1)].count("hole"), 1)
        self.assertNotIn("hole", dict(self.marks(CAPTURES / "armnn-20.08/toggled.bin")))
        self.assertEqual(self.marks(CONVNET), [])

    def test_a_pause_lies_between_its_inferences(self):
        stream = Stream()
        network = stream.network("conv")
        for number in range(1, 11):
            network.infer(1000)
            stream.now += 50_000 if number == 5 else 100
        # At 5.5 of the 10 that the 420 units of the axis stand for, in columns of 2.
        self.assertEqual(self.marks(self.file_of(bytes(stream))), [("pause", "230")])


class Advice(NotesTest):
    def test_only_the_models_own_layer_fell_back(self):
        for name, inserted in (("fallback", 3), ("gpu-fallback", 3), ("fp16", 6)):
            with self.subTest(name):
                message = self.notes(RELEASE / f"aarch64/{name}.bin")["cpuref-fallback"]["message"]
                self.assertRegex(message, r"1 layer fell back .* for \d% .* is ceil\.")
                self.assertIn(f"{inserted} inserted copies", message)
                self.assertEqual("waiting for the GPU" in message, name == "gpu-fallback")

    def test_a_backend_shows_how_much_of_it_is_copying(self):
        stream = Stream()
        layers = Layer("conv", "GpuAcc"), "[ conv (0) -> ceil (0) ]", "ceil"
        stream.network(*layers).infer(370, 600, 30)
        backends = self.rows("backends", "report", self.file_of(bytes(stream)))
        self.assertEqual(
            pick(backends, "backend", "total_ns", "inserted_ns"), [("CpuRef", 630, 600), ("GpuAcc", 370, 0)]
        )

    def test_the_weights_of_a_layer_do_not_fall_back_with_it(self):
        stream = Stream()
        layers = Layer("in", "CpuAcc"), Layer("weights", constant=True), "fc", Layer("out", "CpuAcc")
        stream.network(*layers).infer(1, 8, 1)
        self.assertIn("1 layer fell back", self.notes(stream)["cpuref-fallback"]["message"])

    def untimed(self, *overheads):
        stream = Stream()
        network = stream.network("conv", "softmax")
        for overhead in overheads:
            network.infer(400_000, 100_000, overhead=overhead)
        return self.notes(stream).get("untimed-work")

    def test_untimed_work(self):
        self.assertIn("95% of the inference time, 9.50 ms", self.untimed(*[9_500_000] * 4)["message"])
        self.assertIsNone(self.untimed(*[400_000] * 4))

    def test_a_busy_machine_is_no_untimed_work(self):
        self.assertIsNone(self.untimed(*[9_500_000] * 7, *[10_000] * 3))

    def test_a_short_run_cannot_rule_out_a_busy_machine(self):
        self.assertIn("busy machine", self.untimed(*[9_500_000] * 3)["message"])
        self.assertNotIn("busy machine", self.untimed(*[9_500_000] * 10)["message"])


class UnknownBudgets(ToolTest):
    def causes(self, capture, budget, status=1):
        problems = self.rows("problems", "check", capture, "--budget", budget, status=status)
        return [problem["message"] for problem in problems if "budget" in problem["rule"]]

    def test_an_asynchronous_inference(self):
        self.assert_mentions(*self.causes(ASYNCHRONOUS, "@inference:max<1s"), "unknown", "asynchronous")

    def test_a_layer_whose_times_never_came(self):
        partial = RELEASE / "x86-64/async-partial.bin"
        layers = self.rows("layers", "report", partial)
        self.assertEqual(self.causes(partial, f"{layers[0]['layer']}:max<1s", status=0), [])
        self.assertEqual(len(self.causes(partial, "*:max<1s")), sum(row["count"] == 0 for row in layers))

    def test_one_network_does_not_answer_for_another(self):
        stream = Stream()
        stream.network("a").infer(10)
        second = stream.network("b")
        inference = second.begin()
        second.run(inference, None)
        stream.mark(inference, END)
        [cause] = self.causes(self.file_of(bytes(stream)), "@inference:max<1s")
        self.assert_mentions(cause, "network 2", "unknown")

    def test_a_gpu_layer_without_kernel_times(self):
        [cause] = self.causes(RELEASE / "aarch64/gpu-convnet.bin", "conv2b:median<1s")
        self.assert_mentions(cause, "conv2b", "unknown", "queue")


@needs("json-c")
class FormerNames(ToolTest):
    """The golden outlines were written by the first release."""

    def test_outlines(self):
        for name in ("name-prefix", "unnamed"):
            with self.subTest(name):
                outline = CAPTURES.parent / f"tests/cli/golden/{name}-json-v1.outline"
                self.run_tool("check", "--expect", outline, RELEASE / f"x86-64/{name}.json")
                other = RELEASE / "aarch64/fallback.json"
                self.run_tool("check", "--expect", outline, other, status=1)

    def test_budgets(self):
        profile = RELEASE / "x86-64/convnet.json"
        for glob in ("conv1", "conv1_Convolution2d", "conv1*d"):
            self.run_tool("check", "--budget", f"{glob}:max<1s", profile)
            [problem] = self.rows("problems", "check", "--budget", f"{glob}:max<1us", profile, status=1)
            self.assertIn("layer conv1 is", problem["message"])
