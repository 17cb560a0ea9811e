"""Tables that fit the terminal, and the pager."""

import re
import subprocess

from streams import Stream
from support import CONVNET, CUT, TINY
from terminal import TerminalTest

MOBILENET = [
    f"MobilenetV2/expanded_conv_{block}/{step}/BatchNorm/FusedBatchNormV3;MobilenetV2/Conv2D"
    for block in range(1, 13)
    for step in ("expand", "depthwise", "project")
]


class ControlBytes(TerminalTest):
    def test_csv_and_tsv_spell_them_out_on_a_terminal_alone(self):
        stream = Stream()
        stream.network("a\x1b]0;title\x07\rb\x7f").infer(5)
        path = self.file_of(bytes(stream))
        for name in ("csv", "tsv"):
            for command in (("show", "-t", "labels"), ("report",), ("top",)):
                shown = "".join(self.shown(*command, "-f", name, "--limit", 99, path))
                self.assertIn(r"a\x1b]0;title\x07\rb\x7f", shown)
            self.assertIn("a\x1b]0;title\x07", self.text("report", "-f", name, path))

    def test_a_raw_stream_is_refused(self):
        shown = self.shown("export", "-f", "raw", TINY, status=2, size=(200, 24))
        self.assertEqual(len(shown), 1)
        self.assert_mentions(shown[0], "not for a terminal", "-o")


class Fitting(TerminalTest):
    def test_lesser_columns_make_way(self):
        command = ("report", CONVNET, "-t", "layers")
        self.assertEqual(self.shown(*command, size=(200, 24)), self.text(*command).splitlines())
        narrow = self.shown(*command, size=(70, 24))
        self.assertLessEqual(max(map(len, narrow)), 70)
        self.assertLessEqual({"layer", "total", "share", "p95"}, set(narrow[0].split()))
        self.assertFalse({"network", "backend", "count"} & set(narrow[0].split()))

    def test_chosen_columns_stay_and_their_text_is_shortened(self):
        stream = Stream()
        stream.network("input", "a" * 60, "output").infer(1, 500, 1)
        path = self.file_of(bytes(stream))
        lines = self.shown("report", path, "-t", "layers", "-c", "layer,min,max", size=(40, 24))
        self.assertEqual(lines[0].split(), ["layer", "min", "max"])
        self.assertEqual(len(lines[2]), 40)
        self.assertRegex(lines[2], r"^a+…a* +500 ns +500 ns$")

    def test_shortened_names_say_which_layer_they_are(self):
        stream = Stream()
        stream.network(*MOBILENET).infer(*range(100, 64, -1))
        path = self.file_of(bytes(stream))
        lines = self.shown("report", path, "-t", "layers")
        self.assertLessEqual(max(map(len, lines)), 80)
        for line, name in zip(lines[2:], MOBILENET, strict=True):
            self.assertIn(re.search(r"_\d+/...", name)[0], line)
        self.assert_mentions(self.text("report", path, "-t", "layers", "-f", "markdown"), *MOBILENET)


class Pager(TerminalTest):
    MARKING = "sed 's/^/paged: /'"

    def test_only_output_longer_than_the_screen_is_paged(self):
        command = (TINY, "-t", "labels")
        lines = self.text(*command).splitlines()
        self.assertEqual(self.shown(*command, size=(200, len(lines) + 1), PAGER=self.MARKING), lines)
        paged = self.shown(*command, size=(200, len(lines)), PAGER=self.MARKING)
        self.assertEqual(paged, [f"paged: {line}" for line in lines])

    def test_it_can_be_turned_off(self):
        whole = self.shown(CONVNET)
        self.assertEqual(self.shown(CONVNET, "--no-pager", PAGER=self.MARKING), whole)
        self.assertEqual(self.shown(CONVNET, PAGER=""), whole)

    def test_nothing_is_lost_for_want_of_a_pager(self):
        whole = self.shown(TINY)
        missing = self.shown(TINY, PAGER="no-such-pager")
        self.assertIn("no-such-pager", missing[0])
        self.assertEqual(missing[1:], whole)
        bare = self.scratch()
        (bare / "cat").symlink_to("/bin/cat")
        self.assertEqual(self.shown(TINY, PAGER=None, PATH=str(bare)), whole)

    def test_less_gets_gits_settings_unless_it_has_its_own(self):
        self.assertEqual(self.shown(TINY, PAGER="echo $LESS", LESS=None), ["FRX"])
        self.assertEqual(self.shown(TINY, PAGER="echo $LESS", LESS="S"), ["S"])

    def test_less_is_told_that_the_text_is_utf8(self):
        self.assertEqual(self.shown(TINY, PAGER="echo $LESSCHARSET", LESSCHARSET=None, LC_ALL="C"), ["utf-8"])
        self.assertEqual(self.shown(TINY, PAGER="echo $LESSCHARSET", LESSCHARSET="ascii"), ["ascii"])

    def test_quitting_early_keeps_the_exit_status(self):
        self.assertEqual(len(self.shown(CONVNET, PAGER="head -n 2")), 2)
        self.shown(CUT, PAGER="head -n 2", status=1)

    def test_messages_go_through_it_too(self):
        [message] = [line for line in self.shown("dump", CUT, PAGER=self.MARKING, status=1) if "error" in line]
        self.assertTrue(message.startswith("paged: tldecode: "))

    def test_a_live_dump_is_not_held_back(self):
        with subprocess.Popen(["cat", TINY], stdout=subprocess.PIPE) as source:
            lines = self.shown("dump", "-", stdin=source.stdout, PAGER=self.MARKING)
        self.assertEqual(lines, self.text("dump", TINY).splitlines())
