"""The results of Compute Library's benchmarks as input: its JSON, and its text."""

import json

from pages import parse
from support import CAPTURES, ToolTest, needs, pick

FOLDER = CAPTURES / "compute-library"
TEXT = FOLDER / "sched.txt"
WALL = "Wall clock/Wall clock time"
GEMM = "CpuGemmAssemblyWrapperKernel/a64_sgemm_8x12"


def line(key, mean, unit="ms"):
    """Statistics whose least is half the mean, and whose greatest is twice it."""
    return (
        f"  {key}:    AVG={mean:.4f} {unit}, STDDEV=10.00 %, MIN={mean / 2:.4f} {unit}, "
        f"MAX={mean * 2:.4f} {unit}, MEDIAN={mean * 0.75:.4f} {unit}\n"
    )


def pretty(*lines, header="Iterations = 5\n"):
    return f"{header}Running [0] 'Examples/toy'\n{''.join(lines)}".encode()


def toy(slow=1.0):
    return [
        line(f"SchedulerTimer/a/conv/{GEMM} #1", 6 * slow),
        line("SchedulerTimer/a/conv/CpuIm2ColKernel #0", 2),
        line("SchedulerTimer/b/CpuPool2dKernel #2", 1),
        line("SchedulerTimer/c/CpuPool2dKernel #3", 0.5),
        line("SchedulerTimer/d/CpuPool2dKernel #4", 0.5),
        line(WALL, 5 + 6 * slow),
    ]


def document(measurements, iterations, errors=()):
    measured = {key: {"raw": raw, "unit": unit} for key, (raw, unit) in measurements.items()}
    test = {"errors": errors, "expected_errors": [], "measurements": measured}
    return json.dumps({"Iterations": str(iterations), "tests": {"Toy": test}}).encode()


class Text(ToolTest):
    def test_a_node_is_a_layer(self):
        rows = self.rows("layers", "report", FOLDER / "acl-pretty.txt")
        self.assertEqual(
            pick(rows, "layer", "count", "total_ns", "median_ns", "share", "p95_ns"),
            [("c1+c1/BatchNorm", 1, 2_000_000, 2_000_000, 80, None), ("p1", 1, 500_000, 500_000, 20, None)],
        )

    def test_a_test_is_a_network_with_only_the_figures_given(self):
        rows = self.rows("summary", "report", TEXT)
        self.assertEqual(
            pick(rows, "name", "inferences", "min_ns", "median_ns", "max_ns", "p95_ns", "p99_ns"),
            [("Demo/Shuffle", 3, 381_000, 393_000, 1_862_000, None, None)],
        )
        self.assertEqual(self.rows("inferences", "report", TEXT), [])
        self.assert_mentions(self.text("report", TEXT), "Demo/Shuffle", "mean 879", "no samples")

    def test_the_page_counts_a_layer_once_for_a_kernel_that_it_repeats(self):
        keys = {"a/Gemm #0": 4, "a/Gemm #1": 12, "b/Gemm #2": 8}
        text = pretty(*(line(f"SchedulerTimer/{key}", mean) for key, mean in keys.items()))
        page = parse(self.text("report", "-f", "html", "-", stdin=text))
        (kernel,) = page.rows("kernels")
        self.assertEqual((kernel["Layers"].value, kernel["Median"].value), (2, 18e6))
        self.assertEqual(
            [(row["Layer"].name, row["Median"].value, row["Runs"].value) for row in page.rows("layer-kernels")],
            [("a", 12e6, 2), ("b", 6e6, 1)],
        )

    def test_only_means_add_up(self):
        rows = self.rows("layers", "report", "-", stdin=pretty(*toy()))
        self.assertEqual(
            pick(rows[:2], "layer", "mean_ns", "min_ns", "median_ns", "max_ns"),
            [("a/conv", 8_000_000, None, None, None), ("b", 1_000_000, 500_000, 750_000, 2_000_000)],
        )

    def test_inferences_are_counted(self):
        self.run_tool("check", "--min-inferences", 3, TEXT)
        self.run_tool("check", "--min-inferences", 4, TEXT, status=1)

    def test_counts_need_the_header(self):
        rows = self.rows("layers", "report", "-", stdin=pretty(*toy(), header=""))
        self.assertEqual(pick(rows[:1], "count", "total_ns", "share"), [(None, None, 80)])

    def test_kernels_are_in_order_of_execution(self):
        lines = sorted(line(f"SchedulerTimer/n/CpuKernel{n} #{n}", n + 1) for n in range(12))
        rows = self.rows("layer-kernels", "report", "-", stdin=pretty(*lines))
        self.assertEqual([row["kernel"] for row in rows], [f"CpuKernel{n}" for n in range(12)])

    def test_colours_line_ends_and_a_log_change_nothing(self):
        lines = TEXT.read_bytes().splitlines()
        logged = b"".join(b"[12:00:01] \033[0;33m%s\033[m\r\nThreads : 1\r\n" % text for text in lines)
        for table in ("summary", "layers"):
            self.assertEqual(self.rows(table, "report", "-", stdin=logged), self.rows(table, "report", TEXT))

    def test_utf16(self):
        saved = TEXT.read_text().replace("\n", "\r\n").encode("utf-16")
        self.assertEqual(self.rows("layers", "report", "-", stdin=saved), self.rows("layers", "report", TEXT))

    def test_each_figure_has_its_unit(self):
        text = f"{WALL}: AVG=1.5 ms, STDDEV=9 %, MIN=900 us, MAX=0.002 s, MEDIAN=1600 us\n"
        rows = self.rows("summary", "report", "-", stdin=pretty(text))
        self.assertEqual(pick(rows, "min_ns", "median_ns", "max_ns"), [(900_000, 1_600_000, 2_000_000)])

    def test_mixed_scales_are_refused(self):
        text = f"{WALL}: AVG=188.2 us, STDDEV=99 %, MIN=0.3630 ms, MAX=389 us, MEDIAN=363 us\n"
        self.assertIn("scales", self.refusal("report", "-", stdin=pretty(text)))

    def test_a_cut_line_is_damage(self):
        result = self.run_tool("report", "-", stdin=pretty(*toy())[:-20], status=1)
        self.assertIn("line 8", result.stderr + result.stdout.decode())

    def test_lost_lines_are_noticed(self):
        rows = self.rows("notes", "report", "-", stdin=pretty(*toy()[1:]))
        self.assertIn(("missing-kernels",), pick(rows, "rule"))

    def test_a_timeline_says_why_it_is_empty(self):
        said = self.run_tool("export", "-f", "chrome", TEXT).stderr
        self.assertIn("no samples", said)
        self.assertNotIn("nothing was timed", said)

    def test_counters(self):
        rows = self.rows("counter-totals", "report", "-", stdin=pretty(line("PMU Counter/CPU cycles", 400, "cycles")))
        self.assertEqual(pick(rows, "units", "samples", "total", "min", "max"), [("cycles", 4, 1600, 200, 800)])

    def test_a_budget_on_what_is_unknown_fails(self):
        for budget, status in (
            ("a/conv:mean<9ms", 0), ("a/conv:mean<7ms", 1), ("b:max<3ms", 0), ("*:median<1s", 1),
            ("b:p95<1s", 1), ("@inference:median<9ms", 0), ("@inference:p99<1s", 1),
        ):  # fmt: skip
            with self.subTest(budget):
                self.run_tool("check", "--budget", budget, "-", stdin=pretty(*toy()), status=status)

    def test_one_result_a_side_gives_ratios_and_no_verdict(self):
        sides = [self.file_of(pretty(*toy(slow))) for slow in (1, 2)]
        rows = self.rows("layers", "diff", *sides, status=1)
        self.assertEqual(pick(rows[:1], "layer", "ratio", "verdict"), [("a/conv", 1.75, "inconclusive")])

    def test_repeats_give_a_verdict(self):
        sides = [self.scratch(), self.scratch()]
        for folder, slow in zip(sides, (1, 2)):
            for run in range(4):
                (folder / f"{run}.txt").write_bytes(pretty(*toy(slow + run / 100)))
        rows = self.rows("layers", "diff", *sides, status=1)
        self.assertEqual(pick(rows[:2], "layer", "verdict"), [("a/conv", "slower"), ("b", "same")])

    def test_trend_calls_no_mean_a_median(self):
        runs = [self.file_of(pretty(*toy(slow))) for slow in (1, 2)]
        rows = [row for row in self.rows("layers", "trend", *runs) if row["run"] == 2]
        self.assertEqual(pick(rows[:2], "layer", "median_ns", "ratio"), [("a/conv", None, 1.75), ("b", 750_000, 1)])
        self.assertIn("Layers: means", self.text("trend", *runs))

    def test_tests_are_paired_by_name(self):
        quick, slow = pretty(*toy()), pretty(*toy(2)).replace(b"/toy", b"/big")
        rows = self.rows("summary", "diff", self.file_of(quick + slow), self.file_of(slow + quick), status=1)
        self.assertEqual(pick(rows, "ratio"), [(1,), (1,)])

    def test_without_kernels_there_is_no_overhead(self):
        rows = self.rows("summary", "report", "-", stdin=pretty(line(WALL, 4)))
        self.assertEqual(pick(rows, "median_ns", "overhead_ns"), [(3_000_000, None)])

    def test_no_document_shows_a_figure_that_is_not_given(self):
        for command, form in (("report", "html"), ("report", "markdown"), ("export", "dot")):
            text = self.text(command, "-f", form, "-", stdin=pretty(*toy()))
            self.assertIn("8.00 ms", text)
            self.assertNotRegex(text, "18446744|p95 ")

    def test_the_page_says_once_that_there_are_no_samples(self):
        self.assertEqual(self.text("report", "-f", "html", TEXT).count("no samples"), 1)


@needs("json-c")
class Json(ToolTest):
    def test_a_node_has_its_kernels_in_order(self):
        path = FOLDER / "acl-json.json"
        self.assertEqual(pick(self.rows("summary", "report", path), "inferences", "median_ns"), [(3, 2_700_000)])
        self.assertEqual(pick(self.rows("layers", "report", path), "layer", "total_ns"), [("conv1", 7_800_000)])
        self.assertEqual(
            pick(self.rows("layer-kernels", "report", path), "kernel", "total_ns"),
            [("CpuIm2ColKernel", 1_500_000), (GEMM, 6_300_000)],
        )

    def test_recorded_results(self):
        for name, latencies, totals in (
            ("file", [3213, 404, 372], [3520, 440]),
            ("sched", [359, 348, 384], [642, 424]),
            ("ts", [413, 8406], [4572, 4192]),
            ("mixed", [389, 363], []),
        ):
            with self.subTest(name):
                path = FOLDER / f"{name}.json"
                self.assertEqual([r["duration_ns"] / 1000 for r in self.rows("inferences", "report", path)], latencies)
                self.assertEqual([r["total_ns"] / 1000 for r in self.rows("layers", "report", path)], totals)

    def test_without_kernels_there_is_no_overhead(self):
        self.assertIsNone(self.rows("inferences", "report", FOLDER / "mixed.json")[0]["overhead_ns"])
        page = self.text("report", "-f", "html", FOLDER / "mixed.json").split("<body>")[1]
        self.assertIn("376 us", page)
        self.assertNotIn("overhead", page.split("<script>")[0].lower())

    def test_only_timestamps_give_starts(self):
        self.assertEqual(self.rows("spans", "report", FOLDER / "ts.json")[0]["start_ns"], 1798214124551382000)
        self.assertIsNone(self.rows("spans", "report", FOLDER / "file.json")[0]["start_ns"])

    def test_without_a_wall_clock_there_is_no_latency(self):
        data = document({"OpenCLTimer/c/gemm GWS[1,1,1] #0": ([1, 2, 3], "ms")}, 4)
        self.assertIsNone(self.rows("summary", "report", "-", stdin=data)[0]["median_ns"])
        self.assertEqual(self.rows("layers", "report", "-", stdin=data)[0]["median_ns"], 2_000_000)
        self.run_tool("check", "--budget", "@inference:max<1s", "-", stdin=data, status=1)
        events = json.loads(self.text("export", "-f", "chrome", "-", stdin=data))["traceEvents"]
        self.assertNotIn(("B", "inference"), pick([e for e in events if "cat" in e], "ph", "cat"))

    def test_scales_that_cannot_be_parted_are_refused(self):
        data = document({WALL: ([389, 0.389, 363, 0.363], "us")}, 0)
        self.assertIn("scales", self.refusal("report", "-", stdin=data))

    def test_counters(self):
        data = document({"Mali Counter/GPU_ACTIVE": ([1.5, 2.25], "K cycles")}, 3)
        rows = self.rows("counter-totals", "report", "-", stdin=data)
        self.assertEqual(pick(rows, "samples", "scaled_total"), [(2, 3.75)])

    def test_what_a_test_prints_is_passed_over(self):
        data = (FOLDER / "sched.json").read_bytes().replace(b'"errors" : [', b'"errors" : [Threads : 1\n\n')
        self.assertEqual(self.rows("summary", "report", "-", stdin=data)[0]["median_ns"], 359_000)

    def test_a_cut_keeps_the_tests_before_it(self):
        data = (FOLDER / "file.json").read_bytes()
        self.assertEqual(len(self.rows("summary", "report", "-", stdin=data + data[:300], status=1)), 1)

    def test_a_failed_test_fails_check(self):
        self.run_tool("check", "-", stdin=document({WALL: ([5], "ms")}, 1, ["no memory"]), status=1)

    def test_the_limit(self):
        data = b'{"tests": {"T": {"measurements": [' + b"[]," * 200_001
        self.assertIn("limit", self.refusal("report", "-", stdin=data))

    def test_against_text_both_sides_go_by_their_means(self):
        key = "SchedulerTimer/a/CpuKernel #0"
        samples = self.file_of(document({key: ([1, 1, 1, 5], "ms")}, 5))
        rows = self.rows("layers", "diff", "--skip", 0, samples, self.file_of(pretty(line(key, 2))), status=1)
        self.assertEqual(pick(rows, "base_ns", "new_ns", "base_floor_ns"), [(2_000_000, 2_000_000, None)])

    def test_diff_finds_the_slower_layer(self):
        def result(slow):
            times = {"a": 4 * slow, "b": 2, "c": 2, "d": 1}
            measured = {
                f"SchedulerTimer/{node}/CpuKernel #{n}": ([time + i / 1000 for i in range(12)], "ms")
                for n, (node, time) in enumerate(times.items())
            }
            return self.file_of(document(measured, 13))

        rows = self.rows("layers", "diff", result(1), result(2), status=1)
        self.assertEqual(pick(rows[:2], "layer", "verdict"), [("a", "slower"), ("b", "same")])
