"""Each optional library is either at work, or named when it would be needed."""

import gzip
import lzma

from support import BUILT_WITHOUT, CAPTURES, TINY, ToolTest, zstd


class Optional(ToolTest):
    def check(self, library, name, *arguments):
        if library in BUILT_WITHOUT:
            self.assert_mentions(self.refusal(*arguments), f"built without {name}")
        else:
            self.assertTrue(self.run_tool(*arguments).stdout)

    def check_compression(self, library, name, compress):
        self.check(library, name, "dump", self.file_of(compress(TINY.read_bytes())))

    def test_zlib(self):
        self.check_compression("zlib", "gzip", gzip.compress)

    def test_lzma(self):
        self.check_compression("lzma", "xz", lzma.compress)

    def test_zstd(self):
        self.check_compression("zstd", "zstd", zstd)

    def test_json_c(self):
        self.check("json-c", "json-c", "report", CAPTURES / "json/convnet.json")

    def test_sqlite(self):
        self.check("sqlite3", "SQLite", "export", "-f", "sqlite", TINY)
