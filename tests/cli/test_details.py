"""What a JSON profile's Graph says of each layer, and --details, which gives that to a capture."""

import json
import re
from math import prod
from statistics import median

from support import CAPTURES, ToolTest, for_each_capture, needs, pick, truth

ARM = CAPTURES / "armnn-23.08/aarch64"
X86 = CAPTURES / "armnn-23.08/x86-64"
FACTS = ("operator", "input_shape", "output_shape", "data_type", "method", "macs")
HANDING_OVER = ("Input", "Output", "MemCopy", "MemSync")
OTHER_RUN = "details-of-another-run"

# Outputs, times the window, times the channels that it reads.
CONVNET_MACS = {
    "fused-relu1-into-conv1": 32 * 32 * 8 * 3 * 3 * 3,
    "fused-relu2a-into-conv2a": 16 * 16 * 8 * 3 * 3 * 8,
    "conv2b": 16 * 16 * 8 * 1 * 1 * 8,
    "fused-relu3-into-conv3": 8 * 8 * 16 * 3 * 3 * 8,
    "fc": 10 * 1024,
}


def true_macs(graph):
    """By layer name, from the weights that feed it in the application's own account."""
    layers = graph["layers"]
    counts = {}
    for source, target in graph["connections"]:
        weights, layer = layers[source]["shape"], layers[target]
        if layers[source]["type"] == "Constant" and len(weights) > 1:
            reads = weights[1:3] if layer["type"] == "DepthwiseConvolution2d" else weights[1:]
            counts[layer["name"]] = prod(layer["shape"]) * prod(reads)
    return counts


def members(event):
    for key, value in event.items():
        if isinstance(value, dict):
            yield key, value
            yield from members(value)


def described_names(profile):
    """The layers whose workloads are in the profile's Graph."""
    root = json.loads(profile.read_text())["ArmNN"]
    guids = {entry["GUID"] for entry in root["Graph"]}
    return {key.rsplit("_", 3)[0] for key, event in members(root) if event.get("GUID") in guids}


def computing(layers, *columns):
    return sorted(pick([r for r in layers if r["operator"] not in HANDING_OVER], *columns), key=str)


@needs("json-c")
class Details(ToolTest):
    def report(self, *profiles_and_capture, tables="summary,layers,layer-kernels,notes", **options):
        *profiles, capture = profiles_and_capture
        details = [word for profile in profiles for word in ("--details", profile)]
        return self.json("report", *details, "-t", tables, capture, **options)

    def rules(self, report):
        return [note["rule"] for note in report["notes"]]

    def macs(self, report):
        return {row["layer"]: row["macs"] for row in report["layers"] if row["macs"] is not None}

    def edited(self, edit):
        """A report of layer-details.json, after `edit` has had its Graph."""
        document = json.loads((CAPTURES / "cases/layer-details.json").read_text())
        edit(document["ArmNN"]["Graph"])
        return self.report("-", stdin=json.dumps(document).encode())

    def assert_true(self, report, capture):
        graph = truth(capture)["networks"][0]["optimised"]
        layers = {layer["name"]: layer for layer in graph["layers"]}
        described = described_names(capture.with_suffix(".json"))
        for row in report["layers"]:
            if row["layer"] == "CopyMemGeneric":
                continue
            layer = layers[row["layer"]]
            operator = "ElementwiseBinary" if row["operator"] == "Addition" else row["operator"]
            self.assertEqual(operator, layer["type"], row["layer"])
            tensor = (None, None)
            if row["layer"] in described:
                tensor = ("x".join(map(str, layer["shape"])), layer["data_type"])
            self.assertEqual((row["output_shape"], row["data_type"]), tensor)
        self.assertLessEqual(described, {row["layer"] for row in report["layers"]})
        self.assertEqual(self.macs(report), true_macs(graph))
        self.assertEqual(report["summary"][0]["macs"], sum(true_macs(graph).values()))

    def test_profiles_and_their_captures_agree_with_the_application(self):
        for name in ("convnet", "blazeface", "int8"):
            capture, profile = ARM / f"{name}.bin", ARM / f"{name}.json"
            with self.subTest(name):
                self.assert_true(self.report(profile), capture)
                self.assert_true(self.report(profile, capture), capture)

    def test_macs_by_hand(self):
        self.assertEqual(self.macs(self.report(ARM / "convnet.json")), CONVNET_MACS)
        blazeface = self.macs(self.report(ARM / "blazeface.json", ARM / "blazeface.bin"))
        self.assertEqual(blazeface["fused-Activation:RELU:0:3-into-Conv2D:0:2"], 64 * 64 * 24 * 75)
        self.assertEqual(blazeface["DepthwiseConv2D:0:6"], 64 * 64 * 24 * 3 * 3)

    def test_a_made_up_profile(self):
        report = self.edited(lambda graph: None)
        rows = [row for row in report["layers"] if row["macs"]]
        facts = ("Convolution2d", "1x24x24x4", "1x24x24x4", "Float32", None, 82944)
        self.assertEqual(pick(rows, *FACTS), [facts] * 2)
        for row in rows:
            self.assertAlmostEqual(row["macs_per_s"], 82944e9 / row["median_ns"], delta=1)

    def test_no_total_without_every_layer(self):
        report = self.report(X86 / "convnet.json")
        self.assertEqual(len(self.macs(report)), 4)
        self.assertIsNone(report["summary"][0]["macs"])
        report = self.report(X86 / "details-only.json", X86 / "details-only.bin")
        self.assertEqual(len(self.macs(report)), 4)
        self.assertIsNone(report["summary"][0]["macs"])

    def test_a_doubtful_entry_gives_no_count(self):
        edits = [
            lambda graph: graph[0].pop("Input 1"),
            lambda graph: graph[0].update({"Output 0": [1]}),
            lambda graph: graph[0]["Input 0"].update(Shape="[1,24,24,4,096]"),
            lambda graph: graph[0]["Input 1"].update(Shape="[4,3,3,4"),
            lambda graph: graph[0]["Output 0"].update(Shape="[4294967295,4294967295,24,4]"),
            lambda graph: graph.append({**graph[0], "DataLayout": "NCHW"}),
            lambda graph: graph.__setitem__(0, None),
        ]
        for number, edit in enumerate(edits):
            with self.subTest(number):
                self.assertEqual(self.macs(self.edited(edit)), {"body": 82944})

    def test_layer_kernels(self):
        profile = ARM / "convnet.json"
        expected = {}
        for key, event in members(json.loads(profile.read_text())):
            for name, kernel in event.items():
                found = re.fullmatch(r"NeonKernelTimer/\d+: (.*)_#\d+", name)
                times = found and [round(time * 1000) for time in kernel["raw"][1:] if time]
                if times:
                    expected.setdefault((key.rsplit("_", 3)[0], found[1]), []).extend(times)
        rows = self.rows("layer-kernels", "report", "--skip", 1, profile)
        self.assertCountEqual(
            pick(rows, "layer", "kernel", "count", "total_ns", "median_ns"),
            [(*key, len(t), sum(t), median(t)) for key, t in expected.items()],
        )
        self.assertNotIn("layer-kernels", self.json("report", profile))

    @for_each_capture("armnn-23.08/*/*.bin", having=".json")
    def the_same_run(self, capture):
        if capture.stem.startswith(("async", "details-only", "late-cut")):
            return self.skipTest("one side has no times for its layers")
        profile = capture.with_suffix(".json")
        alone, together = self.report(profile), self.report(profile, capture)
        self.assertNotIn(OTHER_RUN, self.rules(together))
        columns = (*FACTS[1:], "kernel_ns")
        self.assertEqual(computing(together["layers"], *columns), computing(alone["layers"], *columns))
        columns = ("kernel", "count", "total_ns", "median_ns")
        self.assertEqual(pick(together["layer-kernels"], *columns), pick(alone["layer-kernels"], *columns))

    def test_a_gpu_is_ranked_by_its_kernels(self):
        profile, capture = ARM / "gpu-convnet.json", ARM / "gpu-convnet.bin"
        alone, together = (self.report(*files)["layers"] for files in ([profile], [profile, capture]))
        self.assertEqual(pick(together[:10], "layer", "share"), pick(alone[:10], "layer", "share"))

    def test_a_copy_off_the_gpu_is_not_blamed_for_waiting(self):
        layers = self.report(ARM / "gpu-fallback.json", ARM / "gpu-fallback.bin")["layers"]
        self.assertEqual({row["share"] for row in layers if row["operator"] in HANDING_OVER}, {0})

    def test_another_run_lends_no_times(self):
        for profile, capture in [("convnet", "convnet-file"), ("fallback", "late")]:
            profile, capture = ARM / f"{profile}.json", ARM / f"{capture}.bin"
            report = self.report(profile, capture)
            self.assertIn(OTHER_RUN, self.rules(report))
            self.assertEqual(self.macs(report), CONVNET_MACS)
            columns = ("layer", "total_ns", "share", "kernel_ns")
            self.assertEqual(pick(report["layers"], *columns), pick(self.report(capture)["layers"], *columns))
            kernels = pick(self.report(profile)["layer-kernels"], "layer", "kernel")
            self.assertCountEqual(
                pick(report["layer-kernels"], "layer", "kernel", "count", "total_ns", "median_ns"),
                [(*pair, None, None, None) for pair in kernels],
            )
            result = self.run_tool("report", "-f", "csv", "--details", profile, capture)
            self.assertIn("another run", result.stderr)

    def test_another_run_without_names(self):
        profile, capture = ARM / "unnamed.json", ARM / "unnamed.bin"
        renumbered = re.sub(rb'("GUID": ")', rb"\g<1>9", profile.read_bytes())
        self.assertEqual(
            pick(self.report("-", capture, stdin=renumbered)["layers"], "index", *FACTS),
            pick(self.report(profile, capture)["layers"], "index", *FACTS),
        )

    def test_a_release_whose_profiles_have_no_names(self):
        for name, is_other in (("convnet", False), ("convnet-rerun", True)):
            report = self.report(CAPTURES / f"json/{name}.json", CAPTURES / "armnn-20.08/convnet.bin")
            operators = dict(pick(report["layers"], "layer", "operator"))
            self.assertEqual(
                [operators[layer] for layer in ("conv2b", "relu2a", "flatten", "fc")],
                ["Convolution2d", "Activation", "Reshape", "FullyConnected"],
            )
            self.assertEqual(OTHER_RUN in self.rules(report), is_other)

    def test_details_only(self):
        report = self.report(ARM / "details-only.json", ARM / "details-only.bin")
        self.assertEqual(self.macs(report), CONVNET_MACS)
        self.assertEqual(report["summary"][0]["macs"], sum(CONVNET_MACS.values()))
        self.assertIn("--details", self.refusal("report", ARM / "details-only.json"))

    def test_a_half_described_capture_gets_what_it_can(self):
        report = self.report(X86 / "convnet.json", X86 / "late-cut.bin")
        self.assertEqual(self.macs(report), {"conv1": 32 * 32 * 8 * 3 * 3 * 3})

    def test_several_networks(self):
        for name in ("reload", "two-networks", "two-parallel"):
            first, second = (X86 / f"{name}.{number}.json" for number in (1, 2))
            log = self.file_of(first.read_bytes() + second.read_bytes())
            for profiles in ([second, first], [log]):
                report = self.report(*profiles, X86 / f"{name}.bin")
                self.assertNotIn(OTHER_RUN, self.rules(report))
                self.assertNotIn(None, [row["operator"] for row in report["layers"]])

    def test_a_network_without_details_is_named(self):
        report = self.report(X86 / "blazeface.json", X86 / "two-networks.bin")
        self.assertEqual({row["network"] for row in report["layers"] if row["macs"]}, {2})
        notes = [note["message"] for note in report["notes"] if note["rule"] == "missing-details"]
        self.assertEqual([note[:21] for note in notes], ["network 1: no profile"])

    def test_one_file_for_shapes_and_one_for_kernels(self):
        report = self.report(ARM / "details-only.json", ARM / "convnet-file.json", ARM / "convnet-file.bin")
        self.assertEqual(self.macs(report), CONVNET_MACS)
        self.assertTrue(report["layer-kernels"][0]["total_ns"])

    def test_refusals(self):
        for profile, capture, words in [
            (ARM / "convnet.json", ARM / "fallback.bin", "only the capture has a layer ceil"),
            (ARM / "fallback.json", ARM / "convnet.bin", "only the profile has a layer ceil"),
            (ARM / "convnet.json", ARM / "blazeface.bin", "does not describe"),
            (ARM / "convnet.json", ARM / "gpu-convnet.bin", "CpuAcc in the profile, and on GpuAcc"),
            (X86 / "convnet.json", X86 / "name-prefix.bin", "conv1"),
            (ARM / "unnamed.json", X86 / "unnamed.bin", "does not describe"),
            (ARM / "details-only.json", ARM / "fallback.bin", "no part"),
            (X86 / "details-only.json", X86 / "blazeface.bin", "no part"),
            (ARM / "convnet.json", X86 / "reload.bin", "none of the capture's 2 networks"),
            (ARM / "convnet.json", CAPTURES / "armnn-20.08/no-timeline.bin", "has no network"),
            (X86 / "async-file.json", X86 / "async-file.bin", "describes no layer"),
            (ARM / "convnet.bin", ARM / "convnet.json", "--details PROFILE CAPTURE"),
            (ARM / "absent.json", ARM / "convnet.bin", "No such file"),
        ]:
            with self.subTest(profile=profile.name, capture=capture.name):
                said = self.refusal("report", "--details", profile, capture)
                self.assert_mentions(said, f"{profile}: ", words)

    def test_damage_is_told_under_the_name_of_its_file(self):
        whole = (ARM / "convnet.json").read_bytes()
        log = self.file_of(whole + whole[:2000])
        result = self.run_tool("report", "-f", "csv", "--details", log, ARM / "convnet.bin", status=1)
        self.assertIn(f"{log}: error: line ", result.stderr)
        self.assertIn(b"1x32x32x8", result.stdout)

    def test_inputs_are_guarded(self):
        whole = (ARM / "convnet.json").read_bytes()
        profile = self.file_of(whole)
        said = self.refusal("report", "--details", profile, "-o", profile, ARM / "convnet.bin")
        self.assertIn("is the input", said)
        self.assertEqual(profile.read_bytes(), whole)
        self.assertIn("standard input", self.refusal("report", "--details", "-", "-"))

    def test_documents_have_the_details_too(self):
        files = ("--details", ARM / "convnet.json", ARM / "convnet.bin")
        self.assertIn("1x32x32x8", self.text("report", "-f", "html", *files))
        self.assertIn("CpuIm2ColKernel", self.text("export", "-f", "chrome", *files))
        self.assertIn("no use with -f raw", self.refusal("export", "-f", "raw", *files))
