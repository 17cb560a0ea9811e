"""--help, held to what the tool accepts, and the manual pages, held to --help and the code."""

import re
import subprocess
import unittest

import helptext
from support import CONVNET, ROOT, ToolTest

MANUAL = (ROOT / "man/tldecode.1").read_text()


def find(pattern, text):
    return re.findall(pattern, text, re.MULTILINE)


def section(title):
    return MANUAL.split(f".Sh {title}\n")[1].split("\n.Sh ")[0]


def subsections(title):
    return dict(part.split("\n", 1) for part in f"\n{section(title)}".split("\n.Ss ")[1:])


def described_options(text):
    """The pairs of a letter and a long name, either of which may be "", that head list items."""
    return find(r"^\.It Fl (?:(\w)\b(?: , )?)?(?:-([\w-]+))?", text)


def described_formats(text):
    """Those in a list of formats, or in the sentence that starts "The formats are"."""
    items = "".join(find(r"(?s)one of these formats:\n(.*?)^\.El", text))
    sentence = "".join(find(r"(?s)The formats are(.*?[.:;])$", text))
    if ".Sx FORMATS" in sentence:
        items += section("FORMATS")
    return find(r"^\.It Cm (\w+)", items) + find(r"^\.Cm (\w+)", sentence)


def described_tables(text):
    """The names that each item gives before the first full stop on a line of literals."""
    text = find(r"(?s)\btables? (?:are|is)\b(.*)", text)[0]
    items = find(r"(?s)^\.(?:It )?Cm ([\w-]+)(?: :)?\n((?:(?!^\.(?:It|El|Cm)\b).)*? \.)$", text)
    return {name: find(r"\b[a-z]\w*", " ".join(find(r"^\.Li (.*)", body))) for name, body in items}


def defined_options():
    """The letter of each long name, and whether it takes a value."""
    header = (ROOT / "src/tool/cli/options.h").read_text()
    rows = find(r"""X\(\w+, "([^"]+)", (?:0|'(\w)'), (NULL)?""", header)
    return {name: (letter, not no_value) for name, letter, no_value in rows}


class Help(ToolTest):
    def choices(self, *arguments):
        """What the tool offers in place of a wrong name."""
        return find(r"choose from (.*)", self.refusal(*arguments))[0].split(", ")

    def operands(self, command):
        return [CONVNET] * (2 if command == "diff" else 1)

    def test_it_lists_every_command(self):
        sources = "".join(path.read_text() for path in (ROOT / "src/tool/cli").glob("*.c"))
        defined = find(r"^const struct command (\w+)_command = ", sources)
        self.assertIn("show", defined)
        self.assertCountEqual(helptext.commands(), defined)

    def test_it_explains_every_column(self):
        for command in helptext.commands():
            for table, columns in helptext.tables(command).items():
                with self.subTest(command=command, table=table):
                    explained = find(r"^  (\w+) +\w.+$", helptext.text(command, "-t", table))
                    self.assertEqual(explained, columns)

    def test_it_lists_every_option(self):
        listed = {pair for c in helptext.commands() for pair in helptext.options(c).items()}
        self.assertEqual(listed, {(name, letter) for name, (letter, _) in defined_options().items()})

    def test_a_command_refuses_the_options_that_it_does_not_list(self):
        for command in helptext.commands():
            for name, (_, takes_value) in defined_options().items():
                if name not in helptext.options(command):
                    with self.subTest(command=command, option=name):
                        said = self.refusal(command, f"--{name}" + "=1" * takes_value)
                        self.assertIn(f"--{name} has no use with {command}", said)

    def test_it_lists_the_formats_that_are_accepted(self):
        for command in helptext.commands():
            if "format" in helptext.options(command):
                accepted = self.choices(command, "-f", "wrong", *self.operands(command))
                self.assertEqual(helptext.formats(command), accepted)

    def test_it_lists_the_tables_and_columns_that_are_printed(self):
        for command in helptext.commands():
            if "table" not in helptext.options(command):
                continue
            tables, operands = helptext.tables(command), self.operands(command)
            self.assertEqual(list(tables), self.choices(command, "-t", "wrong", *operands))
            for table, columns in tables.items():
                header = self.text(command, "-t", table, "-f", "csv", *operands).split("\n")[0]
                self.assertEqual(columns, header.split(","))


class Manual(unittest.TestCase):
    def test_it_describes_every_command(self):
        self.assertCountEqual(subsections("COMMANDS"), helptext.commands())
        self.assertCountEqual(set(find(r"Cm (\w+)", section("SYNOPSIS"))), helptext.commands())

    def test_it_describes_the_options_of_each_command(self):
        shared = described_options(section("OPTIONS"))
        for command, text in subsections("COMMANDS").items():
            with self.subTest(command):
                real = helptext.options(command)
                own = described_options(text)
                for letter, name in own:
                    self.assertIn(name or letter, [*real, *real.values()])
                for name, letter in real.items():
                    self.assertIn((letter, name), own + shared)

    def test_what_it_says_every_command_takes_they_all_do(self):
        common = set.intersection(*(set(helptext.options(c)) for c in helptext.commands()))
        described = described_options(subsections("OPTIONS")["For every command"])
        self.assertCountEqual([name for _, name in described], common)

    def test_it_mentions_no_option_that_does_not_exist(self):
        ours = MANUAL.replace(section("COMPUTE LIBRARY"), "")  # which has its benchmarks' options
        mentioned = find(r"(?:\bFl (?:\w , )?| -)-([a-z][\w-]*)", ours)
        self.assertEqual(set(mentioned), set(defined_options()))

    def test_it_describes_the_formats_of_each_command(self):
        for command, text in subsections("COMMANDS").items():
            with self.subTest(command):
                self.assertCountEqual(described_formats(text), helptext.formats(command))

    def test_it_describes_the_tables_and_columns_of_each_command(self):
        for command, text in subsections("COMMANDS").items():
            real = helptext.tables(command)
            if real:
                with self.subTest(command):
                    self.assertEqual(described_tables(text), real)

    def test_it_lists_every_rule_with_its_severity(self):
        header = (ROOT / "src/lib/base/problem.h").read_text()
        rules = re.findall(r'X\(\w+, "([^"]+)", TLD_(\w+), \w+\)', header)
        self.assertIn(("cut-packet", "ERROR"), rules)
        self.assertCountEqual(
            find(r"^\.It Cm (\S+) Pq (\w+)$", section("RULES")),
            [(name, severity.lower()) for name, severity in rules],
        )


class LibraryManuals(unittest.TestCase):
    def described(self, *pages):
        """The functions and variables named, with KIND standing for each row of the next table."""
        text = "".join((ROOT / "man" / page).read_text() for page in pages)
        names = set(find(r"\b(?:Fn|Va) (tld_[a-z0-9_]+)\b", text))
        for stem, table in find(r"(?s)^\.Fn (tld_\w+)KIND(.*?)^\.El", text):
            names |= {stem + kind for kind in find(r"^\.It (\w+) Ta", table)}
        return names

    def declared(self, library):
        lines = subprocess.check_output(["sh", ROOT / "tests/abi/declared.sh", library], text=True)
        names = set(find(r"^\w+", lines))
        self.assertTrue(names)
        return names

    def test_they_name_just_what_libtldecode_exports(self):
        self.assertEqual(self.described("libtldecode.3"), self.declared("libtldecode"))

    def test_they_name_just_what_libtldecode_trace_exports(self):
        described = self.described("tldecode-trace.3", "tldecode-profiler.3")
        self.assertEqual(
            described - self.declared("libtldecode"), self.declared("libtldecode-trace")
        )
