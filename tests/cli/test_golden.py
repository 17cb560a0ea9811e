"""One test for each line of golden/TESTLIST."""

import shlex
from pathlib import Path

from support import CAPTURES, ToolTest, add_test, read_bytes

GOLDEN = Path(__file__).resolve().parent / "golden"


class Golden(ToolTest):
    def check(self, capture, expected, status, *options):
        output = self.run_tool(*options, capture, status=int(status), cwd=CAPTURES).stdout
        folder = CAPTURES if "/" in expected else GOLDEN
        self.assert_same_bytes(output, b"" if expected == "-" else read_bytes(folder / expected))


for line in (GOLDEN / "TESTLIST").read_text().splitlines():
    fields = shlex.split(line, comments=True)
    if fields:
        add_test(Golden, fields[0], Golden.check, *fields[1:])
