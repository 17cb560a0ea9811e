"""report: recordings against their answer files, and written streams against times chosen here."""

import json
import re
import shutil
import unittest
from collections import defaultdict
from statistics import median

from readers import SEPARATED, parse_markdown
from streams import END, RETENTION, Layer, Stream
from support import (
    AWKWARD_NAMES,
    CAPTURES,
    CONVNET,
    KILLED,
    NAMES,
    ToolTest,
    exit_status,
    for_each_capture,
    for_each_release,
    layer_answers,
    layer_names,
    pick,
    records,
    truth,
)

# These ran with the timeline off for a while.
RECORDED_INFERENCES = {"toggled": 24, "activated-late": 18}


# 20.02 cannot turn the timeline on and off.
for_each_activating_release = for_each_release("20.05", "20.08")


def layers_of_ended_inferences(capture):
    """As a .layers.json, from Arm's records, but without the inferences that never ended."""
    text = {guid: value for _, guid, value in records(capture, "label")}
    text |= {guid: text[name] for _, guid, name in records(capture, "event_class")}
    text |= {guid: time for _, time, _, guid in records(capture, "event")}
    facts = defaultdict(dict)
    for _, kind, _, head, tail, key in records(capture, "relationship"):
        if int(kind) == RETENTION:
            facts[tail][text[key]] = facts[head]
        else:
            facts[head][text[key]] = text[tail]
    times = defaultdict(list)
    for run in facts.values():
        if run.get("type") == "workload_execution" and "end_of_life" in run["child"]:
            layer = run["execution_of"]["child"]["name"]
            times[layer].append(int(run["end_of_life"]) - int(run["start_of_life"]))
    statistics = {"count": len, "total_ns": sum, "min_ns": min, "median_ns": median, "max_ns": max}
    return [
        {"layer": layer} | {column: of(values) for column, of in statistics.items()}
        for layer, values in times.items()
    ]


class Recordings(ToolTest):
    @for_each_capture(having=".layers.json")
    def layer_times(self, capture):
        exact = ("layer", "count", "total_ns", "min_ns", "max_ns")
        status = int(exit_status(capture) or capture.stem == "packets-lost")
        rows = self.rows("layers", "report", capture, "--where", "count>0", status=status)
        # The answers of the killed run include the layers of an inference that never ended.
        expected = (layers_of_ended_inferences if capture == KILLED else layer_answers)(capture)
        self.assertCountEqual(pick(rows, *exact), pick(expected, *exact))
        medians = (sorted(pick(side, *exact, "median_ns")) for side in (rows, expected))
        for ours, theirs in zip(*medians):
            self.assertAlmostEqual(ours[-1], theirs[-1], delta=1, msg=ours)

    @for_each_capture("armnn-*/*.bin", having=".truth.json")
    def networks(self, capture):
        report = self.json("report", capture, "-t", "summary,layers,inferences")
        found = []
        for summary in report["summary"]:
            layers, inferences = (
                [row for row in report[table] if row["network"] == summary["network"]]
                for table in ("layers", "inferences")
            )
            self.assertEqual(
                pick([summary], "layers", "inferences", "unfinished", "unattributed_ns"),
                [(len(layers), len(inferences), 0, 0)],
            )
            threads = {row["thread_id"] for row in inferences}
            found.append((sorted(row["layer"] for row in layers), len(inferences), threads))

        silent = capture.parent.name == "armnn-19.11" or capture.stem == "no-timeline"
        thread = "tid" if capture.parent.name >= "armnn-20.08" else "pthread"
        expected = [
            (
                layer_names(network),
                RECORDED_INFERENCES.get(capture.stem, network["inferences_ok"]),
                {network[thread]},
            )
            for network in ([] if silent else truth(capture)["networks"])
        ]
        self.assertCountEqual(found, expected)

    @for_each_capture("armnn-2*/convnet.bin")
    def counters_total_what_the_program_did(self, capture):
        totals = dict(pick(self.rows("counter-totals", "report", capture), "name", "total"))
        self.assertEqual(totals["Inferences run"], truth(capture)["networks"][0]["inferences_ok"])
        self.assertEqual(totals["Network loads"], 1)

    def test_spans_start_and_end_at_events(self):
        times = {int(event[1]) for event in records(CONVNET, "event")}
        spans = pick(self.rows("spans", "report", CONVNET), "start_ns", "duration_ns")
        self.assertEqual(len(spans), 16 * 20)
        self.assertLessEqual({start + time for start, span in spans for time in (0, span)}, times)

    def test_default_view(self):
        text = self.text("report", CONVNET)
        self.assertRegex(text, r"(?s)^Latency: median 19.4 ms.*\nconv1 [^\n]*%\nconv2a ")
        tables = list(self.json("report", CONVNET))
        self.assertEqual(tables, ["summary", "layers", "counter-totals"])

    def test_killed_run_is_a_warning(self):
        result = self.run_tool("report", KILLED, "-f", "json")
        summary = json.loads(result.stdout)["summary"]
        self.assertEqual(pick(summary, "inferences", "unfinished"), [(8, 1)])
        self.assertIn("1 unfinished inference", result.stderr)

    def test_time_of_a_missing_network_is_unattributed(self):
        result = self.run_tool("report", CAPTURES / "damaged/network-missing.bin", "-f", "json")
        [summary] = json.loads(result.stdout)["summary"]
        self.assertGreater(summary["unattributed_ns"], 0)
        self.assertEqual(summary["unattributed_ns"] + summary["overhead_ns"], summary["total_ns"])
        self.assertIn("never declared", result.stderr)


class AwkwardNames(ToolTest):
    @for_each_capture(AWKWARD_NAMES)
    def read_back_unchanged(self, capture):
        expected = layer_names(*truth(capture)["networks"])
        for table in ("layers", "spans"):
            command = ("report", capture, "-t", table, "-c", "layer")
            names = [row["layer"] for row in self.json(*command)[table]]
            self.assertEqual(set(names), set(expected))
            self.assertEqual([row["layer"] for row in self.jsonl(*command)], names)
            for name, parse in SEPARATED.items():
                text = self.text(*command, "-f", name, "--verbatim", "--no-header")
                self.assertEqual([cell for [cell] in parse(text)], names)

    def test_formulas_are_guarded(self):
        names = layer_names(*truth(NAMES)["networks"])
        expected = [[re.sub(r"^(?=[-=+@])", "'", name)] for name in names]
        for name, parse in SEPARATED.items():
            text = self.text("report", NAMES, "-c", "layer", "-f", name, "--no-header")
            self.assertCountEqual(parse(text), expected)

    @for_each_capture(AWKWARD_NAMES)
    def control_characters_are_escaped(self, capture):
        for name in ("table", "markdown"):
            text = self.text("report", capture, "-t", "layers", "-f", name, "--no-header")
            rows = [line for line in text.split("\n") if "%" in line]
            self.assertEqual(len(rows), len(truth(capture)["networks"][0]["layers"]))
            self.assertNotRegex(text, r"[\x00-\x09\x0b-\x1f\x7f]")

    @unittest.skipUnless(shutil.which("cmark-gfm"), "needs cmark-gfm")
    def test_markdown(self):
        header, *rows = parse_markdown(self.text("report", NAMES, "-t", "layers", "-f", "markdown"))
        shown = {row[header.index("layer")].strip() for row in rows}
        names = layer_names(*truth(NAMES)["networks"])
        self.assertLessEqual({name.strip() for name in names if len(name) < 40}, shown)

    def test_twins_differ_by_index(self):
        lines = re.findall(r"(?:dup|<Unnamed>) #(\d+) ", self.text("report", "--limit", 30, NAMES))
        self.assertCountEqual(lines, ["17", "18", "26", "27"])


class WrittenStream(ToolTest):
    def report(self, stream, *options):
        """Every table, and under "stderr" the warnings."""
        tables = "summary,layers,counter-totals,backends,inferences,spans"
        command = ("report", "-", "-f", "json", "-t", tables, *options)
        result = self.run_tool(*command, stdin=bytes(stream))
        return {**json.loads(result.stdout), "stderr": result.stderr}

    def assert_summary(self, report, **expected):
        [summary] = report["summary"]
        self.assertEqual({column: summary[column] for column in expected}, expected)

    def assert_totals(self, report, **expected):
        self.assertCountEqual(pick(report["layers"], "layer", "total_ns"), expected.items())


class Times(WrittenStream):
    @for_each_release()
    def tables(self, stream):
        network = stream.network("input", "conv", "relu", "output")
        network.infer(10, 100, 40, 5, overhead=5)
        network.infer(10, 300, 40, 5, overhead=15)
        network.infer(10, 350, 70, 60, overhead=10)
        report = self.report(stream)
        self.assertEqual(report["stderr"], "")
        self.assert_summary(report, layers=4, inferences=3, overhead_ns=30, unattributed_ns=0)
        self.assert_summary(report, min_ns=160, median_ns=370, p95_ns=487, max_ns=500)
        self.assertEqual(
            pick(report["layers"], "index", "layer", "count", "total_ns", "share", "median_ns"),
            [
                (2, "conv", 3, 750, 75, 300),
                (3, "relu", 3, 150, 15, 40),
                (4, "output", 3, 70, 7, 5),
                (1, "input", 3, 30, 3, 10),
            ],
        )
        self.assertEqual(
            pick(report["inferences"], "inference", "thread_id", "start_ns", "duration_ns"),
            [(1, 77, 1_000_000, 160), (2, 77, 1_000_160, 370), (3, 77, 1_000_530, 500)],
        )
        self.assertEqual(
            pick(report["spans"][4:6], "inference", "layer", "start_ns", "duration_ns"),
            [(2, "input", 1_000_160, 10), (2, "conv", 1_000_170, 300)],
        )

    @for_each_release()
    def references_may_point_forward(self, stream):
        stream.flush()
        stream.network("input", "conv", "output").infer(1, 20, 3, overhead=4)
        stream.messages.reverse()
        report = self.report(stream)
        self.assert_totals(report, input=1, conv=20, output=3)
        self.assert_summary(report, inferences=1, overhead_ns=4)

    @for_each_release()
    def skip_counts_in_each_network(self, stream):
        networks = stream.network("input", "a"), stream.network("input", "b")
        for time in (9000, 100, 120):
            for network in networks:
                network.infer(1, time, overhead=time // 10)
        report = self.report(stream, "--skip", 1)
        summary = pick(report["summary"], "inferences", "max_ns", "overhead_ns")
        self.assertEqual(summary, [(2, 133, 22)] * 2)
        self.assertEqual(pick(report["layers"], "count", "total_ns"), [(2, 220), (2, 2)] * 2)
        for table in ("inferences", "spans"):
            self.assertEqual({row["inference"] for row in report[table]}, {2, 3})
        self.assertEqual(report["stderr"], "")

    def test_skipping_all_leaves_no_statistics(self):
        stream = Stream()
        stream.network("conv").infer(50)
        report = self.report(stream, "--skip", 5)
        self.assert_summary(report, inferences=0, median_ns=None)
        self.assertEqual(pick(report["layers"], "count", "median_ns"), [(0, None)])

    def test_skip_needs_a_count(self):
        for value in ("-1", "few", "1.5"):
            self.assertIn("--skip", self.refusal("report", CONVNET, "--skip", value))

    @for_each_release()
    def unfinished_spans_are_counted_and_left_out(self, stream):
        network = stream.network("input", "conv", "output")
        network.infer(1, 20, 3)
        network.run(network.begin(), 2, None)
        report = self.report(stream)
        self.assert_summary(report, inferences=1, unfinished=1, unfinished_spans=1, max_ns=24)
        self.assert_totals(report, input=1, conv=20, output=3)
        self.assert_mentions(report["stderr"], "1 unfinished inference", "1 unfinished span")

    def test_span_that_ends_before_it_starts_is_left_out(self):
        stream = Stream()
        stream.network("conv", "relu").infer(50, -10)
        report = self.report(stream)
        self.assert_totals(report, conv=50, relu=0)
        self.assertIn("end before its start", report["stderr"])

    @for_each_release()
    def undeclared_workload_is_unattributed(self, stream):
        network = stream.network("input", "conv", "output")
        for _ in range(2):
            inference = network.begin()
            network.run(inference, 10)
            network.execute(inference, stream.guid(), 30)
            network.execute(inference, *network.layers[1].workload_guids, 60)
            stream.mark(inference, END)
        report = self.report(stream)
        self.assert_summary(report, unattributed_ns=60, overhead_ns=0)
        self.assertEqual(pick(report["layers"], "share"), [(60,), (10,), (None,)])
        self.assertEqual(pick(report["spans"][1:2], "layer", "duration_ns"), [(None, 30)])
        self.assert_mentions(report["stderr"], "unattributed", "never declared")

    def test_asynchronous_inference_ends_before_its_work(self):
        stream = Stream()
        network = stream.network("input", "conv", "output")
        network.run(network.infer(overhead=7), 10, 500, 20)
        network.infer(overhead=9)
        report = self.report(stream)
        self.assert_summary(report, inferences=0, asynchronous=2, max_ns=None, overhead_ns=None)
        self.assert_totals(report, input=10, conv=500, output=20)

    def test_overhead_is_outside_workloads_that_overlap(self):
        stream = Stream()
        network = stream.network("left", "right")
        inference, start = network.begin(), stream.now
        for stream.thread, layer in enumerate(network.layers):
            stream.now = start
            network.execute(inference, *layer.workload_guids, 40)
        stream.mark(inference, END, start + 100)
        self.assert_summary(self.report(stream), overhead_ns=60)


class Activations(WrittenStream):
    def activated(self, stream, *layers, reported=False):
        network = stream.network("input", *layers, "output", reported=reported)
        stream.activate(network)
        return network

    @for_each_activating_release
    def workloads_pair_with_layers_in_stream_order(self, stream):
        network = self.activated(stream, "a", "b", "c")
        network.infer(1, 10, 20, 30, 2)
        stream.activate(network)
        network.infer(1, 10, 20, 30, 2)
        report = self.report(stream)
        self.assert_totals(report, input=2, a=20, b=40, c=60, output=4)
        self.assertEqual(report["stderr"], "")

    @for_each_activating_release
    def constants_are_left_out(self, stream):
        weights, bias = Layer("weights", constant=True), Layer("bias", constant=True)
        self.activated(stream, weights, "conv", bias, "fc").infer(1, 10, 20, 2)
        report = self.report(stream)
        self.assert_totals(report, input=1, weights=0, conv=10, bias=0, fc=20, output=2)

    @for_each_activating_release
    def too_few_workloads_are_not_guessed(self, stream):
        self.activated(stream, "a", Layer("b", workloads=0), "c").infer(1, 10, 20, 2)
        report = self.report(stream)
        self.assert_totals(report, input=1, a=None, b=None, c=None, output=2)
        self.assert_summary(report, unattributed_ns=30, overhead_ns=0)
        self.assert_mentions(report["stderr"], "unattributed", "activation")

    @for_each_activating_release
    def too_many_workloads_are_not_guessed(self, stream):
        self.activated(stream, Layer("a", workloads=2), "b").infer(1, 10, 20, 30, 2)
        self.assert_summary(self.report(stream), unattributed_ns=60)

    @for_each_activating_release
    def report_at_load_decides(self, stream):
        layers = Layer("a", workloads=0), "b", Layer("c", workloads=2)
        self.activated(stream, *layers, reported=True).infer(1, 10, 20, 30, 2)
        self.assert_totals(self.report(stream), input=1, a=0, b=10, c=50, output=2)

    @for_each_activating_release
    def report_at_load_decides_for_a_lone_workload(self, stream):
        self.activated(stream, Layer("a", workloads=0), "b", reported=True).infer(1, 10, 2)
        self.assert_totals(self.report(stream), input=1, a=0, b=10, output=2)

    @for_each_activating_release
    def each_layer_keeps_its_backend(self, stream):
        backends = {"a": "CpuAcc", "b": "CpuRef", "c": "GpuAcc"}
        networks = [
            stream.network(*(Layer(*pair) for pair in backends.items()), reported=reported)
            for reported in (False, True)
        ]
        stream.activate(*networks)
        for network in networks:
            network.infer(50, 30, 20)
        report = self.report(stream)
        self.assertEqual(pick(report["layers"], "layer", "backend"), [*backends.items()] * 2)
        self.assertEqual(
            pick(report["backends"], "backend", "count", "total_ns", "share"),
            [("CpuAcc", 2, 100, 50), ("CpuRef", 2, 60, 30), ("GpuAcc", 2, 40, 20)],
        )


class Regions(WrittenStream):
    def tree(self, report):
        """Each row's name, its parent's name, its count, total and own time."""
        names = {(row["network"], row["index"]): row["layer"] for row in report["layers"]}
        return [
            (row["layer"], names.get((row["network"], row["parent"])))
            + (row["count"], row["total_ns"], row["self_ns"])
            for row in report["layers"]
        ]

    @for_each_release()
    def group_by_name_under_their_parent(self, stream):
        for start in (1000, 2000):
            frame = stream.region("frame", start, 400)
            stream.region("copy", start, 50, frame)
            stream.region("copy", start + 100, 30, stream.region("decode", start + 50, 300, frame))
        stream.region("copy", 3000, 200)
        report = self.report(stream)
        self.assertEqual(
            self.tree(report),
            [
                ("frame", None, 2, 800, 100),
                ("decode", "frame", 2, 600, 540),
                ("copy", "decode", 2, 60, 60),
                ("copy", "frame", 2, 100, 100),
                ("copy", None, 1, 200, 200),
            ],
        )
        shares = [(None, share) for share in (80, 60, 6, 10, 20)]
        self.assertEqual(pick(report["layers"], "network", "share"), shares)
        self.assertEqual((report["summary"], report["stderr"]), ([], ""))

    @for_each_release()
    def inside_a_workload_belong_to_its_layer(self, stream):
        network = stream.network("conv")
        for time in (900, 100):
            inference, start = network.begin(), stream.now
            stream.region("pack", start, time // 4, *network.run(inference, time))
            stream.mark(inference, END, start + time + 6)
        report = self.report(stream, "--skip", 1)
        expected = [("conv", None, 1, 100, 75), ("pack", "conv", 1, 25, 25)]
        self.assertEqual(self.tree(report), expected)
        self.assert_summary(report, layers=1, overhead_ns=6)

    def test_parent_with_no_life_does_not_count_time_twice(self):
        stream = Stream()
        group = stream.region("group", None, None, stream.region("frame", 1000, 100))
        stream.region("copy", 1000, 25, group)
        frame, _, copy = self.report(stream)["layers"]
        self.assertEqual(pick([frame, copy], "share", "self_ns"), [(100, 75), (25, 25)])

    def test_parents_that_loop(self):
        stream = Stream()
        outer = stream.region("outer", 1000, 100)
        stream.retain(stream.region("inner", 1000, 25, outer), outer, "child")
        self.assert_totals(self.report(stream), outer=100, inner=25)

    def test_unfinished_region_is_a_warning(self):
        stream = Stream()
        stream.region("frame", 1000, 100)
        stream.region("frame", 2000, None)
        report = self.report(stream)
        self.assertEqual(self.tree(report), [("frame", None, 1, 100, 100)])
        self.assertIn("1 unfinished span", report["stderr"])

    @for_each_release("20.05", "20.08")
    def ethos_n_stays_apart_from_the_network(self, stream):
        stream.counters("DMA reads", category="EthosN")
        network = stream.network(Layer("subgraph", backend="EthosNAcc"))
        for start in (5, 500):
            network.infer(1000, overhead=10)
            stream.region("DMA", start, 70)
            stream.event(start)
            stream.sample(10_000, 4)
        report = self.report(stream)
        self.assertEqual(
            pick(report["layers"], "network", "layer", "total_ns", "share"),
            [(1, "subgraph", 2000, 100), (None, "DMA", 140, 100)],
        )
        self.assert_summary(report, layers=1, overhead_ns=20, unattributed_ns=0)
        self.assertEqual(pick(report["counter-totals"], "samples", "total"), [(2, 8)])
        self.assertEqual(report["stderr"], "")


class Advice(WrittenStream):
    def advice(self, *layers, times=(100, 100, 100)):
        stream = Stream()
        network = stream.network(*layers)
        for time in times:
            network.infer(*[time] * len(layers))
        return self.report(stream)["stderr"]

    def test_slow_first_inference(self):
        for times in ((1000, 100), (1000, 100, 110, 90)):
            self.assert_mentions(self.advice("conv", times=times), "first inference", "--skip 1")
        for times in ((1000,), (150, 100, 100), (100, 1000, 100)):
            self.assertEqual(self.advice("conv", times=times), "")

    def test_fallback_needs_a_faster_backend(self):
        text = self.advice(Layer("conv", "CpuAcc"), "resize")
        self.assert_mentions(text, "1 layer fell back", "CpuAcc", "CpuRef", "50%", "resize")
        self.assertEqual(self.advice("conv", "resize"), "")
        self.assertEqual(self.advice(Layer("conv", "CpuAcc")), "")

    def test_name_in_a_warning_is_escaped(self):
        text = self.advice(Layer("conv", "CpuAcc"), "a\x1b[31m\nb")
        self.assertRegex(text, r"\A[ -~]*fell back[ -~]*b\n\Z")

    def test_gpu_spans_are_host_time(self):
        self.assert_mentions(self.advice(Layer("conv", "GpuAcc")), "GPU", "host time")

    def test_quiet_gives_none(self):
        stream = Stream()
        stream.network(Layer("conv", "GpuAcc"), "resize").infer(1, 2)
        result = self.run_tool("report", "-", "-q", stdin=bytes(stream))
        self.assertEqual((result.stdout, result.stderr), (b"", ""))


class Counters(WrittenStream):
    def totals(self, stream, *values):
        for number, value in enumerate(values):
            stream.sample(1000 * number, value)
        rows = self.report(stream)["counter-totals"]
        return pick(rows, "name", "units", "samples", "total", "min", "max")

    @for_each_release()
    def own_counters_agree_across_releases(self, stream):
        stream.counters("Inferences run")
        values = (2, 7, 7, 10) if stream.release == "20.02" else (2, 5, 0, 3)
        self.assertEqual(self.totals(stream, *values), [("Inferences run", "things", 4, 10, 0, 5)])

    @for_each_release()
    def others_are_true_deltas(self, stream):
        stream.counters("Reads", category="Backend")
        self.assertEqual(self.totals(stream, 2, 7, 7), [("Reads", "things", 3, 16, 2, 7)])

    @for_each_release()
    def absolute_counter_has_no_total(self, stream):
        stream.counters("Heat", category="Board", absolute=True)
        self.assertEqual(self.totals(stream, 40, 55), [("Heat", "things", 2, None, 40, 55)])

    def test_undeclared_counter_is_kept(self):
        self.assertEqual(self.totals(Stream(), 3, 4), [("counter 0", None, 2, None, 3, 4)])
