"""Where the output goes, and what happens when it cannot."""

import gzip
import os
import shutil
import signal
import subprocess

from support import CAPTURES, CONVNET, CUT, TINY, TOOL, ToolTest, answer, file_size_limit

COMMANDS = [["show"], ["show", "-f", "armnn"], ["show", "-f", "json"], ["dump"]]


class StandardOutput(ToolTest):
    def test_closed_pipe_is_silent(self):
        # Without restore_signals the tool inherits Python's ignored SIGPIPE, and sees EPIPE.
        for restore_signals in (True, False):
            for command in COMMANDS:
                with self.running(*command, CONVNET, restore_signals=restore_signals) as process:
                    self.assertTrue(process.stdout.read(1))
                    process.stdout.close()
                    self.assertEqual(process.stderr.read(), b"")

    def test_full_disk_is_an_error(self):
        with open("/dev/full", "wb") as full:
            for capture in (TINY, CONVNET):
                for command in COMMANDS:
                    self.assertIn("No space left", self.refusal(*command, capture, stdout=full))


class OutputFile(ToolTest):
    def setUp(self):
        self.path = self.file_of(b"earlier content")

    def assert_only_file_holds(self, content):
        self.assertEqual(list(self.path.parent.iterdir()), [self.path])
        self.assert_same_bytes(self.path.read_bytes(), content)

    def test_replaces_the_file(self):
        self.assertEqual(self.text(TINY, "-f", "armnn", "-o", self.path), "")
        self.assert_only_file_holds(answer(TINY, ".tables.txt"))

    def test_says_what_it_wrote_if_the_name_suggests_another_format(self):
        folder = self.scratch()
        for name, hint in (("rep.html", "-f html"), ("rep.CSV", "-f csv"), ("rep.md", "-f markdown")):
            said = self.run_tool("report", "-o", folder / name, TINY).stderr
            self.assert_mentions(said, f"{name} in the table format", hint)
            self.assertEqual((folder / name).read_text(), self.text("report", TINY))
        for arguments in (("report", "rep.txt"), ("export", "trace.json"), ("report", "-f", "table", "rep.html")):
            self.assertEqual(self.run_tool(*arguments[:-1], "-o", folder / arguments[-1], TINY).stderr, "")

    def test_holds_what_a_cut_capture_gave(self):
        self.run_tool(CUT, "-f", "armnn", "-o", self.path, status=1)
        self.assert_only_file_holds(answer(CUT, ".tables.txt"))

    def test_survives_bad_input(self):
        for command in COMMANDS:
            self.refusal(*command, "-", "-o", self.path, stdin=b"")
            self.assert_only_file_holds(b"earlier content")

    def test_survives_a_failed_write(self):
        for command in COMMANDS:
            self.refusal(*command, CONVNET, "-o", self.path, preexec_fn=file_size_limit(1000))
            self.assert_only_file_holds(b"earlier content")

    def test_survives_an_interrupt(self):
        with self.running("show", "-", "-o", self.path) as process:
            # More than a pipe holds, so the tool is reading by the time that this returns.
            process.stdin.write(CONVNET.read_bytes())
            process.stdin.flush()
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assert_only_file_holds(b"earlier content")

    def test_is_never_the_input(self):
        self.path.write_bytes(TINY.read_bytes())
        self.assertIn("is the input", self.refusal(self.path, "-o", self.path))
        self.assert_only_file_holds(TINY.read_bytes())

    def test_missing_folder(self):
        path = self.scratch() / "absent/tables.txt"
        self.assertIn(str(path), self.refusal(TINY, "-o", path))

    def test_is_never_the_outline(self):
        outline = self.run_tool("export", "-f", "outline", TINY).stdout
        self.path.write_bytes(outline)
        other_name = self.scratch() / "link"
        other_name.symlink_to(self.path)
        for output in (self.path, other_name):
            said = self.refusal("check", "--expect", self.path, "-o", output, TINY)
            self.assertIn("is the input", said)
            self.assert_only_file_holds(outline)

    def test_an_open_descriptor_is_written_where_the_shell_left_it(self):
        table = self.run_tool("-t", "streams", TINY).stdout
        for name, fd in (("/dev/stderr", 2), ("/dev/fd/1", 1), ("/proc/self/fd/5", 5)):
            for redirection, kept in ((">>", b"earlier content"), (">", b"")):
                with self.subTest(name=name, redirection=redirection):
                    self.path.write_bytes(b"earlier content")
                    script = f'{{ "$@"; echo later >&{fd}; }} {fd}{redirection}"$0"'
                    arguments = [self.path, TOOL, "-t", "streams", TINY, "-o", name]
                    subprocess.run(["sh", "-c", script, *arguments], check=True)
                    self.assert_only_file_holds(kept + table + b"later\n")

    def test_a_log_is_added_to_under_its_own_name_too(self):
        with open(self.path, "ab") as log:
            subprocess.run([TOOL, "check", "-o", self.path, CUT], stderr=log, check=False)
        self.assertRegex(self.path.read_text(), r"(?s)^earlier content.*cut-packet.*: failed")

    def test_nothing_is_added_to_the_input(self):
        self.path.write_bytes(TINY.read_bytes())
        for command in (["show"], ["show", "-o", "/dev/stdout"], ["export", "-f", "raw"]):
            with open(self.path, "ab") as appended:
                self.assertIn("is the input", self.refusal(*command, self.path, stdout=appended))
        self.assert_only_file_holds(TINY.read_bytes())

    def test_gets_no_messages_if_standard_error_is_closed(self):
        subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", TOOL, "-f", "armnn", "-o", self.path, CUT])
        self.assert_only_file_holds(answer(CUT, ".tables.txt"))

    def test_a_link_stays_a_link(self):
        folder = self.scratch()
        (folder / "near").symlink_to("far")
        (folder / "far").symlink_to("report.txt")
        for state in ("dangling", "leading to a file"):
            with self.subTest(state):
                self.run_tool(TINY, "-f", "armnn", "-o", folder / "near")
                self.assertEqual((folder / "report.txt").read_bytes(), answer(TINY, ".tables.txt"))
                self.assertTrue((folder / "near").is_symlink() and (folder / "far").is_symlink())

    def test_a_loop_of_links(self):
        loop = self.scratch() / "loop"
        loop.symlink_to("loop")
        self.assertIn("symbolic links", self.refusal(TINY, "-o", loop))
        self.assertTrue(loop.is_symlink())

    def test_the_longest_name(self):
        path = self.scratch() / ("n" * 255)
        self.run_tool(TINY, "-f", "armnn", "-o", path)
        self.assertEqual(path.read_bytes(), answer(TINY, ".tables.txt"))


class OutputAmongRuns(ToolTest):
    def setUp(self):
        self.base = shutil.copytree(CAPTURES / "repeats/base", self.scratch() / "base")
        self.base.chmod(0o755)
        self.command = ("diff", "-f", "markdown", self.base, CAPTURES / "repeats/slow")

    def test_is_not_taken_for_a_run(self):
        expected = self.text(*self.command, status=1)
        for state in ("new", "left by the time before"):
            with self.subTest(state):
                self.run_tool(*self.command, "-o", self.base / "comment.md", status=1)
                self.assertEqual((self.base / "comment.md").read_text(), expected)

    def test_nor_is_a_redirection(self):
        with open(self.base / "comment.md", "wb") as comment:
            self.run_tool(*self.command, stdout=comment, status=1)

    def test_never_replaces_a_run(self):
        run = self.base / "run2.bin"
        run.chmod(0o644)
        before = run.read_bytes()
        self.assertIn("is the input", self.refusal(*self.command, "-o", run))
        self.assertEqual(run.read_bytes(), before)

    def test_nor_one_that_cannot_be_read(self):
        run = self.base / "run5.gz"
        run.write_bytes(gzip.compress(TINY.read_bytes())[:15])
        self.assertIn("is the input", self.refusal(*self.command, "-o", run))
        self.assertEqual(run.stat().st_size, 15)
