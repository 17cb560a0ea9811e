"""show --guid and dump --guid keep what is about one thing."""

import gzip
import re
from collections import defaultdict

from streams import Layer, Stream, packet, string, words
from support import (
    CAPTURES,
    CONVNET,
    CUT,
    TINY,
    ToolTest,
    for_each_capture,
    for_each_release,
    layer_answers,
    needs,
    pick,
)

# Each table's message, and the argument that holds its own GUID.
MESSAGES = {
    "labels": ("declareLabel", "guid"),
    "entities": ("declareEntity", "guid"),
    "event-classes": ("declareEventClass", "guid"),
    "events": ("declareEvent", "eventGuid"),
    "relationships": ("declareRelationship", "relationshipGuid"),
}


class Following(ToolTest):
    def entities(self, wanted, stream):
        rows = self.rows("entities", "show", "--guid", wanted, "-", stdin=bytes(stream))
        return {int(row["guid"]) for row in rows}

    def durations(self, wanted, capture, **options):
        times = defaultdict(dict)
        for row in self.rows("events", "show", "--guid", wanted, capture, **options):
            times[row["entity_guid"]][row["class"]] = int(row["timestamp"])
        return [time["end_of_life"] - time["start_of_life"] for time in times.values()]

    def check_layer_times(self, capture):
        for layer in layer_answers(capture):
            times = self.durations(layer["layer"], capture)
            self.assertEqual((len(times), sum(times)), (layer["count"], layer["total_ns"]), layer)

    @for_each_capture("armnn-2?.0?/convnet.bin")
    def a_layer_has_its_own_times(self, capture):
        self.check_layer_times(capture)

    def test_after_an_activation(self):
        for name in ("activated-late", "toggled"):
            self.check_layer_times(CAPTURES / f"armnn-20.08/{name}.bin")

    @for_each_capture("armnn-20.0?/tiny.bin")
    def dump_has_the_same_records_in_stream_order(self, capture):
        layer = layer_answers(capture)[1]["layer"]
        tables = self.json("show", "--guid", layer, capture)
        lines = self.jsonl("dump", "--guid", layer, capture)
        for table, (message, key) in MESSAGES.items():
            guids = [line["args"][key] for line in lines if line["message"] == message]
            self.assertEqual(guids, [row["guid"] for row in tables[table]])
        self.assertEqual(lines, [line for line in self.jsonl("dump", capture) if line in lines])

    @for_each_release()
    def each_kind_reaches_what_it_owns(self, stream):
        network, other = stream.network("a", "b"), stream.network("c")
        a, b = network.layers
        inference = network.begin()
        runs = network.run(inference, 5, 7)
        other.infer(3)
        of_a = {*a.workload_guids, runs[0]}
        self.assertEqual(network.guid, 0)
        self.assertEqual(self.entities("a", stream), {a.guid, *of_a})
        self.assertEqual(self.entities(a.workload_guids[0], stream), of_a)
        self.assertEqual(self.entities(inference, stream), {inference, *runs})
        self.assertEqual(
            self.entities(0, stream),
            {0, a.guid, b.guid, inference, *a.workload_guids, *b.workload_guids, *runs},
        )

    @for_each_release()
    def neighbours_are_only_relationships(self, stream):
        stream.network("a", "b", "c", "d")
        rows = self.rows("relationships", "show", "--guid", "b", "-", stdin=bytes(stream))
        links = [(row["head"], row["tail"]) for row in rows if row["type"] == "retention"]
        self.assertEqual(links, [("network", "b"), ("a", "b"), ("b", "workload"), ("b", "c")])

    def test_regions_nest_even_in_a_circle(self):
        stream = Stream()
        outer = stream.region("outer", 10, 100)
        inner = stream.region("inner", 20, 10, outer)
        stream.region("apart", 200, 10)
        self.assertEqual(self.entities("inner", stream), {inner})
        stream.retain(inner, outer, "child")
        self.assertEqual(self.entities("outer", stream), {outer, inner})

    def test_workloads_in_doubt_are_left_out(self):
        stream = Stream()
        network = stream.network("input", Layer("a", workloads=2), "b", "output", reported=False)
        stream.activate(network)
        network.infer(1, 2, 3, 4, 5)
        self.assertEqual(self.entities("a", stream), {network.layers[1].guid})
        self.assertIn("left out", self.run_tool("--guid", "a", "-", stdin=bytes(stream)).stderr)
        self.assertLess(set(network.layers[1].workload_guids), self.entities(0, stream))

    def test_a_repeated_name_stands_for_all(self):
        stream = Stream()
        stream.network("a", "b", "a").infer(5, 6, 7)
        self.assertEqual(self.durations("a", "-", stdin=bytes(stream)), [5, 7])
        said = self.run_tool("dump", "--guid", "a", "-", stdin=bytes(stream)).stderr
        self.assertIn("2 entities are named 'a'", said)

    def test_a_name_that_looks_like_a_number(self):
        stream = Stream()
        stream.network("0", "9999").infer(5, 6)
        data = bytes(stream)
        self.assertEqual(self.durations("name:0", "-", stdin=data), [5])
        self.assertEqual(self.durations("9999", "-", stdin=data), [6])
        self.assertIn("--guid name:0", self.run_tool("--guid", "0", "-", stdin=data).stderr)

    def test_what_is_unknown(self):
        for command in ("show", "dump"):
            self.assert_mentions(self.refusal(command, "--guid", "CONV2", CONVNET), "'conv2a'")
            self.assertIn("-t entities", self.refusal(command, "--guid", 2**64, CONVNET))
            self.assertIn("cut short", self.refusal(command, "--guid", "nothing", CUT))
            self.assertIn("is empty", self.refusal(command, "--guid", "0", "-"))
        self.assertIn("--follow", self.refusal("dump", "--guid", "0", "--follow", TINY))

    def test_damage_is_told_once(self):
        said = self.run_tool("dump", "--guid", "conv1", CUT, status=1).stderr
        self.assertEqual(said.count("cut short"), 1)

    def test_views_and_formats_act_on_what_is_kept(self):
        chosen = ("show", "--guid", "conv1", CONVNET)
        ends = [row for row in self.rows("events", *chosen) if row["class"] == "end_of_life"]
        view = ("--where", "class=end_of_life", "--sort", "-timestamp", "--limit", "3")
        self.assertEqual(self.rows("events", *chosen, *view), ends[:-4:-1])
        arm = self.text(*chosen, *view, "-t", "events", "-f", "armnn")
        self.assertEqual(
            [tuple(map(int, row)) for row in re.findall(r"(\d+) *\| *\d+ *\| *(\d+)", arm)],
            [tuple(map(int, row)) for row in pick(ends[:-4:-1], "timestamp", "guid")],
        )
        self.assertEqual(len(self.rows("events", *chosen, "--normalize")), 2 * len(ends))

    def test_a_table_without_guids(self):
        self.assertEqual(self.json("show", "--guid", "conv1", CONVNET)["directory"], [])
        result = self.run_tool("show", "--guid", "conv1", "-t", "packets", CONVNET)
        self.assertEqual(result.stdout.decode(), self.text("show", "-t", "packets", CONVNET))
        self.assertIn("whole", result.stderr)

    def test_a_message_of_a_backend(self):
        stream = Stream()
        a, b = stream.network("a", "b").layers
        texts = b"".join(map(string, ("note", "a note", "p", "about")))
        stream.data = bytes(stream) + packet(0x04000000, bytes([4, 8, 4]) + words(1, 9) + texts)
        for layer in (a, b):
            stream.message(9, "Q", layer.guid)
        lines = self.jsonl("dump", "--guid", "a", "-", stdin=bytes(stream))
        notes = [line["args"] for line in lines if line["message"] == "note"]
        self.assertEqual(notes, [{"about": str(a.guid)}])

    @needs("zlib")
    def test_a_compressed_pipe(self):
        piped = self.text("dump", "--guid", "conv1", "-", stdin=gzip.compress(CONVNET.read_bytes()))
        self.assertEqual(piped, self.text("dump", "--guid", "conv1", CONVNET))

    def test_each_stream_of_a_pcap_has_its_own_trail(self):
        pcap = CAPTURES / "pcap/two-clients.pcap"
        lines = self.jsonl("dump", "--guid", "input", "-", stdin=pcap.read_bytes())
        for number in (1, 2):
            alone = self.jsonl("dump", "--guid", "input", pcap.with_suffix(f".stream{number}.bin"))
            own = [line for line in lines if line["stream"] == number]
            self.assertEqual(pick(own, "offset", "args"), pick(alone, "offset", "args"))
