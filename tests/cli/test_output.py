"""Where the output goes, and what happens when it cannot."""

import resource
import signal

from support import CONVNET, CUT, TINY, ToolTest, answer

COMMANDS = [["show"], ["show", "-f", "armnn"], ["show", "-f", "json"], ["dump"]]


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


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

    def test_holds_what_a_cut_capture_gave(self):
        self.run_tool(CUT, "-f", "armnn", "-o", self.path, status=1)
        self.assert_only_file_holds(answer(CUT, ".tables.txt"))

    def test_survives_bad_input(self):
        for command in COMMANDS:
            self.refusal(*command, "-", "-o", self.path, stdin=b"")
            self.assert_only_file_holds(b"earlier content")

    def test_survives_a_failed_write(self):
        for command in COMMANDS:
            self.refusal(*command, CONVNET, "-o", self.path, preexec_fn=limit_file_size)
            self.assert_only_file_holds(b"earlier content")

    def test_missing_folder(self):
        path = self.scratch() / "absent/tables.txt"
        self.assertIn(str(path), self.refusal(TINY, "-o", path))
