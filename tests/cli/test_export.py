"""Traces read back by Python's JSON parser, and graphs by Graphviz, against the answer files."""

import json
import shutil
import struct
import subprocess
import unittest
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple
from xml.etree import ElementTree

from streams import Stream
from support import (
    AWKWARD_NAMES,
    CAPTURES,
    CONVNET,
    PATIENCE_SECONDS,
    TINY,
    ToolTest,
    for_each_capture,
    layer_answers,
    layer_names,
    packet_spans,
    records,
    truth,
)

TWO_THREADS = CAPTURES / "armnn-20.08/two-threads.bin"
COUNTER_SAMPLE = 0x0C000000
SVG = {"": "http://www.w3.org/2000/svg"}


class Slice(NamedTuple):
    begin: dict
    end: int
    parent: dict | None

    def summary(self):
        return self.begin["name"], self.begin["ts"], self.end, self.parent and self.parent["name"]


def of_phase(events, phases):
    return [event for event in events if event["ph"] in phases]


def counter_samples(capture):
    """The (timestamp, value) of every sample, straight from the packets."""
    data = capture.read_bytes()
    for start, end in packet_spans(data):
        if struct.unpack_from("<I", data, start)[0] == COUNTER_SAMPLE:
            (time,) = struct.unpack_from("<Q", data, start + 8)
            for _, value in struct.iter_unpack("<HI", data[start + 16 : end]):
                yield time, value


class Chrome(ToolTest):
    def events(self, capture):
        """The trace's events, with `ts` in whole nanoseconds."""
        text = self.text("export", capture)
        events = json.loads(text, parse_float=Decimal)["traceEvents"]
        for event in of_phase(events, "BEbeiC"):
            self.assertEqual(event["ts"].as_tuple().exponent, -3)
            event["ts"] = int(event["ts"] * 1000)
        return events

    def slices(self, events):
        """Pair each B with its E as a viewer does. They nest if time never goes back."""
        stacks, clocks, found = defaultdict(list), defaultdict(int), []
        for event in of_phase(events, "BE"):
            stack = stacks[event["tid"]]
            self.assertGreaterEqual(event["ts"], clocks[event["tid"]])
            clocks[event["tid"]] = event["ts"]
            if event["ph"] == "B":
                stack.append(event)
            else:
                found.append(Slice(stack.pop(), event["ts"], stack[-1] if stack else None))
        self.assertFalse(any(stacks.values()))
        return found

    def retimed(self, inference, *layers):
        """The events of TINY with a new (start, end) for its inference and its three layers."""
        old = [int(row[1]) for row in records(TINY, "event")][-8:]
        new = [inference[0], *(time for layer in layers for time in layer), inference[1]]
        data = TINY.read_bytes()
        for before, after in zip(old, new, strict=True):
            data = data.replace(struct.pack("<Q", before), struct.pack("<Q", after))
        return self.events(self.file_of(data))

    def assert_slices(self, events, *expected):
        self.assertCountEqual([each.summary() for each in self.slices(events)], expected)

    @for_each_capture("armnn-*/*.bin", having=".layers.json")
    def times_are_exact(self, capture):
        times = defaultdict(list)
        for begin, end, parent in self.slices(self.events(capture)):
            if begin["cat"] == "layer":
                self.assertEqual(parent["name"], "inference")
                layer = begin["name"], begin["args"]["network"], begin["args"]["index"]
                times[layer].append(end - begin["ts"])
        columns = "layer", "count", "total_ns", "min_ns", "max_ns"
        self.assertCountEqual(
            [(layer[0], len(t), sum(t), min(t), max(t)) for layer, t in times.items()],
            [tuple(row[column] for column in columns) for row in layer_answers(capture)],
        )

    @for_each_capture(AWKWARD_NAMES)
    def names_read_back(self, capture):
        names = {e["name"] for e in of_phase(self.events(capture), "B") if e["cat"] == "layer"}
        self.assertEqual(names, set(layer_names(truth(capture)["networks"][0])))

    def test_arguments(self):
        arguments = {event["name"]: event["args"] for event in of_phase(self.events(TINY), "B")}
        self.assertEqual(arguments["inference"], {"network": 1, "number": 1, "guid": "34"})
        self.assertEqual(
            arguments["relu"], {"network": 1, "index": 2, "backend": "CpuRef", "guid": "47"}
        )

    def test_each_thread_has_its_inferences(self):
        events, facts = self.events(TWO_THREADS), truth(TWO_THREADS)
        self.assertEqual({event["pid"] for event in events}, {facts["pid"]})
        tids = {e["args"]["name"]: e["tid"] for e in events if e.get("name") == "thread_name"}
        inferences = [e["tid"] for e in of_phase(events, "B") if e["name"] == "inference"]
        for network in facts["networks"]:
            tid = tids[f"thread {network['tid']}"]
            self.assertEqual(inferences.count(tid), network["inferences_ok"])

    def test_wide_thread_id_moves_to_the_name(self):
        capture = CAPTURES / "armnn-20.05/tiny.bin"
        thread = int(records(capture, "event")[-1][2])
        self.assertGreater(thread, 1 << 32)
        events = self.events(capture)
        self.assertEqual({event["tid"] for event in of_phase(events, "BE")}, {1})
        process_name, thread_name = of_phase(events, "M")
        self.assertEqual(process_name["name"], "process_name")
        self.assertEqual(thread_name["args"], {"name": f"thread {thread}"})

    def test_overlap_becomes_async(self):
        events = self.retimed((1, 90), (10, 30), (20, 40), (50, 60))
        self.assert_slices(
            events,
            ("inference", 1, 90, None),
            ("input", 10, 30, "inference"),
            ("output", 50, 60, "inference"),
        )
        begin, end = of_phase(events, "be")
        self.assertEqual((begin["ph"], begin["name"], begin["ts"]), ("b", "relu", 20))
        self.assertEqual(end, {**begin, "ph": "e", "ts": 40})

    def test_spans_out_of_order_and_touching(self):
        self.assert_slices(
            self.retimed((10, 30), (20, 30), (30, 30), (10, 20)),
            ("inference", 10, 30, None),
            ("output", 10, 20, "inference"),
            ("input", 20, 30, "inference"),
            ("relu", 30, 30, "inference"),
        )

    def test_inference_holds_a_layer_of_equal_extent(self):
        self.assert_slices(
            self.retimed((10, 30), (10, 30), (40, 40), (40, 40)),
            ("inference", 10, 30, None),
            ("input", 10, 30, "inference"),
            ("relu", 40, 40, None),
            ("output", 40, 40, None),
        )

    def test_unfinished_inference_is_an_instant(self):
        events = self.retimed((90, 1), (10, 20), (30, 40), (50, 60))
        (instant,) = of_phase(events, "i")
        self.assertEqual((instant["name"], instant["ts"]), ("inference", 90))
        self.assertIs(instant["args"]["finished"], False)
        self.assertEqual(len(self.slices(events)), 3)

    def test_time_with_no_layer_is_kept(self):
        slices = self.slices(self.events(CAPTURES / "damaged/network-missing.bin"))
        self.assertEqual({each.begin["name"] for each in slices}, {"inference", "unattributed"})

    def test_counters(self):
        points = [(e["ts"], *e["args"].values()) for e in of_phase(self.events(CONVNET), "C")]
        self.assertTrue(points)
        self.assertCountEqual(points, counter_samples(CONVNET))


@unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
class Dot(ToolTest):
    def drawn(self, capture, kind):
        """The groups of one kind in the picture that Graphviz draws without complaint."""
        source = self.run_tool("export", capture, "-f", "dot").stdout
        result = subprocess.run(
            ["dot", "-Tsvg"], input=source, capture_output=True, timeout=PATIENCE_SECONDS
        )
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return ElementTree.fromstring(result.stdout).findall(f".//g[@class='{kind}']", SVG)

    def name_in(self, node):
        """All lines but the last, which has the time, less any index that tells twins apart."""
        lines = [line.text for line in node.findall("text", SVG)]
        return "".join(lines[:-1]).replace("\xa0", " ").split(" #")[0]

    def test_a_region_hangs_from_its_parent(self):
        stream = Stream()
        stream.region("inner", 1100, 300, parent=stream.region("outer", 1000, 900))
        capture = self.file_of(bytes(stream))
        names = {n.find("title", SVG).text: self.name_in(n) for n in self.drawn(capture, "node")}
        (edge,) = self.drawn(capture, "edge")
        ends = edge.find("title", SVG).text.split("->")
        self.assertEqual([names[end] for end in ends], ["outer", "inner"])

    @for_each_capture(AWKWARD_NAMES)
    def names_are_inert(self, capture):
        spelled_out = str.maketrans({"\n": r"\n", "\t": r"\t", "\x1b": r"\x1b"})
        self.assertCountEqual(
            map(self.name_in, self.drawn(capture, "node")),
            [name.translate(spelled_out) for name in layer_names(truth(capture)["networks"][0])],
        )

    def test_networks_and_connections(self):
        networks = truth(TWO_THREADS)["networks"]
        self.assertEqual(len(self.drawn(TWO_THREADS, "cluster")), len(networks))
        nodes = self.drawn(TWO_THREADS, "node")
        names = {node.findtext("title", "", SVG): self.name_in(node) for node in nodes}
        edges = [e.findtext("title", "", SVG).split("->") for e in self.drawn(TWO_THREADS, "edge")]
        self.assertCountEqual(
            [(names[a], names[b]) for a, b in edges],
            [(n["layers"][a], n["layers"][b]) for n in networks for a, b in n["connections"]],
        )

    def test_slower_layers_are_darker(self):
        lightness = {
            self.name_in(node): sum(bytes.fromhex(node.find("path", SVG).get("fill")[1:]))
            for node in self.drawn(CONVNET, "node")
        }
        rows = sorted(layer_answers(CONVNET), key=lambda row: row["total_ns"])
        shades = [lightness[row["layer"]] for row in rows]
        self.assertEqual(shades, sorted(shades, reverse=True))
        self.assertGreater(len(set(shades)), 2)


class RawFolder(ToolTest):
    def test_nothing_is_written_before_a_stream_is_chosen(self):
        folder = CAPTURES / "streamline/gator-9.7/two-apps.apc"
        self.assert_mentions(self.refusal("export", "-f", "raw", folder), "--stream")
