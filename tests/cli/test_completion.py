"""Bash completion, called as bash calls it."""

import re
import subprocess
import unittest

import helptext
from support import ENVIRONMENT, ROOT, TOOL

FILES = "(files)"

# The real compopt works only while a terminal is completing.
DRIVER = f"""
compopt() {{ [[ $2 != default ]] || echo '{FILES}'; }}
source "$0"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_tldecode "$1"
printf '%s\\n' "${{COMPREPLY[@]}}"
"""


class Completion(unittest.TestCase):
    def assert_offers(self, line, expected):
        words = re.sub("(=)(?=.)|(=)", lambda m: " = " if m[1] else " =", line).split(" ")
        command = ["bash", "-uc", DRIVER, ROOT / "src/tool/cli/completion/tldecode", TOOL, *words]
        result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertCountEqual(result.stdout.split(), expected, line)

    def test_commands(self):
        self.assert_offers("re", ["record", "report", FILES])
        self.assert_offers("-q d", ["diff", "dump", FILES])
        self.assert_offers("report re", [FILES])

    def test_every_option_format_table_and_column(self):
        for command in helptext.commands():
            self.assert_offers(f"{command} -", [f"--{name}" for name in helptext.options(command)])
            if helptext.formats(command):
                self.assert_offers(f"{command} -f ", helptext.formats(command))
            if helptext.tables(command):
                self.assert_offers(f"{command} -t ", list(helptext.tables(command)))
            for table, columns in helptext.tables(command).items():
                self.assert_offers(f"{command} -t {table} -c ", columns)

    def test_the_default_command_is_show(self):
        self.assert_offers("-t ev", ["event-classes", "events"])

    def test_columns_are_those_of_the_main_table_unless_one_is_chosen(self):
        self.assert_offers("report -c s", ["self_ns", "share", "stddev_ns"])
        self.assert_offers("report --table=spans --where s", ["start_ns"])
        self.assert_offers("report --sort -me", ["-mean_ns", "-median_ns", "-median_share", "-method"])

    def test_a_list_goes_on_without_repeating_itself(self):
        self.assert_offers("-t events,e", ["events,entities", "events,event-classes"])
        self.assert_offers("-t entities -c name,guid,", ["name,guid,type"])
        self.assert_offers("diff --fail-on layer,o", ["layer,overall"])

    def test_a_quoted_budget_goes_on_with_a_statistic(self):
        self.assert_offers("check --budget 'conv*:p9", ["conv*:p95<", "conv*:p99<"])
        command = [TOOL, "check", "--budget", "a:b<1s", "-"]
        refusal = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True).stderr
        statistics = re.search("choose from (.*)", refusal)[1].split(", ")
        self.assert_offers("check --budget 'a:0:", [f"a:0:{name}<" for name in statistics])

    def test_a_value_may_follow_an_equals_sign(self):
        self.assert_offers("dump --format=", ["jsonl", "text"])
        self.assert_offers("--color=a", ["always", "auto"])

    def test_files_are_offered_only_where_one_fits(self):
        self.assert_offers("check --expect ", [FILES])
        self.assert_offers("check --strict ", [FILES])
        self.assert_offers("check --limit ", [])

    def test_record_takes_a_command_with_options_of_its_own(self):
        self.assert_offers("record -- compge", ["compgen"])
        self.assert_offers("record -- app --f", [FILES])
