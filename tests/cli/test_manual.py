"""The manual page, held to the code."""

import re
import unittest

from support import ROOT


class Manual(unittest.TestCase):
    def test_it_lists_every_rule_with_its_severity(self):
        header = (ROOT / "src/base/problem.h").read_text()
        rules = re.findall(r'X\(\w+, "([^"]+)", TLD_(\w+)\)', header)
        section = (ROOT / "man/tldecode.1").read_text().split(".Sh RULES\n")[1].split("\n.Sh ")[0]
        self.assertIn(("cut-packet", "ERROR"), rules)
        self.assertCountEqual(
            re.findall(r"^\.It Cm (\S+) Pq (\w+)$", section, re.MULTILINE),
            [(name, severity.lower()) for name, severity in rules],
        )
