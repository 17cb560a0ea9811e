"""A stream longer than 4 GiB, whose offsets do not fit a 32-bit size_t or off_t."""

import os
import struct

from support import TINY, ToolTest, packet_spans

STREAM = TINY.read_bytes()
SPANS = list(packet_spans(STREAM))
LAST_PACKET = SPANS[-1][0]

UNKNOWN_FAMILY = 40 << 26
FILLER_PAYLOAD = 1 << 20  # a run of longer ones would be taken for damage
FILLER_SIZE = 8 + FILLER_PAYLOAD
FILLERS = 4097
GAP = FILLERS * FILLER_SIZE


def shifted(offset):
    return offset + GAP if offset >= LAST_PACKET else offset


class Large(ToolTest):
    def setUp(self):
        """The capture with packets of zeros before its last, as holes that take no disk."""
        self.assertGreater(GAP, 1 << 32)
        self.path = self.scratch() / "large.bin"
        with self.path.open("wb") as file:
            file.write(STREAM[:LAST_PACKET])
            for _ in range(FILLERS):
                file.write(struct.pack("<II", UNKNOWN_FAMILY, FILLER_PAYLOAD))
                file.seek(FILLER_PAYLOAD, os.SEEK_CUR)
            file.write(STREAM[LAST_PACKET:])

    def messages(self, path):
        return [line for line in self.jsonl("dump", path) if "message" in line]

    def test_packet_offsets_and_stream_size(self):
        tables = self.json("show", "-t", "streams,packets", self.path)
        self.assertEqual([row["bytes"] for row in tables["streams"]], [len(STREAM) + GAP])
        fillers = range(LAST_PACKET, LAST_PACKET + GAP, FILLER_SIZE)
        expected = sorted([*fillers, *(shifted(offset) for offset, _ in SPANS)])
        self.assert_same([row["offset"] for row in tables["packets"]], expected)

    def test_message_offsets(self):
        expected = [{**m, "offset": shifted(m["offset"])} for m in self.messages(TINY)]
        self.assertGreater(expected[-1]["offset"], 1 << 32)
        self.assert_same(self.messages(self.path), expected)
