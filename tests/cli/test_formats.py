"""Each format, read back by a parser that is not ours, gives the labels that Arm's decoder found."""

import re
import shutil
import unittest

from readers import SEPARATED, parse_csv, parse_markdown
from support import (
    AWKWARD_NAMES,
    CAPTURES,
    CONVNET,
    NAMES,
    TINY,
    ToolTest,
    for_each_capture,
    records,
)

HEADER = ["guid", "value"]


def labels(capture):
    return [row[1:] for row in records(capture, "label")]


class ForPrograms(ToolTest):
    @for_each_capture(AWKWARD_NAMES)
    def separated(self, capture):
        for name, parse in SEPARATED.items():
            text = self.text(capture, "-t", "labels", "-f", name, "--verbatim")
            self.assert_same(parse(text), [HEADER, *labels(capture)])

    @for_each_capture(AWKWARD_NAMES)
    def json_and_jsonl(self, capture):
        expected = [dict(zip(HEADER, label)) for label in labels(capture)]
        self.assert_same(self.rows("labels", capture), expected)
        lines = self.jsonl(capture, "-t", "labels")
        self.assert_same(lines, [{"table": "labels", **row} for row in expected])

    def test_formulas_are_guarded(self):
        expected = [[guid, re.sub(r"^(?=[-=+@\t\r])", "'", text)] for guid, text in labels(NAMES)]
        self.assertNotEqual(expected, labels(NAMES))
        for name, parse in SEPARATED.items():
            text = self.text(NAMES, "-t", "labels", "-f", name, "--no-header")
            self.assert_same(parse(text), expected)

    def test_missing_field_is_null_or_empty(self):
        old = CAPTURES / "armnn-20.05/tiny.bin"
        self.assertEqual({row["name_guid"] for row in self.rows("event-classes", old)}, {None})
        text = self.text(old, "-t", "event-classes", "-f", "csv", "--no-header")
        self.assertEqual({row[1] for row in parse_csv(text)}, {""})

    def test_any_bytes_give_valid_utf8(self):
        capture = self.file_of(TINY.read_bytes().replace(b"relu", b"r\xff\xc3u"))
        for name in ("table", "csv", "tsv", "json", "jsonl", "markdown"):
            self.assertRegex(self.text(capture, "-t", "labels", "-f", name), r"r\S{2,}u\b")
        self.assertRegex(self.text("dump", capture), r"r\S{2,}u\b")


class ForPeople(ToolTest):
    @unittest.skipUnless(shutil.which("cmark-gfm"), "needs cmark-gfm")
    def test_markdown(self):
        header, *rows = parse_markdown(self.text(NAMES, "-t", "labels", "-f", "markdown"))
        self.assertEqual(header, HEADER)
        self.assertEqual(len(rows), len(labels(NAMES)))
        for (guid, text), row in zip(labels(NAMES), rows):
            if len(text) < 40 and text.isprintable():
                self.assertEqual([row[0], row[1].strip()], [guid, text.strip()])

    def test_names_stand_beside_guids(self):
        self.assert_mentions(self.text(CONVNET, "-t", "entities,events"), "conv1", "start_of_life")

    def test_columns_line_up(self):
        lines = self.text(TINY, "-t", "labels", "--no-header").splitlines()
        self.assertEqual([line.split() for line in lines], labels(TINY))
        self.assertEqual(len({line.rindex(" ") for line in lines}), 1)

    def test_long_name_leaves_other_rows_narrow(self):
        lines = self.text(CAPTURES / "armnn-20.08/name-longest.bin").splitlines()
        self.assertGreater(len(lines), 100)
        self.assertLess(max(len(line) for line in lines), 300)

    @for_each_capture(AWKWARD_NAMES)
    def control_characters_are_escaped(self, capture):
        for command in (["show"], ["show", "-f", "markdown"], ["dump"]):
            text = self.text(*command, capture)
            self.assertIn("CpuRef", text)
            self.assertNotRegex(text, r"[\x00-\x09\x0b-\x1f\x7f]")

    def test_colour_only_on_request(self):
        plain, coloured = self.text(TINY), self.text(TINY, "--color", "always")
        self.assertNotEqual(coloured, plain)
        self.assertEqual(re.sub(r"\x1b\[[0-9;]*m", "", coloured).split(), plain.split())
