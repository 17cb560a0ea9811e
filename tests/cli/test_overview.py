"""The default report for people: the answer, on one screen."""

import re

from streams import Layer, Stream
from support import CAPTURES, CONVNET, NO_TIMELINE, ROOT, for_each_capture, needs, truth
from terminal import TerminalTest

ARM = CAPTURES / "armnn-23.08/aarch64"


def rows_under(lines, heading):
    """The cells of the table whose first heading is that, with its headings first."""
    start = next(i for i, line in enumerate(lines) if line.startswith(f"{heading}  "))
    rows = [lines[start]]
    for line in lines[start + 2 :]:
        if not line or line.startswith(("+ ", "More:")):
            break
        rows.append(line)
    return [re.split(r"  +", row) for row in rows]


class Screen(TerminalTest):
    def assert_fits(self, capture):
        lines = self.shown("report", capture)
        self.assertLessEqual(max(map(len, lines)), 80)
        self.assertLess(len(lines), 24)
        self.assertRegex(lines[0], "^Latency: ")

    @for_each_capture("armnn-23.08/aarch64/*.bin")
    def a_capture_fits(self, capture):
        self.assert_fits(capture)

    @needs("json-c")
    def test_a_profile_fits(self):
        for name in ("blazeface", "convnet", "fallback", "fp16", "gpu-convnet", "gpu-fallback"):
            with self.subTest(name):
                self.assert_fits(ARM / f"{name}.json")

    @needs("json-c")
    def test_the_readme_shows_it_as_it_is(self):
        readme = (ROOT / "README.md").read_text()
        capture, sample = re.search(r"(?s)\$ tldecode report (\S+)\n(.*?)```", readme).groups()
        self.assertEqual(self.shown("report", ROOT / capture), sample.splitlines())

    def test_a_narrow_screen_is_not_overrun(self):
        self.assertLessEqual(max(map(len, self.shown("report", ARM / "blazeface.bin", size=(50, 24)))), 50)

    def test_a_page_asked_of_another_command_is_pointed_out(self):
        path = self.file_of(b"").parent / "rep.html"
        self.assertRegex(self.shown("export", "-o", path, CONVNET)[-1], "in the chrome format.*report -f html$")

    def test_two_networks_do_without_their_operators_to_fit(self):
        stream = Stream()
        for _ in range(2):
            stream.network(*(f"Conv2D:0:{number}" for number in range(9))).infer(*range(1, 10))
        path = self.file_of(bytes(stream))
        self.assertLess(len(self.shown("report", path)), 24)
        self.assertIn("Operators of network 2", self.shown("report", path, size=(80, 50)))

    def test_a_taller_screen_or_a_limit_decides_the_rows(self):
        capture = ARM / "blazeface.bin"
        self.assertEqual(len(self.shown("report", capture, size=(80, 50))), 49)
        self.assertEqual(len(rows_under(self.shown("report", "--limit", 30, capture), "layer")), 31)

    def test_every_layer_is_listed_or_folded(self):
        capture = ARM / "blazeface.bin"
        layers = truth(capture)["networks"][0]["optimised"]["layers"]
        lines = self.shown("report", capture)
        text = "\n".join(lines)
        self.assertLess(text.index("\noperator "), text.index("\nlayer "))
        rest = re.search(r"^\+ (\d+) more layers.* -t layers$", text, re.M)
        constants = re.search(r"^\+ (\d+) constants.* --where (\S+)$", text, re.M)
        self.assertEqual(int(constants[1]), sum(layer["type"] == "Constant" for layer in layers))
        self.assertEqual(len(rows_under(lines, "layer")) - 1 + int(rest[1]) + int(constants[1]), len(layers))
        listed = self.rows("layers", "report", capture, "--where", constants[2])
        self.assertEqual(len(listed), int(constants[1]))


class Figures(TerminalTest):
    def preempted(self):
        """Five inferences, in one of which the lightest layer is held up."""
        stream = Stream()
        network = stream.network(*(Layer(name, "CpuAcc") for name in ("heavy", "middle", "light")))
        for light in (100, 100, 9100, 100, 100):
            network.infer(600, 300, light, overhead=50)
        return self.file_of(bytes(stream))

    def test_a_share_is_rounded_alike_in_every_table(self):
        stream = Stream()
        stream.network("heavy", "light").infer(900, 60)
        path = self.file_of(bytes(stream))
        for options in ([], ["-t", "layers"]):
            self.assertRegex("\n".join(self.shown("report", *options, path)), r"light .* 6\.3%")

    def test_they_are_for_one_inference_and_rank_by_median(self):
        lines = self.shown("report", self.preempted())
        self.assertEqual(lines[0], "Latency: median 1.05 us, p95 8.25 us, max 10.1 us, over 5 inferences")
        self.assertEqual(lines[1], "3 layers on CpuAcc, overhead 50 ns")
        ranked = [(row[0], row[-3], row[-1]) for row in rows_under(lines, "layer")[1:]]
        self.assertEqual(
            ranked, [("heavy", "600 ns", "60.0%"), ("middle", "300 ns", "30.0%"), ("light", "100 ns", "10.0%")]
        )

    def test_named_tables_are_ranked_so_only_for_people(self):
        path = self.preempted()
        self.assertRegex(self.text("report", "-t", "layers", path), r"(?s)heavy.*60\.0%.*middle.*light")
        self.assertRegex(self.text("report", "-t", "summary", path), r" 50 ns\n")
        self.assertEqual([row["layer"] for row in self.rows("layers", "report", path)], ["light", "heavy", "middle"])
        self.assertEqual(self.rows("summary", "report", path)[0]["overhead_ns"], 250)

    @needs("json-c")
    def test_on_a_gpu_the_times_are_the_kernels(self):
        stream = ARM / "gpu-convnet.json"
        kernels = self.rows("layer-kernels", "report", stream)
        headings, top = rows_under(self.shown("report", stream, size=(200, 24)), "layer")[:2]
        own = sum(row["median_ns"] for row in kernels if row["layer"] == top[0] and row["count"] > 1)
        number, unit = top[headings.index("kernel_median")].split()
        self.assertAlmostEqual(float(number) * {"us": 1e3, "ms": 1e6}[unit] / own, 1, delta=0.2)

    @needs("json-c")
    def test_choosing_layers_by_name_or_kind_leaves_their_figures_alone(self):
        def top(*options):
            lines = self.shown("report", "-t", "layers", *options, ARM / "gpu-convnet.json", size=(250, 50))
            row = next(line for line in lines if "into-conv1" in line)
            return re.findall(r"[\d.]+(?: [mu]s|%)", row)

        self.assertEqual(top("--where", "backend=GpuAcc"), top())
        self.assertEqual(top("--where", "network=1"), top())

    @needs("json-c")
    def test_no_kernel_total_stands_beside_the_median(self):
        self.assertNotIn("kernel", self.shown("report", "-t", "layers", ARM / "blazeface.json")[0])

    def test_a_slow_output_does_not_make_the_operators_known(self):
        text = "\n".join(self.shown("report", ARM / "gpu-convnet.bin"))
        self.assertNotIn("(unknown)", text)
        self.assertIn("--details PROFILE for operators", text)

    def test_only_counters_that_say_something_are_shown(self):
        self.assertNotIn("Counters", self.text("report", CONVNET))
        self.assertIn("Inferences run", self.text("report", NO_TIMELINE))
        stream = Stream()
        stream.counters("Cache misses", "Idle", "Inferences run")
        stream.network("conv").infer(10)
        stream.sample(1, 7, 0, 1)
        names = [row[0] for row in rows_under(self.shown("report", self.file_of(bytes(stream))), "name")]
        self.assertEqual(names, ["name", "Cache misses"])

    def test_each_network_has_its_latency_ahead_of_any_table(self):
        stream = Stream()
        stream.network("a").infer(10)
        stream.network("b")
        lines = self.shown("report", self.file_of(bytes(stream)))
        self.assertEqual(lines[0], "Network 1: 10 ns, from just 1 inference")
        self.assertEqual(lines[2], "Network 2: unknown, as no inference ran")

    def test_regions_are_a_tree(self):
        stream = Stream()
        outer = stream.region("load", 0, 900)
        stream.region("parse", 100, 300, parent=outer)
        rows = self.shown("report", self.file_of(bytes(stream)))[3:]
        self.assertRegex(rows[0], "^load +1 +900 ns +600 ns ")
        self.assertRegex(rows[1], "^  parse +1 +300 ns +300 ns ")

    def test_a_condition_lists_all_that_meet_it(self):
        text = self.text("report", "--where", "backend=CpuRef", CONVNET)
        self.assertTrue(text.startswith("Latency: "))
        self.assertEqual(len(re.findall(r"^ +1 +\d+ ", text, re.M)), 16)
