"""What the tool concludes from a capture agrees with what the program did, or says why it cannot."""

import json
import re
import struct
from collections import Counter
from operator import itemgetter

from streams import END, Layer, Stream
from support import (
    CAPTURES,
    CONVNET,
    EVENT,
    ToolTest,
    for_each_capture,
    for_each_release,
    packets,
    pick,
    timeline_messages,
    truth,
)

RELEASE = CAPTURES / "armnn-23.08"

# The recordings that lack something, and the rule that must say so.
LACKING = {
    "async": "asynchronous",
    "async-file": "asynchronous",
    "async-one-thread": "asynchronous",
    "async-partial": "asynchronous",
    "buffers-exhausted": "half-declared-network",
    "inferences-failed": "failed-inference",
    "late-cut": "half-declared-network",
}


class TruthTest(ToolTest):
    def path_of(self, capture):
        return self.file_of(bytes(capture)) if isinstance(capture, (Stream, bytes)) else capture

    def report(self, capture, status=0):
        tables = "summary,layers,inferences,notes"
        return self.json("report", self.path_of(capture), "-t", tables, status=status)

    def faults(self, report):
        """The messages of the errors and warnings, by rule."""
        notes = reversed(report["notes"])
        return {note["rule"]: note["message"] for note in notes if note["severity"] != "note"}

    def counts(self, report):
        return pick(report["summary"], "inferences", "unfinished", "failed", "asynchronous")

    def totals(self, report):
        return dict(pick(report["layers"], "layer", "total_ns"))


class Recordings(TruthTest):
    @for_each_capture("armnn-23.08/*/*.bin")
    def passes_or_says_why(self, capture):
        rule = LACKING.get(capture.stem)
        problems = self.rows("problems", "check", "--strict", capture, status=int(bool(rule)))
        rules = {problem["rule"] for problem in problems}
        if rule == "half-declared-network":
            rules -= {"dangling-reference", "unattributed-time", "no-spans"}
        self.assertEqual(rules, {rule} - {None})

    @for_each_capture("armnn-23.08/*/*.bin", having=".truth.json")
    def layers_and_backends(self, capture):
        layers = self.report(capture)["layers"]
        for number, network in enumerate(truth(capture)["networks"], 1):
            ours = pick([row for row in layers if row["network"] == number], "layer", "backend")
            # An input or output that is never copied has no workload to give its backend.
            unknown = {name for name, backend in ours if backend is None}
            theirs = [
                (
                    layer["name"] or "<Unnamed>",
                    None
                    if layer["name"] in unknown and layer["type"] in ("Input", "Output")
                    else layer["backend"],
                )
                for layer in network["optimised"]["layers"]
            ]
            if capture.stem == "late-cut":
                self.assertFalse(Counter(ours) - Counter(theirs))
            else:
                self.assertCountEqual(ours, theirs)

    @for_each_capture("armnn-23.08/*/*.bin", having=".truth.json")
    def inferences(self, capture):
        report, networks = self.report(capture), truth(capture)["networks"]
        asynchronous = LACKING.get(capture.stem) == "asynchronous"
        expected = [
            (0, 0, failed, ok) if asynchronous else (ok, 0, failed, 0)
            for ok, failed in pick(networks, "inferences_ok", "inferences_failed")
        ]
        self.assertEqual(self.counts(report), expected)
        calls = [call for network in networks for call in network["inferences"]]
        calls.sort(key=itemgetter("tid", "start_ns"))
        rows = sorted(report["inferences"], key=itemgetter("thread_id", "start_ns"))
        self.assertEqual(pick(rows, "thread_id"), pick(calls, "tid"))
        for row, call in zip(rows, calls):
            if row["failed"] or row["asynchronous"]:
                self.assertEqual((row["duration_ns"], row["overhead_ns"]), (None, None))
            else:
                self.assertLessEqual(row["duration_ns"], call["duration_ns"])

    @for_each_capture("armnn-23.08/*/*import.bin")
    def an_exported_output_has_its_time(self, capture):
        report = self.report(capture)
        counts = dict(pick(report["layers"], "layer", "count"))
        self.assertEqual((counts["input"], counts["output"]), (0, 10))
        self.assertEqual(pick(report["summary"], "unattributed_ns"), [(0,)])

    def test_the_layer_times_that_an_asynchronous_run_sent(self):
        report = self.report(RELEASE / "x86-64/async-partial.bin")
        self.assertEqual(Counter(row["count"] for row in report["layers"]), {8: 15, 0: 20})
        untimed = [row for row in report["layers"] if row["count"] == 0]
        self.assertEqual(set(pick(untimed, "total_ns", "share", "median_ns")), {(None,) * 3})
        self.assertEqual(pick(report["summary"], "median_ns", "total_ns", "overhead_ns"), [(None,) * 3])
        self.assertIn("20 of its 35 layers", self.faults(report)["asynchronous"])

    def test_a_failure_names_its_layer(self):
        report = self.report(RELEASE / "aarch64/inferences-failed.bin")
        self.assert_mentions(self.faults(report)["failed-inference"], "5 failed", "into-block1/dw")
        self.assertEqual(set(self.totals(report).values()), {None})

    def test_buffers_are_the_first_suspect(self):
        cut = RELEASE / "x86-64/late-cut.bin", RELEASE / "x86-64/buffers-exhausted.bin"
        for capture in (*cut, CAPTURES / "damaged/load-failed.bin"):
            message = self.faults(self.report(capture))["half-declared-network"]
            self.assertRegex(message, "first suspect.*BufferExhaustion.*name too long")

    def test_layers_that_are_missing_or_idle_are_not_said_to_have_run(self):
        for capture, claim in (
            (RELEASE / "x86-64/late.bin", "every layer ran on CpuRef"),
            (RELEASE / "x86-64/late-cut.bin", "every known layer is on CpuRef"),
            (CAPTURES / "damaged/load-failed.bin", "every known layer is on CpuRef"),
        ):
            notes = dict(pick(self.rows("notes", "report", capture), "rule", "message"))
            self.assertIn(claim, notes["all-cpuref"])

    def test_how_many_inferences_were_lost(self):
        report = self.report(CAPTURES / "damaged/packets-lost.bin", status=1)
        self.assertIn("about 260 of 400", self.faults(report)["lost-packets"])

    def test_another_runtimes_guids_are_no_lost_inferences(self):
        report = self.report(CAPTURES / "cases/two-runtimes.bin")
        self.assertEqual(set(self.faults(report)), {"shared-guids"})
        self.assertEqual(self.counts(report), [(46, 0, 0, 0)])

    def test_a_thread_whose_packets_were_lost_is_not_another_runtime(self):
        whole = packets((RELEASE / "x86-64/two-parallel.bin").read_bytes())
        del whole[17:55]  # all that the second thread sent, and all but the first's first packet
        faults = self.faults(self.report(b"".join(whole), status=1))
        self.assertIn("lost-packets", faults)
        self.assertNotIn("shared-guids", faults)

    def test_packets_lost_with_their_directory_are_not_another_runtime(self):
        whole = packets((RELEASE / "x86-64/late.bin").read_bytes())
        directory = struct.pack("<I", 0x04000000)
        kept = [packet for packet in whole if not packet.startswith(directory)]
        del kept[10::2]
        faults = self.faults(self.report(b"".join(kept), status=1))
        self.assertLessEqual({"inferred-layout", "lost-packets"}, set(faults))
        self.assertNotIn("shared-guids", faults)

    def test_a_lost_declaration_is_no_exported_output(self):
        faults = self.faults(self.report(CAPTURES / "cases/one-packet-lost.bin"))
        self.assertEqual(set(faults), {"undeclared-workload", "unattributed-time"})
        for message in faults.values():
            self.assertIn("lost", message)


class Written(TruthTest):
    def asynchronous(self, network):
        """An inference of two workloads, none of which fill a packet."""
        network.infer(overhead=1)
        for _ in range(16):
            network.stream.guid()

    def lose(self, stream, action):
        received = bytes(stream)
        action()
        stream.flush()
        stream.data = received

    def test_a_network_that_is_run_both_ways(self):
        stream = Stream()
        network = stream.network("input", "a", "b", "output")
        for _ in range(3):
            self.asynchronous(network)
            network.infer(1, 100, 200, 2)
        report = self.report(stream)
        self.assertEqual(self.counts(report), [(3, 0, 0, 3)])
        self.assertEqual(pick(report["summary"], "min_ns"), [(303,)])
        self.assertEqual(list(self.faults(report)), ["asynchronous"])

        self.lose(stream, lambda: network.infer(1, 100, 200, 2))
        network.infer(1, 100, 200, 2)
        self.assertIn("lost-packets", self.faults(self.report(stream, status=1)))

    def test_asynchronous_inferences_can_be_lost_too(self):
        stream = Stream()
        network = stream.network("input", "a", "b", "output")
        self.asynchronous(network)
        self.lose(stream, lambda: self.asynchronous(network))
        self.asynchronous(network)
        self.assertIn("lost-packets", self.faults(self.report(stream, status=1)))

    @for_each_release()
    def an_inference_that_lost_all_its_work(self, stream):
        network = stream.network("input", "conv", "output")
        network.infer(1, 100, 2)
        inference = network.begin()
        self.lose(stream, lambda: network.run(inference, 1, 100, 2))
        stream.mark(inference, END)
        self.assertEqual(self.counts(self.report(stream, status=1)), [(1, 1, 0, 0)])

    def test_an_only_inference_that_lost_whole_executions(self):
        stream = Stream()
        network = stream.network("input", "a", "b", "c", "output")
        inference = network.begin()
        network.run(inference, 1)
        inner = [layer.workload_guids[0] for layer in network.layers[1:4]]
        self.lose(stream, lambda: [network.execute(inference, guid, 50) for guid in inner[:2]])
        network.execute(inference, inner[2], 50)
        stream.mark(inference, END)
        self.assertEqual(self.counts(self.report(stream, status=1)), [(0, 1, 0, 0)])

    @for_each_release()
    def a_failure_among_successes(self, stream):
        network = stream.network("input", "conv", "output")
        network.infer(1, 100, 2)
        inference = network.begin()
        network.run(inference, 5, None)
        stream.mark(inference, END)
        report = self.report(stream)
        self.assertEqual(self.counts(report), [(1, 0, 1, 0)])
        self.assertEqual(self.totals(report), {"input": 1, "conv": 100, "output": 2})
        self.assertIn("layer conv", self.faults(report)["failed-inference"])

    def test_a_failure_while_another_thread_runs(self):
        stream = Stream()
        first, second = stream.network("a"), stream.network("b")
        stream.flush()
        inference = first.begin()
        first.run(inference, None)
        held, stream.messages, stream.thread = stream.messages, [], 78
        second.infer(10)
        stream.flush()
        stream.messages, stream.thread = held, 77
        stream.mark(inference, END)
        self.assertEqual(self.counts(self.report(stream)), [(0, 0, 1, 0), (1, 0, 0, 0)])

    def test_a_workload_longer_than_its_inference(self):
        stream = Stream()
        network = stream.network("conv")
        network.infer(100)
        network.infer(10**12, overhead=100 - 10**12)
        report = self.report(stream)
        self.assertEqual(self.totals(report), {"conv": 100})
        self.assertEqual(list(self.faults(report)), ["impossible-time"])

    def test_exported_outputs_run_in_the_order_of_their_layers(self):
        stream = Stream()
        network = stream.network("input", "conv", Layer("boxes", workloads=0))
        scores = stream.entity(name="scores", type="layer")
        stream.retain(network.guid, scores, "child")
        stream.retain(network.layers[1].guid, scores, "connection")
        outputs = [(stream.guid(), time) for time in (7, 9)]
        inference = network.begin()
        network.run(inference, 1, 100)
        for workload, time in outputs:
            network.execute(inference, workload, time)
        stream.mark(inference, END)
        report = self.report(stream)
        self.assertEqual(self.totals(report), {"input": 1, "conv": 100, "boxes": 7, "scores": 9})
        self.assertEqual(self.faults(report), {})

    def test_a_guid_given_twice(self):
        for release, threads, severity, cause in (
            ("20.02", 2, "warning", "two threads"),
            ("20.02", 1, "error", "byte"),
            ("20.08", 2, "error", "byte"),
        ):
            stream = Stream(release)
            network = stream.network("conv")
            for stream.thread in range(threads):
                network.infer(100)
            stream.entity(stream.event(stream.now))
            [note] = (n for n in self.report(stream)["notes"] if n["rule"] == "duplicate-guid")
            self.assertEqual(note["severity"], severity)
            self.assertIn(cause, note["message"])

    def test_a_changed_byte_is_not_blamed_on_the_recorder(self):
        data = bytearray(CONVNET.read_bytes())
        offset = [offset for offset, kind, _ in timeline_messages(data) if kind == EVENT][100]
        data[offset + struct.calcsize("<QI") + 3] ^= 0x40
        faults = self.faults(self.report(bytes(data), status=1))
        self.assertNotIn("lost-packets", faults)
        self.assertIn("byte", faults["bad-packet"])

    def test_nor_are_the_messages_that_a_changed_byte_hides(self):
        data = bytearray(CONVNET.read_bytes())
        offset = [offset for offset, kind, _ in timeline_messages(data) if kind == EVENT][100]
        data[offset - 4] ^= 0x40  # its declaration id
        faults = self.faults(self.report(bytes(data), status=1))
        self.assertIn("undeclared-message", faults)
        self.assertNotIn("lost-packets", faults)

    def test_an_execution_that_lost_its_type_still_counts(self):
        stream = Stream()
        network = stream.network("conv")
        network.infer(100)
        inference, execution = network.begin(), stream.entity()
        stream.retain(inference, execution, "child")
        stream.retain(network.layers[0].workload_guids[0], execution, "execution_of")
        stream.live(execution, stream.now, 50)
        stream.mark(inference, END, stream.now + 50)
        self.assertEqual(self.totals(self.report(stream)), {"conv": 150})

    def test_a_loss_in_a_description_gives_no_layer_the_time_of_another(self):
        for name, lost in (
            ("armnn-20.08/toggled.bin", 4),
            ("armnn-20.08/toggled.bin", 5),
            ("armnn-20.08/activated-late.bin", 31),
            ("armnn-23.08/aarch64/late.bin", 35),
            ("armnn-23.08/x86-64/import.bin", 8),
        ):
            with self.subTest(name, lost=lost):
                rest = packets((CAPTURES / name).read_bytes())
                del rest[lost]
                whole, report = self.report(CAPTURES / name), self.report(b"".join(rest))
                timed = {pair for pair in self.totals(report).items() if pair[1]}
                self.assertLessEqual(timed, set(self.totals(whole).items()))
                self.assertIn("unattributed-time", self.faults(report))


class Multipliers(ToolTest):
    CAPTURE = CAPTURES / "cases/multiplier.bin"
    # By uid; the first samples are 100, 200 and so on.
    MULTIPLIERS = [123.45] * 4 + [330.12457] + [4.5399e-6] * 4
    SCALED = [100 * (uid + 1) * multiplier for uid, multiplier in enumerate(MULTIPLIERS)]

    def assert_scaled(self, values):
        self.assertEqual(len(values), len(self.SCALED))
        for value, expected in zip(values, self.SCALED):
            self.assertAlmostEqual(value / expected, 1, places=4)

    def test_tables(self):
        samples = self.rows("samples", "show", self.CAPTURE)[:9]
        self.assertEqual([row["value"] for row in samples], list(range(100, 1000, 100)))
        self.assert_scaled([row["scaled"] for row in samples])
        totals = self.rows("counter-totals", "report", self.CAPTURE)
        self.assert_scaled([row["scaled_max"] for row in totals])
        self.assertAlmostEqual(totals[0]["scaled_total"], 24690, places=2)

    def test_trace(self):
        events = json.loads(self.text("export", self.CAPTURE))["traceEvents"]
        samples = [event["args"] for event in events if event["ph"] == "C"]
        self.assert_scaled([value for args in samples[::2] for value in args.values()])

    def test_charts(self):
        page = self.text("report", "-f", "html", self.CAPTURE)
        self.assert_mentions(page, "24690.00 in all", "from 0.00272 to 0.00272")
        self.assertIn("0.0030", re.findall(r"<text class=end[^>]*>([^<]*)", page))

    def test_people_see_no_copy_of_the_raw_value(self):
        self.assertNotIn("scaled", self.text("report", CONVNET))
