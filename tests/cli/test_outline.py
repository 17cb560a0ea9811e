"""export -f outline, and check --expect reading it back."""

from streams import Layer, Stream
from support import CAPTURES, CONVNET, ROOT, ToolTest, for_each_capture, truth

# Users have committed files like this one, so it is never made again.
VERSION_1 = (ROOT / "tests/cli/golden/convnet-v1.outline").read_bytes()


class OutlineTest(ToolTest):
    def outline(self, capture):
        return self.run_tool("export", "-f", "outline", capture).stdout

    def capture_of(self, *networks):
        stream = Stream()
        for layers in networks:
            stream.network(*layers)
        return self.file_of(bytes(stream))

    def expect(self, outline, capture=CONVNET, status=0):
        result = self.run_tool("check", "--expect", self.file_of(outline), capture, status=status)
        return result.stdout.decode() + result.stderr


class Writing(OutlineTest):
    def test_the_fixture_is_the_network_that_was_built(self):
        built = truth(CONVNET)["networks"][0]
        rows = [line.replace('"', "").split() for line in VERSION_1.decode().splitlines()[3:]]
        names = {row[0]: row[1] for row in rows}
        self.assertCountEqual(names.values(), built["layers"])
        self.assertCountEqual(
            [(names[source], row[1]) for row in rows for source in row[5:]],
            [(built["layers"][a], built["layers"][b]) for a, b in built["connections"]],
        )

    def test_one_network_has_one_outline_in_every_release(self):
        for name in ("20.02/convnet", "20.05/convnet", "20.08/convnet", "20.08/activated-late"):
            with self.subTest(name):
                self.assertEqual(self.outline(CAPTURES / f"armnn-{name}.bin"), VERSION_1)

    def test_the_order_of_loading_does_not_matter(self):
        first, second = ("a", "b"), ("a", Layer("b", "CpuAcc"))
        outline = self.outline(self.capture_of(first, second))
        self.assertEqual(outline, self.outline(self.capture_of(second, first)))
        self.assertEqual(outline.count(b"\nnetwork\n"), 2)
        self.expect(outline, self.capture_of(first, second))
        self.expect(outline, self.capture_of(second, first))

    def test_regions_are_left_out(self):
        stream = Stream()
        stream.region("decode", 10, 5)
        network = stream.network("a", "b")
        stream.region("tile", 20, 5, parent=network.layers[0].guid)
        self.assertEqual(
            self.outline(self.file_of(bytes(stream))),
            b'tldecode outline 1\n\nnetwork\n  1 "a" on "CpuRef"\n  2 "b" on "CpuRef" from 1\n',
        )

    def test_awkward_names_are_inert_and_read_back(self):
        stream = Stream()
        stream.network('"# \\n\n\r\t\x1b\u202e\x85é~')
        capture = self.file_of(bytes(stream).replace("é~".encode(), "é".encode() + b"\xff"))
        outline = self.outline(capture)
        self.assertIn(r'1 "\"# \\n\n\r\t\x1b\xe2\x80\xae\xc2\x85é\xff" on', outline.decode())
        self.expect(outline, capture)
        self.expect(outline.replace(rb"\xff", rb"\xfe"), capture, status=1)


class Reading(OutlineTest):
    @for_each_capture("armnn-20.08/name*.bin")
    def test_a_capture_meets_its_own_outline(self, capture):
        self.expect(self.outline(capture), capture)

    def test_what_editors_do_is_harmless(self):
        for edited in (
            VERSION_1,
            b"\xef\xbb\xbf" + VERSION_1,
            VERSION_1.replace(b"\n", b"\r\n"),
            VERSION_1.replace(b"\n", b"\r"),
            VERSION_1.replace(b"\n", b" \t\n\n"),
            VERSION_1.replace(b" from ", b"\tfrom\t"),
            b"\n# ours\n" + VERSION_1.replace(b"\n", b' # a "note\n'),
            VERSION_1.decode().encode("utf-16"),
            b"\xfe\xff" + VERSION_1.decode().encode("utf-16-be"),
            VERSION_1.rstrip(),
            VERSION_1.replace(b" 15", b" 150"),
        ):
            with self.subTest(edited[:60]):
                self.expect(edited)

    def test_a_difference_names_the_layer(self):
        newer = CAPTURES / "armnn-21.08/convnet.bin"
        self.assert_mentions(
            self.expect(VERSION_1, newer, 1), "outline-differs", "fc_weights", "added"
        )
        for old, new, words in (
            (b'"fc" on "CpuRef"', b'"fc" on "GpuAcc"', ("fc", "GpuAcc", "CpuRef")),
            (b"from 6 7", b"from 6", ("add", "relu2a")),
            (b"from 15\n", b'from 15\n17 "argmax" from 15\n', ("argmax", "removed")),
        ):
            with self.subTest(new):
                self.assert_mentions(self.expect(VERSION_1.replace(old, new), status=1), *words)

    def test_refusals_give_the_cause(self):
        for outline, cause in (
            (b"", "empty"),
            (b"network\n", "not an outline"),
            (CONVNET.read_bytes(), "not text"),
            (VERSION_1.decode().encode("utf-16-be"), "UTF-16"),
            (VERSION_1.replace(b"outline 1", b"outline 2"), "newer version"),
            (VERSION_1.replace(b"network\n", b""), "before any 'network'"),
            (VERSION_1.replace(b"network\n", b"<<<<<<< HEAD\n"), "merge conflict"),
            (VERSION_1.replace(b'3 "', b'2 "'), "same number"),
            (VERSION_1.replace(b"from 15", b"from 99"), "no layer"),
            (VERSION_1.replace(b"from 15", b"from"), "after 'from'"),
            (VERSION_1.replace(b"from 15", b"to 15"), "unexpected text"),
            (VERSION_1.replace(b"conv1", rb"\x00"), "bad escape"),
            (VERSION_1[: VERSION_1.index(b"softmax")], "closing quote"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.expect(outline, status=2))

    def test_a_refusal_gives_the_line(self):
        broken = VERSION_1.replace(b"from 6 7", b"from 99").replace(b"\n", b"\r\n")
        self.assertRegex(self.expect(broken, status=2), r"(:|line )11\b")
