"""dump gives every packet and message in stream order, as it arrives."""

import json
import signal
import struct

from streams import packet, string, words
from support import CAPTURES, TINY, ToolTest, exit_status, for_each_capture, packet_spans, records

KINDS = {
    "declareLabel": "label",
    "declareEntity": "entity",
    "declareEventClass": "event_class",
    "declareEvent": "event",
    "declareRelationship": "relationship",
}


def messages(lines):
    """The messages among parsed lines, in the form of a .records.tsv."""
    for line in lines:
        if "message" in line:
            yield [KINDS[line["message"]], *map(str, line["args"].values())]


class Dump(ToolTest):
    @for_each_capture(having=".records.tsv")
    def records(self, capture):
        lines = self.jsonl("dump", capture, status=exit_status(capture))
        self.assert_same(messages(lines), records(capture))

    def test_lines_say_where_they_are_from(self):
        lines = self.jsonl("dump", TINY)
        offsets = [line["offset"] for line in lines]
        self.assertEqual(offsets, sorted(offsets))
        self.assertEqual({line["stream"] for line in lines}, {1})
        self.assertTrue(all("direction" in line for line in lines if "message" not in line))

    def test_arguments_have_their_declared_names(self):
        event = next(m for m in self.jsonl("dump", TINY) if m.get("message") == "declareEvent")
        self.assertEqual(list(event["args"]), ["timestamp", "threadId", "eventGuid"])

    def test_text_has_each_message(self):
        words = self.text("dump", TINY).split()
        for name, kind in KINDS.items():
            self.assertGreaterEqual(words.count(name), len(records(TINY, kind)))


class BeyondArmNN(ToolTest):
    """What the protocol allows and no recording holds, put after a real capture."""

    def last_line(self, *packets):
        return self.jsonl("dump", "-", stdin=TINY.read_bytes() + b"".join(packets))[-1]

    def test_signed_and_real_arguments(self):
        texts = map(string, ("gauge", "a gauge", "ilF", "small,large,odd name"))
        directory = packet(0x04000000, bytes([4, 8, 4]) + words(1, 9) + b"".join(texts))
        message = packet(0x04010000, struct.pack("<Iiqf", 9, -7, -(2**40), 0.5))
        line = self.last_line(directory, message)
        self.assertEqual(line["message"], "gauge")
        self.assertEqual(line["args"], {"small": -7, "large": -(2**40), "odd name": 0.5})

    def test_selection_for_a_job(self):
        line = self.last_line(packet(0x00050000, struct.pack("<QHH", 2**60, 3, 4)))
        self.assertEqual((line["object"], line["uids"]), (str(2**60), [3, 4]))

    def test_sample_around_a_job(self):
        line = self.last_line(packet(0x0C090000, struct.pack("<QQHI", 500, 2**60, 3, 42)))
        self.assertEqual((line["timestamp"], line["object"]), (500, str(2**60)))
        self.assertEqual(line["values"], [{"uid": 3, "value": 42}])

    def test_sequence_number(self):
        self.assertEqual(self.last_line(words(0x04010000, 1 << 24 | 4, 17))["sequence"], 17)


class AsItArrives(ToolTest):
    """Each part is sent only after output from the one before, so holding output back hangs."""

    def setUp(self):
        data = TINY.read_bytes()
        inside_last_packet = list(packet_spans(data))[-1][0] + 3
        self.parts = data[:inside_last_packet], data[inside_last_packet:]

    def check_live(self, process, sink):
        lines = map(json.loads, process.stdout)
        sink.write(self.parts[0])
        sink.flush()
        self.assertIn("packet", next(lines))
        sink.write(self.parts[1])
        sink.flush()
        arriving = messages(lines)
        for expected in records(TINY):
            self.assertEqual(next(arriving), expected)
        self.assertIsNone(process.poll())

    def test_pipe(self):
        with self.running("dump", "-f", "jsonl", "-") as process:
            self.check_live(process, process.stdin)
            process.stdin.close()
            self.assertEqual(process.wait(), 0)

    def test_follow(self):
        path = self.file_of(b"")
        with self.running("dump", "-f", "jsonl", "--follow", path) as process:
            with path.open("ab") as file:
                self.check_live(process, file)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 0)

    def test_a_followed_file_that_shrinks(self):
        path = self.file_of(b"")
        with self.running("dump", "-f", "jsonl", "--follow", path) as process:
            with path.open("ab") as file:
                self.check_live(process, file)
                file.truncate(0)
            self.assertEqual(process.wait(), 1)
            self.assertIn(b"shrank", process.stderr.read())


class Names(ToolTest):
    def test_a_stream_that_was_given_up_on_leaves_none_to_the_next(self):
        lines = self.text("dump", CAPTURES / "cases/stale-names.pcap", status=1).splitlines()
        self.assertIn(["other", "bbb=7"], [line.split()[2:] for line in lines if line[0] == "2"])
