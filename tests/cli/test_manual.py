"""--help, held to what the tool accepts, and the manual pages, held to --help and the code."""

import re
import subprocess
import unittest

import helptext
from support import CONVNET, ROOT, ToolTest

PAGES = {path.name: path.read_text() for path in (ROOT / "man").glob("*.[1-9]")}
MAIN = PAGES["tldecode.1"]


def find(pattern, text):
    return re.findall(pattern, text, re.MULTILINE)


def section(page, title):
    """Its text, or "" if the page has no such section."""
    return page.partition(f".Sh {title}\n")[2].split("\n.Sh ")[0]


def command_pages():
    return {command: PAGES[f"tldecode-{command}.1"] for command in helptext.commands()}


def shared_options():
    """The options under each heading of tldecode(1)."""
    parts = f"\n{section(MAIN, 'OPTIONS')}".split("\n.Ss ")[1:]
    return {part.split("\n")[0]: described_options(part) for part in parts}


def described_options(text):
    """The pairs of a letter and a long name, either of which may be "", that head list items."""
    return find(r"^\.It Fl (?:(\w)\b(?: , )?)?(?:-([\w-]+))?", text)


def described_formats(page):
    """Those in a list of formats, or in the sentence that starts "The formats are"."""
    text = section(page, "FORMATS")
    sentence = "".join(find(r"(?s)The formats are(.*?[.:;])$", text))
    shared = described_formats(MAIN) if ".Xr tldecode 1" in sentence else []
    return shared + find(r"^\.It Cm (\w+)", text) + find(r"^\.Cm (\w+)", sentence)


def described_tables(page):
    """The names that each item gives before the first full stop on a line of literals."""
    items = find(r"(?s)^\.It Cm ([\w-]+)\n((?:(?!^\.(?:It|El|Cm)\b).)*? \.)$", section(page, "TABLES"))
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

    def test_it_names_the_manual_page(self):
        self.assertIn("'man tldecode'", helptext.text())
        for command in helptext.commands():
            self.assertIn(f"'man tldecode-{command}'", helptext.text(command))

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
    def test_each_command_has_a_page_that_the_first_leads_to(self):
        self.assertCountEqual(find(r"^tldecode-(\w+)\.1$", "\n".join(PAGES)), helptext.commands())
        listed = find(r"^\.It Xr tldecode-(\w+) 1$", section(MAIN, "COMMANDS"))
        self.assertCountEqual(listed, helptext.commands())
        for command, page in command_pages().items():
            self.assertEqual(set(find(r"^\.(?:Op )?Cm (\w+)", section(page, "SYNOPSIS"))), {command})

    def test_every_page_is_installed_under_its_own_name(self):
        self.assertCountEqual(find(r"man/(\S+)", (ROOT / "man/local.mk").read_text()), PAGES)
        for name, page in PAGES.items():
            self.assertEqual(find(r"^\.Dt (\S+) (\d)$", page), [tuple(name.upper().split("."))])

    def test_every_reference_leads_somewhere(self):
        for name, page in PAGES.items():
            with self.subTest(name):
                for target in find(r"\bXr (\S*tldecode\S*) (\d)", page):
                    self.assertIn(".".join(target), PAGES.keys())
                for heading in find(r"^\.Sx (.*?)(?: [.,;:])?$", page):
                    self.assertIn(heading, find(r"^\.S[hs] (.*)", page))

    def test_a_page_describes_the_options_of_its_command(self):
        shared = [option for options in shared_options().values() for option in options]
        for command, page in command_pages().items():
            with self.subTest(command):
                real = helptext.options(command)
                own = described_options(section(page, "OPTIONS"))
                for letter, name in own:
                    self.assertIn(name or letter, [*real, *real.values()])
                for name, letter in real.items():
                    self.assertIn((letter, name), own + shared)

    def test_what_it_says_every_command_takes_they_all_do(self):
        common = set.intersection(*(set(helptext.options(c)) for c in helptext.commands()))
        self.assertCountEqual([name for _, name in shared_options()["For every command"]], common)

    def test_it_mentions_no_option_that_does_not_exist(self):
        text = "".join(page for name, page in PAGES.items() if name.endswith((".1", ".7")))
        benchmarks = section(PAGES["tldecode-inputs.7"], "COMPUTE LIBRARY")  # with their own options
        mentioned = find(r"(?:\bFl (?:\w , )?| -)-([a-z][\w-]*)", text.replace(benchmarks, ""))
        self.assertEqual(set(mentioned), set(defined_options()))

    def test_a_page_describes_the_formats_of_its_command(self):
        for command, page in command_pages().items():
            with self.subTest(command):
                self.assertCountEqual(described_formats(page), helptext.formats(command))

    def test_a_page_describes_the_tables_and_columns_of_its_command(self):
        for command, page in command_pages().items():
            with self.subTest(command):
                self.assertEqual(described_tables(page), helptext.tables(command))

    def test_it_lists_every_rule_with_its_severity(self):
        header = (ROOT / "src/lib/base/problem.h").read_text()
        rules = re.findall(r'X\(\w+, "([^"]+)", TLD_(\w+), \w+\)', header)
        self.assertIn(("cut-packet", "ERROR"), rules)
        self.assertCountEqual(
            find(r"^\.It Cm (\S+) Pq (\w+)$", section(PAGES["tldecode-rules.7"], "RULES")),
            [(name, severity.lower()) for name, severity in rules],
        )


class LibraryManuals(unittest.TestCase):
    def described(self, *pages):
        """The functions and variables named, with KIND standing for each row of the next table."""
        text = "".join(PAGES[page] for page in pages)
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
