"""Captures that are damaged, joined or big-endian, and the bare stream that export gets from them."""

import re
import struct

from support import CAPTURES, CONVNET, CUT, TINY, ToolTest, packet_spans, records

OLD_TINY = CAPTURES / "armnn-20.05/tiny.bin"
GARBAGE = b"\xff" * 11


def packet(order, word, payload):
    return struct.pack(f"{order}II", word, len(payload)) + payload


def entity_packets(order, guids):
    return [packet(order, 0x04010000, struct.pack(f"{order}IQ", 1, guid)) for guid in guids]


def opening(order):
    """Metadata for pid 77, and a directory that declares entities alone."""
    metadata = struct.pack(f"{order}4I24x", 0x45495434, 0x400000, 4096, 77)
    directory = struct.pack(f"{order}3BII", 4, 8, 4, 1, 1)
    for text in (b"declareEntity", b"", b"p", b"guid"):
        directory += struct.pack(f"{order}I", len(text) + 1) + text + bytes(4 - len(text) % 4)
    return packet(order, 0, metadata) + packet(order, 0x04000000, directory)


class Damage(ToolTest):
    def guids(self, data, **options):
        return [int(row["guid"]) for row in self.rows("entities", "-", stdin=data, **options)]

    def test_garbage_is_located_and_measured_and_costs_no_message(self):
        data = CONVNET.read_bytes()
        offset, _ = list(packet_spans(data))[10]
        damaged = data[:offset] + GARBAGE + data[offset:]
        complaint = self.run_tool("-", stdin=damaged, status=1).stderr
        self.assert_mentions(complaint, str(offset), "skipped 11 bytes")
        expected = [int(row[1]) for row in records(CONVNET, "entity")]
        self.assertEqual(self.guids(damaged, status=1), expected)

    def test_repeated_problems_are_counted(self):
        damaged = opening("<") + GARBAGE.join(entity_packets("<", range(501)))
        *shown, summary = self.run_tool("-", stdin=damaged, status=1).stderr.splitlines()
        self.assertLess(len(shown), 30)
        self.assertIn(str(500 - len(shown)), re.findall(r"\d+", summary))
        self.assertEqual(self.guids(damaged, status=1), list(range(501)))

    def test_a_text_mode_copy_is_named(self):
        for capture in (TINY, OLD_TINY, CONVNET, CAPTURES / "armnn-20.02/convnet.bin"):
            with self.subTest(capture=capture):
                copy = capture.read_bytes().replace(b"\n", b"\r\n")
                complaint = self.run_tool("-", stdin=copy, status=1).stderr
                self.assertEqual(complaint.count("text mode"), 1, complaint)

    def test_other_damage_is_not_blamed_on_text_mode(self):
        self.assertNotIn("text mode", self.run_tool(CUT, status=1).stderr)

    def test_big_endian(self):
        data = opening(">") + b"".join(entity_packets(">", [5, 2**63 + 6]))
        self.assertEqual(self.guids(data), [5, 2**63 + 6])
        self.assertEqual([row["pid"] for row in self.rows("streams", "-", stdin=data)], [77])


class RawExport(ToolTest):
    def export(self, data, *arguments, **options):
        return self.run_tool("export", "-f", "raw", *arguments, "-", stdin=data, **options).stdout

    def test_joined_captures_come_apart(self):
        parts = [capture.read_bytes() for capture in (TINY, TINY, OLD_TINY, CONVNET)]
        joined = b"".join(parts)
        listed = self.rows("streams", "-", stdin=joined)
        self.assertEqual([row["bytes"] for row in listed], list(map(len, parts)))
        for number, part in enumerate(parts, 1):
            self.assert_same_bytes(self.export(joined, "--stream", number), part)

    def test_joined_captures_need_a_choice(self):
        output = self.scratch() / "out.bin"
        joined = TINY.read_bytes() * 2
        complaint = self.refusal("export", "-f", "raw", "-o", output, "-", stdin=joined)
        self.assertIn("--stream", complaint)
        self.assertFalse(output.exists())

    def test_damage_is_kept_byte_for_byte(self):
        data = TINY.read_bytes()
        for damaged in (CUT.read_bytes(), GARBAGE + data, data + GARBAGE, data[100:]):
            self.assert_same_bytes(self.export(damaged, status=1), damaged)
