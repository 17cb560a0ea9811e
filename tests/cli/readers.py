"""Reads the tool's formats back, with parsers that are not the tool's own."""

import csv
import io
import re
import subprocess
from xml.etree import ElementTree

TSV_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "\\": "\\"}


def parse_csv(text):
    return list(csv.reader(io.StringIO(text, newline=""), strict=True))


def parse_tsv(text):
    return [
        [re.sub(r"\\(.)", lambda match: TSV_ESCAPES[match[1]], cell) for cell in line.split("\t")]
        for line in text.split("\n")[:-1]
    ]


def render_markdown(text):
    command = ["cmark-gfm", "-e", "table", "-e", "autolink"]
    html = subprocess.check_output(command, input=text, encoding="utf-8")
    return ElementTree.fromstring(f"<body>{html}</body>")


def visible_text(element):
    return "".join(element.itertext()).replace("\N{WORD JOINER}", "")


def parse_markdown(text):
    return [[visible_text(cell) for cell in row] for row in render_markdown(text).iter("tr")]


SEPARATED = {"csv": parse_csv, "tsv": parse_tsv}
