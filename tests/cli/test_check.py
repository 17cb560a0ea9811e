"""check: healthy and damaged recordings, and a written stream that breaks each rule."""

import xml.etree.ElementTree as ElementTree

from streams import END, START, Layer, Stream
from support import (
    CAPTURES,
    CONVNET,
    CUT,
    RELATIONSHIP,
    KILLED,
    NAMES,
    NO_TIMELINE,
    TINY,
    ToolTest,
    add_test,
    for_each_capture,
    for_each_release,
    packet_spans,
    pick,
    timeline_messages,
)

WITHOUT_INFERENCES = {
    NO_TIMELINE,
    CAPTURES / "armnn-19.11/tiny.bin",
    CAPTURES / "armnn-20.08/convnet.incoming.bin",
}
DAMAGE = {
    "cut-mid-packet": "cut-packet",
    "killed": "unfinished-inference",
    "load-failed": "half-declared-network",
    "network-missing": "no-network",
    "never-acknowledged": "never-acknowledged",
    "packets-lost": "lost-packets",
}


def healthy(stream, inferences=3):
    network = stream.network("input", "conv", "relu", "output")
    for _ in range(inferences):
        network.infer(10, 500, 40, 10)
    return network


class CheckTest(ToolTest):
    def problems(self, capture, *options, status):
        path = self.file_of(bytes(capture)) if isinstance(capture, (Stream, bytes)) else capture
        return self.rows("problems", "check", path, *options, status=status)

    def assert_passes(self, capture, *options):
        problems = self.problems(capture, "--strict", *options, status=0)
        self.assertLessEqual({problem["severity"] for problem in problems}, {"note"})
        return problems

    def assert_breaks(self, rule, capture, *options):
        """It fails by this rule and no other. Returns the first such problem."""
        errors = [p for p in self.problems(capture, *options, status=1) if p["severity"] == "error"]
        self.assertEqual({error["rule"] for error in errors}, {rule})
        return errors[0]


class Recordings(CheckTest):
    @for_each_capture("armnn-*/*.bin")
    def strict_passes_exactly_those_with_an_inference(self, capture):
        if any(capture.parts[-2:] == idle.parts[-2:] for idle in WITHOUT_INFERENCES):
            self.assertTrue(self.problems(capture, "--strict", status=1))
        else:
            self.assert_passes(capture)

    @for_each_capture("repeats/*/*.bin")
    def repeats_pass(self, capture):
        self.assert_passes(capture)

    @for_each_capture("damaged/*.bin")
    def damage_is_named(self, capture):
        problems = self.problems(capture, status=1)
        self.assertIn((DAMAGE[capture.stem], "error"), pick(problems, "rule", "severity"))
        for problem in problems:
            self.assertEqual(problem["file"], str(capture))
            self.assertLessEqual(problem["offset"] or 0, capture.stat().st_size)

    def test_a_cut_packet_is_placed(self):
        last, _ = list(packet_spans(CUT.read_bytes()))[-1]
        self.assertIn(("cut-packet", last), pick(self.problems(CUT, status=1), "rule", "offset"))

    def test_columns(self):
        header = self.text("check", KILLED, "-f", "csv", status=1).splitlines()[0]
        self.assertRegex(header, "^file,stream,offset,severity,rule,message")

    def test_each_stream_is_checked(self):
        problems = self.problems(TINY.read_bytes() + KILLED.read_bytes(), status=1)
        errors = [problem for problem in problems if problem["severity"] == "error"]
        self.assertEqual(set(pick(errors, "stream", "rule")), {(2, "unfinished-inference")})

    def test_one_stream_can_be_chosen(self):
        self.assert_passes(TINY.read_bytes() + KILLED.read_bytes(), "--stream", 1)

    def test_standard_input(self):
        problems = self.rows("problems", "check", "-", stdin=KILLED.read_bytes(), status=1)
        self.assertIn(("unfinished-inference",), pick(problems, "rule"))


class Rules(CheckTest):
    @for_each_release()
    def a_healthy_stream_passes(self, stream):
        healthy(stream)
        self.assert_passes(stream)

    def test_garbage_between_packets(self):
        stream = Stream()
        network = healthy(stream)
        offset = len(bytes(stream))
        stream.data += b"\xff" * 64
        network.infer(10, 500, 40, 10)
        self.assertIn(
            (offset, "error"), pick(self.problems(stream, status=1), "offset", "severity")
        )

    @for_each_release()
    def a_reference_to_nothing(self, stream):
        network = healthy(stream)
        stream.retain(network.guid, 987654, "child")
        self.assertIn("987654", self.assert_breaks("dangling-reference", stream)["message"])

    @for_each_release()
    def a_guid_that_is_an_entity_and_an_event(self, stream):
        healthy(stream)
        guid = stream.entity(stream.event(stream.now))
        self.assertIn(str(guid), self.assert_breaks("duplicate-guid", stream)["message"])

    def test_a_guid_with_two_texts(self):
        stream = Stream()
        healthy(stream)
        stream.message(0, "QI4s", stream.label("conv"), 4, b"abc")
        self.assert_breaks("duplicate-guid", stream)

    @for_each_release()
    def an_end_before_its_start(self, stream):
        healthy(stream).infer(10, 500, -40, 10)
        self.assert_breaks("end-before-start", stream)

    @for_each_release()
    def an_unfinished_inference(self, stream):
        network = healthy(stream)
        network.run(network.begin(), 10, None)
        self.assert_breaks("unfinished-inference", stream)

    def test_executions_of_a_network_that_was_never_reported(self):
        stream = Stream()
        stream.network("conv", "relu", reported=False).infer(500, 40)
        self.assertIn(
            ("no-network", "error"), pick(self.problems(stream, status=1), "rule", "severity")
        )

    @for_each_release()
    def whole_inferences_lost(self, stream):
        network = healthy(stream)
        received = bytes(stream)
        for _ in range(10):
            network.infer(10, 500, 40, 10)
        stream.flush()
        stream.data = received
        network.infer(10, 500, 40, 10)
        self.assertGreaterEqual(self.assert_breaks("lost-packets", stream)["offset"], len(received))

    def test_one_inference_lost_from_a_small_network(self):
        stream = Stream()
        network = healthy(stream)
        received = bytes(stream)
        network.infer(10, 500, 40, 10)
        stream.flush()
        stream.data = received
        network.infer(10, 500, 40, 10)
        self.assert_breaks("lost-packets", stream)

    def test_no_packet_of_the_run_can_go_unnoticed(self):
        data = CONVNET.read_bytes()
        guids = [offset for offset, kind, _ in timeline_messages(data) if kind == RELATIONSHIP]
        self.assertTrue(guids)
        for start, end in packet_spans(data):
            if any(start < offset < end for offset in guids):
                with self.subTest(offset=start):
                    path = self.file_of(data[:start] + data[end:])
                    self.run_tool("check", "--strict", path, status=1)

    def test_guids_skipped_while_the_timeline_is_off_are_not_lost(self):
        stream = Stream()
        network = healthy(stream)
        for _ in range(3000):
            stream.guid()
        stream.activate(network)
        network.infer(10, 500, 40, 10)
        self.assert_passes(stream)

    def test_an_exported_output_is_healthy(self):
        stream = Stream()
        network = stream.network("input", "conv", "output")
        for _ in range(3):
            inference = network.begin()
            network.run(inference, 10, 5000)
            network.execute(inference, stream.guid(), 10)
            stream.mark(inference, END)
        self.assertEqual(self.assert_passes(stream, "--strict"), [])

    def test_events_that_nothing_links_to_are_healthy(self):
        stream = Stream()
        healthy(stream)
        stream.event(5)
        stream.region("firmware", 5, 100)
        self.assert_passes(stream)

    def test_a_sample_of_an_undeclared_counter(self):
        stream = Stream()
        stream.counters("Inferences run")
        healthy(stream)
        stream.sample(stream.now, 3)
        self.assert_passes(stream)
        stream.sample(stream.now, 3, 4)
        self.assert_breaks("undeclared-counter", stream)

    def test_a_start_alone_is_no_finished_span(self):
        stream = Stream()
        stream.mark(stream.network("input", "conv", "output").guid, START)
        self.assertIn(
            ("no-spans", "warning"), pick(self.problems(stream, status=0), "rule", "severity")
        )


class Options(CheckTest):
    def test_a_warning_fails_only_when_strict(self):
        for options, status in (([], 0), (["--strict"], 1)):
            problems = self.problems(NO_TIMELINE, *options, status=status)
            self.assertIn(("no-spans", "warning"), pick(problems, "rule", "severity"))

    def test_ignore_drops_a_rule(self):
        self.assertEqual(self.assert_passes(NO_TIMELINE, "--ignore", "no-spans"), [])

    def test_ignore_keeps_the_other_rules(self):
        ignore = ("--ignore", "unfinished-inference")
        self.assert_breaks("cut-packet", CUT, *ignore)
        self.problems(CUT, *ignore, "--ignore", "cut-packet", status=0)

    def test_ignore_refuses_an_unknown_rule(self):
        self.assertIn("no-spams", self.refusal("check", TINY, "--ignore", "no-spams"))

    def test_min_inferences_catches_a_cut_between_inferences(self):
        self.assert_passes(CONVNET, "--min-inferences", 20)
        problem = self.assert_breaks("too-few-inferences", CONVNET, "--min-inferences", 21)
        self.assert_mentions(problem["message"], "20", "21")

    def test_min_inferences_counts_only_the_finished(self):
        options = (KILLED, "--ignore", "unfinished-inference", "--min-inferences")
        self.problems(*options, 8, status=0)
        self.assert_breaks("too-few-inferences", *options, 9)

    def test_min_inferences_fails_a_capture_with_no_network(self):
        self.assert_breaks("too-few-inferences", NO_TIMELINE, "--min-inferences", 1)

    def test_min_inferences_takes_a_number(self):
        for value in ("many", "-1", "", "3x"):
            self.assertIn(
                "--min-inferences", self.refusal("check", TINY, "--min-inferences", value)
            )

    def test_an_unreadable_file_does_not_stop_the_rest(self):
        for bad in (
            self.scratch() / "absent.bin",
            self.file_of(b"no capture\n" * 9),
            self.file_of(b""),
        ):
            with self.subTest(bad=bad):
                found = pick(self.problems(TINY, bad, KILLED, status=2), "file", "rule")
                self.assertIn((str(bad), "unreadable"), found)
                self.assertIn((str(KILLED), "unfinished-inference"), found)

    def test_a_later_good_file_does_not_hide_a_failure(self):
        self.assert_breaks("unfinished-inference", KILLED, TINY)

    def test_hiding_rows_does_not_hide_the_failure(self):
        self.assertEqual(self.problems(KILLED, "--where", "rule=garbage", status=1), [])

    def test_quiet_leaves_the_status_to_speak(self):
        self.assertEqual(self.text("check", "-q", TINY), "")
        self.assertEqual(self.text("check", "-q", KILLED, status=1), "")


class Budgets(CheckTest):
    # Of 1, 2, 3, 4 and 10 µs; the 95th percentile lies 0.8 of the way from 4 to 10.
    STATISTICS = {"min": 1000, "median": 3000, "mean": 4000, "p95": 8800, "max": 10000}

    def timed(self, *names):
        stream = Stream()
        network = stream.network(*names)
        for time in (3000, 1000, 10000, 2000, 4000):
            network.infer(*[time] * len(names))
        return stream

    def test_a_long_budget_is_quoted_with_its_limit(self):
        name = "block/" * 30 + "conv"
        problem = self.assert_breaks("over-budget", self.timed(name), "--budget", f"{name}:max<2us")
        self.assertIn("conv:max<2us'", problem["message"])

    def assert_limit(self, stream, subject, time):
        self.assert_passes(stream, "--budget", f"{subject}<{time + 1}ns")
        return self.assert_breaks("over-budget", stream, "--budget", f"{subject}<{time - 1}ns")

    def check_statistic(self, name, time):
        stream = self.timed("conv", "relu")
        self.assertIn("conv", self.assert_limit(stream, f"conv:{name}", time)["message"])
        self.assert_limit(stream, f"@inference:{name}", 2 * time)

    def test_a_time_equal_to_the_limit_is_not_below_it(self):
        self.assert_breaks("over-budget", self.timed("conv"), "--budget", "conv:max<10us")

    def test_a_glob_holds_each_layer_to_the_budget(self):
        stream = self.timed("conv1", "relu", "conv2")
        problems = self.problems(stream, "--budget", "conv*:median<2us", status=1)
        messages = " ".join(problem["message"] for problem in problems)
        self.assert_mentions(messages, "conv1", "conv2")
        self.assertNotIn("relu", messages)

    def test_every_budget_counts(self):
        loose, tight = ("--budget", "conv*:median<1s"), ("--budget", "fc:min<0.001ms")
        self.assert_passes(CONVNET, *loose)
        self.assert_breaks("over-budget", CONVNET, *loose, *tight)
        self.assert_breaks("over-budget", CONVNET, *tight, *loose)

    def test_awkward_names(self):
        patterns = {
            "Conv2D:0:3": ("Conv2D:0:3", r"Conv2D\:0\:3", "*:3"),
            "scope@a<b": ("scope@a<b",),
            "@inference": (r"\@inference",),
            "@home": (r"\@home",),
            "a*": (r"a\*",),
        }
        for name, spellings in patterns.items():
            for pattern in spellings:
                with self.subTest(pattern=pattern):
                    self.assert_limit(self.timed(name, "other"), f"{pattern}:max", 10000)

    def test_a_budget_that_matches_nothing_is_an_error(self):
        for capture, subject in (
            (CONVNET, "cnv*"),
            (CONVNET, r"conv\*"),
            (NO_TIMELINE, "@inference"),
        ):
            with self.subTest(subject=subject):
                self.assert_breaks("unmatched-budget", capture, "--budget", f"{subject}:max<1s")

    def test_a_layer_that_never_ran_meets_no_budget(self):
        stream = Stream()
        stream.network(Layer("weights", constant=True), "fc").infer(100)
        self.assert_breaks("unmatched-budget", stream, "--budget", "weights:max<1s")

    def test_malformed_budgets(self):
        for budget in (
            "",
            "conv",
            "conv:max",
            "conv:max<",
            "conv:mode<1ms",
            "conv:max<1kg",
            "max<1ms",
        ):
            with self.subTest(budget=budget):
                self.assertIn("budget", self.refusal("check", TINY, "--budget", budget))


for statistic in Budgets.STATISTICS.items():
    add_test(Budgets, statistic[0], Budgets.check_statistic, *statistic)


class JUnit(CheckTest):
    def document(self, *arguments, status):
        """The parsed output, whose counts agree with its cases."""
        root = ElementTree.fromstring(self.text("check", *arguments, "-f", "junit", status=status))
        for suite in root.iter("testsuite"):
            self.assertEqual(int(suite.get("tests")), len(suite.findall("testcase")))
            self.assertEqual(int(suite.get("failures")), len(suite.findall("testcase/failure")))
        return root

    def test_a_pass_has_a_case_and_no_failure(self):
        root = self.document(TINY, status=0)
        self.assertTrue(root.findall(".//testcase"))
        self.assertEqual(root.findall(".//failure"), [])

    def test_a_failure_names_its_file_and_rule(self):
        (failed,) = self.document(TINY, KILLED, status=1).findall(".//testcase[failure]")
        self.assert_mentions(
            ElementTree.tostring(failed, "unicode"), KILLED.name, "unfinished-inference"
        )

    def test_a_warning_is_a_failure_only_when_strict(self):
        self.assertEqual(self.document(NO_TIMELINE, status=0).findall(".//failure"), [])
        self.assertTrue(self.document(NO_TIMELINE, "--strict", status=1).findall(".//failure"))

    def test_any_name_gives_well_formed_xml(self):
        for capture in (NAMES, CAPTURES / "armnn-20.08/name-esc.bin"):
            root = self.document(capture, "--budget", "*:max<1ns", status=1)
            self.assertTrue(root.findall(".//failure"))
