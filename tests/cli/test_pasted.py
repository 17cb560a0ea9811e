"""Arm NN's JSON profiles as people hold them: in logs, quoted, mixed with other text, or cut."""

import json
import re

from support import CAPTURES, ToolTest, needs, pick

CASES = CAPTURES / "cases"
CONVNET = (CAPTURES / "json/convnet.json").read_text()
SMALL = re.sub(r"(?m)^> ", "", (CASES / "line-prefix.txt").read_text())
SMALL_LAYERS = [("Convolution2d", 2, 1_420_000), ("Softmax", 2, 170_000)]


def clock(n):
    return f"{9 + n // 900:02}:{n // 15 % 60:02}:{n * 4 % 60:02}"


# What each writer puts before line n.
PREFIXES = {
    "none": lambda n: "",
    "logcat": lambda n: f"12-25 {clock(n)}.{n % 1000:03}  4711  4712 I ArmNN   : ",
    "logcat brief": lambda n: "I/stdout  ( 4711): ",
    "logcat time": lambda n: f"12-25 {clock(n)}.123 D/armnn-driver({998 + n // 50:5}): ",
    "logcat, any tag": lambda n: f"12-25 {clock(n)}.1 {n:5} {n:5} {'IDV'[n % 3]} {'ab'[n % 2]}: ",
    "Android Studio": lambda n: f"2026-12-25 {clock(n)}.123  4711-4712  Armnn   com.example  I  ",
    "GitHub": lambda n: f"2026-12-25T{clock(n)}.{n * 1230:07}Z ",
    "gh run view": lambda n: f"build\tRun the model\t2026-12-25T{clock(n)}.{n:07}Z ",
    "GitLab": lambda n: f"2026-12-25T{clock(n)}.{n:06}Z 01O ",
    "Jenkins": lambda n: f"[2026-12-25T{clock(n)}.123Z] ",
    "dmesg": lambda n: f"[{9 + n / 64:12.6f}] ",
    "grabserial": lambda n: f"[{n / 7:.6f} {n % 9 / 1000:.6f}] ",
    "journalctl": lambda n: f"{'Dec 31' if n < 60 else 'Jan 01'} {clock(n)} pi4 run[812]: ",
    "docker compose": lambda n: "\x1b[36mmodel-1  |\x1b[0m ",
    "Markdown": lambda n: "> > ",
    "code block": lambda n: "    ",
    "cat -n": lambda n: f"{n + 1:6}\t",
}
SPACINGS = {
    "tabs": lambda prefix, line: prefix + line,
    "spaces": lambda prefix, line: prefix + line.replace("\t", "  "),
    "tab stops": lambda prefix, line: (prefix + line).expandtabs(),
    "lost": lambda prefix, line: prefix + line.lstrip(),
}
CHATTER = ["wlan0: up", "", "took {3} ms", 'said "hello', "42", "17,", "{", "[ 4.5] usb 1-1"]


def logged(text, prefix, spacing="tabs", chatter=()):
    lines = []
    for n, line in enumerate(text.splitlines()):
        lines.append(SPACINGS[spacing](prefix(n), line))
        if chatter and n % 5 == 3:
            lines.append(chatter[n // 5 % len(chatter)](n))
    return "\n".join(lines) + "\n"


@needs("json-c")
class PastedTest(ToolTest):
    def report(self, text, **options):
        tables = "layers,kernels,inferences,notes"
        return self.json("report", "-t", tables, "-", stdin=text.encode(), **options)

    def layers(self, text, **options):
        return pick(self.report(text, **options)["layers"], "layer", "count", "total_ns")

    def notes(self, text, **options):
        return {row["rule"]: row["message"] for row in self.report(text, **options)["notes"]}

    def refused(self, text):
        return self.refusal("report", "-", stdin=text.encode())


class Read(PastedTest):
    def test_cases(self):
        for name in ("line-prefix.txt", "stray-line.log", "details-21.08.json"):
            with self.subTest(name):
                text = (CASES / name).read_text()
                self.assertEqual(self.layers(text), SMALL_LAYERS)
                kernels = pick(self.report(text)["kernels"], "kernel", "total_ns")
                self.assertEqual(kernels, [("CpuGemmKernel", 1_395_000)])
                self.run_tool("check", "--strict", CASES / name)

    def test_behind_a_prefix(self):
        expected = self.report(CONVNET)
        for name, prefix in PREFIXES.items():
            chatter = [lambda n, text=text, prefix=prefix: prefix(n) + text for text in CHATTER]
            for spacing in SPACINGS:
                with self.subTest(name, spacing=spacing):
                    self.assertEqual(self.report(logged(CONVNET, prefix, spacing)), expected)
                    noisy = self.report(logged(CONVNET, prefix, spacing, chatter))
                    self.assertEqual({**noisy, "notes": 0}, {**expected, "notes": 0})

    def test_another_process_gives_no_value(self):
        expected = self.layers(CONVNET)
        for other in ("  4711  4712 I Sensors : ", "   902   902 I ArmNN   : "):
            for spacing in SPACINGS:
                chatter = [
                    lambda n, text=text, other=other: f"12-25 {clock(n)}.000{other}{text}"
                    for text in ("\t" * 7 + "999.000000,", "}", '"raw": 1,')
                ]
                with self.subTest(other, spacing=spacing):
                    text = logged(CONVNET, PREFIXES["logcat"], spacing, chatter)
                    self.assertEqual(self.layers(text), expected)
                    self.assertIn("line ", self.notes(text)["stray-text"])

    def test_as_other_tools_leave_it(self):
        value = json.loads(CONVNET)
        keyed = {"model": {"name": "m"}, "runs": [1, 2], **value, "host": "pi"}
        grouped = re.sub(r"\d+(?=\.\d{6})", lambda whole: f"{int(whole[0]):,}", CONVNET)
        expected = self.report(CONVNET)
        for name, text in {
            "a key before": json.dumps(keyed, indent=2),
            "a key before, on one line": json.dumps(keyed),
            "inside other JSON": json.dumps({"job": {"profile": value}}, indent=4),
            "minified": "Info: " + json.dumps(value, separators=(",", ":")) + " done",
            "no indentation": json.dumps(value, indent=0),
            "arrays on one line": re.sub(r"\s+(?=\d+\.|\])", " ", CONVNET),
            "commas first": re.sub(r",\n(\t*)", r"\n\1, ", CONVNET),
            "colons first": CONVNET.replace('": {', '"\n: {'),
            "braces at the margin": CONVNET.replace(": {", ":\n{"),
            "from a pager": CONVNET.replace("\n", "^[[0m^M\n"),
            "colours": re.sub(r'"[^"]*"|[{}]', "\x1b[1;34m\\g<0>\x1b[0m", CONVNET),
            "CR CR LF": CONVNET.replace("\n", "\r\r\n"),
            "from a web page": CONVNET.replace("\t", "\u00a0 ").replace(": ", ":\u00a0"),
            "double spaced": CONVNET.replace("\n", "\n\n"),
            "syslog": logged(CONVNET.replace("\t", "#011"), PREFIXES["journalctl"]),
            "NULs": "\0" * 9000 + "boot\n" + CONVNET.replace("0,\n", "\0\0\0000,\n") + "\0" * 99,
            "a prompt": CONVNET.replace("\n\t\t\t\t", "\npi:~$ \t\t\t\t"),
            "decimal commas": CONVNET.replace(".", ","),
            "thousands": grouped,
            "both": re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: ".,"[mark[0] == "."], grouped),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.report(text), expected)

    def test_nested_with_no_indentation(self):
        for before, after in (
            ('{\n"profile": ', "}"),
            ('{\n"a": {\n"b": {\n"profile":\n', '}\n},\n"z": 1\n}'),
            ('{\n"first": ' + SMALL + ',\n"again": ', "}"),
        ):
            for name in ("none", "GitHub"):
                with self.subTest(name, before=before[:20]):
                    text = logged(before + SMALL + after, PREFIXES[name], "lost")
                    self.assertEqual(self.report(text), self.report(SMALL))
                    lost = re.sub(r".*CpuGemmKernel_#6.*\n", "", text)
                    self.assertIn("broken JSON", self.refused(lost))

    def test_an_unrelated_brace_neither_spoils_a_profile_nor_hides_a_lost_line(self):
        expected = self.report(SMALL)
        nested = 'Result: {\n"runs": [\n{\n},\n{\n"profile":\n' + SMALL + "}\n]\n}\n"
        for before, after in (
            ("enter {\n", "leave }\n"),
            ("{\n", ""),
            ("}\n", ""),
            ('sent {"a": 1,\n', ""),
            ("", "enter {\n"),
        ):
            for name, profile in (("none", SMALL), ("none", nested), ("GitHub", nested)):
                with self.subTest(name, before=before, after=after, nested=profile is nested):
                    text = logged(before + profile + after, PREFIXES[name], "lost")
                    self.assertEqual(self.report(text), expected)
                    lost = re.sub(r".*CpuGemmKernel_#6.*\n", "", text)
                    self.assertIn("broken JSON", self.refused(lost))

    def test_a_log_with_binary_data_is_not_said_to_lack_a_profile(self):
        for log in (b"\xf8\0" * 40 + b"\n" + SMALL.encode(), SMALL.encode() + bytes(17 << 20)):
            message = self.refusal("report", "-", stdin=log)
            self.assertIn("tr -d '\\000'", message)
            self.assertNotIn("no JSON profile", message)
            self.assertEqual(self.layers(log.replace(b"\0", b"").decode("latin-1")), SMALL_LAYERS)

    def test_beside_text_that_only_shares_its_words(self):
        expected = self.report(SMALL)
        for other in (
            '{"backend": "x", "ArmNN": {"threads": 4}}',
            '{"ArmNN": {"threads": 4}}',
            json.dumps({"a": 1, "ArmNN": {"Graph": "g"}, "z": {}}, indent=2),
            'config "ArmNN": { threads=4 }',
            'looking for "ArmNN": {',
            '{"Wall clock time": 3}',
        ):
            with self.subTest(other):
                self.assertEqual(self.report(f"{other}\n{SMALL}{other}\n"), expected)
                self.assertRegex(self.refused(other), "profile|JSON")

    def test_a_benchmarks_text_does_not_hide_a_minified_profile(self):
        minified = json.dumps(json.loads(SMALL), separators=(",", ":"))
        benchmark = (CAPTURES / "compute-library/sched.txt").read_text()
        self.assertEqual(self.layers(minified + benchmark), SMALL_LAYERS)

    def test_a_value_that_cannot_be_pieced_together_is_unknown(self):
        text = SMALL.replace("720.000000", "7" + "12:00:01 up\n" + "20.000000")
        self.assertEqual(self.layers(text)[0], ("Convolution2d", 1, 700_000))
        self.assertIn("stray-text", self.notes(text))

    def test_broken_details_do_not_lose_the_times(self):
        text = SMALL.replace('"ArmNN": {\n', '"ArmNN": {\n\t"Graph":[\n\t{\n\t\t"Na\n')
        self.assertEqual(self.layers(text), SMALL_LAYERS)
        self.assertIn("line 5", self.notes(text)["stray-text"])

    def test_times_in_the_delegates_log(self):
        rows = self.rows("summary", "report", CASES / "delegate-load-time.log")
        self.assertEqual(pick(rows, "load_ns", "optimize_ns"), [(820_250_000, 4_500_000)])


class Missing(PastedTest):
    def test_a_lost_line_is_never_passed_over(self):
        expected = self.report(SMALL)
        for spacing in ("tabs", "lost"):
            lines = logged(SMALL, PREFIXES["none"], spacing).splitlines(keepends=True)
            for n in range(2, len(lines) - 2):
                text = "".join(lines[:n] + lines[n + 1 :])
                with self.subTest(spacing, line=n + 1):
                    if "raw" in lines[n] and spacing == "lost":
                        self.assertIn("stray-text", self.notes(text))
                    elif re.search("[][{}]", lines[n]):
                        self.assertRegex(self.refused(text), r"line \d+")
        self.assertEqual(self.report("".join(lines[1:])), expected)

    def test_a_key_that_cannot_be_pieced_together(self):
        text = SMALL.replace("CpuGemmKernel_#6", "CpuGemmKernel_#6eth0: up\n")
        for name in ("none", "Jenkins"):
            self.assertIn("broken JSON", self.refused(logged(text, PREFIXES[name])))

    def test_cut_before_the_key_of_the_last_document(self):
        for name in ("none", "GitHub"):
            text = logged(SMALL, PREFIXES[name])
            for length in range(text.index("{") + 1, text.index('"ArmNN": {') + 12):
                with self.subTest(name, length=length):
                    self.assertIn("cut", self.notes(text + text[:length], status=1)["bad-json"])

    def test_the_end_of_an_earlier_document(self):
        self.assertEqual(self.layers(SMALL[900:] + SMALL, status=1), SMALL_LAYERS)

    def test_no_inference(self):
        for name in ("async-json.json", "no-inference.json"):
            (row,) = self.rows("notes", "report", CASES / name)
            self.assertEqual(row["rule"], "no-spans")
            self.assert_mentions(row["message"], "asynchronous", "before any inference")
            self.run_tool("check", "--strict", CASES / name, status=1)

    def test_a_later_document_fills_an_empty_one(self):
        text = (CASES / "no-inference.json").read_text() + SMALL
        self.assertEqual(self.report(text), self.report(SMALL))


class Refused(PastedTest):
    def test_lookalikes(self):
        for name, words in {
            "fragment.txt": ("part of a JSON profile", "give all"),
            "log-no-profile.log": ("Arm NN log", "ExecuteNetwork with -e"),
            "text-report.txt": ("AnalyzeEventsAndWriteResults", "Print()"),
        }.items():
            for command in ("report", "show"):
                with self.subTest(name, command=command):
                    self.assert_mentions(self.refusal(command, CASES / name), *words)

    def test_old_layout(self):
        self.assert_mentions(self.refusal("report", CASES / "old-layout.json"), "19.08", "later")

    def test_details_only(self):
        text = '{\n\t"ArmNN": {\n\t"Graph":[\n\t{\n\t\t"GUID": "9"\n\t}\n\t]\n\t}\n}\n'
        self.assertIn("DetailsWithEvents", self.refused(text))

    def test_inside_strings(self):
        text = "\n".join(json.dumps({"log": line}) for line in SMALL.splitlines(keepends=True))
        self.assertIn("jq", self.refused(text))

    def test_rewritten_quotes_or_line_breaks(self):
        for text in (
            repr(SMALL),
            SMALL.replace('"', "&quot;"),
            SMALL.replace('"', '""'),
            re.sub(r'"([^"]*)"', "\u201c\\1\u201d", SMALL),
        ):
            with self.subTest(text[:20]):
                self.assertIn("were rewritten", self.refused(text))

    def test_decimal_commas_that_have_become_separators(self):
        parted = re.sub(r"\.0*(\d)", r",\1", CONVNET)
        for text in (parted, json.dumps(json.loads(parted), indent=2)):
            self.assertIn("decimal commas", self.refused(text))

    @needs("zstd")
    def test_dense(self):
        self.assertIn("limit of 1000000", self.refusal("report", CASES / "dense.json.zst"))

    def test_limits(self):
        array = '"a":{"raw":[' + "1," * 999_999 + "1]},"
        for limit, text in {
            "4000000 values": '{"ArmNN":{' + array * 5,
            "500000 members": '{"ArmNN":{"a":[' + "1," * 500_000,
            "100000 JSON documents": '{"ArmNN":{"inference_measurements_#1":{}}}' * 100_001,
        }.items():
            self.assertIn(f"limit of {limit}", self.refused(text))
