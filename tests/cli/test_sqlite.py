"""export -f sqlite, read back through Python's sqlite3."""

import os
import pty
import re
import sqlite3
import struct

from support import (
    CAPTURES,
    CONVNET,
    CUT,
    ROOT,
    TINY,
    ToolTest,
    file_size_limit,
    for_each_capture,
    layer_answers,
    needs,
    records,
    truth,
)

EXPORT = ("export", "-f", "sqlite")
TABLES = {
    "show": "directory,labels,entities,event-classes,events,relationships,"
    "streams,packets,counters,samples",
    "report": "summary,layers,counter-totals,backends,kernels,inferences,spans",
}


@needs("sqlite3")
class Database(ToolTest):
    def connect(self, path):
        database = sqlite3.connect(path)
        self.addCleanup(database.close)
        self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
        return lambda sql, *values: database.execute(sql, values).fetchall()

    def export(self, capture, **options):
        """A function that runs a query on the capture's database."""
        path = self.scratch() / "capture.db"
        self.run_tool(*EXPORT, "-o", path, capture, **options)
        return self.connect(path)

    def test_says_what_it_is(self):
        query = self.export(TINY)
        self.assertEqual(query("PRAGMA user_version"), [(1,)])
        self.assertEqual(query("PRAGMA application_id"), [(int.from_bytes(b"TLDC", "big"),)])

    def test_holds_every_table_as_json_gives_it(self):
        query = self.export(CONVNET)
        for command, tables in TABLES.items():
            for table, expected in self.json(command, "-t", tables, CONVNET).items():
                name = table.replace("-", "_")
                columns = [row[1] for row in query(f"PRAGMA table_info({name})")]
                rows = query(f"SELECT * FROM {name} ORDER BY rowid")
                self.assertEqual(len(rows), len(expected), table)
                own = columns[: columns.index("capture")]
                for row, wanted in zip(rows, expected):
                    self.assertEqual(own, list(wanted))
                    for value, wanted_value in zip(row, wanted.values()):
                        self.assertAlmostEqual(value, wanted_value, delta=0.01)

    def test_guids_are_exact_and_join(self):
        query = self.export(CONVNET)
        labels = [tuple(row[1:]) for row in records(CONVNET, "label")]
        self.assertTrue(any(int(guid) >= 2**63 for guid, _ in labels))
        self.assertEqual(query("SELECT guid, value FROM labels ORDER BY rowid"), labels)
        self.assertCountEqual(
            query("SELECT DISTINCT value FROM event_classes JOIN labels l ON l.guid = name_guid"),
            [("start_of_life",), ("end_of_life",)],
        )
        self.assertEqual(
            query("SELECT type, count(*) FROM spans JOIN entities USING (guid) GROUP BY type"),
            [("workload_execution", sum(layer["count"] for layer in layer_answers(CONVNET)))],
        )

    def test_number_past_63_bits_keeps_its_digits(self):
        timestamp = int(records(TINY, "event")[0][1])
        huge = 2**64 - 3
        data = TINY.read_bytes().replace(struct.pack("<Q", timestamp), struct.pack("<Q", huge))
        query = self.export(self.file_of(data))
        self.assertEqual(query("SELECT max(timestamp) FROM events"), [(b"%d" % huge,)])

    def test_text_is_valid_utf8(self):
        query = self.export(self.file_of(TINY.read_bytes().replace(b"relu", b"\xc3\xa9\xff'")))
        self.assertIn(("é\ufffd'",), query("SELECT layer FROM layers"))

    @for_each_capture("armnn-20.08/name*.bin")
    def awkward_names_are_unchanged(self, capture):
        names = [name for name in truth(capture)["networks"][0]["layers"] if name]
        found = [name for (name,) in self.export(capture)("SELECT layer FROM layers")]
        self.assertCountEqual([name for name in found if name in names], names)

    def test_spans_add_up_to_the_known_times(self):
        self.assertCountEqual(
            self.export(CONVNET)(
                'SELECT layer, count(*), sum(duration_ns) FROM spans GROUP BY network, "index"'
            ),
            [(row["layer"], row["count"], row["total_ns"]) for row in layer_answers(CONVNET)],
        )

    def test_connections_are_the_programs(self):
        capture = CAPTURES / "armnn-20.08/two-threads.bin"
        self.assertCountEqual(
            self.export(capture)(
                "SELECT a.layer, b.layer FROM connections c"
                ' JOIN layers a ON a.network = c.network AND a."index" = from_index'
                ' JOIN layers b ON b.network = c.network AND b."index" = to_index'
            ),
            [
                (network["layers"][a], network["layers"][b])
                for network in truth(capture)["networks"]
                for a, b in network["connections"]
            ],
        )

    def test_lookups_use_an_index(self):
        query = self.export(TINY)
        for lookup in (
            "events WHERE entity_guid = '1'",
            "relationships WHERE head_guid = '1'",
            'spans WHERE network = 1 AND "index" = 2',
        ):
            self.assertIn("USING INDEX", query(f"EXPLAIN QUERY PLAN SELECT * FROM {lookup}")[0][3])

    def test_queries_of_the_recipes(self):
        query = self.export(CONVNET)
        recipes = (ROOT / "docs/recipes.md").read_text()
        excess, spread, sources = map(query, re.findall(r"```sql\n(.*?)```", recipes, re.S)[:3])
        times = {row["layer"]: row for row in layer_answers(CONVNET)}

        self.assertEqual(len(excess), 5)
        for name, excess_ns in excess:
            self.assertGreater(excess_ns, 0)
            self.assertLessEqual(excess_ns, times[name]["max_ns"] - times[name]["median_ns"])

        widest = max(times.values(), key=lambda row: row["max_ns"] / row["min_ns"])
        self.assertEqual(spread[0][:3], (widest["layer"], widest["min_ns"], widest["max_ns"]))

        heaviest = max(times, key=lambda name: times[name]["total_ns"])
        network = truth(CONVNET)["networks"][0]
        edges = [(network["layers"][a], network["layers"][b]) for a, b in network["connections"]]
        self.assertCountEqual(sources, [edge for edge in edges if edge[1] == heaviest])

    def test_capture_with_no_timeline(self):
        query = self.export(CAPTURES / "armnn-19.11/tiny.bin")
        self.assertEqual(query("SELECT * FROM layers"), [])

    def test_holds_what_a_cut_capture_gave(self):
        query = self.export(CUT, status=1)
        self.assertEqual(query("SELECT count(*) FROM events"), [(len(records(CUT, "event")),)])

    def test_through_pipes(self):
        data = self.run_tool(*EXPORT, "-", stdin=TINY.read_bytes()).stdout
        self.assertEqual(self.connect(self.file_of(data))("SELECT layers FROM summary"), [(3,)])

    def test_refuses_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.assert_mentions(self.refusal(*EXPORT, TINY, stdout=theirs), "terminal", "-o")

    def test_replaces_an_older_database(self):
        path = self.scratch() / "capture.db"
        for capture in (CONVNET, TINY):
            self.run_tool(*EXPORT, "-o", path, capture)
        self.assertEqual(self.connect(path)("SELECT layers FROM summary"), [(3,)])

    def test_failure_leaves_the_old_file_alone(self):
        path = self.file_of(b"old")
        self.refusal(*EXPORT, "-o", path, self.file_of(b"this is not a capture"))
        message = self.refusal(*EXPORT, "-o", path, CONVNET, preexec_fn=file_size_limit(8192))
        self.assert_mentions(message, "cannot build the database", "TMPDIR")
        self.assertEqual(list(path.parent.iterdir()), [path])
        self.assertEqual(path.read_bytes(), b"old")
