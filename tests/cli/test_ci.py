"""What a CI job relies on: folders, a verdict in the log, JUnit names, comments and the recipe."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from readers import render_markdown, visible_text
from streams import Stream
from support import (
    CAPTURES,
    CONVNET,
    ENVIRONMENT,
    KILLED,
    PATIENCE_SECONDS,
    ROOT,
    TINY,
    TOOL,
    ToolTest,
)

BASE, SLOW = CAPTURES / "repeats/base", CAPTURES / "repeats/slow"
FORMATS = ("table", "markdown", "csv", "tsv", "json", "jsonl", "junit")
TIMES = [(f"conv{number}", 100_000) for number in range(10)]


def run_of(*networks, inferences=30):
    """A capture of chains, each a list of (layer, time)."""
    stream = Stream()
    for layers in networks:
        network = stream.network(*(name for name, _ in layers))
        for inference in range(inferences):
            network.infer(*(time + inference for _, time in layers))
    return bytes(stream)


def slowed(layers, *names, factor=4):
    return [(name, time * factor if name in names else time) for name, time in layers]


class Folders(ToolTest):
    def folder_of(self, *captures):
        folder = self.scratch()
        for capture in captures:
            shutil.copy(capture, folder)
        return folder

    def test_a_folder_is_its_files(self):
        folder = self.folder_of(TINY, KILLED)
        problems = self.rows("problems", "check", folder, status=1)
        self.assertEqual(problems, self.rows("problems", "check", *folder.iterdir(), status=1))
        self.assertEqual({row["file"] for row in problems}, {str(folder / KILLED.name)})

    def test_folders_and_files_mix(self):
        self.assertEqual(self.run_tool("check", BASE, TINY, SLOW).stderr.count(": ok"), 9)

    def test_an_earlier_output_is_passed_over(self):
        folder = self.folder_of(TINY)
        for _ in range(2):
            log = self.run_tool("check", folder, "-o", folder / "check.txt").stderr
            self.assertIn("1 capture ", log)

    def test_a_capture_is_not_replaced(self):
        folder = self.folder_of(TINY, CONVNET)
        self.assertIn("is the input", self.refusal("check", folder, "-o", folder / TINY.name))
        self.assertEqual((folder / TINY.name).read_bytes(), TINY.read_bytes())

    def test_an_empty_folder_is_an_error(self):
        self.assertIn("no captures", self.refusal("check", TINY, self.scratch()))


class Log(ToolTest):
    def logs(self, *arguments, status):
        output = self.scratch() / "output"
        for form in FORMATS:
            with self.subTest(form):
                yield self.run_tool(*arguments, "-f", form, "-o", output, status=status).stderr

    def test_a_failed_diff_says_why(self):
        for log in self.logs("diff", BASE, SLOW, status=1):
            self.assertRegex(log, r"FAIL on .*layer")
            self.assertEqual(log.count("conv2a is slower"), 1)

    def test_a_failed_check_says_why(self):
        for log in self.logs("check", TINY, KILLED, status=1):
            self.assert_mentions(log, "FAIL on unfinished-inference, in 1 of 2", KILLED.name)

    def test_an_unreadable_file_is_no_pass(self):
        for log in self.logs("check", TINY, self.file_of(b"no capture"), status=2):
            self.assertIn("FAIL on unreadable", log)

    def test_a_pass_is_said_too(self):
        for arguments in (("check", TINY), ("diff", BASE, BASE)):
            for log in self.logs(*arguments, status=0):
                self.assertIn("tldecode: PASS", log)

    def test_quiet_has_no_verdict(self):
        self.assertEqual(set(self.logs("diff", "-q", BASE, SLOW, status=1)), {""})
        self.assertEqual(set(self.logs("check", "-q", TINY, status=0)), {""})

    def test_a_flood_of_failures_is_counted(self):
        capture = self.file_of(run_of(TIMES, TIMES))
        for log in self.logs("check", capture, "--budget", "*:max<1ns", status=1):
            self.assertIn("and 8 more", log)


class JUnit(ToolTest):
    def failures(self, *arguments):
        """The class and name of each failure. No two cases share both."""
        root = ElementTree.fromstring(self.text(*arguments, "-f", "junit", status=1))
        keys = {case: (case.get("classname"), case.get("name")) for case in root.iter("testcase")}
        self.assertEqual(len(set(keys.values())), len(keys), keys.values())
        return [keys[case] for case in root.findall(".//testcase[failure]")]

    def test_a_class_has_no_dot_and_tells_the_files_apart(self):
        classes = [name for name, _ in self.failures("check", BASE, "--min-inferences", "1000")]
        self.assertEqual(len(set(classes)), 4)
        self.assertNotIn(".", "".join(classes))

    def test_files_of_one_class_stay_apart(self):
        folder = self.scratch()
        for name in ("a.bin", "a_bin"):
            shutil.copy(KILLED, folder / name)
        self.assertEqual(len(self.failures("check", folder, folder / "a.bin")), 3)

    def test_a_budget_keeps_its_name_whatever_else_fails(self):
        capture = self.scratch() / "run.bin"
        layers = [*TIMES, ("it is a twin", 100_000), ("it is a twin", 100_000)]
        budgets = ("--budget", "*:median<200us", "--budget", "*:median<250us")
        capture.write_bytes(run_of(layers, slowed(layers, "it is a twin")))
        few = self.failures("check", capture, *budgets)
        capture.write_bytes(run_of(*[slowed(layers, "conv1", "it is a twin", factor=9)] * 2))
        many = self.failures("check", capture, *budgets)
        self.assertEqual((len(few), len(many)), (4, 12))
        self.assertLess(set(few), set(many))
        for _, name in few:
            self.assertRegex(name, r"network 2: .* it is a twin #\d+ is over the budget")

    def test_an_offset_is_in_the_message_and_not_the_name(self):
        capture = self.scratch() / "run.bin"
        names = []
        for inferences in (10, 20):
            capture.write_bytes(run_of(TIMES, inferences=inferences)[:-3])
            names.append(self.failures("check", capture))
        self.assertEqual(*names)
        self.assertRegex(self.text("check", capture, "-f", "junit", status=1), r"bin: offset \d")

    def test_a_slower_layer_is_named_with_its_network(self):
        other = [*TIMES, ("pool", 100_000)]
        base = self.file_of(run_of(TIMES, other))
        new = self.file_of(run_of(slowed(TIMES, "conv3"), slowed(other, "conv3")))
        self.assertEqual(
            self.failures("diff", base, new, "--fail-on", "layer"),
            [("layer", "network 1, conv3"), ("layer", "network 2, conv3")],
        )

    def test_many_changes_and_notes_stay_apart(self):
        lost = CAPTURES / "damaged/packets-lost.bin"
        self.assertTrue(self.failures("diff", CONVNET, TINY))
        self.assertTrue(self.failures("diff", lost, lost))


@unittest.skipUnless(shutil.which("cmark-gfm"), "needs cmark-gfm")
class Markdown(ToolTest):
    NAMES = (
        *"#5 @inference org/repo#7 GH-5 gh-6 !5 ~bug %v1 &5 $5 JIRA-12".split(),
        *"Conv2D:100:5 a:smile:b https://example.com www.example.com me@example.com".split(),
    )
    # What the forges look for once the page is rendered, after their manuals.
    LINKED = r"[#@!~%&$]\w|(?i:gh)-\d|[A-Z]{2}-\d|:(100|smile):"

    def page(self, *arguments, status=0):
        page = render_markdown(self.text(*arguments, "-f", "markdown", status=status))
        self.assertEqual(page.findall(".//a"), [])
        self.assertNotRegex("".join(page.itertext()), self.LINKED)
        return visible_text(page)

    def test_a_name_reads_as_it_is_and_links_nowhere(self):
        for name in self.NAMES:
            with self.subTest(name):
                layers = [(name, 200_000), *TIMES]
                base, new = self.file_of(run_of(layers)), self.file_of(run_of(slowed(layers, name)))
                self.assertIn(name, self.page("show", new))
                self.assertIn(name, self.page("report", new))
                self.assertIn(f"{name} is slower", self.page("diff", base, new, status=1))
                self.assertIn(name, self.page("check", new, "--budget", "*:max<1ns", status=1))

    def test_the_tools_own_words_link_nowhere(self):
        twins = self.file_of(run_of([*TIMES, *TIMES]))
        budgets = ("--budget", "@inference:max<1ns", "--budget", "conv4:max<1ns")
        page = self.page("check", twins, *budgets, status=1)
        self.assert_mentions(page, "'@inference:max<1ns'", "conv4 #5")
        self.page("report", twins)
        self.page("diff", twins, TINY, status=1)

    def test_check_leads_with_its_verdict(self):
        self.assertRegex(self.page("check", TINY), r"^PASS")
        self.assertRegex(self.page("check", KILLED, status=1), r"^FAIL on unfinished-inference")


class Recipe(ToolTest):
    """The script in docs/ci.md, with programs that copy a capture."""

    def setUp(self):
        self.folder = self.scratch()
        outline = self.text("export", "-f", "outline", self.file_of(run_of(TIMES)))
        (self.folder / "model.outline").write_text(outline)

    def job(self, new, base=run_of(TIMES), status=1):
        """The log and the comment. With None for a side, its program fails."""
        for name, capture in (("bench-base", base), ("bench-new", new)):
            action = "exit 1" if capture is None else f'cp "{self.file_of(capture)}" "$1"'
            (self.folder / name).write_text(f"#!/bin/sh\n{action}\n")
            (self.folder / name).chmod(0o755)
        (script,) = re.findall(r"```sh\n(#!/bin/sh.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)
        result = subprocess.run(
            ["sh", "-c", script],
            cwd=self.folder,
            env={**ENVIRONMENT, "PATH": f"{Path(TOOL).resolve().parent}:{os.environ['PATH']}"},
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        comment = (self.folder / "comment.md").read_text(encoding="utf-8")
        self.assertIn("FAIL" if status else "PASS", comment)
        self.assertNotIn("PASS" if status else "FAIL", comment)
        return result.stderr, comment

    def assert_fails_for(self, reason, *sides):
        for text in self.job(*sides):
            self.assert_mentions(text, "FAIL", reason)

    def test_a_pass_has_both_verdicts(self):
        for text in self.job(run_of(TIMES), status=0):
            self.assertEqual(text.count("PASS"), 2)
        for report in ("check.xml", "diff.xml"):
            self.assertEqual(ElementTree.parse(self.folder / report).getroot().get("failures"), "0")

    def test_only_diff_fails(self):
        self.assert_fails_for("conv3 is slower", run_of(slowed(TIMES, "conv3")))

    def test_only_a_budget_fails(self):
        heavy = run_of(slowed(TIMES, "conv3", factor=200))
        self.assert_fails_for("over-budget", heavy, heavy)

    def test_too_few_inferences(self):
        self.assert_fails_for("too-few-inferences", run_of(TIMES, inferences=29))

    def test_both_fail(self):
        for text in self.job(run_of([*TIMES, ("pool", 100_000)])):
            self.assert_mentions(text, "on outline-differs", "on structure")

    def test_a_gate_that_is_left_out_fails_nothing(self):
        self.job(run_of([(name, 2 * time) for name, time in TIMES]), status=0)

    def test_a_command_that_cannot_run(self):
        self.assertIn("base/1.bin", self.job(run_of(TIMES), b"no capture")[0])
        (self.folder / "model.outline").unlink()
        self.assertIn("model.outline", self.job(run_of(TIMES))[0])

    def test_nothing_is_left_of_an_earlier_pass(self):
        self.job(run_of(TIMES), status=0)
        self.job(None)
        self.assertEqual(list(self.folder.glob("*.xml")), [])
