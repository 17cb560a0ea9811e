"""What is not read is named, with the next step."""

import bz2
import gzip
import io
import re
import shutil
import struct
import subprocess
import tarfile
import unittest

from support import CAPTURES, TINY, ToolTest, needs
from traffic import ETHERNET, RAW, Connection, ip, pcap, pcapng

STREAM = TINY.read_bytes()
V4 = Connection()
COMMANDS = ("show", "dump", "report", "export", "trend")


def tar_of(data, kind):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=kind) as tar:
        member = tarfile.TarInfo("runs/a.bin")
        member.size = len(data)
        tar.addfile(member, io.BytesIO(data))
    return archive.getvalue()


MALI = struct.pack("<IIBBI", 0x04000001, 26, 3, 8, 1) + struct.pack("<II", 0, 4) + b"ctx\0" * 3
FILES = [
    (MALI, "Mali", "ExecuteNetwork"),
    (struct.pack("<I", 28) + b"TFL3" + bytes(100), ".tflite", "record --inject"),
    (struct.pack("<I", 20) + b"ARMN" + bytes(100), ".armnn", "record --inject"),
    (b"\x7fELF\2\1\1" + bytes(100), "program", "record --inject"),
    (tar_of(STREAM, tarfile.GNU_FORMAT), "tar archive", "tar -xf"),
    (tar_of(STREAM, tarfile.PAX_FORMAT), "tar archive", "tar -xf"),
    (b"\x04\x22\x4d\x18\x64\x40\xa7" + STREAM, "lz4", "lz4 -dc"),
    (bz2.compress(STREAM), "bzip2", "bzip2 -dc"),
    (b"snoop\0\0\0" + struct.pack(">II", 2, 4) + STREAM, "snoop", "editcap -F pcap"),
    (b"SQLite format 3\0" + bytes(100), "SQLite", "sqlite3"),
    ((CAPTURES / "cases/onert-snpe.json").read_bytes(), "ONE", ".chrome.json"),
    ((CAPTURES / "cases/onert-table.table.md").read_bytes(), "ONE", ".chrome.json"),
]


class Foreign(ToolTest):
    def test_every_command_names_it_and_the_next_step(self):
        for data, *words in FILES:
            path = self.file_of(data)
            for command in COMMANDS:
                with self.subTest(words[0], command=command):
                    self.assert_mentions(self.run_tool(command, path, status=2).stderr, *words)
            self.assert_mentions(self.text("check", "-f", "json", path, status=2), *words)
            self.assert_mentions(self.refusal("report", "-", stdin=data), *words)

    @needs("zlib")
    def test_a_compressed_one_is_named_too(self):
        packed = gzip.compress(tar_of(STREAM, tarfile.GNU_FORMAT))
        self.assert_mentions(self.refusal("report", self.file_of(packed)), "tar archive")

    @needs("zlib")
    def test_zeros_after_a_gzip_member_are_no_damage(self):
        for count in (1, 5, 512, 200_000):
            path = self.file_of(gzip.compress(STREAM) + bytes(count))
            self.assertEqual(self.run_tool("export", "-f", "raw", path).stdout, STREAM)
        self.run_tool("check", "--strict", CAPTURES / "cases/zero-padded.gz")
        path = self.file_of(gzip.compress(STREAM) + bytes(9) + b"more")
        self.assert_mentions(self.run_tool("dump", path, status=1).stderr, "garbage follows")


class Pcap(ToolTest):
    def test_the_snap_length_is_blamed_only_if_packets_were_cut(self):
        other = list(map(ip, V4.whole(b"GET / HTTP/1.1\r\n" * 100)))
        whole = self.refusal("report", self.file_of(pcap(other, snap=4000)))
        self.assertIn("no TCP connection", whole)
        self.assertNotIn("snap", whole)
        cut = pcap(map(ip, V4.whole(STREAM)), snap=54)
        self.assert_mentions(self.refusal("report", self.file_of(cut)), "snap length", "-s 0")

    @unittest.skipUnless(shutil.which("tshark") and shutil.which("editcap"), "no tshark")
    def test_the_advice_on_unlike_interfaces_works_as_typed(self):
        twice = [packet for packet in map(ip, V4.whole(STREAM)) for _ in range(2)]
        for first, second in (
            ((ETHERNET, 65535), (RAW, 65535)),
            ((RAW, 65535), (ETHERNET, 65535)),
            ((ETHERNET, 65535), (ETHERNET, 2000)),
        ):
            folder = self.scratch()
            (folder / "IN").write_bytes(pcapng(twice, [first, second]))
            (command,) = re.findall("`(.*?)`", self.refusal("dump", folder / "IN"))
            subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
            self.assertEqual(self.run_tool("export", "-f", "raw", folder / "OUT").stdout, STREAM)


class FolderOfRuns(ToolTest):
    def test_a_file_that_is_no_capture_is_named_and_nothing_is_exported(self):
        folder, output = self.scratch(), self.scratch() / "all.json"
        (folder / "1.bin").write_bytes(STREAM)
        (folder / "notes.txt").write_text("first try\n")
        said = self.refusal("export", "-o", output, folder)
        self.assert_mentions(said, f"{folder}/notes.txt", "not an Arm NN capture")
        self.assertFalse(output.exists())
        (folder / "notes.txt").rename(folder / ".notes.txt")
        self.run_tool("export", "-o", output, folder)
        self.assertIn("1.bin", output.read_text())
