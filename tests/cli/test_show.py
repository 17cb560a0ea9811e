"""show finds in each real capture what Arm's decoder found, and what the program really did."""

from collections import Counter

from support import (
    CAPTURES,
    CONVNET,
    NO_TIMELINE,
    TINY,
    ToolTest,
    answer,
    exit_status,
    for_each_capture,
    packet_spans,
    records,
    truth,
)

RELATIONSHIP_TYPES = {"retention": 0, "execution": 1, "data": 2, "label": 3}
MESSAGE_TABLES = {
    "labels": ("label", "guid value"),
    "entities": ("entity", "guid"),
    "event-classes": ("event_class", "guid name_guid"),
    "events": ("event", "timestamp thread_id guid"),
    "relationships": ("relationship", "type guid head_guid tail_guid attribute_guid"),
}
COLUMNS = {
    "directory": "decl_id decl_name ui_name arg_types arg_names",
    "labels": "guid value",
    "entities": "guid type name",
    "event-classes": "guid name_guid name",
    "events": "timestamp thread_id guid class entity",
    "relationships": "type guid head_guid tail_guid attribute_guid head tail attribute",
    "streams": "stream pid process software bytes packets messages stream_version pointer_bytes"
    " thread_id_bytes",
    "packets": "offset kind length",
    "counters": "uid category name units class description",
    "samples": "timestamp uid name value",
}


def as_record(kind, columns, row):
    values = (RELATIONSHIP_TYPES[row[c]] if c == "type" else row[c] for c in columns.split())
    return [kind, *(str(value) for value in values if value is not None)]


class AgainstArm(ToolTest):
    @for_each_capture(having=".records.tsv")
    def records(self, capture):
        tables = self.json("show", capture, status=exit_status(capture))
        for table, (kind, columns) in MESSAGE_TABLES.items():
            actual = [as_record(kind, columns, row) for row in tables[table]]
            self.assert_same(actual, records(capture, kind))

    @for_each_capture(having=".tables.txt")
    def layout(self, capture):
        output = self.run_tool("-f", "armnn", capture, status=exit_status(capture)).stdout
        self.assert_same_bytes(output, answer(capture, ".tables.txt"))

    @for_each_capture("armnn-*/*.bin")
    def is_healthy(self, capture):
        self.run_tool(capture, status=0)


class Names(ToolTest):
    @for_each_capture("armnn-2*/convnet.bin")
    def layers(self, capture):
        rows = self.rows("entities", capture)
        names = {row["name"] for row in rows if row["type"] == "layer"}
        self.assertLessEqual(set(truth(capture)["networks"][0]["layers"]) - {None}, names)

    @for_each_capture("armnn-2*/tiny.bin")
    def event_classes(self, capture):
        classes = Counter(row["class"] for row in self.rows("events", capture))
        self.assertEqual(set(classes), {"start_of_life", "end_of_life"})
        # One inference, and one execution for each of its three layers.
        self.assertEqual(classes["end_of_life"], 4)

    def test_connections(self):
        rows = self.rows("relationships", TINY, "--where", "attribute=connection")
        ends = [(row["head"], row["tail"]) for row in rows]
        self.assertEqual(ends, [("input", "relu"), ("relu", "output")])


class Tables(ToolTest):
    def test_six_by_default(self):
        self.assertEqual(list(self.json(TINY)), list(COLUMNS)[:6])

    def test_columns_are_only_appended(self):
        tables = self.json(CONVNET, "-t", ",".join(COLUMNS), "--limit", 1)
        for table, columns in COLUMNS.items():
            promised = columns.split()
            self.assertEqual(list(tables[table][0])[: len(promised)], promised)

    def test_streams(self):
        data = CONVNET.read_bytes()
        (stream,) = self.rows("streams", CONVNET)
        self.assertEqual(stream["pid"], truth(CONVNET)["pid"])
        self.assertEqual(stream["bytes"], len(data))
        self.assertEqual(stream["packets"], len(list(packet_spans(data))))
        self.assertEqual(stream["messages"], len(records(CONVNET)))

    def test_packets(self):
        offsets = [row["offset"] for row in self.rows("packets", CONVNET)]
        self.assertEqual(offsets, [offset for offset, _ in packet_spans(CONVNET.read_bytes())])

    @for_each_capture("armnn-2*/convnet.bin")
    def samples_are_named_by_their_counters(self, capture):
        tables = self.json(capture, "-t", "counters,samples")
        counters = {(row["uid"], row["name"]) for row in tables["counters"]}
        samples = {(row["uid"], row["name"]) for row in tables["samples"]}
        self.assertTrue(samples)
        self.assertLessEqual(samples, counters)

    def test_no_messages_says_how_to_get_some(self):
        result = self.run_tool(NO_TIMELINE)
        self.assertIn("m_TimelineEnabled", result.stderr)

    def test_standard_input(self):
        self.assertEqual(self.text("-", stdin=CONVNET.read_bytes()), self.text("show", CONVNET))


class JoinedStreams(ToolTest):
    PARTS = [CAPTURES / "armnn-20.05/tiny.bin", TINY]

    def setUp(self):
        self.joined = self.file_of(b"".join(part.read_bytes() for part in self.PARTS))
        self.pids = [truth(part)["pid"] for part in self.PARTS]

    def test_are_listed(self):
        self.assertEqual([row["pid"] for row in self.rows("streams", self.joined)], self.pids)

    def test_are_parted_wherever_the_first_is_cut(self):
        first, second = (part.read_bytes() for part in self.PARTS)
        start, end = list(packet_spans(first))[5]
        for cut in [*range(start + 1, start + 14), *range(end - 14, end)]:
            with self.subTest(cut):
                streams = self.rows("streams", "-", stdin=first[:cut] + second, status=1)
                self.assertEqual([row["messages"] for row in streams[1:]], [len(records(TINY))])

    def test_need_a_choice(self):
        self.assert_mentions(self.refusal(self.joined), "--stream", *map(str, self.pids))

    def test_can_be_chosen(self):
        for number, part in enumerate(self.PARTS, 1):
            output = self.run_tool(self.joined, "--stream", number, "-f", "armnn").stdout
            self.assert_same_bytes(output, answer(part, ".tables.txt"))

    def test_choice_must_exist(self):
        self.assertIn("3", self.refusal(self.joined, "--stream", 3))
