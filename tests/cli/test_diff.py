"""diff: recorded runs whose truth is known, the same runs retimed, and written streams."""

import itertools
import random
import shutil
import xml.etree.ElementTree as ElementTree

from planting import scaled
from streams import Layer, Stream
from support import (
    CAPTURES,
    CONVNET,
    CUT,
    NO_TIMELINE,
    TINY,
    ToolTest,
    add_test,
    for_each_capture,
    needs,
    pick,
    read_bytes,
)

BASE, SLOW = CAPTURES / "repeats/base", CAPTURES / "repeats/slow"
BASE_RUNS, SLOW_RUNS = sorted(BASE.glob("*.bin")), sorted(SLOW.glob("*.bin"))
CASES = CAPTURES / "cases"
CONVOLUTIONS = ["conv1", "conv2a", "conv2b", "conv3"]
LAYERS_ONLY = ("--fail-on", "structure,layer")
STRUCTURE_ONLY = ("--fail-on", "structure")
TIMES = {f"layer{number}": 100_000 for number in range(10)}


def run_of(layers=TIMES, *, inferences=30, speed=1, seed=0, stream=None, **factors):
    """A chain of (layer, time) with 2 % of noise; a keyword multiplies the layer that it names."""
    layers = list(layers.items() if isinstance(layers, dict) else layers)
    stream, noise = stream or Stream(), random.Random(seed)
    network = stream.network(*(layer for layer, _ in layers))
    times = [time * factors.get(str(layer), 1) * speed for layer, time in layers]
    for _ in range(inferences):
        network.infer(*(round(time * noise.uniform(0.98, 1.02)) for time in times))
    return stream


def named(result, verdict):
    return sorted(row["layer"] for row in result["layers"] if row["verdict"] == verdict)


def verdicts(result, table="layers"):
    return {row["verdict"] for row in result[table]}


class DiffTest(ToolTest):
    def path_of(self, side):
        """A path as it is, a file for a stream or bytes, and a folder for a list of them."""
        if isinstance(side, list):
            folder = self.scratch()
            for number, run in enumerate(side):
                shutil.copy(self.path_of(run), folder / f"run{number}.bin")
            return folder
        return self.file_of(bytes(side)) if isinstance(side, (Stream, bytes)) else side

    def output(self, base, new, *options, status):
        return self.text("diff", self.path_of(base), self.path_of(new), *options, status=status)

    def diff(self, base, new, *options, status):
        sides = self.path_of(base), self.path_of(new)
        return self.json("diff", *sides, "-t", "summary,layers,changes", *options, status=status)

    def assert_slower(self, layers, base, new, *options):
        result = self.diff(base, new, *LAYERS_ONLY, *options, status=int(bool(layers)))
        self.assertEqual(named(result, "slower"), layers)
        return result


class Recordings(DiffTest):
    def check_scaled(self, base, new):
        self.assert_slower(CONVOLUTIONS, base, scaled(new.read_bytes(), CONVOLUTIONS, 4))
        self.assert_slower([], base, scaled(new.read_bytes(), CONVOLUTIONS, 0.5))

    def test_scaling_changes_the_chosen_layers_alone(self):
        run = BASE_RUNS[0]
        before = pick(self.rows("layers", "report", run), "layer", "total_ns")
        after = self.rows("layers", "report", self.file_of(scaled(run.read_bytes(), CONVOLUTIONS, 4)))
        expected = {name: time * (4 if name in CONVOLUTIONS else 1) for name, time in before}
        self.assertEqual(dict(pick(after, "layer", "total_ns")), expected)

    def test_folders(self):
        self.assert_slower(["conv2a"], BASE, SLOW)

    def test_a_folder_against_one_run(self):
        self.assert_slower(["conv2a"], BASE, SLOW_RUNS[0])
        self.assert_slower(["conv2a"], BASE_RUNS[0], SLOW)

    def test_folders_of_equal_runs(self):
        for runs in (BASE_RUNS, SLOW_RUNS):
            for half in itertools.combinations(runs, 2):
                self.assert_slower([], list(half), [run for run in runs if run not in half])

    def test_an_improvement_passes(self):
        self.assertEqual(named(self.assert_slower([], SLOW, BASE), "faster"), ["conv2a"])

    def test_a_suspect_fails_only_if_inconclusive_is_named(self):
        sides = [CAPTURES / f"armnn-23.08/x86-64/{name}.bin" for name in ("convnet", "convnet-rerun")]
        self.assertRegex(self.output(*sides, status=0), "^PASS, but.*\n.*conv2a.*repeat the runs")
        self.output(*sides, "--fail-on", "layer,inconclusive", status=1)

    def test_a_run_equals_itself(self):
        result = self.diff(CONVNET, CONVNET, status=0)
        self.assertEqual(pick(result["summary"], "ratio", "drift", "verdict"), [(1, 1, "same")])
        self.assertEqual(result["changes"], [])

    def test_a_later_release_adds_one_layer(self):
        later = CAPTURES / "armnn-21.08/convnet.bin"
        for sides, change in (((CONVNET, later), "added"), ((later, CONVNET), "removed")):
            result = self.diff(*sides, *STRUCTURE_ONLY, status=1)
            unpaired = [row for row in result["layers"] if row["verdict"] in ("added", "removed")]
            self.assertEqual(pick(unpaired, "layer", "verdict"), [("fc_weights", change)])
            self.assertIn((change, "fc_weights"), pick(result["changes"], "change", "layer"))

    def test_structure_is_the_same_however_it_was_reported(self):
        for name in ("20.02/convnet", "20.05/convnet", "20.08/activated-late"):
            result = self.diff(CAPTURES / f"armnn-{name}.bin", CONVNET, *STRUCTURE_ONLY, status=0)
            self.assertEqual((len(result["layers"]), result["changes"]), (16, []))


for folder in (BASE_RUNS, SLOW_RUNS):
    for a, b in itertools.permutations(folder, 2):
        label = f"equal_runs[{a.parent.name},{a.stem},{b.stem}]"
        add_test(Recordings, label, Recordings.assert_slower, [], a, b)
for a, b in itertools.product(BASE_RUNS, SLOW_RUNS):
    add_test(Recordings, f"slow_run[{a.stem},{b.stem}]", Recordings.assert_slower, ["conv2a"], a, b)
for a, b in itertools.permutations(BASE_RUNS, 2):
    add_test(Recordings, f"scaled[{a.stem},{b.stem}]", Recordings.check_scaled, a, b)


class Structure(DiffTest):
    def test_a_folder_of_different_networks_never_passes(self):
        layers = [("input", 1000), ("conv", 50_000), ("output", 1000)]
        longer = [*layers[:2], ("relu", 9000), *layers[2:]]
        base = self.path_of([run_of(layers), run_of(longer)])
        result = self.run_tool("diff", base, self.path_of(run_of(layers)), status=1)
        self.assertIn("run1.bin: is no repeat of the first run", result.stderr)

    def test_one_layer_inserted_among_fifty_unnamed(self):
        layers = [("input", 1000), *[("<Unnamed>", 50_000)] * 50, ("output", 1000)]
        for name in ("<Unnamed>", "extra"):
            with self.subTest(name=name):
                longer = run_of([*layers[:20], (name, 50_000), *layers[20:]], seed=1)
                result = self.diff(run_of(layers), longer, status=1)
                self.assertEqual((named(result, "added"), named(result, "removed")), ([name], []))

    def test_an_unnamed_insertion_makes_no_neighbour_slower(self):
        sizes = random.Random(5)
        layers = [("<Unnamed>", sizes.choice((10_000, 40_000, 200_000))) for _ in range(50)]
        longer = run_of([*layers[:20], ("<Unnamed>", 90_000), *layers[20:]], seed=1)
        result = self.diff(run_of(layers), longer, status=1)
        self.assertEqual((named(result, "added"), named(result, "slower")), (["<Unnamed>"], []))

    def test_repeated_names_pair_by_place(self):
        base = [("conv", 100_000), ("relu", 100_000)] * 5
        new = [*base[:4], ("conv", 300_000), *base[5:]]
        rows = self.assert_slower(["conv"], run_of(base), run_of(new, seed=1))["layers"]
        self.assertIn((5, 5, "slower"), pick(rows, "base_index", "new_index", "verdict"))

    def test_a_changed_connection(self):
        stream = Stream()
        network = stream.network(*TIMES)
        stream.retain(network.layers[2].guid, network.layers[7].guid, "connection")
        network.infer(*TIMES.values())
        for sides in ((run_of(), stream), (stream, run_of())):
            (change,) = self.diff(*sides, *STRUCTURE_ONLY, status=1)["changes"]
            self.assertEqual(change["change"], "connection")
            self.assert_mentions(change["layer"] + change["detail"], "layer2", "layer7")

    def test_a_changed_backend(self):
        moved = [(Layer(n, "CpuAcc") if n == "layer3" else n, time) for n, time in TIMES.items()]
        result = self.diff(run_of(), run_of(moved, seed=1), status=1)
        self.assertEqual(named(result, "backend"), ["layer3"])
        self.assertEqual(pick(result["changes"], "change", "layer"), [("backend", "layer3")])
        self.assert_mentions(result["changes"][0]["detail"], "CpuRef", "CpuAcc")

    def test_networks_pair_by_content_whatever_their_order(self):
        other = {f"other{number}": 30_000 for number in range(8)}
        base = run_of(other, stream=run_of())
        new = run_of(stream=run_of(other, seed=1), seed=2, layer4=2)
        self.assertEqual(self.assert_slower(["layer4"], base, new)["changes"], [])

    def test_an_added_and_a_removed_network(self):
        two = run_of({"other": 30_000}, stream=run_of())
        self.assertEqual(verdicts(self.diff(run_of(), two, status=1), "summary"), {"same", "added"})
        self.assertEqual(
            verdicts(self.diff(two, run_of(), status=1), "summary"), {"same", "removed"}
        )


class Timing(DiffTest):
    def test_drift_is_shown_apart_from_a_change(self):
        result = self.assert_slower(["layer4"], run_of(), run_of(seed=1, speed=2, layer4=1.5))
        (row,) = (row for row in result["layers"] if row["layer"] == "layer4")
        self.assertAlmostEqual(result["summary"][0]["drift"], 2, delta=0.05)
        self.assertAlmostEqual(row["ratio"], 3, delta=0.1)
        self.assertAlmostEqual(row["adjusted_ratio"], 1.5, delta=0.05)

    def test_a_layer_whose_time_fell_is_not_slower(self):
        self.assert_slower([], run_of(), run_of(seed=1, speed=0.5, layer4=1.6))

    def test_a_change_under_a_hundredth_of_an_inference_passes_but_is_listed(self):
        layers = {**TIMES, "small": 4000}
        sides = run_of(layers), run_of(layers, seed=1, small=2)
        self.assertEqual(named(self.assert_slower([], *sides), "inconclusive"), ["small"])
        lead = self.output(*sides, status=0).partition("\n\n")[0]
        self.assertRegex(lead, r"too small to fail on: small \(\S+ us to \S+ us\)")
        self.assertNotIn("no change", lead)

    def test_a_tiny_layer_that_grows_large_is_slower(self):
        layers = {**TIMES, "small": 500}
        self.assert_slower(["small"], run_of(layers), run_of(layers, seed=1, small=400))

    def test_threshold(self):
        self.assert_slower([], run_of(), run_of(seed=1, layer4=1.12))
        self.assert_slower(["layer4"], run_of(), run_of(seed=1, layer4=1.3))
        self.assert_slower([], run_of(), run_of(seed=1, layer4=1.3), "--threshold", 40)
        self.assert_slower(["layer4"], run_of(), run_of(seed=1, layer4=1.13), "--threshold", 5)

    def test_skip_leaves_out_the_warm_up(self):
        stream = Stream()
        network = stream.network(*TIMES)
        for first in [400_000] * 40 + [100_000] * 20:
            network.infer(first, *[100_000] * 9)
        self.assert_slower(["layer0"], run_of(inferences=60), stream)
        self.assert_slower([], run_of(inferences=60), stream, "--skip", 40)

    def test_every_new_run_must_lie_beyond_every_base_run(self):
        base = [run_of(seed=seed) for seed in range(3)]
        slow = [run_of(seed=seed, speed=seed - 2, layer4=2) for seed in range(3, 6)]
        self.assert_slower(["layer4"], base, slow)
        self.assert_slower([], [*base, run_of(seed=6, layer4=2.5)], slow)

    def test_all_layers_slower_together_is_overall_and_says_why(self):
        sides = run_of(), run_of(seed=1, speed=2)
        self.assertEqual(verdicts(self.assert_slower([], *sides), "summary"), {"slower"})
        self.assert_mentions(self.output(*sides, status=1), "machine", "--fail-on")

    def test_time_between_layers_is_overall(self):
        stream = Stream()
        network = stream.network(*TIMES)
        for _ in range(30):
            network.infer(*TIMES.values(), overhead=500_000)
        self.assert_slower([], run_of(), stream)
        self.diff(run_of(), stream, "--fail-on", "overall", status=1)

    def test_too_few_samples_are_inconclusive_with_the_ratio_shown(self):
        result = self.diff(run_of(inferences=3), run_of(inferences=3, seed=1, layer4=3), status=1)
        self.assertEqual(verdicts(result) | verdicts(result, "summary"), {"inconclusive"})
        self.assertAlmostEqual(
            dict(pick(result["layers"], "layer", "ratio"))["layer4"], 3, delta=0.2
        )

    def test_one_inference_is_inconclusive_with_the_ratio_shown(self):
        result = self.diff(TINY, TINY, status=1)
        self.assertEqual(pick(result["summary"], "ratio", "verdict"), [(1, "inconclusive")])

    def test_too_few_layers_are_inconclusive(self):
        layers = {"a": 100_000, "b": 100_000}
        result = self.assert_slower([], run_of(layers), run_of(layers, seed=1, b=3))
        self.assertEqual(verdicts(result), {"inconclusive"})

    def test_skipping_everything_is_inconclusive(self):
        self.assertEqual(
            verdicts(self.diff(CONVNET, CONVNET, "--skip", 99, status=1)), {"inconclusive"}
        )

    def test_captures_with_nothing_in_them_do_not_pass(self):
        self.assertIn("inconclusive", self.output(NO_TIMELINE, NO_TIMELINE, status=1).lower())


def program(count=30, outer=1, **times):
    """A traced program of six regions; a keyword gives one's (count, time)."""
    stream, now = Stream(), 0
    for name in ("read", "decode", "resize", "infer", "post", "write"):
        calls, time = times.get(name, (count, 50_000))
        for _ in range(calls):
            stream.region(name, now, time * outer)
            now += time * outer
    return stream


class Programs(DiffTest):
    def test_equal_runs_have_an_overall_verdict(self):
        result = self.diff(program(), program(), status=0)
        self.assertEqual(pick(result["summary"], "base_ns", "verdict"), [(9_000_000, "same")])

    def test_all_regions_slower_alike(self):
        self.assertEqual(verdicts(self.diff(program(), program(outer=2), status=1), "summary"), {"slower"})

    def test_a_region_called_more_often(self):
        result = self.diff(program(), program(resize=(300, 50_000)), status=1)
        self.assertEqual(named(result, "count"), ["resize"])
        self.assertEqual(pick(result["summary"], "ratio", "verdict"), [(2.5, "slower")])
        self.assertEqual(pick(result["changes"], "change", "detail"), [("count", "region resize is called 10 times as often")])

    def test_the_total_counts_a_few_long_calls(self):
        new = program(write=(29, 50_000))
        new.region("write", 10**9, 90_050_000)
        (row,) = self.diff(program(), new, "--skip", "0", status=1)["summary"]
        self.assertEqual((row["base_ns"], row["new_ns"]), (9_000_000, 99_000_000))

    def test_a_region_that_took_no_time_has_no_ratio(self):
        self.assertIn("read is slower: 0 ns to 50.0 us\n", self.output(program(read=(30, 0)), program(), status=1))

    def test_a_region_that_ran_once_is_named_as_not_judged(self):
        sides = program(read=(1, 90_000)), program(read=(1, 90_000))
        self.assertRegex(self.output(*sides, status=0), r"^PASS, but.*\n.*not judged.*: read\n")


class Cases(DiffTest):
    def sides(self, name):
        return [next(CASES.glob(f"{name}.{side}.*")) for side in ("base", "new")]

    def lead(self, name, *options, status):
        return self.output(*self.sides(name), *options, status=status).partition("\n\n")[0]

    @needs("lzma")
    def test_one_small_layer_of_a_hundred(self):
        self.assert_slower(["Conv2D:0:28"], CASES / "small-layer/base", CASES / "small-layer/new")

    def test_every_region_ten_times_slower(self):
        self.assertEqual(verdicts(self.diff(*self.sides("regions-slower"), *LAYERS_ONLY, status=1)), {"slower"})

    @needs("lzma")
    def test_a_network_that_was_not_judged_is_never_a_plain_pass(self):
        for name, figures in (("second-network-few", "5.97 times"), ("second-network-idle", "10.0 ms to no time")):
            self.assertRegex(self.lead(name, status=1), f"network 2: .*not judged.*{figures}")
            self.assertRegex(self.lead(name, *LAYERS_ONLY, status=0), f"(?s)^PASS, but.*network 2.*{figures}")

    @needs("json-c")
    def test_a_copy_ahead_of_the_gpu_has_its_own_time(self):
        rows = self.diff(*self.sides("diff-gpu-copy"), status=1)["layers"]
        self.assertEqual(pick(rows, "base_ns", "new_ns"), [(100_000, 2_500_000), (900_000, 500_000), (10_000, None)])

    @needs("json-c")
    def test_a_gpus_kernel_times_are_not_set_against_the_hosts(self):
        run = CAPTURES / "armnn-23.08/aarch64/gpu-convnet"
        rows = self.assert_slower([], run.with_suffix(".bin"), run.with_suffix(".json"))["layers"]
        self.assertIn(("conv2b", None, "inconclusive"), pick(rows, "layer", "ratio", "verdict"))

    @needs("json-c")
    def test_one_inference_names_its_suspect(self):
        lead = self.lead("diff-one-inference", status=1)
        self.assert_mentions(lead, "FAIL on inconclusive", "#2 (2.00 ms to 8.00 ms)", "repeat the runs")


class Noise(DiffTest):
    """Four runs a side of each noisy recording, with a regression planted in the later four."""

    def runs(self, network):
        return [read_bytes(CAPTURES / f"noise/{network}/run{number:02}.bin") for number in range(9, 17)]

    def check(self, network, layers, factor, every=1):
        runs = self.runs(network)
        self.assert_slower(layers, runs[:4], [scaled(run, layers, factor, every) for run in runs[4:]])

    def test_nothing(self):
        for network in ("mobilenet", "convnet", "blazeface"):
            runs = self.runs(network)
            self.assert_slower([], runs[:4], runs[4:])

    def test_a_small_layer(self):
        self.check("mobilenet", ["pw8"], 2)

    def test_a_heavy_layer(self):
        self.check("convnet", ["conv2a"], 1.25)

    def test_most_layers(self):
        self.check("convnet", CONVOLUTIONS, 1.5)

    def test_every_fourth_inference(self):
        self.check("blazeface", ["Conv2D:0:17"], 10, every=4)


class Gates(DiffTest):
    def test_each_gate_fails_on_its_own_cause_alone(self):
        causes = {
            "structure": run_of({**TIMES, "extra": 1000}, seed=1),
            "layer": run_of(seed=1, layer4=1.5),
            "overall": run_of(seed=1, speed=2),
            "inconclusive": run_of(seed=1, inferences=2),
        }
        for cause, new in causes.items():
            with self.subTest(cause=cause):
                self.diff(run_of(), new, status=1)
                self.diff(run_of(), new, "--fail-on", cause, status=1)
                self.diff(run_of(), new, "--fail-on", ",".join(causes.keys() - {cause}), status=0)

    @for_each_capture("damaged/*.bin")
    def damaged_input_never_passes(self, capture):
        for sides in ((capture, capture), (CONVNET, capture), (capture, CONVNET)):
            self.output(*sides, "--fail-on", "layer", status=1)

    def test_lost_packets_never_pass(self):
        stream = Stream()
        network = stream.network(*TIMES)
        for number in range(60):
            received = bytes(stream)
            network.infer(*TIMES.values())
            if 20 <= number < 30:
                stream.flush()
                stream.data = received
        self.output(run_of(), stream, *STRUCTURE_ONLY, status=1)

    def test_one_damaged_run_fails_its_folder(self):
        self.output(BASE, [*BASE_RUNS, BASE_RUNS[0].read_bytes()[:-5]], *LAYERS_ONLY, status=1)

    def test_hiding_rows_does_not_hide_the_failure(self):
        self.output(BASE, SLOW, "--where", "layer=fc", status=1)

    def test_wrong_usage(self):
        self.refusal("diff", CONVNET)
        self.refusal("diff", CONVNET, CONVNET, CONVNET)
        for option in (
            ("--fail-on", "layers"),
            ("--threshold", "x"),
            ("--threshold", "-5"),
            ("--skip", "-1"),
        ):
            self.assertIn(option[0], self.refusal("diff", CONVNET, CONVNET, *option))

    def test_a_side_with_no_capture_is_named(self):
        for side in (
            self.scratch() / "absent.bin",
            self.scratch(),
            self.file_of(b"no capture\n" * 9),
        ):
            self.assertIn(str(side), self.refusal("diff", CONVNET, side))


class Output(DiffTest):
    def failures(self, *arguments, status):
        root = ElementTree.fromstring(self.output(*arguments, "-f", "junit", status=status))
        self.assertTrue(root.findall(".//testcase"))
        return [
            ElementTree.tostring(case, "unicode") for case in root.findall(".//testcase[failure]")
        ]

    def test_columns(self):
        headers = {
            "summary": "network,base_ns,new_ns,ratio,drift,verdict",
            "layers": "network,base_index,new_index,layer,base_ns,new_ns,ratio,adjusted_ratio,verdict",
            "changes": "network,change,layer,detail",
        }
        for table, header in headers.items():
            self.assertRegex(
                self.output(BASE, SLOW, "-f", "csv", "-t", table, status=1), f"^{header}"
            )
        self.assertRegex(self.output(BASE, SLOW, "-f", "csv", status=1), f"^{headers['layers']}")

    def test_people_read_the_change_first(self):
        for form in ("table", "markdown"):
            lead = self.output(BASE, SLOW, "-f", form, status=1).splitlines()[:6]
            self.assert_mentions("\n".join(lead), "conv2a", "slower")

    def test_the_reason_for_a_failure_is_not_crowded_out(self):
        more = {**TIMES, **{f"extra{number}": 100 for number in range(20)}}
        lines = self.output(run_of(), run_of(more, layer4=2), "--fail-on", "layer", status=1).splitlines()
        self.assertIn("layer4 is slower", lines[1])

    def test_junit_fails_the_slower_layer(self):
        (failure,) = self.failures(BASE, SLOW, *LAYERS_ONLY, status=1)
        self.assertIn("conv2a", failure)

    def test_junit_agrees_with_the_exit_status(self):
        self.assertEqual(self.failures(BASE, SLOW, *STRUCTURE_ONLY, status=0), [])
        self.assertTrue(self.failures(TINY, TINY, status=1))
        self.assertTrue(self.failures(CONVNET, CUT, *STRUCTURE_ONLY, status=1))

    def test_quiet_leaves_the_status_to_speak(self):
        self.assertEqual(self.output(BASE, SLOW, "-q", status=1), "")
