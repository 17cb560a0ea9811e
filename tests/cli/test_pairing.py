"""Which layers diff, outlines and budgets take for the same, across backends, releases and edits."""

from itertools import product

from support import CAPTURES, CONVNET, ToolTest, add_test, pick, needs

ARM, X86 = CAPTURES / "armnn-23.08/aarch64", CAPTURES / "armnn-23.08/x86-64"
CASES = CAPTURES / "cases"
FUSED, UNFUSED = ARM / "convnet.bin", ARM / "convnet-cpuref.bin"
STRUCTURE_ONLY = ("--fail-on", "structure")


@needs("json-c")
@needs("lzma")
class Pairing(ToolTest):
    def changes(self, base, new, status=1):
        """(kind, layer) of each change but those of backend."""
        rows = self.rows("changes", "diff", base, new, *STRUCTURE_ONLY, status=status)
        return [row for row in map(tuple, pick(rows, "change", "layer")) if row[0] != "backend"]

    def layers(self, base, new, status=1):
        return self.rows("layers", "diff", base, new, *STRUCTURE_ONLY, status=status)

    def outline_of(self, capture):
        return self.file_of(self.run_tool("export", "-f", "outline", capture).stdout)

    def test_fusion_adds_and_removes_nothing(self):
        for sides in (UNFUSED, FUSED), (FUSED, UNFUSED):
            self.assertEqual(self.changes(*sides), [])
            rows = self.layers(*sides)
            self.assertEqual(len(rows), 22)
            self.assertTrue(all(row["ratio"] for row in rows if "conv" in row["layer"][-6:]))

    def test_fusion_within_numbered_names(self):
        self.assertEqual(self.changes(X86 / "blazeface.bin", ARM / "blazeface.bin"), [])

    def test_the_output_that_prevents_a_fusion_is_the_only_change(self):
        self.assertEqual(self.changes(FUSED, ARM / "convnet-tap.bin"), [("added", "tap")])

    def test_fusion_without_names(self):
        """The second has one more layer, on another backend, and three copies for it."""
        for base, new in product((".bin", ".json"), repeat=2):
            sides = X86 / f"unnamed{base}", ARM / f"unnamed{new}"
            kinds = [kind for kind, _ in self.changes(*sides) if kind != "connection"]
            self.assertEqual(kinds, ["added"] * 4)
            partners = {row["base_index"]: row["new_index"] for row in self.layers(*sides)}
            self.assertEqual([partners[i] for i in (12, 14, 15, 16, 21)], [12, 13, 19, 18, 23])

    def test_a_profile_with_no_inference_says_nothing_of_layers(self):
        sides = X86 / "convnet.bin", X86 / "async-file.json"
        for base, new in sides, reversed(sides):
            for table in "changes", "layers":
                self.assertEqual(self.rows(table, "diff", base, new, status=1), [])
            self.assertIn("lists no layer", self.text("diff", "--fail-on", "structure", base, new, status=1))

    def test_branches_that_fusion_reordered_against_a_profile_without_names(self):
        rows = self.layers(CAPTURES / "json/convnet.json", FUSED)
        partners = {row["base_index"]: row["layer"] for row in rows}
        self.assertEqual([partners[5], partners[6]], ["fused-relu2a-into-conv2a", "conv2b"])

    def test_an_insertion_among_numbered_names(self):
        base, new = CASES / "small-layer/base/run1.bin.xz", CASES / "renumbered.new.bin.xz"
        for sides, kind in ((base, new), "added"), ((new, base), "removed"):
            changes = [change for change in self.changes(*sides) if change[0] != "connection"]
            self.assertEqual(changes, [(kind, "Activation:RELU6:0:7")])

    def test_another_spelling_of_an_operator(self):
        rows = self.layers(*(CASES / f"diff-operator-spelling.{s}.json" for s in ("base", "new")))
        self.assertEqual([row["verdict"] for row in rows], ["backend", "backend"])
        self.assertAlmostEqual(rows[0]["ratio"], 30, delta=1)

    def test_keys_that_gained_names(self):
        sides = (CASES / f"diff-across-23.08.{side}.json" for side in ("base", "new"))
        rows = self.layers(*sides, status=0)
        self.assertEqual([round(row["ratio"]) for row in rows], [1, 1, 2, 1])

    def test_constants_of_a_later_release_are_one_change(self):
        """23.08 also does without the reshape before fc."""
        self.assertEqual(
            self.changes(CONVNET, X86 / "convnet.bin"),
            [("removed", "flatten"), ("added", "conv1.weights"), ("connection", "fc")],
        )

    def test_an_outline_holds_to_the_letter(self):
        for outline, capture, words in (
            (UNFUSED, FUSED, "layer relu1 is now fused into conv1"),
            (FUSED, UNFUSED, "layer relu1 is no longer fused into conv1"),
            (
                CASES / "small-layer/base/run1.bin.xz",
                CASES / "renumbered.new.bin.xz",
                "layer Conv2D:0:8 is now called Conv2D:0:9",
            ),
        ):
            text = self.text("check", "--expect", self.outline_of(outline), capture, status=1)
            self.assertIn(words, text)
            self.assertNotIn("removed", text)

    def test_a_budget_finds_a_layer_that_was_fused(self):
        for name in "conv1", "relu1":
            self.run_tool("check", "--budget", f"{name}:median<1s", FUSED)
            text = self.text("check", "--budget", f"{name}:median<1us", FUSED, status=1)
            self.assert_mentions(text, "fused-relu1-into-conv1", "a part of this fused layer")
        problems = self.rows("problems", "check", "--budget", "relu*:median<1us", FUSED, status=1)
        self.assertEqual(len(problems), 1)
        self.assertIn("layer relu2 ", problems[0]["message"])
        text = self.text("check", "--budget", "into:median<1s", FUSED, status=1)
        self.assertIn("matches no layer", text)


def check_same_structure(test, capture, profile):
    for sides in (capture, profile), (profile, capture):
        test.assertEqual(test.changes(*sides, status=0), [])


add_test(Pairing, "json_20_08", check_same_structure, CONVNET, CAPTURES / "json/convnet.json")
for run in "convnet", "convnet-tap", "blazeface", "fallback", "fp16", "import", "unnamed":
    add_test(Pairing, f"json_{run}", check_same_structure, ARM / f"{run}.bin", ARM / f"{run}.json")
