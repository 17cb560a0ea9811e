"""report -f html, as an HTML parser reads it."""

import re

from pages import AARCH64, BLAZEFACE, GPU, MOBILENET, HtmlTest, convnet_by, mobilenet, model, parse
from streams import Stream
from support import (
    CAPTURES,
    CONVNET,
    CUT,
    NAMES,
    NO_TIMELINE,
    TINY,
    for_each_capture,
    layer_answers,
    needs,
    truth,
)

TAGS = set(
    """html head meta title style body header h1 h2 h3 p span b i code small section div dl dt dd
    table thead tbody tr th td figure figcaption svg path polyline rect text footer script
    details summary label input ul li""".split()
)
ATTRIBUTES = set(
    """lang charset http-equiv content name class role style data-value viewbox d points x y width
    height transform aria-label aria-hidden title type preserveaspectratio""".split()
)


def names(page):
    return [row["Layer"].name for row in page.rows("layers")]


def headings(page, kind):
    return [heading.text for heading in page.all("table", kind)[0].all("th")]


def values(element, *columns):
    return [tuple(row[column].value for column in columns) for row in element.rows("values")]


def slices(figure):
    """The title, and the left edge and width in percent, of each slice of the first track."""
    return [
        (e.attributes["title"], *map(float, re.findall(r"[\d.]+", e.attributes["style"])))
        for e in figure.all("div", "track")[0].all("span", "slice")
    ]


class Tables(HtmlTest):
    @for_each_capture("armnn-*/*.bin", having=".layers.json")
    def times_match_the_answers(self, capture):
        rows = [row for row in self.page(capture).rows("layers") if "Median" in row]
        rows = [row for row in rows if row["Median"].text != "–"]
        # A column that would only repeat the median is left out.
        shown = [[row.get(c, row["Median"]).value for c in ("Min", "Max", "Median")] for row in rows]
        expected = [[x["min_ns"], x["max_ns"], x["median_ns"]] for x in layer_answers(capture)]
        self.assertEqual(len(shown), len(expected))
        for ours, theirs in zip(sorted(shown), sorted(expected)):
            self.assertEqual(ours[:2], theirs[:2])
            self.assertAlmostEqual(ours[2], theirs[2], delta=1)

    def test_layers_rank_by_median(self):
        self.assertEqual(names(self.page(CONVNET)), convnet_by("median_ns")[::-1])
        preempted = model(["light", "heavy"], (10, 30, 5), (9000, 30, 5), (10, 30, 5))
        page = self.page("-", stdin=preempted)
        self.assertEqual(names(page), ["heavy", "light"])
        self.assertEqual([row["Share"].value for row in page.rows("layers")], [75, 25])
        tiles = {term.text: value.value for term, value in zip(page.all("dt"), page.all("dd"))}
        self.assertEqual((tiles["Median latency"], tiles["Overhead"]), (45, 5))

    @needs("json-c")
    def test_the_answer_leads(self):
        text = self.markup(GPU).partition("<body>")[2]
        marks = "Median latency", "cpuref-fallback", "<h3>Operators", "<h3>Layers", "<figure"
        places = [text.index(mark) for mark in marks]
        self.assertEqual(places, sorted(places))

    @needs("json-c")
    def test_a_layer_says_what_it_is(self):
        page = self.page(BLAZEFACE)
        first = page.rows("layers")[0]
        self.assertEqual(first["Layer"].all("small")[0].text, "1x128x128x3 → 1x64x64x24 · Float32 · GEMM")
        self.assertEqual(first["Operator"].text, "Convolution2d")
        macs = 64 * 64 * 24 * 5 * 5 * 3
        self.assertEqual(first["MACs"].value, macs)
        self.assertAlmostEqual(first["MAC/s"].value, macs * 1e9 / first["Median"].value, delta=1)
        self.assertTrue(first["p95"].value < first["p99"].value < first["Max"].value)
        self.assertEqual(page.rows("operators")[0]["Operator"].name, "Convolution2d")
        self.assertLessEqual({"load", "optimize"}, {row["Stage"].name for row in page.rows("stages")})

    @needs("json-c")
    def test_on_a_gpu_the_times_are_the_kernels(self):
        page = self.page(GPU)
        first = page.rows("layers")[0]
        kernels = [row for row in page.rows("layer-kernels") if row["#"].value == first["#"].value]
        self.assertAlmostEqual(sum(row["Median"].value for row in kernels) / first["Median"].value, 1, delta=0.1)

    @needs("json-c")
    def test_a_kernel_holds_its_layers(self):
        expected = {}
        for row in self.rows("layer-kernels", "report", BLAZEFACE):
            expected.setdefault(row["kernel"], set()).add(f"#{row['index']} {row['layer']}")
        shown = {
            row["Kernel"].name: {item.text.rsplit(" ", 2)[0] for item in row["Kernel"].all("li")}
            for row in self.page(BLAZEFACE).rows("kernels")
        }
        self.assertEqual(shown, expected)

    @needs("json-c")
    def test_kernels_from_another_run_have_no_times(self):
        page = self.page(AARCH64 / "convnet.bin", "--details", AARCH64 / "convnet-slow.json")
        self.assertEqual(headings(page, "kernels"), ["Kernel", "Layers"])
        self.assertIn("their times are not known", page.text)

    @needs("json-c")
    def test_loading_does_not_hide_the_stages_of_an_inference(self):
        within, before = self.page(GPU).all("table", "stages")
        self.assertNotIn("load", [cell.name for cell in within.all("td", "name")])
        self.assertEqual(before.all("td", "name")[0].name, "load")

    def test_a_fold_adds_up_what_it_hides(self):
        page = self.page("-", stdin=model("abcdefghijklm", [*[94] * 10, 30, 20, 10, 0]))
        self.assertEqual([row.all("td")[1].name for row in page.all("tr", "rest")], list("klm"))
        self.assertEqual(page.all("label")[0].text, " Show 3 more layers 60 ns in all, 6.0%")

    def test_columns_that_say_nothing_go(self):
        self.assertEqual(headings(self.page(TINY), "layers"), ["#", "Layer", "Share", "Median"])
        self.assertIn("Backend", headings(self.page(AARCH64 / "fallback.bin"), "layers"))
        self.assertFalse(self.page("-", stdin=mobilenet()).all("table", "operators"))

    def test_each_network_has_its_own_rows(self):
        stream = Stream()
        for name in ("first", "second"):
            stream.network(name).infer(10)
        sections = self.page("-", stdin=bytes(stream)).all("section")
        self.assertEqual([names(section) for section in sections], [["first"], ["second"]])


class Timelines(HtmlTest):
    def test_the_typical_inference_is_typical_in_its_layers(self):
        # Only the third has the median latency, but by two errors that cancel out.
        runs = (90, 90, 0), (99, 100, 0), (10, 190, 0), (104, 104, 0), (900, 100, 0)
        figure = self.page("-", stdin=model("ab", *runs)).figure("typical")
        self.assertIn("number 2,", figure.text)

    def test_the_two_share_a_scale_and_label_overhead(self):
        page = self.page("-", stdin=model("ab", (40, 50, 10), (40, 50, 10), (40, 950, 10)))
        self.assertEqual(
            slices(page.figure("typical")), [("Overhead: 10 ns", 9, 1), ("#1 a: 40 ns", 0, 4), ("#2 b: 50 ns", 4, 5)]
        )
        self.assertEqual(slices(page.figure("slowest"))[1], ("#1 a: 40 ns", 0, 4))
        self.assert_mentions(page.figure("typical").text, "Overhead, in no layer: 10 ns", "Enlarged")

    def test_the_largest_excess_is_named(self):
        usual = (500, 50, 10)
        for slow, culprit in (((510, 350, 10), "#2 b"), ((510, 50, 310), "overhead")):
            page = self.page("-", stdin=model("ab", usual, slow, usual))
            sentence = page.figure("slowest").all("p", "excess")[0].text
            self.assert_mentions(sentence, "310 ns longer", f"{culprit}: 300 ns beyond")
            first = page.rows("tail")[0]
            self.assertEqual((first["Layer"].name, first["Excess"].value), (culprit.split()[-1], 300))


class Charts(HtmlTest):
    def test_each_has_a_name_and_its_values(self):
        figures = self.page(CAPTURES / "cases/multiplier.bin").all("figure") + self.page(CONVNET).all("figure")
        self.assertGreater(len(figures), 4)
        for figure in figures:
            picture = next(e for e in figure.descendants if e.attributes.get("role") == "img")
            self.assertTrue(picture.attributes["aria-label"])
            self.assertTrue(figure.rows("values"))

    def test_the_values_of_a_short_run_are_its_inferences(self):
        page = self.page("-", stdin=model("a", (10, 1), (30, 1), (20, 1)))
        self.assertEqual(values(page.figure("over the run"), "Inference", "Latency"), [(1, 11), (2, 31), (3, 21)])
        self.assertEqual([low for low, in values(page.figure("Distribution"), "From")], [11, 21, 31])
        self.assertEqual(values(page.figure("slowest"), "Time", "Median"), [(30, 20)])

    def test_the_values_of_a_long_run_are_grouped(self):
        page = self.page("-", stdin=model("a", *((n, 0) for n in range(1, 121))))
        rows = values(page.figure("over the run"), "Inference", "To", "Min", "Mean", "Max")
        self.assertEqual(rows, [(n, n + 2, n, n + 1, n + 2) for n in range(1, 121, 3)])

    def test_one_inference_draws_only_its_timeline(self):
        (figure,) = self.page(TINY).all("figure")
        self.assertIn("The only inference", figure.text)

    def test_counters_that_say_nothing_go(self):
        stream = Stream()
        stream.counters("Inferences run", "idle", "watts")
        stream.sample(1000, 1, 0, 7)
        (figure,) = self.page("-", stdin=bytes(stream)).all("figure")
        self.assertIn("watts", figure.text)
        self.assertEqual(values(figure, "Value"), [(7,)])

    def test_charts_have_labelled_axes(self):
        figures = self.page(CONVNET).all("figure")
        self.assert_mentions(figures[0].text, "over the run", "Latency (ms)", "Inference")
        self.assert_mentions(figures[1].text, "Distribution", "Latency (ms)", "Inferences")
        self.assert_mentions(figures[2].text, "typical", "began (ms)", "conv1")
        self.assert_mentions(figures[3].text, "slowest", "began (ms)", "conv1")

    def test_the_distribution_holds_every_inference_that_is_not_skipped(self):
        page = self.page(CONVNET, "--skip", 3)
        counts = [int(bar.text.split()[0]) for bar in page.figure("Distribution").all("rect")]
        self.assertEqual(sum(counts), truth(CONVNET)["networks"][0]["inferences_ok"] - 3)
        self.assertIn("Skipped as warm-up: 3 inferences", page.text)


class Trouble(HtmlTest):
    def test_an_empty_capture_gives_its_cause(self):
        self.assertIn("m_TimelineEnabled", self.page(NO_TIMELINE).all("p", "note")[0].text)

    def test_a_network_that_never_ran_says_so(self):
        self.assertIn("No inference was recorded", self.page("-", stdin=model("ab")).text)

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

    def test_the_longest_name_is_shortened_and_can_be_opened(self):
        capture = CAPTURES / "armnn-20.08/name-longest.bin"
        whole = max((row["layer"] for row in self.rows("layers", "report", capture)), key=len)
        (cell,) = [row["Layer"] for row in self.page(capture).rows("layers") if row["Layer"].all("p")]
        self.assertLess(len(cell.name), 70)
        self.assertEqual(cell.all("p")[0].text, whole)

    def test_a_name_of_few_letters_and_much_markup_can_be_opened(self):
        name = "<>" * 30
        (row,) = self.page("-", stdin=model([name], (10, 0))).rows("layers")
        self.assertEqual(row["Layer"].all("p")[0].text, name)

    def test_shortened_names_differ(self):
        page = self.page("-", stdin=mobilenet())
        self.assertEqual(len(set(names(page))), 60)
        cells = [row["Layer"] for row in page.rows("layers")]
        self.assertCountEqual([(cell.all("p") or [cell])[0].text for cell in cells], MOBILENET)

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
