"""export of several captures: a process or a `capture` for each, and one timeline where that is true."""

import json
import re
import shutil
import sqlite3

from merged import Merged
from streams import Stream, offsets, packet, words
from support import CAPTURES, CONVNET, CUT, ROOT, TINY, ToolTest, layer_answers, needs, pick

US, MS, SECOND = 10**3, 10**6, 10**9
APART = 154 * MS  # CLOCK_MONOTONIC less CLOCK_MONOTONIC_RAW
START = 100 * SECOND
OLD, NEW, UNKNOWN = "Armnn 22.0", "Armnn 33.0", "Armnn 26.0"
TRACER = "tldecode 0.1.0"
TWO_CLIENTS = CAPTURES / "pcap/two-clients.pcap"


def stream_of(pid, software):
    stream = Stream(pid=pid)
    texts = [text.encode() + b"\0" for text in (software, "app")]
    software_at, process_at = offsets(40, texts)
    head = words(0x45495434, 1 << 22, 4096, pid, 0, 0, software_at, process_at, 0, 0)
    stream.data = packet(0, head + b"".join(texts)) + stream.data[48:]
    return stream


def moments(start=START, period=7 * MS, count=60):
    return [start + i * period for i in range(count)]


def steady(time):
    return time - APART


def trace(starts, *, length=MS + 20 * US, raw=steady, boot="one", pid=77):
    """A program with a region at each start. `raw` gives the other clock; None makes an old trace."""
    stream = stream_of(pid, TRACER)
    if raw:
        stream.label(f"tldecode.boot {boot}")
        for time in range(starts[0] - SECOND, starts[-1] + length + 2 * SECOND, SECOND):
            stream.label(f"tldecode.clocks {time} {raw(time)}")
    for start in starts:
        stream.region("infer", start, length)
    return bytes(stream)


def armnn(starts, software=OLD, *, clock=steady, pid=77):
    """An inference of a millisecond, 10 us after each start, timed by `clock`."""
    stream = stream_of(pid, software)
    network = stream.network("conv")
    for start in starts:
        stream.now = clock(start + 10 * US)
        network.infer(MS)
    return bytes(stream)


class MergeTest(ToolTest):
    def files(self, captures):
        return [self.file_of(each) if isinstance(each, bytes) else each for each in captures]

    def merge(self, *captures, **options):
        return Merged(self.run_tool("export", *self.files(captures), **options))

    def assert_encloses(self, regions, inferences):
        self.assertTrue(inferences)
        for region, inference in zip(regions, inferences, strict=True):
            self.assertTrue(region[0] <= inference[0] <= inference[1] <= region[1], region)

    def assert_warns(self, merged, rule, cause):
        (note,) = [note for note in merged.notes if re.search("clock|other-time", note["rule"])]
        self.assertEqual((note["severity"], note["rule"]), ("warning", rule))
        self.assertIn(cause, note["message"])
        self.assertIn(note["message"], merged.stderr)


class Aligned(MergeTest):
    def assert_aligned(self, merged, starts, evidence, clock):
        """The second capture's inferences are where they truly were."""
        self.assertEqual(
            merged.slices(2, "inference"), [(at + 10 * US, at + 10 * US + MS) for at in starts]
        )
        self.assertEqual(
            pick(merged.captures, "timeline", "aligned_with", "evidence", "clock")[1],
            (1, 1, evidence, clock),
        )
        self.assertNotIn("align", merged.stderr)

    def test_regions_show_the_clock_whatever_the_release_says(self):
        clocks = {"CLOCK_MONOTONIC_RAW": steady, "CLOCK_MONOTONIC": int}
        for software in (OLD, NEW, UNKNOWN):
            for name, clock in clocks.items():
                with self.subTest(software=software, clock=name):
                    merged = self.merge(trace(moments()), armnn(moments(), software, clock=clock))
                    self.assert_aligned(merged, moments(), "nesting", name)
                    self.assert_encloses(merged.slices(1, "infer"), merged.slices(2, "inference"))

    def test_the_order_of_the_files_does_not_matter(self):
        merged = self.merge(armnn(moments()), trace(moments()))
        self.assert_encloses(merged.slices(2, "infer"), merged.slices(1, "inference"))

    def test_clocks_that_drift_at_a_changing_rate(self):
        def raw(time):
            return time - APART - abs(time - START - 5 * SECOND) // 5000

        starts = moments(period=300 * MS)
        merged = self.merge(trace(starts, raw=raw), armnn(starts, clock=raw))
        self.assert_encloses(merged.slices(1, "infer"), merged.slices(2, "inference"))

    def test_one_long_region_leaves_it_to_the_release(self):
        main = trace([START - SECOND], length=3 * SECOND)
        for software, clock, name in ((OLD, steady, "_RAW"), (NEW, int, "")):
            merged = self.merge(main, armnn(moments(), software, clock=clock))
            self.assert_aligned(merged, moments(), "same-process", f"CLOCK_MONOTONIC{name}")

    def test_an_unknown_release_fits_only_one_of_two_distant_clocks(self):
        def raw(time):
            return time - 50 * SECOND

        merged = self.merge(
            trace([START], length=SECOND, raw=raw), armnn(moments(), UNKNOWN, clock=raw)
        )
        self.assert_aligned(merged, moments(), "same-process", "CLOCK_MONOTONIC_RAW")

    def test_an_old_trace_needs_no_readings_on_the_same_clock(self):
        merged = self.merge(trace(moments(), raw=None), armnn(moments(), NEW, clock=int))
        self.assert_aligned(merged, moments(), "nesting", "CLOCK_MONOTONIC")

    def test_counters_move_with_their_inferences(self):
        stream = stream_of(77, OLD)
        stream.counters("runs")
        for time in (START, START + MS):
            stream.sample(steady(time), 1)
        merged = self.merge(trace([START]), bytes(stream))
        self.assertEqual([e["ts"] * 1000 for e in merged.named("runs")], [START, START + MS])

    @needs("json-c")
    def test_a_json_profile_in_a_programs_regions(self):
        profile = CAPTURES / "json/convnet.json"
        runs = pick(self.rows("inferences", "report", profile), "start_ns", "duration_ns")
        stream = stream_of(77, TRACER)
        stream.label(f"tldecode.clocks {runs[0][0] + APART} {runs[0][0]}")
        for start, duration in runs:
            stream.region("infer", start + APART - US, duration + 2 * US)
        merged = self.merge(bytes(stream), profile)
        self.assert_encloses(merged.slices(1, "infer"), merged.slices(2, "inference"))
        self.assertEqual(merged.captures[1]["evidence"], "nesting")

    def test_two_unknown_pids_are_not_one_process(self):
        main = trace([START - SECOND], length=3 * SECOND, pid=0)
        self.assert_warns(self.merge(main, armnn(moments(), pid=0)), "assumed-clock", "one boot")

    def test_two_traces_of_one_boot(self):
        merged = self.merge(trace(moments()), trace(moments(), pid=78))
        self.assertEqual(merged.slices(1, "infer"), merged.slices(2, "infer"))
        self.assertEqual((merged.captures[1]["evidence"], merged.stderr), ("same-boot", ""))

    def test_one_boot_at_two_times(self):
        later = moments(START + 60 * SECOND)
        merged = self.merge(trace(moments()), trace(later))
        self.assertEqual([start for start, _ in merged.slices(2, "infer")], later)
        self.assert_warns(merged, "other-time", "not from the same time")

    def test_two_processes_at_once_are_said_to_be_assumed(self):
        merged = self.merge(TWO_CLIENTS)
        self.assert_warns(merged, "assumed-clock", "one boot")
        self.assertEqual(sum("assumed" in name for name in merged.names.values()), 1)
        for stream in (1, 2):
            rows = self.rows("inferences", "report", "--stream", stream, TWO_CLIENTS)
            self.assertEqual(
                merged.slices(stream, "inference"),
                [(row["start_ns"], row["start_ns"] + row["duration_ns"]) for row in rows],
            )


class Unaligned(MergeTest):
    def assert_apart(self, first, second, cause):
        merged = self.merge(first, second)
        self.assert_warns(merged, "unaligned-clock", cause)
        self.assertEqual(pick(merged.captures, "timeline", "evidence"), [(1, None), (2, None)])
        self.assertTrue(all("not aligned" in name for name in merged.names.values()))
        one, two = (merged.slices(n, "infer") + merged.slices(n, "inference") for n in (1, 2))
        self.assertLess(one[-1][1], two[0][0])
        return merged

    def test_an_old_trace_and_the_other_clock(self):
        starts = moments(period=9 * MS)
        merged = self.assert_apart(trace(starts, raw=None), armnn(starts), "readings")
        moved = merged.captures[1]["moved_ns"]
        self.assertEqual(merged.slices(2, "inference")[0][0], steady(START) + 10 * US + moved)

    def test_another_time_keeps_its_own_times(self):
        later = moments(START + 60 * SECOND)
        merged = self.assert_apart(trace(moments()), armnn(later), "not from the same time")
        self.assertEqual(merged.slices(2, "inference")[0][0], steady(later[0]) + 10 * US)

    def test_another_boot(self):
        self.assert_apart(trace(moments()), trace(moments(), boot="two"), "different boots")

    def test_the_same_pid_and_time_but_spans_that_cross(self):
        self.assert_apart(trace(moments()), armnn(moments(START + MS // 2)), "not of the same run")

    def test_two_runs_with_one_pid(self):
        self.assert_apart(armnn(moments()), armnn(moments(START + 3 * MS)), "different runs")

    def test_an_unknown_release_that_fits_both_clocks(self):
        main = trace([START - SECOND], length=3 * SECOND)
        self.assert_apart(main, armnn(moments(), UNKNOWN), "not known")

    def test_a_steady_loop_that_fits_in_two_places(self):
        starts = moments(count=400)  # the clocks are 22 periods apart
        self.assert_apart(trace(starts), armnn(starts[100:160], UNKNOWN), "not known")

    def test_two_releases_with_two_clocks(self):
        new = armnn(moments(START + 3 * MS), NEW, clock=int, pid=78)
        self.assert_apart(armnn(moments()), new, "readings")


class Inputs(MergeTest):
    def test_equal_pids_get_a_process_each(self):
        merged = self.merge(armnn(moments()), armnn(moments()), armnn(moments(), pid=1))
        self.assertEqual(pick(merged.captures, "pid", "trace_pid"), [(77, 77), (77, 2), (1, 1)])
        self.assertEqual([len(merged.slices(n, "conv")) for n in (1, 2, 3)], [60] * 3)
        self.assertEqual(len({event["tid"] for event in merged.named("thread_name")}), 3)

    def test_a_folder_and_the_output_in_it(self):
        folder = self.scratch()
        for name in ("run10.bin", "run9.bin"):
            shutil.copy(TINY, folder / name)
        for _ in range(2):
            self.run_tool("export", "-o", folder / "all.json", folder)
        captures = json.loads((folder / "all.json").read_text())["otherData"]["captures"]
        self.assertEqual(pick(captures, "file"), [(f"{folder}/run{n}.bin",) for n in (9, 10)])
        self.assertIn("no captures", self.refusal("export", self.scratch()))

    def test_one_stream_is_exported_as_if_alone(self):
        self.assertEqual(
            self.text("export", "--stream", 2, TWO_CLIENTS),
            self.text("export", TWO_CLIENTS.with_suffix(".stream2.bin")),
        )

    def test_skip(self):
        merged = self.merge("--skip", "58", trace(moments()), armnn(moments()))
        self.assertEqual([e["args"]["number"] for e in merged.named("inference")], [59, 60])
        self.assertEqual((len(merged.named("conv")), len(merged.named("infer"))), (2, 60))
        alone = self.text("export", "--skip", 59, self.file_of(armnn(moments())))
        self.assertEqual(alone.count('"name":"conv"'), 1)
        self.assertNotIn("leaves out all", merged.stderr)
        self.assertIn("leaves out all", self.merge("--skip", "99", TINY, TINY).stderr)
        self.assertIn("no use", self.refusal("export", "-f", "raw", "--skip", 1, TINY))

    def test_damage_is_told_with_its_capture(self):
        merged = self.merge(TINY, CUT, status=1)
        self.assertIn(("cut-packet", 2), pick(merged.notes, "rule", "capture"))
        self.assertIn("missing", self.refusal("export", TINY, self.scratch() / "missing"))

    @needs("json-c")
    def test_details_go_to_the_capture_that_they_describe(self):
        capture = CAPTURES / "armnn-23.08/aarch64/convnet.bin"
        details = "--details", capture.with_suffix(".json")
        merged = self.merge(*details, TINY, capture)
        with_kernels = {e["pid"] for e in merged.events if "kernels" in e.get("args", {})}
        self.assertEqual(with_kernels, {merged.captures[1]["trace_pid"]})
        self.assertIn("does not describe", self.refusal("export", *details, TINY, TINY))

    def test_formats_that_hold_one_capture(self):
        for name in ("dot", "outline", "raw"):
            self.assertIn("holds one capture", self.refusal("export", "-f", name, TINY, TINY))
            self.assertIn("--stream", self.refusal("export", "-f", name, TWO_CLIENTS))
            self.assertIn("is a folder", self.refusal("export", "-f", name, TINY.parent))

    def test_limits(self):
        self.assertIn("standard input", self.refusal("export", "-", "-"))
        many = b"".join(bytes(Stream(pid=pid)) for pid in range(1, 1002))
        self.assertIn("limit of 1000", self.refusal("export", self.file_of(many)))


@needs("sqlite3")
class Database(MergeTest):
    def export(self, *captures):
        path = self.scratch() / "all.db"
        self.run_tool("export", "-f", "sqlite", "-o", path, *self.files(captures))
        database = sqlite3.connect(path)
        self.addCleanup(database.close)
        return lambda sql: database.execute(sql).fetchall()

    def test_each_capture_has_the_rows_that_it_has_alone(self):
        inputs = [(CONVNET,), *(("--stream", n, TWO_CLIENTS) for n in "12")]
        inputs.append((CAPTURES / "json/convnet.json",))
        merged = self.export(CONVNET, TWO_CLIENTS, *inputs[-1])
        self.assertEqual(merged("PRAGMA user_version"), [(2,)])
        for number, arguments in enumerate(inputs, 1):
            alone = self.export(*arguments)
            for (table,) in alone("SELECT name FROM sqlite_master WHERE type = 'table'"):
                layout = f"PRAGMA table_info({table})"
                self.assertEqual(alone(layout), merged(layout))
                if table == "captures":
                    continue
                names = [row[1] for row in alone(layout)]
                own = ", ".join(f'"{name}"' for name in names[: names.index("capture")])
                extra = " AND rule NOT LIKE '%-clock'" * (table == "notes")
                select = f"SELECT {own} FROM {table} WHERE capture ="
                self.assert_same(
                    merged(f"{select} {number}{extra} ORDER BY rowid"),
                    alone(f"{select} 1 ORDER BY rowid"),
                )

    def test_one_capture_answers_the_queries_of_several(self):
        query = self.export(TINY)
        self.assertEqual(query("PRAGMA user_version"), [(1,)])
        self.assertEqual(
            query("SELECT file, count(*) FROM layers JOIN captures USING (capture)"), [(str(TINY), 3)]
        )
        self.assertEqual(query("SELECT DISTINCT timeline_ns - start_ns FROM spans"), [(0,)])

    def test_a_folder_of_one_is_merged_too(self):
        query = self.export(self.file_of(CONVNET.read_bytes()).parent)
        self.assertEqual(
            query("SELECT capture, count(*) FROM layers"), [(1, len(layer_answers(CONVNET)))]
        )

    def test_what_cannot_be_aligned_is_in_the_notes(self):
        query = self.export(trace(moments()), trace(moments(), boot="two"))
        self.assertEqual(query("SELECT capture, rule FROM notes"), [(2, "unaligned-clock")])
        self.assertEqual(query("SELECT capture, timeline FROM captures"), [(1, 1), (2, 2)])

    def test_the_query_of_the_recipes(self):
        query = self.export(trace(moments()), armnn(moments()))
        sql = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.S)[-1]
        self.assertEqual(query(sql), [("infer", number, 20 * US) for number in range(1, 61)])
        self.assertEqual(query("SELECT DISTINCT timeline_ns - start_ns FROM inferences"), [(APART,)])
