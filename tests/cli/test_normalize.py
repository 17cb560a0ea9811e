"""show --normalize: golden tables that differ only where the program does."""

import difflib

from streams import Stream
from support import CAPTURES, ToolTest, for_each_capture

FORMATS = ("table", "markdown", "json", "jsonl", "armnn")
TABLES = ("labels", "entities", "event-classes", "events", "relationships", "streams")
RUNS = sorted((CAPTURES / "repeats/base").glob("*.bin"))
NO_ATTRIBUTE = ("attribute_guid", "0")
X86 = CAPTURES / "armnn-23.08/x86-64"


class Normalize(ToolTest):
    def every_output(self, capture):
        choices = [("-f", name) for name in FORMATS]
        choices += [("-f", name, "-t", table) for name in ("csv", "tsv") for table in TABLES]
        return [self.text("show", "--normalize", *choice, capture) for choice in choices]

    def test_four_runs_of_one_program_give_the_same_bytes(self):
        first, *others = map(self.every_output, RUNS)
        self.assertEqual(len(others), 3)
        for other in others:
            self.assertTrue(other == first)
        tiny = self.every_output(CAPTURES / "armnn-20.08/tiny.bin")
        for mine, theirs in zip(first[: len(FORMATS)], tiny):
            self.assertTrue(mine != theirs)

    def test_so_does_a_rerun_of_todays_arm_nn(self):
        first = self.every_output(X86 / "convnet.bin")
        self.assertTrue(self.every_output(X86 / "convnet-rerun.bin") == first)
        self.assertTrue(self.every_output(X86 / "name-prefix.bin")[0] != first[0])

    @for_each_capture("armnn-2*/*.bin")
    def test_guids_are_renamed_one_for_one_and_no_row_is_lost(self, capture):
        stand_ins = {}
        plain, normal = self.json("show", capture), self.json("show", "--normalize", capture)
        for table, rows in plain.items():
            self.assertEqual(len(normal[table]), len(rows))
            for before, after in zip(rows, normal[table]):
                for column, value in before.items():
                    if column.endswith("guid") and value and (column, value) != NO_ATTRIBUTE:
                        self.assertEqual(stand_ins.setdefault(value, after[column]), after[column])
                    elif column in ("type", "name", "class", "entity", "attribute"):
                        self.assertEqual(after[column], value)
        self.assertEqual(len(set(stand_ins.values())), len(stand_ins))
        self.assertTrue(all(0 < int(guid) < 10**8 for guid in stand_ins.values()))

    def chain(self, release, *layers, pid=77, start=0):
        stream = Stream(release, pid)
        stream.now += start
        network = stream.network("input", *layers, "output")
        if stream.has_attributes:
            stream.describe(network.guid, "processId", str(pid))
        for number in range(3):
            network.infer(*[10 + number + start] * (len(layers) + 2))
        return self.file_of(bytes(stream))

    def test_an_inserted_layer_removes_only_the_connection_that_it_breaks(self):
        names = [f"conv{number}" for number in range(30)]
        for release, rows_of_a_connection in (("20.02", 3), ("20.05", 3), ("20.08", 1)):
            before = self.chain(release, *names)
            after = self.chain(release, *names[:3], "extra", *names[3:], pid=4321, start=55)
            old, new = (
                self.text("show", "--normalize", "-f", "jsonl", path).splitlines()
                for path in (before, after)
            )
            changes = list(difflib.unified_diff(old, new, n=0))[2:]
            removed = [line for line in changes if line.startswith("-")]
            self.assertEqual(len(removed), rows_of_a_connection, removed)
            self.assertTrue(any('"extra"' in line for line in changes))

    def test_a_time_is_the_number_of_its_inference_and_threads_count_from_1(self):
        stream = Stream()
        network = stream.network("a")
        for stream.thread in (900, 70, 900):
            network.infer(5)
        events = self.rows("events", "show", "--normalize", self.file_of(bytes(stream)))
        self.assertEqual([row["timestamp"] for row in events], [1] * 4 + [2] * 4 + [3] * 4)
        self.assertEqual([row["thread_id"] for row in events], [1] * 4 + [2] * 4 + [1] * 4)
        self.assertEqual([int(row["guid"]) // 100000 for row in events], [1] * 4 + [2] * 4 + [3] * 4)

    def test_networks_on_their_own_threads_keep_their_guids_however_they_interleave(self):
        outputs = []
        for order in ((0, 0, 1, 1), (1, 0, 1, 0)):
            stream = Stream()
            networks = stream.network("a", "b"), stream.network("c")
            for stream.thread in order:
                networks[stream.thread].infer(5, 6)
            choice = ("-t", "relationships", "--sort", "guid", "-f", "csv")
            outputs.append(self.text("show", "--normalize", *choice, self.file_of(bytes(stream))))
        self.assertEqual(*outputs)

    def trace(self, boot, readings):
        stream = Stream(pid=boot)
        stream.label(f"tldecode.boot {boot}")
        for step in range(3):
            for reading in range(readings):
                stream.label(f"tldecode.clocks {boot + step} {reading}")
                stream.declared.discard("step")  # as if it had lost its place in the tracer's cache
            stream.region("step", boot + 10 * step, readings + 1)
        return self.file_of(bytes(stream))

    def test_a_trace_is_the_same_however_long_it_ran_and_on_whichever_boot(self):
        short, long = self.trace(100, 0), self.trace(5000, 2)
        self.assertTrue(self.every_output(short) == self.every_output(long))
        followed = ("show", "--normalize", "--guid", "step")
        self.assertEqual(self.text(*followed, short), self.text(*followed, long))
        self.assertEqual(self.text("show", long).count("tldecode.clocks"), 6)

    def test_regions_in_a_cycle_or_nested_deeply_are_no_trouble(self):
        stream = Stream()
        guids = [stream.region("r", 10, 5) for _ in range(5000)]
        for child, parent in zip(guids, guids[1:] + guids[:1]):
            stream.retain(parent, child, "child")
        entities = self.rows("entities", "show", "--normalize", self.file_of(bytes(stream)))
        self.assertEqual(len({row["guid"] for row in entities}), 5000)
