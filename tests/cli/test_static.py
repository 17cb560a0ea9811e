"""The static program as on a bare board: in a root that has no C library for it, and no /etc.
Where changing the root is not allowed, it runs in a folder of the machine's own.

TLD_STATIC names it, and TLD_EMULATOR the qemu-user that it needs, if any.
"""

import gzip
import lzma
import os
import re
import shutil
import signal
import subprocess
import sys
import unittest
import uuid
from pathlib import Path

from replay import send
from support import CAPTURES, CONVNET, ToolTest, layer_answers, pick, wait_until, zstd

STATIC = os.environ["TLD_STATIC"]
EMULATOR = os.environ.get("TLD_EMULATOR")
UNSHARE = ["unshare", *(["--map-root-user"] if os.geteuid() else [])]
CAN_CHANGE_ROOT = subprocess.call([*UNSHARE, "--root=/", "true"], stderr=subprocess.DEVNULL) == 0
FIGURES = ("layer", "count", "total_ns", "min_ns", "max_ns")
TRACE = '[{"ph": "X", "name": "\u00e9\U0001f600", "ts": 1, "dur": 2.5}]'


def files_of(emulator):
    """It and its own libraries, which are for another processor than the program under test."""
    libraries = subprocess.run(["ldd", emulator], capture_output=True, text=True).stdout
    return [emulator, *re.findall(r"/\S+", libraries)]


class Static(ToolTest):
    def setUp(self):
        self.root = self.scratch()
        shutil.copy(STATIC, self.root / "tldecode")
        emulator = [shutil.which(EMULATOR)] if EMULATOR else []
        for file in files_of(*emulator) if emulator else []:
            copy = self.root / Path(file).relative_to("/")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
        self.on_host = ["env", "-C", str(self.root), *emulator, "./tldecode"]
        self.tool = [*UNSHARE, f"--root={self.root}", *emulator, "./tldecode"] if CAN_CHANGE_ROOT else self.on_host

    def layers(self, data, *options):
        return pick(self.rows("layers", "report", *options, "-", stdin=data), *FIGURES)

    def assert_is_convnet(self, data):
        self.assertCountEqual(self.layers(data), pick(layer_answers(CONVNET), *FIGURES))

    def record(self, play, *options):
        with self.running("record", "-o", "run.bin", *options) as recorder:
            wait_until(lambda: recorder.poll() is not None or play())
            recorder.send_signal(signal.SIGINT)
            self.assertEqual(recorder.wait(), 0, recorder.stderr.read())
        self.assertEqual((self.root / "run.bin").read_bytes(), CONVNET.read_bytes())

    def test_record_and_then_report(self):
        name = f"tldecode-test-{uuid.uuid4().hex}"

        def play():
            try:
                send(name, CONVNET.read_bytes(), [])
            except ConnectionRefusedError:
                return False
            return True

        self.record(play, "--socket", name)
        rows = self.rows("layers", "report", "run.bin")
        self.assertCountEqual(pick(rows, *FIGURES), pick(layer_answers(CONVNET), *FIGURES))
        self.assertIn("conv1", self.text("run.bin"))

    def test_record_starts_the_application(self):
        self.tool = self.on_host  # the application needs Python
        name = f"tldecode-test-{uuid.uuid4().hex}"
        (self.root / "queue").write_text(str(CONVNET))
        application = (sys.executable, "-B", Path(__file__).resolve().with_name("replay.py"), name, "queue")
        with self.running("record", "-o", "run.bin", "--socket", name, "--", *application) as recorder:
            self.assertEqual(recorder.wait(), 0, recorder.stderr.read())
        self.assertEqual((self.root / "run.bin").read_bytes(), CONVNET.read_bytes())

    def test_compressed(self):
        for compress in (gzip.compress, lzma.compress, zstd):
            self.assert_is_convnet(compress(CONVNET.read_bytes()))

    def test_pcap_with_a_filter(self):
        pcap = (CAPTURES / "pcap/ethernet-ipv4.pcap").read_bytes()
        stream = (CAPTURES / "pcap/ethernet-ipv4.stream1.bin").read_bytes()
        self.assertEqual(self.layers(pcap, "--filter", "tcp and host 127.0.0.1"), self.layers(stream))

    def test_streamline(self):
        capture = CAPTURES / "streamline/gator-9.7/annotated.apc"
        shutil.copytree(capture, self.root / capture.name)
        rows = self.rows("layers", "report", capture.name)
        self.assertCountEqual(pick(rows, *FIGURES), pick(layer_answers(capture.with_suffix(".stream1.bin")), *FIGURES))

    def test_json_in_each_encoding(self):
        profile = (CAPTURES / "json/convnet.json").read_text()
        expected = self.layers(profile.encode())
        self.assertTrue(expected)
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            self.assertEqual(self.layers(f"\ufeff{profile}".encode(encoding)), expected)
            self.assertEqual(self.layers(f"\ufeff{TRACE}".encode(encoding)), [("\u00e9\U0001f600", 1, 2500, 2500, 2500)])

    def test_what_it_lacks_is_named(self):
        said = self.refusal("record", "--inject", "-o", "run.bin", "--", "./tldecode")
        self.assert_mentions(said, "--inject", "static", "m_EnableProfiling")
        self.assertFalse((self.root / "run.bin").exists())
        said = self.refusal("export", "-f", "sqlite", "-", stdin=CONVNET.read_bytes())
        self.assert_mentions(said, "built without SQLite")


if __name__ == "__main__":
    unittest.main()
