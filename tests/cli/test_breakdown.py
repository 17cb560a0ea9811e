"""What kind each layer is, and the tables that say where the time goes."""

import json
import subprocess

from streams import Layer, Stream
from support import CAPTURES, CONVNET, TOOL, ToolTest, for_each_capture, needs, packets, pick, truth

RELEASE = CAPTURES / "armnn-23.08"
CASES = CAPTURES / "cases"
ROLES = {"Input", "Constant", "Output"}


def types_by_name(network):
    types = {}
    for layer in network["optimised"]["layers"]:
        types.setdefault(layer["name"] or "<Unnamed>", set()).add(layer["type"])
    return types


def layer_type(operator):
    return "ElementwiseBinary" if operator == "Addition" else operator


class Operators(ToolTest):
    @for_each_capture("armnn-23.08/*/*.bin", having=".truth.json")
    def are_as_the_program_built_them(self, capture):
        networks = [types_by_name(network) for network in truth(capture)["networks"]]
        for row in self.rows("layers", "report", capture):
            types = networks[row["network"] - 1][row["layer"]]
            must_know = types <= ROLES or capture.stem == "blazeface"
            if row["operator"] or (must_know and capture.stem != "late-cut"):
                self.assertIn(layer_type(row["operator"]), types, row["layer"])

    def test_a_users_own_names_give_none(self):
        known = pick(self.rows("layers", "report", CONVNET), "layer", "operator")
        self.assertCountEqual([pair for pair in known if pair[1]], [("input", "Input"), ("output", "Output")])

    def test_a_lost_packet_makes_no_layer_a_constant(self):
        capture = RELEASE / "aarch64/late.bin"
        types = types_by_name(truth(capture)["networks"][0])
        parts = list(packets(capture.read_bytes()))
        for lost in range(8, 30):
            data = b"".join(parts[:lost] + parts[lost + 1 :])
            command = [TOOL, "report", "-f", "jsonl", "-t", "layers", "-"]
            output = subprocess.run(command, input=data, capture_output=True).stdout
            rows = [json.loads(line) for line in output.splitlines()]
            self.assertTrue(rows)
            for row in rows:
                self.assertIn(row["operator"], types[row["layer"]] | {None}, (lost, row["layer"]))

    def test_a_layer_with_no_workload_is_not_taken_for_a_second_input(self):
        stream = Stream()
        stream.network("input", Layer("weights", constant=True), "fc", "output").infer(1, 2, 3)
        rows = self.rows("layers", "report", self.file_of(bytes(stream)))
        self.assertEqual(
            dict(pick(rows, "layer", "operator")),
            {"input": "Input", "weights": None, "fc": None, "output": "Output"},
        )

    @needs("json-c")
    def test_many_small_layers_outweigh_a_large_one(self):
        rows = self.rows("operators", "report", CASES / "by-operator.json")
        self.assertEqual(
            pick(rows, "operator", "layers", "total_ns"), [("Slice", 4, 800000), ("Convolution2d", 1, 500000)]
        )
        self.assertAlmostEqual(rows[0]["share"], 61.5, places=1)

    @needs("json-c")
    def test_copies_beside_a_gpu_have_no_time_rather_than_0(self):
        rows = self.rows("operators", "report", RELEASE / "aarch64/gpu-fallback.json")
        self.assertIn(("MemCopy", None, None), pick(rows, "operator", "median_ns", "total_ns"))


class Tail(ToolTest):
    def test_a_layer_that_stalls_in_every_20th_inference_leads(self):
        stream = Stream()
        network = stream.network("input", "heavy", "light", "output")
        for number in range(1, 101):
            network.infer(10, 50000 + number % 7, 10000 if number % 20 == 0 else 1000, 10, overhead=300)
        rows = self.rows("tail", "report", self.file_of(bytes(stream)))
        self.assertEqual(pick(rows[:1], "layer", "excess_ns"), [("light", 9000)])
        self.assertIn((None, "overhead", 0), pick(rows, "index", "layer", "excess_ns"))


@needs("json-c")
class Stages(ToolTest):
    def stages(self, *arguments):
        rows = self.rows("stages", "report", *arguments)
        return {row["stage"]: (row["parent"], row["count"], row["total_ns"]) for row in rows}

    def test_events_that_are_no_workload(self):
        stages = self.stages(CASES / "sub-events.json")
        self.assertEqual(stages["load"], (None, 1, 9000000))
        self.assertEqual(stages["LoadNetwork_AllocateDynamicBuffers"], ("load", 1, 8500000))
        self.assertEqual(stages["Working Memory Allocation"], ("inference", 2, 5002000))
        self.assertEqual(stages["Synchronize buffers"], ("CopyMemGeneric", 2, 5900000))

    def test_skip_leaves_out_inferences_and_not_loading(self):
        stages = self.stages("--skip", "1", CASES / "sub-events.json")
        self.assertEqual(stages["load"], (None, 1, 9000000))
        self.assertEqual(stages["Working Memory Allocation"], ("inference", 1, 2000))

    def test_times_from_the_log(self):
        stages = self.stages(CASES / "delegate-load-time.log")
        self.assertEqual((stages["load"], stages["optimize"]), ((None, 1, 820250000), (None, 1, 4500000)))
