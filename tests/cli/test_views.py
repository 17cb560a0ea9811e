"""--columns, --where, --sort and --limit, against the same operations done on Arm's records."""

import operator

from support import CONVNET, ToolTest, records

EVENTS = [(int(timestamp), int(guid)) for _, timestamp, _, guid in records(CONVNET, "event")]
LABELS = [(guid, value) for _, guid, value in records(CONVNET, "label")]
OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Views(ToolTest):
    def events(self, *options):
        rows = self.rows("events", CONVNET, *options)
        return [(row["timestamp"], int(row["guid"])) for row in rows]

    def labels(self, *options):
        return [(row["guid"], row["value"]) for row in self.rows("labels", CONVNET, *options)]

    def test_columns_come_in_the_order_asked(self):
        rows = self.rows("labels", CONVNET, "-c", "value,guid")
        self.assert_same((tuple(row.values()) for row in rows), (label[::-1] for label in LABELS))

    def test_each_comparison(self):
        pivot = EVENTS[100][1]
        for symbol, holds in OPERATORS.items():
            with self.subTest(symbol):
                expected = [event for event in EVENTS if holds(event[1], pivot)]
                self.assert_same(self.events("--where", f"guid {symbol} {pivot}"), expected)

    def test_guids_compare_exactly(self):
        guid = LABELS[0][0]
        self.assertEqual(self.labels("--where", f"guid={guid}"), LABELS[:1])
        self.assertEqual(self.labels("--where", f"guid={int(guid) + 1}"), [])

    def test_conditions_are_anded(self):
        low, high = EVENTS[10][1], EVENTS[20][1]
        kept = self.events("--where", f"guid>={low}", "--where", f"guid<{high}")
        self.assertEqual(kept, EVENTS[10:20])

    def test_times_take_units(self):
        milliseconds = EVENTS[len(EVENTS) // 2][0] // 10**6
        expected = [event for event in EVENTS if event[0] > milliseconds * 10**6]
        self.assert_same(self.events("--where", f"timestamp > {milliseconds}ms"), expected)

    def test_glob(self):
        expected = [label for label in LABELS if label[1].startswith("conv")]
        self.assertTrue(expected)
        self.assertEqual(self.labels("--where", "value ~ conv*"), expected)

    def test_sort_text(self):
        self.assert_same(self.labels("--sort", "value"), sorted(LABELS, key=lambda row: row[1]))

    def test_sort_is_stable_both_ways(self):
        kinds = ("retention", "execution", "data", "label")
        rows = [(kinds[int(row[1])], row[2]) for row in records(CONVNET, "relationship")]
        for key in ("type", "-type"):
            actual = self.rows("relationships", CONVNET, "--sort", key)
            expected = sorted(rows, key=lambda row: row[0], reverse=key.startswith("-"))
            self.assert_same(((row["type"], row["guid"]) for row in actual), expected)

    def test_limit_comes_after_where_and_sort(self):
        kept = self.events("--limit", 3, "--sort", "-guid", "--where", f"guid<{EVENTS[50][1]}")
        self.assertEqual(kept, EVENTS[49:46:-1])

    def test_limit_applies_to_each_table(self):
        for limit in (0, 2):
            tables = self.json(CONVNET, "--limit", limit)
            self.assertEqual([len(rows) for rows in tables.values()], [limit] * 6)

    def test_hidden_columns_can_filter(self):
        rows = self.rows("entities", CONVNET, "-c", "type", "--where", "name=conv1")
        self.assertEqual(rows, [{"type": "layer"}])

    def test_glob_on_a_number(self):
        expected = [event for event in EVENTS if str(event[1]).endswith("7")]
        self.assertTrue(expected)
        self.assertEqual(self.events("--where", "guid~*7"), expected)

    def test_percentage(self):
        layers = self.rows("layers", "report", CONVNET)
        large = [layer for layer in layers if layer["share"] > 12]
        self.assertTrue(0 < len(large) < len(layers))
        for condition in ("share>12", "share > 12% "):
            self.assertEqual(self.rows("layers", "report", CONVNET, "--where", condition), large)
