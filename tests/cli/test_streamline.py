"""Streamline captures: the folder, its data file and its zip."""

import csv
import gzip
import io
import json
import shutil
import struct
import zipfile

from support import BUILT_WITHOUT, CAPTURES, ToolTest, for_each_capture, needs, packets, pick, read_bytes

FOLDER = CAPTURES / "streamline"
ONE_APP = FOLDER / "gator-9.7/annotated.apc"
TWO_APPS = FOLDER / "gator-9.7/two-apps.apc"
DATA = "0000000000"
TIMES = ("layer", "count", "total_ns", "min_ns", "median_ns", "max_ns")


def beside(capture, suffix):
    return capture.with_name(capture.name.split(".")[0] + suffix)


def stream_count(capture):
    return len(list(capture.parent.glob(beside(capture, ".stream*.layers.json").name)))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return buffer.getvalue()


def members_of(folder, top="run.apc/"):
    return [(top + path.name, path.read_bytes()) for path in sorted(folder.iterdir())]


def frame_offsets(data):
    offset = 0
    while offset < len(data):
        yield offset
        offset += 4 + struct.unpack_from("<I", data, offset)[0]


def packet_frames(data):
    return [at for at in frame_offsets(data) if data[at + 4 : at + 6] == b"\x0a\x7e"]


class StreamlineTest(ToolTest):
    def copy_of(self, capture):
        return shutil.copytree(capture, self.scratch() / capture.name)

    def check_streams(self, capture, operand, stdin=b""):
        count = stream_count(capture)
        if count == 0:
            self.assert_mentions(self.refusal("report", operand), "m_TimelineEnabled", "gatord -o")
            return
        self.assertEqual(len(self.rows("streams", "show", operand, stdin=stdin)), count)
        for number in range(1, count + 1):
            chosen = ("--stream", number, operand)
            raw = self.run_tool("export", "-f", "raw", *chosen, stdin=stdin).stdout
            self.assert_same_bytes(raw, read_bytes(beside(capture, f".stream{number}.bin")))
            expected = json.loads(read_bytes(beside(capture, f".stream{number}.layers.json")))
            layers = self.rows("layers", "report", *chosen, stdin=stdin)
            self.assertCountEqual(pick(layers, *TIMES), pick(expected, *TIMES))

    def check_counters(self, capture, operand, stdin=b""):
        text = read_bytes(beside(capture, ".counters.tsv")).decode()
        expected = [
            (int(row["monotonic_raw_ns"]), row["counter"], int(row["value"]))
            for row in csv.DictReader(text.splitlines(), delimiter="\t")
        ]
        for number in range(1, stream_count(capture) + 1):
            rows = self.rows("samples", "show", "--stream", number, operand, stdin=stdin)
            actual = [
                (time, "ArmNN_ArmNN_Runtime_" + name.replace(" ", "_"), value)
                for time, name, value in pick(rows, "timestamp", "name", "value")
            ]
            self.assert_same(actual, expected)


class Streams(StreamlineTest):
    @for_each_capture("streamline/*/*.apc")
    def folder(self, capture):
        self.check_streams(capture, capture)

    def test_the_data_file_alone(self):
        self.check_streams(TWO_APPS, TWO_APPS / DATA)

    @needs("zlib")
    def test_the_data_file_compressed_on_a_pipe(self):
        self.check_streams(TWO_APPS, "-", gzip.compress((TWO_APPS / DATA).read_bytes()))

    def test_several_applications_need_a_choice(self):
        self.assert_mentions(self.refusal("report", TWO_APPS), "holds 2 streams", "--stream")

    def test_a_cut_last_frame_is_damage(self):
        data = (ONE_APP / DATA).read_bytes()
        last = packet_frames(data)[-1]
        for kept in (2, 5, 20):
            result = self.run_tool("show", "-t", "streams", "-", stdin=data[: last + kept], status=1)
            self.assert_mentions(result.stderr, "cut short", f"offset {last}")

    def test_a_wrong_length_costs_only_its_packet(self):
        data = bytearray((ONE_APP / DATA).read_bytes())
        at = packet_frames(data)[10]
        packet = bytes(data[at + 6 : at + 4 + struct.unpack_from("<I", data, at)[0]])
        struct.pack_into("<I", data, at, 0x00FFFFFF)
        result = self.run_tool("export", "-f", "raw", "-", stdin=data, status=1)
        self.assert_mentions(result.stderr, f"no sound frame at offset {at}")
        whole = read_bytes(beside(ONE_APP, ".stream1.bin"))
        self.assert_same_bytes(result.stdout, whole.replace(packet, b""))


class Folders(StreamlineTest):
    def runs(self):
        runs = self.scratch()
        for name in ("1.apc", "2.apc"):
            shutil.copytree(ONE_APP, runs / name)
        return runs

    def test_it_is_one_capture_for_every_command(self):
        for arguments in (("check",), ("dump",), ("export", "-f", "chrome"), ("diff", ONE_APP)):
            self.assertNotIn(f"{ONE_APP}/", self.run_tool(*arguments, ONE_APP).stderr)

    def test_it_is_one_run_in_a_folder_of_runs(self):
        runs = self.runs()
        files = [row["file"] for row in self.rows("runs", "trend", runs)]
        self.assertEqual(files, [str(runs / "1.apc"), str(runs / "2.apc")])

    def damaged(self, data):
        capture = self.scratch() / "run.apc"
        capture.mkdir()
        for name, content in members_of(ONE_APP, ""):
            (capture / name).write_bytes(data if name == DATA else content)
        return capture

    def test_it_is_one_capture_if_cut_before_its_summary(self):
        capture = self.damaged((ONE_APP / DATA).read_bytes()[:100])
        self.assert_mentions(self.refusal("report", capture), "Streamline data is cut short")

    def test_an_empty_data_file_is_blamed_on_gatord(self):
        self.assert_mentions(self.refusal("report", self.damaged(b"")), f"{DATA}, is empty", "gatord")

    def test_a_wrong_first_length_costs_no_packet(self):
        capture = self.damaged(b"\xff" * 4 + (ONE_APP / DATA).read_bytes()[4:])
        result = self.run_tool("export", "-f", "raw", capture, status=1)
        self.assert_mentions(result.stderr, "no sound frame at offset 0")
        self.assert_same_bytes(result.stdout, read_bytes(beside(ONE_APP, ".stream1.bin")))

    def test_runs_that_are_numbered_like_its_data_stay_runs(self):
        runs = self.scratch()
        for name in (DATA, "0000000001"):
            (runs / name).write_bytes(read_bytes(beside(ONE_APP, ".stream1.bin")))
        self.assertEqual(len(self.rows("runs", "trend", runs)), 2)

    def test_no_output_replaces_one_of_its_files(self):
        runs = self.runs()
        for name in (DATA, "captured.xml", "events.xml"):
            target = runs / "2.apc" / name
            for arguments in (("report", runs / "2.apc"), ("trend", runs), ("check", runs)):
                self.assert_mentions(self.refusal(*arguments, "-o", target), "part of the input")
                self.assertEqual(target.read_bytes(), (ONE_APP / name).read_bytes())


@needs("libarchive")
class Zips(StreamlineTest):
    @for_each_capture("streamline/*/*.apc.zip")
    def zip(self, capture):
        self.check_streams(capture, capture)

    @needs("expat")
    def test_members_in_any_order_on_a_pipe(self):
        members = members_of(TWO_APPS, "réseau.apc/")
        for data in (zipped(members), zipped(members[::-1], zipfile.ZIP_STORED)):
            self.check_counters(TWO_APPS, "-", data)

    def test_a_cut_zip_is_damage(self):
        data = zipped(members_of(TWO_APPS))
        result = self.run_tool("show", "-t", "streams", "-", stdin=data[:-4000], status=1)
        self.assert_mentions(result.stderr, "the zip cannot be read", "cut short")

    def test_other_zips_are_refused(self):
        for data, words in (
            (zipped([("notes.txt", "hello")]), "no Streamline data"),
            (zipped([(f"run.apc/{DATA}", "")]), f"{DATA}, is empty"),
            (zipped(members_of(ONE_APP) + members_of(ONE_APP, "b.apc/")), "more than one"),
            (zipped(members_of(ONE_APP), zipfile.ZIP_LZMA), "another method"),
        ):
            self.assert_mentions(self.refusal("report", "-", stdin=data), words)


@needs("expat")
class Counters(StreamlineTest):
    def counters(self, capture):
        result = self.run_tool("show", "-t", "counters", "-f", "json", "--stream", 1, capture)
        return json.loads(result.stdout)["counters"], result.stderr

    @for_each_capture("streamline/*/two-apps.apc")
    def values(self, capture):
        self.check_counters(capture, capture)

    def test_they_have_names_and_units_and_are_said_to_be_shared(self):
        rows, said = self.counters(TWO_APPS)
        self.assertIn(("Inferences run", "inferences"), pick(rows, "name", "units"))
        self.assert_mentions(said, "2 applications share the counters")

    def test_a_trace_has_them(self):
        trace = json.loads(self.text("export", "-f", "chrome", "--stream", 1, TWO_APPS))
        names = [event["name"] for event in trace["traceEvents"] if event["ph"] == "C"]
        answers = read_bytes(beside(TWO_APPS, ".counters.tsv"))
        self.assertEqual(names.count("Inferences run"), answers.count(b"Inferences_run"))

    def test_they_add_nothing_to_the_size_of_a_stream(self):
        row = self.json("show", "-t", "streams,samples", "--stream", 1, TWO_APPS)["streams"][0]
        self.assertEqual(row["bytes"], len(read_bytes(beside(TWO_APPS, ".stream1.bin"))))

    def test_without_captured_xml_they_are_said_to_be_left_out(self):
        rows, said = self.counters(TWO_APPS / DATA)
        self.assertEqual(rows, [])
        self.assert_mentions(said, "left out", "captured.xml")

    def test_without_events_xml_they_keep_gatords_names(self):
        capture = self.copy_of(TWO_APPS)
        (capture / "events.xml").unlink()
        rows, said = self.counters(capture)
        self.assertIn(("ArmNN_ArmNN_Runtime_Inferences_run", None), pick(rows, "name", "units"))
        self.assert_mentions(said, "events.xml is missing")

    def test_any_name_can_be_shown(self):
        events = self.copy_of(TWO_APPS) / "events.xml"
        events.write_bytes(events.read_bytes().replace(b"Inferences run", "Inférences".encode()))
        self.assertIn(("Inférences",), pick(self.counters(events.parent)[0], "name"))

    def test_no_entity_is_read(self):
        capture = self.copy_of(TWO_APPS)
        (capture / "events.xml").write_text(
            '<!DOCTYPE events [<!ENTITY other SYSTEM "captured.xml">]><events>&other;</events>'
        )
        self.assert_mentions(self.counters(capture)[1], "events.xml cannot be read", "DOCTYPE")


@needs("expat")
class Limits(StreamlineTest):
    """Each figure in tldecode-inputs(7) is read, and one more is reported."""

    KEY = 0x3F

    def listing(self, count):
        counters = (f'<counter key="{self.KEY + n:#x}" type="ArmNN_{n}"/>' for n in range(count))
        return f"<captured>{''.join(counters)}</captured>"

    def values(self, count, core=0):
        """A frame of counters: its core, a time, and then the value 1 so many times."""
        body = bytes([5, core | 0x80, 0, 0, 9]) + bytes([self.KEY, 1]) * count
        return struct.pack("<I", len(body)) + body

    def show(self, table, listing, frames=b"", applications=1):
        """The rows and the messages, for a capture of only these counters."""
        data = (ONE_APP / DATA).read_bytes()
        starts = list(frame_offsets(data))
        summary = next(data[a:b] for a, b in zip(starts, starts[1:]) if data[a + 4] == 1)
        metadata = packets(read_bytes(beside(ONE_APP, ".stream1.bin")))[0]
        for n in range(applications):
            body = bytes([10, 0x80 | n % 128, 0x40 + n // 128]) + metadata
            frames += struct.pack("<I", len(body)) + body
        capture = self.scratch()
        (capture / DATA).write_bytes(summary + frames)
        (capture / "captured.xml").write_text(listing)
        result = self.run_tool("show", "-t", table, "-f", "json", "--stream", 1, capture)
        return json.loads(result.stdout)[table], result.stderr

    def check_listing(self, at_limit, count, past_limit, words):
        self.assertEqual(len(self.show("counters", at_limit, self.values(1))[0]), count)
        rows, said = self.show("counters", past_limit, self.values(1))
        self.assertEqual(rows, [])
        self.assert_mentions(said, "captured.xml cannot be read", words)

    def test_counters(self):
        self.check_listing(self.listing(1000), 1000, self.listing(1001), "more than 1000")

    def test_length_of_xml(self):
        longest = self.listing(1).ljust(16 << 20)
        self.check_listing(longest, 1, longest + " ", "16 MiB")

    def test_depth_of_xml(self):
        deepest = "<a>" * 30 + self.listing(1) + "</a>" * 30
        self.check_listing(deepest, 1, f"<a>{deepest}</a>", "more than 32 deep")

    def test_cores(self):
        rows, said = self.show("samples", self.listing(1), self.values(2, 63) + self.values(3, 64))
        self.assertEqual(len(rows), 2)
        self.assert_mentions(said, "left out 3 counter values", "first 64")

    def test_values_count_once_for_every_application(self):
        most = 4_194_304 // 256
        for count in (most, most + 1):
            rows, said = self.show("samples", self.listing(1), self.values(count), applications=256)
            self.assertEqual(len(rows), most)
            self.assertEqual("the limit is 4194304" in said, count > most)

    def test_values_of_one_application(self):
        said = self.show("counters", self.listing(1), self.values(4_194_305))[1]
        self.assert_mentions(said, "only the first 4194304 counter values")


class Optional(StreamlineTest):
    def test_a_missing_library_is_named(self):
        for library, capture in (("expat", TWO_APPS), ("libarchive", f"{TWO_APPS}.zip")):
            lacks = library in BUILT_WITHOUT
            status = 2 if lacks and library == "libarchive" else 0
            result = self.run_tool("show", "-t", "samples", "--stream", 1, capture, status=status)
            self.assertEqual(f"built without {library}" in result.stderr, lacks)
