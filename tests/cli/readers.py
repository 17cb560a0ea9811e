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


def parse_markdown(text):
    html = subprocess.check_output(["cmark-gfm", "-e", "table"], input=text, text=True)
    rows = ElementTree.fromstring(f"<body>{html}</body>").iter("tr")
    return [["".join(cell.itertext()) for cell in row] for row in rows]


SEPARATED = {"csv": parse_csv, "tsv": parse_tsv}
