"""Chrome traces as input: anyone's, those of Samsung's ONE, and our own export."""

import gzip
import json
import random

from support import CAPTURES, CONVNET, TINY, ToolTest, for_each_capture, needs, pick

ONERT = CAPTURES / "cases/onert-chrome.chrome.json"
GPU = CAPTURES / "armnn-23.08/aarch64/gpu-convnet.json"


def event(phase, name, ts, **more):
    return {"ph": phase, "name": name, "ts": ts, "pid": 1, "tid": 1, **more}


def trace(*events):
    return json.dumps({"otherData": {"a": "]"}, "traceEvents": events}).encode()


def edges(name, start, end, **more):
    return [event("B", name, str(start), **more), event("E", name, str(end), **more)]


NESTED = [
    *edges("outer", 10, 50),
    *edges("inner", 10, 20),
    *edges("inner", 20, 50),
    event("X", "leaf", 21, dur=2.5),
    event("X", "leaf", 60, dur="1"),
]
NESTED_TIMES = [("outer", 1, 40000), ("inner", 2, 40000), ("leaf", 1, 2500), ("leaf", 1, 1000)]


@needs("json-c")
class Chrome(ToolTest):
    def layers(self, data, *columns, **options):
        return pick(self.rows("layers", "report", "-", stdin=data, **options), *columns)

    def times(self, data, **options):
        return self.layers(data, "layer", "count", "total_ns", **options)

    def said(self, data, status=0):
        return self.run_tool("report", "-t", "layers", "-", stdin=data, status=status).stderr

    def test_regions_nest_in_any_order(self):
        for seed in range(8):
            events = random.Random(seed).sample(NESTED, len(NESTED))
            self.assertEqual(self.times(trace(*events)), NESTED_TIMES)
        self.assertEqual(self.layers(trace(*NESTED), "layer", "self_ns")[1], ("inner", 37500))

    def test_every_wrapping(self):
        bare = json.dumps(NESTED).encode()
        for data in (bare, bare[:-1], bare[:-1] + b",\n", b"\xef\xbb\xbf" + trace(*NESTED)[:-2]):
            self.assertEqual(self.times(data), NESTED_TIMES)
            self.assertEqual(self.said(data), "")

    def test_utf16(self):
        text = "\ufeff" + trace(*NESTED).decode().replace("outer", "\U0001f600")
        for encoding in ("utf-16-le", "utf-16-be"):
            self.assertEqual(self.times(text.encode(encoding)), [("\U0001f600", 1, 40000), *NESTED_TIMES[1:]])

    @needs("zlib")
    def test_compressed(self):
        self.assertEqual(self.times(gzip.compress(trace(*NESTED))), NESTED_TIMES)

    def test_a_date_keeps_its_nanoseconds(self):
        data = b'[{"ph":"B","name":"a","ts":1700000000000000.001},'
        data += b'{"ph":"E","ts":1700000000000000.008}]'
        self.assertEqual(self.times(data), [("a", 1, 7)])

    def test_a_cut_or_malformed_event_is_damage(self):
        whole = json.dumps(NESTED).encode()[:-1] + b","
        for rest in (b'{"ph":"X","na', b'{"ph" "X"}]', b"3]", b'{"a":"' + b"x" * 2**20 + b'"}]'):
            self.assertEqual(self.times(whole + rest, status=1), NESTED_TIMES)
            self.assertIn(str(len(whole)), self.said(whole + rest, status=1))

    def test_what_is_left_out_is_said(self):
        for odd, words in (
            (event("B", "open", 70), "no E"),
            (event("E", "shut", 70), "no B"),
            (event("X", "a", 70, dur=-1), "negative"),
            (event("X", "a", 1e30, dur=1), "too large"),
            (event("s", "flow", 70), "not read: s"),
            (event("C", "level", 70, args={"value": -1}), "counter level"),
        ):
            data = trace(*NESTED, odd)
            self.assertIn(words, self.said(data))
            self.assertEqual([row for row in self.times(data) if row[1]], NESTED_TIMES)

    def test_an_end_may_have_a_name_of_its_own(self):
        begins = [event("B", "outer", 0), event("B", "inner", 1)]
        ends = [event("E", "inner done", 3), event("E", "outer done", 9)]
        self.assertEqual(
            self.times(trace(*begins, *ends)), [("outer", 1, 9000), ("inner", 1, 2000)]
        )

    def test_an_end_whose_beginning_is_lost_ends_no_other(self):
        data = trace(event("B", "outer", 0), event("E", "inner", 3), event("E", "outer", 9))
        self.assertEqual(self.times(data), [("outer", 1, 9000)])
        self.assertIn("no B", self.said(data))

    def test_a_log_that_starts_with_json_is_no_trace(self):
        profile = GPU.read_bytes()
        for first, last in (
            (b'{"level":"info"}', trace(*NESTED)),
            (b'{"options":{"traceEvents":[]}}', b""),
            (b'[{"level":"info"}]', b'{"ph":"7"}'),
        ):
            self.assertEqual(self.times(b"\n".join((first, profile, last))), self.times(profile))

    def test_only_an_export_in_the_folder_is_replaced(self):
        folder = self.scratch()
        (folder / "tiny.bin").write_bytes(TINY.read_bytes())
        output = folder / "all.json"
        self.run_tool("export", "-o", output, folder)
        first = output.read_bytes()
        self.run_tool("export", "-o", output, folder)
        self.refusal("export", "-o", output, output)
        self.assertEqual(output.read_bytes(), first)
        output.write_bytes(trace(*NESTED))
        self.refusal("export", "-o", output, folder)
        self.assertEqual(output.read_bytes(), trace(*NESTED))

    def test_depth_limit(self):
        deep = [event("X", "a", n, dur=5000 - 2 * n) for n in range(1001)]
        self.assertIn("1000 levels", self.said(trace(*deep), status=1))

    def test_processes_stay_apart(self):
        data = trace(*(event("X", "op", 0, dur=n, pid=p) for n, p in ((2, "CPU"), (1, "GPU"))))
        self.assertEqual([row[2] for row in self.times(data) if row[1]], [2000, 1000])

    def test_asynchronous_events_pair_by_id_across_threads(self):
        starts = [event("b", "load", t, id=t) for t in (1, 2)]
        ends = [event("e", "load", t, id=n, tid=2) for t, n in ((5, 1), (12, 2))]
        self.assertEqual(self.layers(trace(*starts, *ends), "min_ns", "max_ns"), [(4000, 10000)])

    def test_counters(self):
        samples = [event("C", "heap", t, args={"used": v}) for t, v in ((2, "1.25"), (1, 3))]
        events = json.loads(self.text("export", "-", stdin=trace(*samples)))["traceEvents"]
        self.assertEqual(
            [(e["name"], e["ts"], e["args"]["value"]) for e in events if e["ph"] == "C"],
            [("heap.used", 1, 3), ("heap.used", 2, 1.25)],
        )

    def test_onert(self):
        self.assertEqual(
            self.layers(ONERT.read_bytes(), "layer", "backend", "operator", "total_ns"),
            [
                ("@0 Conv2D", "cpu", "Convolution2d", 1600000),
                ("@1 Softmax", "cpu", "Softmax", 90000),
            ],
        )
        inferences = self.rows("inferences", "report", ONERT)
        self.assertEqual([row["duration_ns"] for row in inferences], [965000, 755000])

    def test_earlier_onert(self):
        shape = {"input_shape_0": "shape(1 224 224 3)"}
        for whole, tid, name, backend, operator in (
            ("Graph", "runtime", "$0 Conv2D (+5)", "cpu", None),
            ("$0 subg", "$0 sess, $0 subg", "$3 Add", "$0 sess, $0 subg, cpu", "Addition"),
        ):
            data = trace(*edges(name, 1, 8, tid=backend, args=shape), *edges(whole, 1, 10, tid=tid))
            self.assertEqual(
                self.layers(data, "layer", "backend", "operator", "input_shape", "total_ns"),
                [(name, "cpu", operator, "1x224x224x3", 7000)],
            )
            (inference,) = self.rows("inferences", "report", "-", stdin=data)
            self.assertEqual(inference["overhead_ns"], 2000)

    def test_diff(self):
        def run(slow):
            times = [(n * 10000, 1000 * slow + n) for n in range(30)]
            return self.file_of(trace(*(event("X", "work", t, dur=d) for t, d in times)))

        self.run_tool("diff", run(1), run(1))
        self.assertIn("work", self.text("diff", run(1), run(5), status=1))

    def test_commands_that_need_a_stream_say_what_it_is(self):
        for command in (["show"], ["dump"], ["report", CONVNET, "--details"]):
            self.assertIn("is a Chrome trace", self.refusal(*command, ONERT))

    def assert_reads_back(self, capture, status=0):
        data = self.run_tool("export", capture, status=status).stdout
        for table in ("layers", "inferences", "kernels"):
            again = self.rows(table, "report", "-", stdin=data, status=status)
            first = self.rows(table, "report", capture, status=status)
            self.assert_same(sorted(again, key=str), sorted(first, key=str))

    @for_each_capture("armnn-2[03].08/**/*.bin", having=".truth.json")
    def an_export_reads_back(self, capture):
        self.assert_reads_back(capture)

    def test_kernels_regions_and_damage_read_back(self):
        self.assert_reads_back(GPU)
        self.assert_reads_back(CAPTURES / "cases/regions-slower.base.bin")
        self.assert_reads_back(CAPTURES / "damaged/cut-mid-packet.bin", status=1)

    def test_the_first_releases_export_reads_back(self):
        ran = [row for row in self.times(TINY.read_bytes()) if row[1]]
        self.assertEqual(self.times((CAPTURES / "cases/released.chrome.json").read_bytes()), ran)

    def test_a_merged_export_has_each_network(self):
        data = self.run_tool("export", CONVNET, GPU).stdout
        both = self.times(CONVNET.read_bytes()) + self.times(GPU.read_bytes())
        self.assertEqual(self.times(data), both)
