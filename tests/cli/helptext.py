"""What `tldecode --help` says, as data."""

import functools
import re
import subprocess

from support import ENVIRONMENT, TOOL


@functools.lru_cache(maxsize=None)
def text(*command):
    arguments = [TOOL, *command, "--help"]
    return subprocess.run(arguments, env=ENVIRONMENT, capture_output=True, check=True).stdout.decode()


def section(heading, *command):
    found = re.search(rf"^{heading}.*:\n((?: .*\n)+)", text(*command), re.MULTILINE)
    return found[1] if found else ""


def commands():
    return re.findall(r"^  (\w+)", section("Commands"), re.MULTILINE)


def options(command):
    """The letter, or "", of each long name."""
    found = re.findall(r"^ +(?:-(\w), )?--([\w-]+)", section("Options", command), re.MULTILINE)
    return {name: letter for letter, name in found}


def formats(command):
    found = re.search(r"^Formats: (.*)", text(command), re.MULTILINE)
    return found[1].replace(" (default)", "").split(", ") if found else []


def tables(command):
    """The columns of each table."""
    entries = re.split(r"^  (?=\S)", section("Tables", command), flags=re.MULTILINE)[1:]
    return {name: columns for name, *columns in (re.findall(r"[\w-]+", e) for e in entries)}
