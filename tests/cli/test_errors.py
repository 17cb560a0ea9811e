"""Bad input and wrong usage each get their own cause and exit status."""

import gzip

from support import CUT, TINY, ToolTest, needs, packet_spans


class BadInput(ToolTest):
    def cause(self, path):
        """The one line of complaint, which show and dump agree on, less the file's name."""
        (line,) = self.refusal(path).splitlines()
        self.assertEqual(self.refusal("dump", path).splitlines(), [line])
        self.assertIn(str(path), line)
        return line.replace(str(path), "")

    def test_empty_file(self):
        self.assertIn("empty", self.cause(self.file_of(b"")))

    def test_folder(self):
        self.assertRegex(self.cause(self.scratch()), "folder|directory")

    def test_text_file(self):
        text = self.file_of(b"Neither packets nor messages.\n" * 9)
        self.assertIn("not an Arm NN capture", self.cause(text))

    def test_missing_file(self):
        self.assertRegex(self.cause(self.scratch() / "absent.bin"), "(?i)no such file")

    @needs("zlib")
    def test_compression_without_end(self):
        data = TINY.read_bytes()
        for _ in range(5):
            data = gzip.compress(data)
        self.assertIn("compressed more than 4 times", self.refusal(self.file_of(data)))

    def test_cut_capture_names_the_offset(self):
        offset, _ = list(packet_spans(CUT.read_bytes()))[-1]
        for command in ("show", "dump"):
            self.assertIn(str(offset), self.run_tool(command, CUT, status=1).stderr)

    def test_cut_in_any_part_of_a_packet(self):
        data = TINY.read_bytes()
        offset, end = list(packet_spans(data))[-1]
        whole_packets = self.json("-", stdin=data[:offset])
        for size in (offset + 1, offset + 7, offset + 8, end - 1):
            self.assertEqual(self.json("-", stdin=data[:size], status=1), whole_packets)


class WrongUsage(ToolTest):
    def test_command(self):
        self.assert_mentions(self.refusal("dmup", TINY), "dmup", "show", "dump")

    def test_table(self):
        self.assert_mentions(self.refusal(TINY, "-t", "evnts"), "evnts", "events", "labels")

    def test_format(self):
        self.assert_mentions(self.refusal(TINY, "-f", "xml"), "xml", "csv", "armnn")
        self.assert_mentions(self.refusal("dump", TINY, "-f", "csv"), "text", "jsonl")

    def test_column(self):
        for option in (["-c", "vlaue"], ["--sort", "vlaue"], ["--where", "vlaue=1"]):
            message = self.refusal(TINY, "-t", "labels", *option)
            self.assert_mentions(message, "vlaue", "guid", "value")

    def test_condition(self):
        for condition in ("timestamp", "timestamp>soon", "timestamp>2weeks"):
            self.assertIn(condition, self.refusal(TINY, "-t", "events", "--where", condition))

    def test_limit(self):
        for limit in ("-1", "many", "3x"):
            self.assertIn("--limit", self.refusal(TINY, "--limit", limit))

    def test_option(self):
        self.assertIn("--fromat", self.refusal(TINY, "--fromat"))
        self.assertIn("-Z", self.refusal(TINY, "-Z"))

    def test_option_value(self):
        self.assertIn("--format needs a value", self.refusal(TINY, "--format"))
        self.assertIn("--quiet takes no value", self.refusal(TINY, "--quiet=yes"))

    def test_column_named_twice(self):
        self.assertIn("twice", self.refusal(TINY, "-t", "labels", "-c", "guid,guid"))

    def test_standard_input_on_both_sides(self):
        self.assertIn("standard input", self.refusal("diff", "-", "-"))

    def test_one_table_must_be_chosen(self):
        for option in (["-f", "csv"], ["-f", "tsv"], ["-c", "guid"], ["--sort", "guid"]):
            self.assertRegex(self.refusal(TINY, *option), r"-t\b|--table")

    def test_no_capture(self):
        self.assertRegex(self.refusal("show"), "(?i)capture")

    def test_help_is_no_error(self):
        self.assert_mentions(self.text("--help"), "show", "dump")
        self.assertRegex(self.text("--version"), r"^tldecode \d+\.\d+\.\d+")
