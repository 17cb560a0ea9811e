"""The trace library under dlopen(), where musl allows it no thread-local storage of a fixed place."""

import os
import subprocess
import unittest
from pathlib import Path

from support import PATIENCE_SECONDS, ROOT, ToolTest, pick

PROGRAMS = Path(os.environ.get("TLD_PROGRAMS", ROOT / "build"))
LIBRARY = PROGRAMS / ".libs/libtldecode-trace.so"


@unittest.skipUnless(LIBRARY.exists(), "built without shared libraries")
class Dlopen(ToolTest):
    def test_threads_from_before_and_after_the_loading_are_traced(self):
        capture = self.scratch() / "trace.bin"
        command = [PROGRAMS / "tests/trace/plugin_host", LIBRARY, capture]
        subprocess.run(command, check=True, timeout=PATIENCE_SECONDS)
        rows = self.rows("layers", "report", capture)
        self.assertCountEqual(pick(rows, "layer", "count"), [("old thread", 1), ("new thread", 1)])
