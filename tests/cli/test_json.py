"""Arm NN's JSON profiles as input: the recorded ones, and small ones made here."""

import gzip
import json
import lzma
import re
import sqlite3
from collections import Counter
from contextlib import closing
from decimal import Decimal

from support import CAPTURE_FOLDERS, CAPTURES, CONVNET, ToolTest, for_each_capture, needs, pick, truth

PROFILE = CAPTURES / "json/convnet.json"
RERUN = CAPTURES / "json/convnet-rerun.json"
SLOW = CAPTURES / "json/convnet-slow.json"
RELEASE = CAPTURES / "armnn-23.08"
CASES = CAPTURES / "cases"

WALL = "Wall clock time"
COPY = "CopyMemGeneric_Execute"
CONVOLUTION = "RefConvolution2dWorkload_Execute"
SOFTMAX = "RefSoftmaxWorkload_Execute"


def event(label, starts, durations, *children, kernels=()):
    """An event as (label, members), where members are pairs too. Times are in microseconds."""
    stops = [start + duration for start, duration in zip(starts, durations)]
    series = [(WALL, durations), (f"{WALL} (Start)", starts), (f"{WALL} (Stop)", stops), *kernels]
    measured = [(name, {"type": "Measurement", "raw": raw, "unit": "us"}) for name, raw in series]
    return label, [*measured, *children]


def numbered(members, number):
    """Members as an object. A measurement has its event's number; each event takes the next."""
    own, result = number[0], {}
    for label, value in members:
        if isinstance(value, list):
            number[0] += 1
            key = f"{label}_#{number[0]}"
            result[key] = {"type": "Event", **numbered(value, number)}
        else:
            result[f"{label}_#{own}"] = value
    return result


def document(*workloads, origin=1000, before=(), first_id=1):
    """A profile of workloads (label, durations, kernel...), run in turn every 10 ms."""
    count = max(len(durations) for _, durations, *_ in workloads)
    starts = [origin + 10_000 * n for n in range(count)]
    clock, events = starts, []
    for label, durations, *kernels in workloads:
        events.append(event(label, clock[: len(durations)], durations, kernels=kernels))
        clock = [now + spent for now, spent in zip(clock, durations + [0] * count)]
    whole = [now - start for now, start in zip(clock, starts)]
    run = event("inference_measurements", starts, whole, event("Execute", starts, whole, *events))
    root = numbered([*before, run], [first_id - 1])
    return json.dumps({"ArmNN": root}, indent="\t").encode() + b"\n"


def cpu(count=3, **options):
    return document((CONVOLUTION, [100] * count), (SOFTMAX, [7] * count), **options)


def gpu(gemm=300, softmax=40, copy=900, count=12):
    """Work is only queued, so the wall clock gives its time to the copy that waits for it."""

    def kernel(number, name, time):
        return f"OpenClKernelTimer/{number}: {name} GWS[8,4,1]", [time] * count

    convolution = "ClConvolution2dWorkload_Execute"
    return document(
        (COPY, [5] * count),
        (convolution, [10] * count, kernel(0, "im2col", gemm // 3), kernel(1, "gemm", gemm)),
        (convolution, [11] * count, kernel(0, "gemm", 2 * softmax)),
        ("ClPooling2dWorkload_Execute", [12] * count, kernel(0, "pool", 2 * softmax)),
        ("ClSoftmaxWorkload_Execute", [20] * count, kernel(0, "softmax", softmax)),
        (COPY, [copy] * count),
    )


def total_ns(measurement):
    return sum(round(value * 1000) for value in measurement["raw"])


def member(parent, label):
    (found,) = (value for key, value in parent.items() if key.startswith(f"{label}_#"))
    return found


def workloads_of(path):
    """The workloads of a file's first document, as Python's parser reads them."""
    text = path.read_text()
    root, _ = json.JSONDecoder(parse_float=Decimal).raw_decode(text, text.index("{"))
    execute = member(member(root["ArmNN"], "inference_measurements"), "Execute")
    return [value for key, value in execute.items() if "_Execute_#" in key]


def kernels_of(workload):
    found = ((re.match(r"\w+KernelTimer/\d+: (\S+)", key), v) for key, v in workload.items())
    return [(match[1], total_ns(value)) for match, value in found if match]


def without_padding(node):
    """A profile from 23.08 as earlier releases write it: later values are appended by position."""
    if not isinstance(node, dict):
        return node
    arrays = [value["raw"] for value in node.values() if isinstance(value, dict) and "raw" in value]
    runs = list(zip(*arrays))
    for array in arrays:
        del array[1:]
    for run in runs[1:]:
        for array, value in zip(arrays, [*filter(None, run[:-3]), *run[-3:]]):
            array.append(value)
    return {key: without_padding(value) for key, value in node.items()}


def line_of(data, part):
    return data[: data.index(part)].count(b"\n") + 1


@needs("json-c")
class JsonTest(ToolTest):
    def table(self, name, data, *columns, **options):
        rows = self.rows(name, "report", "-", stdin=data, **options)
        return [tuple(row[column] for column in columns) for row in rows]

    def layers(self, path):
        return sorted(self.rows("layers", "report", path), key=lambda row: row["index"])

    def problems(self, data, *arguments, **options):
        rows = self.rows("problems", "check", *arguments, "-", stdin=data, **options)
        return {(row["rule"], row["severity"]) for row in rows}

    def slices(self, path):
        events = json.loads(self.text("export", path))["traceEvents"]
        return [each for each in events if each["ph"] in "Bb"]

    def verdicts(self, base, new, status):
        rows = self.rows("layers", "diff", "--fail-on", "structure,layer", base, new, status=status)
        return [(r["new_index"], r["layer"]) for r in rows if r["verdict"] == "slower"]


class Recorded(JsonTest):
    @for_each_capture("json/*.json")
    def totals_are_the_sums_of_the_arrays(self, path):
        self.assert_totals(path)

    def test_totals_of_logs(self):
        logs = [log for folder in CAPTURE_FOLDERS for log in folder.glob("json/*.log")]
        for path in [self.file_of(b"Info: ArmNN v25.0.0\n" + gpu()), *logs]:
            with self.subTest(path.name):
                self.assert_totals(path)

    def assert_totals(self, path):
        workloads, layers = workloads_of(path), self.layers(path)
        self.assertEqual(
            [(row["count"], row["total_ns"], row["kernel_ns"] or 0) for row in layers],
            [
                (len(wall["raw"]), total_ns(wall), sum(time for _, time in kernels))
                for wall, kernels in ((member(w, WALL), kernels_of(w)) for w in workloads)
            ],
        )
        kernels = Counter()
        for workload in workloads:
            for name, time in kernels_of(workload):
                kernels[name] += time
        rows = self.rows("kernels", "report", path)
        self.assertEqual({row["kernel"]: row["total_ns"] for row in rows}, kernels)
        drawn = [each for each in self.slices(path) if "index" in each["args"]]
        self.assertEqual(len(drawn), sum(row["count"] for row in layers))

    def test_layers_are_named_by_operator(self):
        layers = self.layers(PROFILE)
        self.assertEqual([row["count"] for row in layers], [20] * 16)
        self.assertEqual(
            [(row["layer"], row["backend"]) for row in layers[:3]],
            [("CopyMemGeneric", None), ("Convolution2d", "CpuRef"), ("Activation", "CpuRef")],
        )

    def test_medians_agree_with_the_capture_of_the_same_run(self):
        ours = self.rows("layers", "report", PROFILE)[:3]
        theirs = self.rows("layers", "report", CONVNET)[:3]
        self.assertEqual([row["index"] for row in ours], [2, 5, 4])
        for row, other in zip(ours, theirs):
            self.assertAlmostEqual(row["median_ns"] / other["median_ns"], 1, delta=0.02)

    def test_diff_passes_a_rerun(self):
        self.assertEqual(self.verdicts(PROFILE, RERUN, 0), [])

    def test_diff_names_the_second_convolution_alone(self):
        self.assertEqual(self.verdicts(PROFILE, SLOW, 1), [(5, "Convolution2d")])

    def test_commands_that_need_packets_point_to_report(self):
        for command in (["show"], ["dump"], ["show", "-f", "armnn"], ["export", "-f", "raw"]):
            with self.subTest(command):
                self.assert_mentions(self.refusal(*command, PROFILE), "no packets", "report")

    def test_check(self):
        data = PROFILE.read_bytes()
        self.assertEqual(self.problems(data, "--strict", "--min-inferences", 20), set())
        found = self.problems(data, "--min-inferences", 21, "--budget", "Conv*:max<1us", status=1)
        self.assertEqual(found, {("too-few-inferences", "error"), ("over-budget", "error")})

    def test_outline_holds_for_a_rerun_and_no_other_network(self):
        outline = self.file_of(self.run_tool("export", "-f", "outline", PROFILE).stdout)
        self.assertIn('"Softmax" on "CpuRef"', outline.read_text())
        self.assertEqual(self.problems(RERUN.read_bytes(), "--expect", outline), set())
        found = self.problems(cpu(), "--expect", outline, status=1)
        self.assertEqual(found, {("outline-differs", "error")})

    def test_dot_and_html(self):
        self.assertEqual(self.text("export", "-f", "dot", PROFILE).count("Convolution2d"), 4)
        self.assert_mentions(self.text("report", "-f", "html", PROFILE), "Softmax", "</html>")

    @needs("sqlite3")
    def test_database(self):
        path = self.scratch() / "profile.db"
        self.run_tool("export", "-f", "sqlite", "-o", path, PROFILE)
        with closing(sqlite3.connect(path)) as database:
            found = database.execute("SELECT count(*), sum(duration_ns) FROM spans").fetchone()
        total = sum(total_ns(member(workload, WALL)) for workload in workloads_of(PROFILE))
        self.assertEqual(found, (16 * 20, total))


class Release2308(JsonTest):
    # The backend's word where it says more than the layer's type.
    COARSER = {"Addition": "ElementwiseBinary"}
    COPIES = {"MemCopy", "MemImport", "MemSync"}
    # Arm NN times no inference in these.
    EMPTY = ("async", "details-only")

    def own_layers(self, path):
        return [row for row in self.layers(path) if row["operator"] not in self.COPIES]

    def check_that_it_says_why(self, path):
        with self.running("check", "--strict", path) as process:
            said = b"".join(process.communicate())
        self.assertIn(process.returncode, (1, 2))
        self.assertRegex(said, rb"inference|[Dd]etails")

    def check_against_truth(self, path):
        stem, *number = path.stem.split(".")
        networks = json.loads(path.with_name(f"{stem}.truth.json").read_text())["networks"]
        network = networks[int(number[0]) - 1 if number else 0]
        self.run_tool("check", "--strict", path)
        (summary,) = self.rows("summary", "report", path)
        self.assertEqual(summary["inferences"], network["inferences_ok"])
        found = self.own_layers(path)
        self.assertEqual({row["count"] for row in found}, {network["inferences_ok"]})
        self.assertEqual(
            [
                (
                    None if row["layer"] == row["operator"] else row["layer"],
                    row["backend"],
                    self.COARSER.get(row["operator"], row["operator"]),
                )
                for row in found
            ],
            [
                (layer["name"] or None, layer["backend"], layer["type"])
                for layer in network["optimised"]["layers"]
                if layer["type"] not in {"Input", "Output", *self.COPIES}
            ],
        )

    def test_profiles_agree_with_what_ran(self):
        for path in sorted(RELEASE.glob("*/*.json")):
            if not {".truth", ".layers"} & set(path.suffixes):
                with self.subTest(path.relative_to(RELEASE)):
                    if path.name.startswith(self.EMPTY):
                        self.check_that_it_says_why(path)
                    else:
                        self.check_against_truth(path)

    def test_a_capture_of_the_same_run_has_the_same_names(self):
        for capture in sorted(RELEASE.glob("*/*.bin")):
            path = capture.with_suffix(".json")
            if path.exists() and not path.name.startswith((*self.EMPTY, "late-cut", "unnamed")):
                with self.subTest(path.relative_to(RELEASE)):
                    (network,) = truth(capture)["networks"]
                    layers = network["optimised"]["layers"]
                    ends = {each["name"] for each in layers if each["type"] in ("Input", "Output")}
                    theirs = [row for row in self.own_layers(capture) if row["layer"] not in ends]
                    self.assertCountEqual(
                        pick(self.own_layers(path), "layer", "backend"),
                        pick(theirs, "layer", "backend"),
                    )

    def test_shifted_arrays_read_as_the_padded_ones(self):
        for name in ("blazeface", "convnet", "fp16", "gpu-convnet", "gpu-fallback", "int8"):
            with self.subTest(name):
                path = RELEASE / f"aarch64/{name}.json"
                shifted = without_padding(json.loads(path.read_text()))
                self.assertNotEqual(shifted, json.loads(path.read_text()))
                for table in ("layers", "kernels"):
                    self.assertEqual(
                        self.rows(table, "report", "-", stdin=json.dumps(shifted).encode()),
                        self.rows(table, "report", path),
                    )

    def test_a_copy_that_waits_for_the_gpu_did_not_fall_back(self):
        notes = self.rows("notes", "report", RELEASE / "aarch64/gpu-fallback.json")
        (message,) = (row["message"] for row in notes if row["rule"] == "cpuref-fallback")
        self.assert_mentions(message, "1 layer fell back from GpuAcc", "is ceil", "3 inserted")

    def test_diff_pairs_layers_by_name(self):
        base, new = (RELEASE / f"x86-64/{name}.json" for name in ("convnet", "convnet-slow"))
        rows = self.rows("layers", "diff", "--fail-on", "layer", base, new, status=1)
        self.assertEqual([row["layer"] for row in rows if row["verdict"] == "slower"], ["conv2a"])
        self.assertEqual(len(rows), len(self.layers(base)))


class Cases(JsonTest):
    def case(self, table, name, *columns):
        return pick(self.rows(table, "report", CASES / f"{name}.json"), *columns)

    def rules(self, name):
        return [rule for (rule,) in self.case("notes", name, "rule")]

    def test_names_in_keys(self):
        self.assertEqual(
            self.case("layers", "name-glued", "layer", "operator", "median_ns"),
            [("enc_conv", "Convolution2d", 900_000), ("Activation", "Activation", 60_000)],
        )
        self.run_tool("check", "--budget", "enc_conv:median<1ms", CASES / "name-glued.json")

    def test_a_name_that_starts_like_a_backend(self):
        self.assertEqual(
            self.case("layers", "name-as-backend", "layer", "backend", "total_ns"),
            [("NeonHead", "CpuRef", 1_600_000), ("tail", "CpuRef", 400_000)],
        )
        self.assertEqual(self.rules("name-as-backend"), ["all-cpuref"])

    def test_a_long_name(self):
        (name,) = re.findall(r'"(x+)_Ref', (CASES / "long-name.json").read_text())
        self.assertGreater(len(name), 1023)
        self.assertEqual(self.case("layers", "long-name", "layer", "count")[0], (name, 20))

    def test_a_vendors_backend(self):
        self.assertEqual(
            self.case("backends", "vendor-backend", "backend", "total_ns"),
            [("CpuRef", 2_697_000), ("Acme", 303_000)],
        )
        self.assertEqual(self.rules("vendor-backend"), ["cpuref-fallback"])

    def test_notes(self):
        self.assertEqual(self.rules("untimed-backend"), ["untimed-work"])
        self.assertEqual(self.rules("all-cpuref"), ["all-cpuref"])

    def test_shifted_arrays(self):
        self.assertEqual(
            self.case("layers", "shifted-columns", "layer", "min_ns", "median_ns", "max_ns")[:2],
            [("Softmax", 500_000, 500_000, 500_000), ("FullyConnected", 200_000, 210_000, 900_000)],
        )
        self.assertEqual(
            self.case("layers", "shifted-columns-20.08", "total_ns"), [(2_122_789,), (2_017_242,)]
        )
        for name in ("shifted-columns", "shifted-columns-20.08"):
            self.run_tool("check", "--strict", CASES / f"{name}.json")

    def test_a_kernel_that_ran_once(self):
        for name in ("shifted-columns", "padded-kernel"):
            kernels = self.case("kernels", name, "kernel", "count", "total_ns")
            self.assertIn(("CpuTransposeKernel", 1, 650_000), kernels)
            self.assertIn(("CpuGemmKernel", 3, 590_000), kernels)

    def test_a_layer_longer_than_its_inference(self):
        data = re.sub(rb"\b100,", b"1301000000,", cpu())
        self.assertEqual(self.table("layers", data, "count", "max_ns")[0], (1, 100_000))
        self.assertEqual(self.problems(data, "--strict", status=1), {("impossible-time", "warning")})

    def test_times_that_were_left_out_are_not_untimed_work(self):
        data = re.sub(rb"\b5000\b", b"1301000000", document((CONVOLUTION, [5000]), (SOFTMAX, [7])))
        self.assertEqual(self.table("notes", data, "rule"), [("impossible-time",), ("all-cpuref",)])


class AsSaved(JsonTest):
    @needs("zlib")
    @needs("lzma")
    def test_wrappings(self):
        data = cpu()
        log = b"Info: ArmNN v33.0.0\nshape {1, 2}\n" + data + b'{"output": [1, 2]}\nInfo: done {\n'
        windows = "\ufeff" + log.decode().replace("\n", "\r\n")
        for name, saved in {
            "bare": data,
            "one line": json.dumps(json.loads(data)).encode(),
            "log": log,
            "after a long tensor": b"output: " + b"0.125 " * 400_000 + b"\n" + data,
            "byte order mark": b"\xef\xbb\xbf" + data,
            "CRLF": windows.encode(),
            "UTF-16LE": windows.encode("utf-16-le"),
            "UTF-16BE": windows.encode("utf-16-be"),
            "gzip": gzip.compress(log),
            "xz around UTF-16": lzma.compress(windows.encode("utf-16-le")),
        }.items():
            with self.subTest(name):
                expected = [("Convolution2d", 300_000), ("Softmax", 21_000)]
                self.assertEqual(self.table("layers", saved, "layer", "total_ns"), expected)
                self.assertEqual(len(self.layers(self.file_of(saved))), 2)

    def test_last_of_growing_documents(self):
        data = b"Info: Inference time: 0.11 ms\n".join(cpu(count) for count in (1, 2, 3))
        self.assertEqual(self.table("summary", data, "layers", "inferences"), [(2, 3)])

    def test_separate_networks_stay_separate(self):
        data = b"".join(cpu(count) + cpu(count + 2, origin=5000) for count in (1, 2))
        self.assertEqual(self.table("summary", data, "network", "inferences"), [(1, 2), (2, 4)])

    def test_load_and_optimise_times(self):
        log = b"Info: Optimization time: 6.25 ms\n\nInfo: Network loading time: 80.50 ms\n\n"
        before = [
            event("optimize_measurements", [10], [30]),
            event("loaded_network_measurements", [50], [400]),
        ]
        for data, expected in (
            (cpu(), (None, None)),
            (log + cpu(), (80_500_000, 6_250_000)),
            (log + cpu(1) + cpu(2), (80_500_000, 6_250_000)),
            (log + cpu(before=before), (400_000, 30_000)),
        ):
            self.assertEqual(self.table("summary", data, "load_ns", "optimize_ns"), [expected])

    def test_members_of_later_releases(self):
        data = cpu().replace(b'"ArmNN": {', b'"ArmNN": {"layer_details_#0": {"a": {"GUID": "9"}},')
        data = data.replace(b'"type": "Event",', b'"type": "Event", "GUID": "9",')
        self.assertEqual(self.table("layers", data, "total_ns"), [(300_000,), (21_000,)])

    def test_negative_start_times(self):
        data = cpu(origin=-15_000)
        self.assertEqual(self.table("layers", data, "total_ns"), [(300_000,), (21_000,)])
        end_to_end = [(n * 107_000, 107_000) for n in range(3)]
        self.assertEqual(self.table("inferences", data, "start_ns", "duration_ns"), end_to_end)

    def test_odd_labels_do_not_lose_the_file(self):
        for odd in (b"\xff\xfe", b'"x"', b"\\q", b"\t", b"{"):
            with self.subTest(odd):
                data = cpu().replace(b"Softmax", b"Soft" + odd + b"max")
                first, (name, total) = self.table("layers", data, "layer", "total_ns")
                self.assertEqual((first, total), (("Convolution2d", 300_000), 21_000))
                self.assertRegex(name, "^Soft.+max$")

    def test_uneven_arrays(self):
        data = document((CONVOLUTION, [100, 200, 300]), (SOFTMAX, [7, 8]))
        rows = self.table("layers", data, "count", "total_ns")
        self.assertEqual(rows, [(3, 600_000), (2, 15_000)])
        self.assertIn("warning", self.run_tool("report", "-", stdin=data).stderr)
        self.assertEqual(self.problems(data), {("uneven-arrays", "warning")})


class Kernels(JsonTest):
    def test_gpu_layers_are_ranked_and_shared_by_kernel_time(self):
        columns = "index", "backend", "total_ns", "kernel_ns", "share"
        rows = self.table("layers", gpu(count=1), *columns)
        self.assertEqual(rows[0][:4], (2, "GpuAcc", 10_000, 400_000))
        self.assertAlmostEqual(rows[0][4], 100 * 400 / 600, delta=0.1)
        self.assertEqual([row[0] for row in rows[:4]], [2, 3, 4, 5])

    def test_kernels_are_ranked(self):
        self.assertEqual(
            self.table("kernels", gpu(count=1), "kernel", "count", "total_ns"),
            [
                ("gemm", 2, 380_000),
                ("im2col", 1, 100_000),
                ("pool", 1, 80_000),
                ("softmax", 1, 40_000),
            ],
        )

    def test_neon(self):
        data = document(("NeonAdditionWorkload_Execute", [9], ("NeonKernelTimer/0: NEAdd", [8])))
        self.assertEqual(self.table("layers", data, "layer", "backend"), [("Addition", "CpuAcc")])
        self.assertEqual(self.table("kernels", data, "kernel", "total_ns"), [("NEAdd", 8000)])

    def test_default_report_has_kernels_only_where_there_are_any(self):
        self.assertIn("layer-kernels", self.text("report", "-", stdin=gpu()))
        self.assert_mentions(self.text("report", "-f", "markdown", "-", stdin=gpu()), "Kernels", "im2col")
        self.assertIn("im2col", self.text("report", "-f", "html", "-", stdin=gpu()))
        self.assertNotIn("Kernels", self.text("report", PROFILE))

    def test_skip_applies_to_kernels(self):
        rows = self.rows("kernels", "report", "--skip", 2, "-", stdin=gpu(count=3))
        self.assertEqual((rows[0]["count"], rows[0]["total_ns"]), (2, 380_000))

    def test_diff_blames_the_kernel_and_not_the_copy(self):
        base, new = self.file_of(gpu()), self.file_of(gpu(gemm=900, copy=1700))
        self.assertEqual(self.verdicts(base, new, 1), [(2, "Convolution2d")])

    def test_trace_gives_kernels_as_arguments(self):
        slices = self.slices(self.file_of(gpu(count=1)))
        self.assertEqual(len(slices), 7)
        (first,) = (each for each in slices if each["args"].get("index") == 2)
        self.assert_mentions(json.dumps(first["args"]), "im2col", "gemm")

    def test_all_zero(self):
        data = gpu(gemm=0, softmax=0)
        self.assertIn("zero", self.run_tool("report", "-", stdin=data).stderr)
        self.assertEqual(self.table("layers", data, "index")[0], (6,))


class Broken(JsonTest):
    def test_syntax_error_has_its_line(self):
        data = b"Info: one\nInfo: two\n" + cpu().replace(b"107,", b"107;", 1)
        self.assertIn(f"line {line_of(data, b'107;')}", self.refusal("report", "-", stdin=data))

    def test_cut_anywhere(self):
        data = cpu()
        for length in range(20, len(data) - 2, 97):
            with self.subTest(length):
                self.assertRegex(self.refusal("report", "-", stdin=data[:length]), r"line \d+")

    def test_cut_after_a_whole_document(self):
        data = cpu(2) + cpu(3)[:-200]
        self.assertEqual(self.table("summary", data, "inferences", status=1), [(2,)])
        self.assertEqual(self.problems(data, status=1), {("bad-json", "error")})

    def test_layout_before_19_08(self):
        times = '"raw": [1.5],\n"unit": "us"'
        layer = f',\n"{CONVOLUTION}": {{\n{times}\n}}'
        run = f'{times},\n"layer_measurements": {{\n{times}{layer}{layer}\n}}'
        data = f'{{\n"ArmNN": {{\n"inference_measurements": {{\n{run}\n}}\n}}\n}}\n'.encode()
        self.assert_mentions(self.refusal("report", "-", stdin=data), "19.08", "line ")

    def test_other_json_is_refused(self):
        for data in (b'{"traceEvents": []}\n', b'{"ArmNN": 3}\n'):
            self.assertTrue(self.refusal("report", "-", stdin=data))

    def test_depth_limit(self):
        data = b'{"ArmNN": ' + b'{"a_#1": ' * 70 + b"1" + b"}" * 71
        self.assertIn("64", self.refusal("report", "-", stdin=data))

    def test_size_limit(self):
        data = b'{\n"ArmNN": {\n"' + b"a" * (33 << 20) + b'": {}\n}\n}\n'
        self.assertIn("32 MiB", self.refusal("report", "-", stdin=data))


@needs("json-c")
class Rewritten(ToolTest):
    def test_sorted_keys_keep_the_order_of_execution(self):
        original = CAPTURES / "json/convnet.json"
        shuffled = json.dumps(json.loads(original.read_text()), sort_keys=True).encode()
        self.assertEqual(self.json("report", "-", stdin=shuffled), self.json("report", original))
