"""The README, docs/ and the manual's examples, used as a reader would use them."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import CAPTURES, ENVIRONMENT, PATIENCE_SECONDS, ROOT, TOOL, needs

DOCUMENTS = [ROOT / "README.md", CAPTURES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = sorted((ROOT / "man").glob("*.[1-9]"))

# What stands for each file that the examples name.
STAND_INS = {
    "capture.bin": "armnn-23.08/aarch64/convnet.bin",
    "run.log": "armnn-23.08/aarch64/convnet.json",
    "old.log": "armnn-23.08/aarch64/convnet.json",
    "regions.bin": "cases/regions-slower.base.bin",
    "base": "repeats/base",
    "new": "repeats/base",
    "nightly": "repeats/base",
    "run.apc": "streamline/gator-9.7/annotated.apc",
    "model.chrome.json": "cases/onert-chrome.chrome.json",
    "results.txt": "compute-library/sched.txt",
    "board.pcap": "pcap/two-clients.pcap",
}

# These need an application, or never end. The tests of those commands cover them.
LIVE = re.compile(r"tldecode (record|top)\b|--run\b|--follow\b")


def shell_lines(document):
    blocks = re.findall(r"(?s)```sh\n(?!#!)(.*?)```", document.read_text())
    return "".join(blocks).replace("\\\n", "").splitlines()


def example_lines(page):
    text = page.read_text().replace("\\e\n", "").replace("\\-", "-")
    return re.findall(r"(?m)^(?:\.Dl )?(tldecode (?!outline).*)", text)


def anchors(document):
    headings = re.findall(r"(?m)^#+ (.*)", document.read_text())
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(document):
    """The path and the anchor, or "", of each link within the project."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", document.read_text())
    return [((document.parent / path).resolve() if path else document, anchor) for path, anchor in found]


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        for document in DOCUMENTS:
            for target, anchor in links(document):
                with self.subTest(document=document.name, target=target.name):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_leads_to_every_document(self):
        readme, *others = DOCUMENTS
        self.assertLessEqual(set(others), {target for target, _ in links(readme)})


class Version(unittest.TestCase):
    def test_the_news_and_the_manual_are_of_this_one(self):
        version = subprocess.check_output([TOOL, "--version"], text=True).strip()
        self.assertEqual((ROOT / "NEWS").read_text().split("\n")[0], version)
        named = {name for page in PAGES for name in re.findall(r"(?m)^\.Os (.+)", page.read_text())}
        self.assertEqual(named, {version})


@unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
@needs("json-c")
@needs("sqlite3")
class Examples(unittest.TestCase):
    def run_all(self, lines):
        """Runs one document's commands in order, in a folder of their own. Gives their number."""
        commands = [line for line in lines if line.startswith("tldecode ") and not LIVE.search(line)]
        with tempfile.TemporaryDirectory() as folder:
            for name, capture in STAND_INS.items():
                source = CAPTURES / capture
                (shutil.copytree if source.is_dir() else shutil.copyfile)(source, Path(folder, name))
            for command in ["tldecode export -f outline -o model.outline capture.bin", *commands]:
                with self.subTest(command):
                    script = f'tldecode() {{ {shlex.quote(os.path.abspath(TOOL))} "$@"; }}\n{command}'
                    done = subprocess.run(
                        ["bash", "-o", "pipefail", "-c", script],
                        cwd=folder,
                        env=ENVIRONMENT,
                        capture_output=True,
                        timeout=PATIENCE_SECONDS,
                    )
                    self.assertEqual(done.returncode, 0, done.stderr.decode())
        return len(commands)

    def test_those_of_the_documents_run(self):
        self.assertGreater(sum(self.run_all(shell_lines(document)) for document in DOCUMENTS), 30)

    def test_those_of_the_manual_run(self):
        pages = [page for page in PAGES if page.suffix != ".3"]  # whose examples are programs
        self.assertGreater(sum(self.run_all(example_lines(page)) for page in pages), 20)
