"""Inputs compressed with gzip, zstd or xz."""

import gzip
import lzma
import struct

from support import CAPTURES, CONVNET, TINY, ToolTest, needs, zstd

STREAM = CONVNET.read_bytes()


class Compression:
    """What holds for every format. A subclass describes one."""

    def export(self, packed, **expected):
        return self.run_tool("export", "-f", "raw", self.file_of(packed), **expected)

    def assert_unpacks(self, packed, stream=STREAM):
        result = self.export(packed)
        self.assert_same_bytes(result.stdout, stream)
        self.assertEqual(result.stderr, "")

    def assert_damaged(self, packed):
        result = self.export(packed, status=1)
        self.assert_mentions(result.stderr, self.name)
        return result.stdout

    def test_raw_stream(self):
        self.assert_unpacks(self.compress(STREAM))

    def test_from_a_pipe(self):
        piped = self.text("dump", "-", stdin=self.compress(STREAM))
        self.assert_same_bytes(piped, self.text("dump", CONVNET))

    def test_pcap_and_pcapng(self):
        for capture in CAPTURES / "pcap/ethernet-ipv4.pcap", CAPTURES / "pcap/dumpcap.pcapng":
            stream = capture.with_suffix(".stream1.bin").read_bytes()
            self.assert_unpacks(self.compress(capture.read_bytes()), stream)

    def test_members_may_end_anywhere_or_be_empty(self):
        parts = b"", STREAM[:3], b"", STREAM[3:50001], STREAM[50001:], b""
        self.assert_unpacks(b"".join(map(self.compress, parts)))

    def test_joined_files_are_separate_streams(self):
        path = self.file_of(self.compress(TINY.read_bytes()) + self.compress(STREAM))
        sizes = [row["bytes"] for row in self.rows("streams", "show", path)]
        self.assertEqual(sizes, [TINY.stat().st_size, len(STREAM)])

    def test_cut_trailer_is_damage_and_loses_no_data(self):
        packed = self.compress(STREAM)
        for missing in range(1, self.trailer_size + 1):
            with self.subTest(missing=missing):
                self.assert_same_bytes(self.assert_damaged(packed[:-missing]), STREAM)

    def test_corrupt_trailer_is_damage_and_loses_no_data(self):
        for back in range(1, self.trailer_size + 1):
            with self.subTest(back=back):
                packed = bytearray(self.compress(STREAM))
                packed[-back] ^= 0x55
                self.assert_same_bytes(self.assert_damaged(packed), STREAM)

    def test_cut_trailer_around_a_pcap_is_damage(self):
        self.assert_damaged(self.compress((CAPTURES / "pcap/cooked-v2.pcap").read_bytes())[:-1])

    def test_cut_member_keeps_what_came_before(self):
        second = self.compress(STREAM[50000:])
        kept = self.assert_damaged(self.compress(STREAM[:50000]) + second[: len(second) // 2])
        self.assertGreaterEqual(len(kept), 50000)
        self.assert_same_bytes(kept, STREAM[: len(kept)])

    def test_garbage_after_the_last_member_is_damage(self):
        packed = self.compress(STREAM) + b"this is not another member"
        self.assert_same_bytes(self.assert_damaged(packed), STREAM)

    def test_other_content_is_refused(self):
        self.assertTrue(self.refusal("dump", self.file_of(self.compress(b"Dear reader,\n" * 99))))

    def test_the_file_name_is_ignored(self):
        path = self.scratch() / f"capture.pcap.{self.suffix}"
        path.write_bytes(STREAM)
        self.assert_same_bytes(self.run_tool("export", "-f", "raw", path).stdout, STREAM)


@needs("zlib")
class Gzip(Compression, ToolTest):
    name, suffix, trailer_size = "gzip", "gz", 8
    compress = staticmethod(gzip.compress)


@needs("lzma")
class Xz(Compression, ToolTest):
    name, suffix, trailer_size = "xz", "xz", 12
    compress = staticmethod(lzma.compress)

    def test_padding_between_members(self):
        self.assert_unpacks(self.compress(STREAM[:99]) + bytes(8) + self.compress(STREAM[99:]))


@needs("zstd")
class Zstd(Compression, ToolTest):
    name, suffix, trailer_size = "zstd", "zst", 4
    compress = staticmethod(zstd)

    def test_skippable_frame_first_as_pzstd_writes(self):
        self.assert_unpacks(struct.pack("<III", 0x184D2A50, 4, 0) + self.compress(STREAM))
