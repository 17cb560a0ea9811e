"""dump gives every packet and message in stream order, as it arrives."""

import json
import re
import signal
import struct

from streams import packet, string, words
from support import (
    CAPTURES,
    CONVNET,
    CUT,
    TINY,
    ToolTest,
    exit_status,
    for_each_capture,
    packet_spans,
    packets,
    records,
    timeline_messages,
)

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


class Bytes(ToolTest):
    def check_fields(self, data, order="little", status=0):
        """Each byte is shown once, at its offset and beside what it means. Returns the lines."""
        lines = self.jsonl("dump", "--hex", "-", stdin=data, status=status)
        parts = [part for line in lines for part in line.get("fields", [line] * ("hex" in line))]
        end = 0
        for part in sorted(parts, key=lambda part: part["offset"]):
            shown, value = bytes.fromhex(part["hex"]), part.get("value")
            size = part["size"] if "value" in part else min(part["size"], 256)
            self.assertEqual((part["offset"], shown), (end, data[end : end + size]))
            end += part["size"]
            if part.get("name") == "multiplier":
                self.assertEqual((value,), struct.unpack("<d", shown))
            elif value is not None and str(value) != str(int.from_bytes(shown, order)):
                self.assertEqual(value.encode(), shown.rstrip(b"\0"))
        self.assertEqual(end, len(data))
        return lines

    @for_each_capture("armnn-*/tiny.bin")
    def every_byte(self, capture):
        lines = self.check_fields(capture.read_bytes())
        unused = [f["size"] for line in lines for f in line["fields"] if f["name"] == "unused"]
        self.assertLess(sum(unused), 100)
        for line in lines:
            del line["fields"]
        self.assertEqual(lines, self.jsonl("dump", capture))

    def test_counters_commands_and_waiting_messages(self):
        for name in ("20.08/no-timeline", "20.08/convnet.incoming", "20.02/directory-last"):
            self.check_fields((CAPTURES / f"armnn-{name}.bin").read_bytes())

    def test_big_endian(self):
        metadata = struct.pack(">12I", 0, 40, 0x45495434, 1 << 22, 4096, 77, 0, 0, 0, 0, 0, 0)
        event = struct.pack(">IIIQIQ", 0x04010000, 24, 4, 500, 42, 6)
        fields = self.check_fields(metadata + event, "big")[-1]["fields"]
        self.assertEqual([field["value"] for field in fields], [4, 500, 42, "6"])

    def test_text(self):
        offset, _, (guid,) = next(m for m in timeline_messages(TINY.read_bytes()) if m[1] == 1)
        rows = [line.split() for line in self.text("dump", "--hex", TINY).splitlines()]
        spelled = guid.to_bytes(8, "little").hex(" ").split()
        self.assertIn([str(offset), *spelled, f"guid={guid}"], rows)

    def test_damage(self):
        *before, last = packets(TINY.read_bytes())
        start = b"".join(before)
        for rule, damage in (
            ("garbage", bytes(range(1, 251)) * 4),
            ("undeclared-message", packet(0x04010000, words(99, 1, 2))),
            ("bad-packet", packet(0x04000000, bytes([4, 3, 3]) + words(0))),
        ):
            lines = self.check_fields(start + damage + last, status=1)
            self.assertEqual([line["skipped"] for line in lines if "skipped" in line], [rule])

    def test_damage_in_messages_that_wait(self):
        metadata, *rest = packets(TINY.read_bytes())
        early = packet(0x04010000, words(1, 9000, 0, 99, 1))
        lines = self.check_fields(metadata + early + b"".join(rest), status=1)
        self.assertEqual([line["size"] for line in lines if "skipped" in line], [8])

    def test_a_packet_of_very_many_fields_is_bounded(self):
        data = TINY.read_bytes() + packet(0x00040000, words(10000) + b"\1\1" * 70000)
        self.assertEqual(self.check_fields(data)[-1]["fields"][-1]["name"], "payload")


class Range(ToolTest):
    def offsets(self, *options):
        return [line["offset"] for line in self.jsonl("dump", *options, TINY)]

    def test_an_offset_inside_a_message(self):
        data = TINY.read_bytes()
        first, second, third = (offset - 4 for offset, _, _ in list(timeline_messages(data))[-3:])
        header = max(start for start, _ in packet_spans(data) if start < first)
        self.assertEqual(self.offsets("--from", second - 1, "--to", second), [header, first, second])
        self.assertEqual(self.offsets("--from", second, "--to", third - 1), [header, second])
        self.assertEqual(self.offsets("--to", 0), [0])

    def test_the_offset_that_check_gives(self):
        problems = self.rows("problems", "check", CUT, status=1)
        at = next(row["offset"] for row in problems if row["rule"] == "cut-packet")
        (line,) = self.jsonl("dump", "--hex", "--from", at, CUT, status=1)
        self.assertEqual((line["offset"], line["size"]), (at, CUT.stat().st_size - at))
        (line,) = self.jsonl("dump", "--hex", "--from", at + 9, "--to", at + 12, CUT, status=1)
        self.assertEqual(line["hex"], CUT.read_bytes()[at + 9 : at + 13].hex())

    def test_following_ends_past_the_range(self):
        self.assertEqual(self.offsets("--follow", "--to", 0), [0])

    def test_mistakes(self):
        self.assertIn("after", self.refusal("dump", "--from", 9, "--to", 8, TINY))
        size = TINY.stat().st_size
        self.assertIn(f"has {size} bytes", self.run_tool("dump", "--from", size, TINY).stderr)


class Colour(ToolTest):
    def test_it_changes_nothing_else(self):
        for arguments in ((CONVNET,), ("--hex", TINY)):
            coloured = self.text("dump", "--color", "always", *arguments)
            self.assertIn("\x1b[", coloured)
            self.assertTrue(re.sub(r"\x1b\[[\d;]*m", "", coloured) == self.text("dump", *arguments))

    def test_jsonl_has_none(self):
        self.assertNotIn("\x1b", self.text("dump", "--color=always", "--hex", "-f", "jsonl", TINY))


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

    def test_following_outlasts_a_hangup_under_nohup(self):
        def nohup():
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

        path = self.file_of(b"")
        with self.running("dump", "-f", "jsonl", "--follow", path, preexec_fn=nohup) as process:
            with path.open("ab") as file:
                self.check_live(process, file)
                process.send_signal(signal.SIGHUP)
                file.truncate(0)  # only a process that still follows will see this
            self.assertIn(b"shrank", process.stderr.read())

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
