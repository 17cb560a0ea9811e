"""trend: many runs side by side, and the run at which a layer changed for good."""

from planting import scaled
from streams import Stream
from support import CAPTURES, CONVNET, CUT, pick, read_bytes
from terminal import TerminalTest

TIMES = {f"layer{number}": 100_000 + 1000 * number for number in range(6)}


def run_of(times=TIMES, speed=1, inferences=12, **factors):
    stream = Stream()
    network = stream.network(*times)
    for _ in range(inferences):
        network.infer(*(round(time * speed * factors.get(name, 1)) for name, time in times.items()))
    return bytes(stream)


class TrendTest(TerminalTest):
    def folder_of(self, runs):
        folder = self.scratch()
        for number, run in enumerate(runs, 1):
            (folder / f"run{number}.bin").write_bytes(run)
        return folder

    def steps(self, runs):
        rows = self.rows("steps", "trend", self.folder_of(runs))
        return [(row["run"], row["layer"], round(row["ratio"], 1)) for row in rows]


class Noise(TrendTest):
    def check(self, network, *layers):
        runs = [read_bytes(CAPTURES / f"noise/{network}/run{number:02}.bin") for number in range(1, 17)]
        self.assertEqual(self.steps(runs), [])
        self.assertEqual(self.steps(runs[::-1]), [])
        for layer in layers:
            doubled = [scaled(run, [layer], 2) for run in runs[8:]]
            self.assertEqual(self.steps(runs[:8] + doubled), [(9, layer, 2)])
            self.assertEqual(self.steps(runs[:8] + doubled[:1] + runs[9:]), [])

    def test_mobilenet(self):
        self.check("mobilenet", "pw8", "pw3")

    def test_convnet(self):
        self.check("convnet", "add", "conv2a")

    def test_blazeface(self):
        self.check("blazeface", "Conv2D:0:143", "Conv2D:0:17")

    def test_a_noisy_run_beside_a_step_does_not_move_it(self):
        runs = [read_bytes(CAPTURES / f"noise/mobilenet/run{number:02}.bin") for number in range(1, 17)]
        steps = self.steps(runs[:8] + [scaled(run, ["?w*[0-9]"], 1.5) for run in runs[8:]])
        self.assertEqual({run for run, _, _ in steps}, {9})

    def test_a_noisy_run_does_not_make_a_recent_change_last(self):
        runs = [read_bytes(CAPTURES / f"noise/convnet/run{number:02}.bin") for number in range(1, 6)]
        runs[3:] = [scaled(run, ["conv3"], 2) for run in runs[3:]]
        self.assertEqual(self.steps(runs), [])
        self.assertIn("Pending: conv3 looks slower at run 4", self.text("trend", self.folder_of(runs)))


class Steps(TrendTest):
    def test_a_slower_machine_is_no_step_and_hides_none(self):
        self.assertEqual(self.steps([run_of()] * 4 + [run_of(speed=2)] * 4), [])
        self.assertEqual(self.steps([run_of()] * 4 + [run_of(speed=2, layer1=1.5)] * 4), [(5, "layer1", 1.5)])

    def test_up_and_down_again(self):
        runs = [run_of(layer2=factor) for factor in [1] * 5 + [2] * 5 + [1] * 5]
        self.assertEqual(self.steps(runs), [(6, "layer2", 2), (11, "layer2", 0.5)])

    def test_a_change_in_the_last_run_is_pending(self):
        runs = [run_of()] * 5 + [run_of(layer2=2)]
        self.assertEqual(self.steps(runs), [])
        self.assertIn("Pending: layer2 looks slower at run 6", self.text("trend", self.folder_of(runs)))

    def test_a_layer_that_came_later(self):
        more = {**TIMES, "extra": 90_000}
        runs = [run_of()] * 2 + [run_of(more)] * 4 + [run_of(more, extra=2)] * 4
        self.assertEqual(self.steps(runs), [(7, "extra", 2)])

    def test_an_empty_first_run_hides_no_step(self):
        runs = [run_of(inferences=0)] + [run_of()] * 4 + [run_of(layer1=3)] * 4
        self.assertEqual(self.steps(runs), [(6, "layer1", 3)])

    def test_empty_runs_are_not_said_to_have_no_step(self):
        text = self.text("trend", self.folder_of([run_of()] * 5 + [run_of(inferences=0)] * 4))
        self.assertIn("No step in 5 runs", text)
        self.assertIn("no layer could be judged: 4.", text)

    def test_a_creep_is_no_step_but_is_told(self):
        folder = self.folder_of([run_of(layer1=1.05**number) for number in range(20)])
        self.assertIn("no step, but slower in the last run than in the first: 1.", self.text("trend", folder))


class Output(TrendTest):
    def test_machines_get_long_rows(self):
        folder = self.folder_of([run_of(), run_of(layer0=2)])
        result = self.json("trend", folder)
        self.assertEqual(list(result), ["runs", "layers", "steps"])
        self.assertEqual(
            pick(result["runs"], "run", "file", "network", "median_ns"),
            [(1, f"{folder}/run1.bin", 1, 615_000), (2, f"{folder}/run2.bin", 1, 715_000)],
        )
        rows = self.text("trend", "-f", "csv", "--where", "layer=layer0", folder).splitlines()
        self.assertEqual(
            rows,
            ["run,network,index,layer,median_ns,ratio,verdict", "1,1,1,layer0,100000,1.0,same", "2,1,1,layer0,200000,2.0,slower"],
        )

    def test_people_get_a_column_a_run_or_else_a_sparkline(self):
        few = "\n".join(self.shown("trend", self.folder_of([run_of(), run_of(), run_of(layer0=2)])))
        self.assertRegex(few, r"layer +run 1 +run 2 +run 3 (?s:.*)layer0 +100 us +100 us +200 us +2.00 +slower")
        many = self.shown("trend", self.folder_of([run_of()] * 8 + [run_of(layer0=2)] * 8))
        self.assertIn("layer0 got slower at run 9 (run9.bin)", many[0])
        self.assertRegex("\n".join(many), "layer0 +▁{8}█{8} ")

    def test_it_fits_eighty_columns(self):
        model = CAPTURES / "armnn-23.08/aarch64/blazeface.bin"
        for count in (1, 3, 5, 30):
            self.assertLessEqual(max(map(len, self.shown("trend", *[model] * count))), 80)

    def test_damage_is_in_the_output_and_the_status(self):
        self.assertIn("error (cut-packet)", self.text("trend", CONVNET, CUT, status=1))
        self.assertIn(("cut-packet",), pick(self.json("trend", CONVNET, CUT, status=1)["notes"], "rule"))
        self.assertIn("absent.bin", self.refusal("trend", CONVNET, self.scratch() / "absent.bin"))
