"""cut: a smaller capture that tells the same story, with or without its names."""

import lzma
import struct
from unittest import mock

from streams import END, Stream, packet, string, words
from support import (
    CAPTURES,
    CONVNET,
    CUT,
    ENVIRONMENT,
    NAMES,
    ToolTest,
    for_each_capture,
    for_each_release,
    layer_names,
    needs,
    pick,
    records,
    truth,
)

TIMES = "network", "thread_id", "start_ns", "duration_ns"
COLUMNS = {
    "inferences": (*TIMES, "overhead_ns", "failed", "asynchronous"),
    "spans": (*TIMES, "index", "backend", "guid"),
}
X86 = CAPTURES / "armnn-23.08/x86-64"
INJECTED = CAPTURES / "cases/injected.bin"
LOST = CAPTURES / "damaged/packets-lost.bin"


def ran(stream, *layers, inferences=5):
    network = stream.network("input", *layers, "output")
    for number in range(inferences):
        network.infer(*[1000 + number] * (len(layers) + 2))
    return stream


class CutTest(ToolTest):
    def cut(self, capture, *options, **settings):
        path = self.scratch() / "cut.bin"
        self.said = self.run_tool("cut", *options, "-o", path, capture, **settings).stderr
        return path

    def report(self, table, capture, **settings):
        return self.rows(table, "report", capture, **settings)

    def rules(self, capture, status):
        problems = self.json("check", "--strict", capture, status=status)["problems"]
        return {problem["rule"] for problem in problems if problem["severity"] != "note"}

    def assert_holds(self, cut, capture, numbers, *more):
        for table, columns in COLUMNS.items():
            columns += more if table == "spans" else ()
            wanted = [row for row in self.report(table, capture) if row["inference"] in numbers]
            self.assertCountEqual(pick(self.report(table, cut), *columns), pick(wanted, *columns))

    def assert_cuts_soundly(self, capture):
        cut = self.cut(capture, "--inferences", "2-4")
        self.assert_holds(cut, capture, (2, 3, 4), "layer")
        self.assertGreater(len(self.report("spans", cut)), 0)
        self.assertEqual(self.rules(cut, 0), set())
        self.assertLess(cut.stat().st_size, capture.stat().st_size)
        self.assertEqual(self.rows("directory", cut), self.rows("directory", capture))


class InferencesTest(CutTest):
    @for_each_capture("armnn-*/**/convnet.bin")
    def test_every_release(self, capture):
        self.assert_cuts_soundly(capture)

    def test_threads_networks_activations_and_exported_outputs(self):
        older = ["two-threads", "toggled", "activated-late"]
        newer = ["two-parallel", "two-networks", "late", "import"]
        captures = [CONVNET.with_stem(name) for name in older] + [X86 / f"{n}.bin" for n in newer]
        for capture in [*captures, INJECTED]:
            with self.subTest(capture.name):
                self.assert_cuts_soundly(capture)

    def test_open_ranges(self):
        capture = self.file_of(bytes(ran(Stream(), "a")))
        for text, numbers in ("3", [3]), ("4-", [4, 5]), ("-2", [1, 2]):
            self.assert_holds(self.cut(capture, "--inferences", text), capture, numbers)
            self.assertEqual(self.said, "")

    @for_each_release()
    def test_nothing_is_left_of_the_others(self, stream):
        cut = self.cut(self.file_of(bytes(ran(stream, "a"))), "--inferences", "2-3")
        fresh = self.file_of(bytes(ran(Stream(stream.release), "a", inferences=2)))
        for table in "entities", "events", "relationships":
            self.assertEqual(len(self.rows(table, cut)), len(self.rows(table, fresh)), table)

    def test_a_range_past_the_end(self):
        capture = self.file_of(bytes(ran(Stream(), "a")))
        self.assert_holds(self.cut(capture, "--inferences", "4-9"), capture, [4, 5])
        self.assert_mentions(self.said, "network 1 has only 5 inferences", "2 of them")
        self.assertFalse(self.cut(capture, "--inferences", "6-9", status=2).exists())
        self.assert_mentions(self.said, "no inference 6", "the last is 5")

    def test_regions_of_that_time_stay_with_those_above_them(self):
        stream = Stream()
        network = stream.network("a")
        whole = stream.region("whole", stream.now, 10**9)
        for number in range(3):
            stream.now += 10_000
            stream.region(f"frame{number}", stream.now - 5, 2000, parent=whole)
            network.infer(1000)
        cut = self.cut(self.file_of(bytes(stream)), "--inferences", "2")
        names = [row["layer"] for row in self.report("spans", cut)]
        self.assertCountEqual(names, ["whole", "frame1", "a"])

    @for_each_release()
    def test_samples_of_that_time_count_what_they_did(self, stream):
        stream.counters("Inferences run")
        network = stream.network("a")
        totals = 10, 30, 70, 150
        for value in totals if stream.release == "20.02" else (10, 20, 40, 80):
            stream.now += 10_000
            stream.sample(stream.now + 500, value)
            network.infer(1000)
        cut = self.cut(self.file_of(bytes(stream)), "--inferences", "2-3")
        self.assertEqual(pick(self.report("counter-totals", cut), "samples", "total"), [(2, 60)])


class DamageTest(CutTest):
    def test_a_damaged_input_fails(self):
        cut = self.cut(CUT, "--inferences", "1", status=1)
        self.assert_mentions(self.said, "is damaged")
        self.assertEqual(len(self.report("inferences", cut)), 1)

    def test_a_loss_within_the_range_stays_one(self):
        cut = self.cut(LOST, "--inferences", "2-", status=1)
        self.assertIn("lost-packets", self.rules(cut, 1))

    def test_failed_and_asynchronous_inferences_stay_so(self):
        failed = CAPTURES / "armnn-23.08/aarch64/inferences-failed.bin"
        cases = [(X86 / f"{name}.bin", "asynchronous") for name in ("async", "async-partial")]
        for capture, rule in [(failed, "failed-inference"), *cases]:
            with self.subTest(capture.name):
                cut = self.cut(capture, "--inferences", "2-4")
                self.assert_holds(cut, capture, (2, 3, 4))
                self.assertIn(rule, self.rules(cut, 1))
                self.assertEqual(self.rules(cut, 1), self.rules(capture, 1))

    def test_a_cut_that_would_be_judged_otherwise_says_so(self):
        """Only the first inference shows that the second, which sent no work, is asynchronous."""
        stream = Stream()
        network = stream.network("a")
        first = network.begin()
        stream.mark(first, END)
        stream.now += 10
        network.run(first, 1000)
        second = network.begin()
        for _ in range(5):
            stream.guid()
        stream.mark(second, END)
        self.cut(self.file_of(bytes(stream)), "--inferences", "2", status=1)
        self.assert_mentions(self.said, "inference 2 of network 1 is judged otherwise")

    def test_a_cut_that_would_fail_a_strict_check_says_so(self):
        stream = Stream()
        network = stream.network("a")
        for overhead in 10**7, 0, 0:
            network.infer(1000, overhead=overhead)
        capture = self.file_of(bytes(stream))
        self.assertEqual(self.rules(capture, 0), set())
        cut = self.cut(capture, "--inferences", "1", status=1)
        self.assert_mentions(self.said, "is written", "untimed-work", "keep more inferences")
        self.assertEqual(self.rules(cut, 1), {"untimed-work"})


class InputTest(CutTest):
    def test_a_pipe_to_a_pipe(self):
        arguments = "cut", "--inferences", "2", "-o", "-", "-"
        piped = self.run_tool(*arguments, stdin=CONVNET.read_bytes()).stdout
        self.assertEqual(piped, self.cut(CONVNET, "--inferences", "2").read_bytes())

    @needs("lzma")
    def test_a_compressed_file(self):
        packed = self.file_of(lzma.compress(CONVNET.read_bytes()))
        self.assertEqual(self.cut(packed).read_bytes(), self.cut(CONVNET).read_bytes())

    @needs("pcap")
    def test_one_stream_of_a_pcap(self):
        both = CAPTURES / "pcap/two-clients.pcap"
        self.assertFalse(self.cut(both, status=2).exists())
        self.assertEqual(
            self.cut(both, "--stream", "2").read_bytes(),
            self.cut(both.with_suffix(".stream2.bin")).read_bytes(),
        )

    def test_refusals(self):
        self.assert_mentions(self.refusal("cut", CONVNET), "-o FILE")
        traced = CAPTURES / "cases/regions-slower.base.bin"
        for capture, options, cause in (
            (CONVNET, ["--inferences", "4-2"], "is empty"),
            (traced, ["--inferences", "1"], "has no inferences"),
        ):
            self.assertFalse(self.cut(capture, *options, status=2).exists())
            self.assert_mentions(self.said, cause)

    def test_no_room_for_the_copy(self):
        with mock.patch.dict(ENVIRONMENT, TMPDIR=str(self.scratch() / "none")):
            self.cut(CONVNET, status=2)
        self.assert_mentions(self.said, "TMPDIR")


class AnonymizeTest(CutTest):
    def names(self, capture):
        rows = sorted(self.report("layers", capture), key=lambda row: row["index"])
        return [row["layer"] for row in rows]

    @for_each_capture("armnn-2[01]*/convnet.bin")
    def test_no_name_or_hash_of_one_is_left(self, capture):
        cut = self.cut(capture, "--anonymize", "--inferences", "2-4")
        self.assert_holds(cut, capture, (2, 3, 4))
        self.assertEqual(self.rules(cut, 0), set())
        names = set(layer_names(truth(capture)["networks"][0]))
        labels = [(int(guid), text) for _, guid, text in records(capture, "label") if text in names]
        self.assertEqual({text for _, text in labels}, names)
        for guid, text in labels:
            self.assertNotIn(text.encode(), cut.read_bytes())
            self.assertNotIn(struct.pack("<Q", guid), cut.read_bytes())

    @for_each_release()
    def test_equal_names_stay_equal_even_arm_nns_own_words(self, stream):
        layers = "layer", "name", "CpuRef", "operator", "name", "fused-name-into-layer", "<Unnamed>"
        cut = self.cut(self.file_of(bytes(ran(stream, *layers))), "--anonymize")
        names = [name.split(" #")[0] for name in self.names(cut)][1:-1]
        self.assertEqual(len({name for name in names[:4] if name.startswith("anon")}), 4)
        self.assertEqual(names[4:], [names[1], f"fused-{names[1]}-into-{names[0]}", "<Unnamed>"])
        self.assertEqual({row["backend"] for row in self.report("layers", cut)}, {"CpuRef"})
        self.assertNotIn(b"operator", cut.read_bytes())
        self.assertEqual(self.rules(cut, 0), set())

    def test_awkward_names(self):
        cut = self.cut(NAMES, "--anonymize")
        self.assert_holds(cut, NAMES, range(100))
        for name in self.names(cut):
            self.assertRegex(name, r"^(anon\d+|<Unnamed>|)( ?#\d+)?$")

    def test_names_in_other_places(self):
        stream = ran(Stream(), "a")
        stream.entity(secret_key="secret_value", type="secret_type")
        stream.region("secret_region", stream.now, 10)
        stream.send(0x00FF0000, b"secret_packet...")
        declaration = words(1, 9) + b"".join(map(string, ["secret_note", "note", "s", "text"]))
        stream.send(0x04000000, bytes([4, 8, 4]) + declaration)
        stream.send(0x04010000, words(9) + string("secret_message"))
        head = words(0x45495434, 1 << 22, 4096, 77, 40, 49, 58, 67, 0, 0)
        metadata = packet(0, head + b"secret_i\0secret_h\0secret_s\0secret_p\0")
        capture = self.file_of(metadata + bytes(stream))
        self.assertEqual(self.cut(capture).read_bytes().count(b"secret"), 11)
        self.assertNotIn(b"secret", self.cut(capture, "--anonymize").read_bytes())

    def test_a_trace_keeps_its_clocks_but_not_its_boot(self):
        stream = Stream()
        stream.label("tldecode.clocks 1500 1400")
        stream.label("tldecode.boot 5ec2e7")
        data = self.cut(self.file_of(bytes(stream)), "--anonymize").read_bytes()
        self.assertIn(b"tldecode.clocks 1500 1400", data)
        self.assertNotIn(b"5ec2e7", data)

    def test_operators_and_shapes_stay(self):
        columns = "index", "operator", "input_shape", "output_shape", "data_type", "macs"
        expected = pick(self.report("layers", INJECTED), *columns)
        cut = self.cut(INJECTED, "--anonymize")
        self.assertEqual(pick(self.report("layers", cut), *columns), expected)
        self.assertEqual(self.said, "")

    def test_operators_that_only_names_gave_are_said_to_be_lost(self):
        capture = self.file_of(bytes(ran(Stream(), "Conv2D:0:17", "mine", "Softmax:0:18")))
        self.assertNotIn(b"Conv", self.cut(capture, "--anonymize").read_bytes())
        self.assert_mentions(self.said, "lacks the operator of 2 layers")
        self.cut(capture)
        self.assertEqual(self.said, "")

    def test_a_traced_program(self):
        capture = CAPTURES / "cases/regions-slower.base.bin"
        cut = self.cut(capture, "--anonymize")
        self.assert_holds(cut, capture, [None])
        self.assertFalse(set(self.names(cut)) & set(self.names(capture)))
