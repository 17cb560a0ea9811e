"""report -f html, as an HTML parser and a browser read it."""

import json
import os
import shutil
import subprocess
import unittest
from html.parser import HTMLParser

from support import (
    CAPTURES,
    CONVNET,
    CUT,
    NAMES,
    PATIENCE_SECONDS,
    ToolTest,
    for_each_capture,
    layer_answers,
    truth,
)

CHROMIUM = shutil.which("chromium")
TAGS = set(
    """html head meta title style body header h1 h2 h3 p span b i code small section div dl dt dd
    table thead tbody tr th td figure figcaption svg path polyline rect text footer script""".split()
)
ATTRIBUTES = set(
    """lang charset http-equiv content name class role style data-value viewbox d points x y width
    height transform""".split()
)


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.text, self.descendants = tag, dict(attributes), "", []

    def all(self, tag, kind=None):
        found = [e for e in self.descendants if e.tag == tag]
        return [e for e in found if not kind or kind in e.attributes.get("class", "").split()]

    @property
    def value(self):
        return float(self.attributes.get("data-value") or self.text)


class Parser(HTMLParser):
    """Builds a tree, and insists that every element is closed in order."""

    def __init__(self):
        super().__init__()
        self.open = [Element("document", [])]

    def handle_starttag(self, tag, attrs):
        element = Element(tag, attrs)
        for ancestor in self.open:
            ancestor.descendants.append(element)
        if tag != "meta":
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag, f"stray </{tag}>"

    def handle_data(self, data):
        for element in self.open:
            element.text += data


def parse(markup):
    parser = Parser()
    parser.feed(markup)
    (document,) = parser.open
    return document


def layer_rows(page):
    """The rows of every layer table, each a dictionary of cells by heading."""
    return [
        dict(zip((heading.text for heading in table.all("th")), row.all("td")))
        for table in page.all("table", "layers")
        for row in table.all("tr")[1:]
    ]


def names(page):
    return [row["Layer"].text for row in layer_rows(page)]


def convnet_by(key):
    return [layer["layer"] for layer in sorted(layer_answers(CONVNET), key=lambda x: x[key])]


class HtmlTest(ToolTest):
    def markup(self, *arguments, **options):
        return self.text("report", *arguments, "-f", "html", **options)

    def page(self, *arguments, **options):
        return parse(self.markup(*arguments, **options))


class Content(HtmlTest):
    @for_each_capture("armnn-*/*.bin", having=".layers.json")
    def times_match_the_answers(self, capture):
        rows = [row for row in layer_rows(self.page(capture)) if row["Runs"].value > 0]
        columns = {"Runs": "count", "Total": "total_ns", "Min": "min_ns", "Max": "max_ns"}
        medians = {tuple(row[c].value for c in columns): row["Median"].value for row in rows}
        expected = layer_answers(capture)
        self.assertEqual(len(rows), len(expected))
        for layer in expected:
            median = medians[tuple(layer[key] for key in columns.values())]
            self.assertAlmostEqual(median, layer["median_ns"], delta=1)

    def test_the_heaviest_layer_is_first(self):
        self.assertEqual(names(self.page(CONVNET)), convnet_by("total_ns")[::-1])

    def test_charts_have_labelled_axes(self):
        figures = self.page(CONVNET).all("figure")
        self.assert_mentions(figures[0].text, "over the run", "Latency (ms)", "Inference")
        self.assert_mentions(figures[1].text, "Distribution", "Latency (ms)", "Inferences")
        self.assert_mentions(figures[2].text, "typical", "began (ms)", "conv1")
        self.assert_mentions(figures[3].text, "slowest", "began (ms)", "conv1")

    def test_the_distribution_holds_every_inference_that_is_not_skipped(self):
        page = self.page(CONVNET, "--skip", 3)
        counts = [int(bar.text.split()[0]) for bar in page.all("figure")[1].all("rect")]
        self.assertEqual(sum(counts), truth(CONVNET)["networks"][0]["inferences_ok"] - 3)
        self.assertIn("Skipped as warm-up: 3 inferences", page.text)

    def test_only_a_damaged_capture_has_a_banner(self):
        self.assertIn("damaged", self.page(CUT, status=1).all("p", "banner")[0].text)
        self.assertFalse(self.page(CONVNET).all("p", "banner"))

    def test_unattributed_time_is_shown_and_explained(self):
        page = self.page(CAPTURES / "damaged/network-missing.bin")
        self.assertIn("Unattributed", [term.text for term in page.all("dt")])
        self.assertIn("is unattributed", "".join(note.text for note in page.all("p", "note")))


class Safety(HtmlTest):
    @for_each_capture("armnn-20.08/name*.bin")
    def names_add_no_markup(self, capture):
        markup = self.markup(capture)
        page = parse(markup)
        self.assertLessEqual({e.tag for e in page.descendants}, TAGS)
        self.assertLessEqual({a for e in page.descendants for a in e.attributes}, ATTRIBUTES)
        self.assertEqual(len(page.all("script")), 1)
        self.assertNotRegex(markup, r"[\x00-\x09\x0b-\x1f\x7f]")

    def test_names_read_back_and_differ(self):
        shown = names(self.page(NAMES))
        self.assertEqual(len(set(shown)), len(shown))
        for name in ("<b>", "</script>&amp;", 'say "hi"', "it's", "%s%d", " lead and trail "):
            self.assertIn(name, shown)

    def test_long_names_are_cut(self):
        longest = max(names(self.page(CAPTURES / "armnn-20.08/name-longest.bin")), key=len)
        self.assertRegex(longest, r"^.{100,150}… #\d+$")

    def test_the_file_name_is_inert(self):
        path = self.scratch() / "<img src=x>\x1b.bin"
        path.write_bytes(CONVNET.read_bytes())
        page = self.page(path)
        self.assertFalse(page.all("img"))
        self.assertIn(r"<img src=x>\x1b.bin", page.all("header")[0].text)

    def test_nothing_comes_from_the_network(self):
        markup = self.markup("-", stdin=CONVNET.read_bytes())
        self.assertNotRegex(markup, r"//|url\(|@import|\b(src|href)=")
        metas = {m.attributes.get("http-equiv"): m for m in parse(markup).all("meta")}
        self.assertIn("default-src 'none'", metas["Content-Security-Policy"].attributes["content"])


@unittest.skipUnless(CHROMIUM, "chromium is not on PATH")
class Browser(HtmlTest):
    def after_clicking(self, *headings):
        """The page as Chromium holds it after a click on each of these headings."""
        folder = self.scratch()
        clicks = f"""<script>for (const name of {json.dumps(headings)})
            [...document.querySelectorAll('th button')].find(b => b.textContent === name).click()
            </script></body>"""
        path = folder / "report.html"
        path.write_text(self.markup(CONVNET).replace("</body>", clicks), encoding="utf-8")
        flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
            --disable-background-networking --disable-component-update --dump-dom""".split()
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [CHROMIUM, *flags, f"--user-data-dir={folder / 'profile'}", path.as_uri()]
        result = subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS)
        self.assertEqual(result.returncode, 0, result.stderr)
        return parse(result.stdout.decode())

    def test_times_sort_by_value_and_a_second_click_reverses_them(self):
        self.assertEqual(names(self.after_clicking("Max", "Max")), convnet_by("max_ns"))

    def test_names_sort_from_a_to_z(self):
        page = self.after_clicking("Max", "Layer")
        self.assertEqual(names(page), convnet_by("layer"))
        marked = [th for th in page.all("th") if "aria-sort" in th.attributes]
        self.assertEqual([(th.text, th.attributes["aria-sort"]) for th in marked],
                         [("Layer", "ascending")])
