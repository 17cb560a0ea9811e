"""report -f html, as it shows in a browser: on a desk, on a phone and on paper."""

import shutil
import subprocess
import unittest

from browser import CHROMIUM, Browser
from pages import BLAZEFACE, GPU, HtmlTest, convnet_by, mobilenet
from support import CONVNET, NAMES, needs

PHONE = 390
SHOWN_NAMES = "all('.layers td.name b').filter(e => e.checkVisibility()).map(e => e.textContent)"


@unittest.skipUnless(CHROMIUM, "chromium is not on PATH")
@needs("json-c")
class InBrowser(HtmlTest):
    def setUp(self):
        self.browser = Browser()
        self.addCleanup(self.browser.close)

    def show(self, capture, **screen):
        self.browser.open(self.markup(capture), **screen)

    def models(self):
        return BLAZEFACE, GPU, NAMES, self.file_of(mobilenet())

    def press_on(self, element, key):
        self.browser.value(f"{element}.focus()")
        self.browser.press(key)

    def sort_by(self, heading, table=".layers"):
        self.press_on(f"all('{table} th button').find(b => b.textContent === '{heading}')", "Enter")

    def test_times_sort_by_value_and_then_in_reverse(self):
        self.show(CONVNET)
        self.sort_by("Max")
        self.assertEqual(self.browser.value(SHOWN_NAMES), convnet_by("max_ns")[::-1])
        self.browser.press(" ")
        self.assertEqual(self.browser.value(SHOWN_NAMES), convnet_by("max_ns"))

    def test_names_sort_from_a_to_z(self):
        self.show(CONVNET)
        self.sort_by("Max")
        self.sort_by("Layer")
        self.assertEqual(self.browser.value(SHOWN_NAMES), convnet_by("layer"))
        marked = self.browser.value("all('[aria-sort]').map(e => [e.textContent, e.ariaSort])")
        self.assertEqual(marked, [["Layer", "ascending"]])

    def test_every_table_shows_that_it_sorts_and_sorts(self):
        self.show(BLAZEFACE)
        self.browser.value("all('details').forEach(e => e.open = true)")
        kinds = self.browser.value("all('table').map(e => e.className)")
        self.assertEqual(set(kinds), {"operators", "layers", "tail", "kernels", "layer-kernels", "stages", "values"})
        marks = self.browser.value("all('th').map(e => getComputedStyle(one('button', e), '::after').content)")
        self.assertTrue(all("↕" in mark for mark in marks))
        for index, kind in enumerate(kinds):
            table = f"all('table')[{index}]"
            column = self.browser.value(f"one('td[data-value]', {table}).cellIndex")
            for order in ("first", "reversed"):
                self.press_on(f"all('th button', {table})[{column}]", "Enter")
                keys = self.browser.value(f"all('tbody tr', {table}).map(r => +r.cells[{column}].dataset.value)")
                known = [key for key in keys if key is not None]
                descending = self.browser.value(f"one('[aria-sort]', {table}).ariaSort") == "descending"
                self.assertEqual(keys[: len(known)], sorted(known, reverse=descending), (kind, order))

    def test_sorting_unfolds_and_returns_to_the_top(self):
        self.show(self.file_of(mobilenet()))
        self.sort_by("#")
        self.assertEqual(len(self.browser.value(SHOWN_NAMES)), 60)
        self.assertGreater(self.browser.value("const s = one('.layers').parentNode; s.scrollTop = 900; s.scrollTop"), 0)
        self.browser.value("all('.layers th')[3].click()")
        self.assertEqual(self.browser.value("one('.layers').parentNode.scrollTop"), 0)

    def test_folds_open_by_keyboard_and_need_no_script(self):
        self.show(BLAZEFACE, scripts=False)
        counts = [len(self.browser.value(SHOWN_NAMES))]
        self.press_on("one('.table:has(.layers) input')", " ")
        counts.append(len(self.browser.value(SHOWN_NAMES)))
        self.browser.press("Tab")
        self.browser.press(" ")
        self.assertEqual([*counts, len(self.browser.value(SHOWN_NAMES))], [10, 162 - 74, 162])

    def test_names_kernels_and_values_open_by_keyboard(self):
        for capture, selector, inside in (
            (self.file_of(mobilenet()), ".layers details", "p"),
            (BLAZEFACE, ".kernels details", "li"),
            (BLAZEFACE, "figure details", "td"),
        ):
            self.show(capture)
            visible = f"one('{selector} {inside}').checkVisibility()"
            self.assertFalse(self.browser.value(visible))
            self.press_on(f"one('{selector} summary')", "Enter")
            self.assertTrue(self.browser.value(visible))

    def test_a_screen_reader_has_a_name_for_each_chart(self):
        self.show(CONVNET)
        nodes = self.browser.call("Accessibility.getFullAXTree")["nodes"]
        names = [n["name"]["value"] for n in nodes if n.get("role", {}).get("value") == "image"]
        self.assertEqual(
            [name.partition(":")[0] for name in names],
            ["Latency over the run", "Distribution of latency", "A typical inference", "The slowest inference"],
        )

    def test_the_first_screen_has_the_top_operator_and_layers(self):
        self.show(BLAZEFACE)
        self.assertLess(self.browser.value("all('.layers tbody tr')[4].getBoundingClientRect().bottom"), 800)
        self.assertEqual(self.browser.value("all('.scroll').filter(e => e.scrollWidth > e.clientWidth).length"), 0)

    def test_a_phone_shows_each_name_with_its_share_and_time(self):
        for capture in self.models():
            self.show(capture, width=PHONE)
            self.browser.value("all('input').forEach(e => e.checked = true)")
            self.assertEqual(self.browser.value("document.documentElement.scrollWidth"), PHONE)
            edges = self.browser.value(
                """all('td.share').map(share => [share.previousSibling.getBoundingClientRect().left,
                    share.closest('.scroll').getBoundingClientRect().right -
                    share.nextSibling.getBoundingClientRect().right])"""
            )
            self.assertGreaterEqual(min(map(min, edges)), -1, capture.name)

    def test_a_name_stays_while_the_rest_scrolls(self):
        self.show(BLAZEFACE, width=PHONE)
        left, right = self.browser.value(
            """one('.layers').parentNode.scrollLeft = 9999;
            [one('.layers td.name').getBoundingClientRect().left,
             one('.layers td:last-child').getBoundingClientRect().right]"""
        )
        self.assertTrue(0 <= left < right <= PHONE)

    def test_no_text_on_a_phone_is_too_small_to_read(self):
        for capture in self.models():
            self.show(capture, width=PHONE)
            sizes = self.browser.value(
                """all('body :not(title)').filter(e => e.checkVisibility() && e.textContent && !e.matches('rect, path')).map(e =>
                    parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM ? Math.hypot(e.getScreenCTM().a, e.getScreenCTM().b) : 1))"""
            )
            self.assertGreaterEqual(min(sizes), 10, capture.name)

    @unittest.skipUnless(shutil.which("pdftotext"), "pdftotext is not on PATH")
    def test_a4_has_every_column(self):
        for capture in self.models():
            self.show(capture)
            rows = self.browser.value(
                """all('.layers tr').slice(0, 4).map(row =>
                    [...row.cells].slice(2).map(cell => cell.textContent).join(''))"""
            )
            pdf = self.browser.pdf()
            text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=pdf).decode()
            self.assertRegex(rows[0], "Median.*p95p99Max" if capture != NAMES else "Median")
            for row in rows:
                self.assertIn("".join(row.split()), "".join(text.split()), capture.name)
