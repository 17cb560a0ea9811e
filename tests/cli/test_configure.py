"""configure, with made-up descriptions of the libraries."""

import os
import subprocess

from support import ROOT, ToolTest

ENOUGH = {"libpcap": "1.9.1", "json-c": "0.14"}


class Configure(ToolTest):
    def configure(self, versions, *options):
        folder = self.scratch()
        for name, version in versions.items():
            (folder / f"{name}.pc").write_text(f"Name: {name}\nDescription:\nVersion: {version}\n")
        # A copy, since configure refuses a source folder in which it has been run.
        source = folder / "source"
        source.mkdir()
        for name in ("configure", "build-aux", "include"):
            (source / name).symlink_to(ROOT / name)
        command = [source / "configure", "--no-create", "--disable-dependency-tracking", "CXX=no", *options]
        environment = {"PATH": os.environ["PATH"], "PKG_CONFIG_LIBDIR": folder}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    def refusal_of(self, versions):
        result = self.configure(versions)
        self.assertNotEqual(result.returncode, 0)
        return result.stderr

    def test_an_old_libpcap_is_refused(self):
        said = self.refusal_of({**ENOUGH, "libpcap": "1.9.0"})
        self.assertIn("libpcap 1.9.0 is too old: install 1.9.1 or later\n", said)

    def test_an_old_json_c_is_refused(self):
        said = self.refusal_of({**ENOUGH, "json-c": "0.13.1"})
        self.assertIn("json-c 0.13.1 is too old: install 0.14 or later, or give --without-json-c", said)

    def test_the_least_versions_will_do_and_an_old_library_can_be_left_out(self):
        result = self.configure({**ENOUGH, "sqlite3": "3.23.1"}, "--with-json-c", "--without-sqlite3")
        self.assertEqual(result.returncode, 0, result.stderr)
