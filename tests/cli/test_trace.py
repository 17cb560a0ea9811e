"""The collector: traced programs of known shape, read back by the tool and as Chrome traces.

TLD_PROGRAMS names the build folder that holds examples/ and tests/trace/.
"""

import json
import os
import re
import subprocess
import time
import unittest
from collections import Counter, defaultdict
from pathlib import Path

from support import (
    BUILT_WITHOUT,
    ENVIRONMENT,
    EVENT,
    PATIENCE_SECONDS,
    ROOT,
    ToolTest,
    file_size_limit,
    timeline_messages,
    wait_until,
)

PROGRAMS = Path(os.environ.get("TLD_PROGRAMS", ROOT / "build"))
EXAMPLE = [PROGRAMS / "examples/trace"]
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
FORMATS = ("trace.bin", "trace.json")

# Four threads sort three batches each, and halve every batch twice.
EXAMPLE_REGIONS = {
    "all threads": 1,
    "work": 4,
    "work/batch": 12,
    "work/batch/fill": 12,
    "work/batch/sort": 12,
    "work/batch/sort/merge": 12,
    "work/batch/sort/sort": 24,
    "work/batch/sort/sort/merge": 24,
    "work/batch/sort/sort/sort": 48,
}
PARENT_REGIONS = {"parent": 1, "parent/before": 1, "parent/after": 1}

not_under_thread_sanitizer = unittest.skipIf(
    "TSAN_OPTIONS" in os.environ, "ThreadSanitizer cannot follow this"
)


# The sanitizers' own locks and leak check survive neither a fork while another thread runs, nor an
# exit from within malloc.
not_under_a_sanitizer = unittest.skipIf(
    re.search(rb"__[at]san_init", (PROGRAMS / "tests/trace/scenarios").read_bytes()),
    "a sanitizer cannot follow this",
)


def scenario(name):
    return [PROGRAMS / "tests/trace/scenarios", name]


def chrome_events(path, phases):
    return [e for e in json.loads(path.read_text())["traceEvents"] if e["ph"] in phases]


def chain(names, count=1):
    """Regions that lie each inside the one before."""
    return {"/".join(names[: depth + 1]): count for depth in range(len(names))}


class TraceTest(ToolTest):
    def setUp(self):
        self.folder = self.scratch()

    def launch_options(self, target):
        environment = {k: v for k, v in ENVIRONMENT.items() if k != "TLD_TRACE"}
        if target is not None:
            environment["TLD_TRACE"] = target
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        return dict(env=environment, cwd=self.folder, text=True, **pipes)

    def trace(self, command, target=None, **variables):
        """Run a program, which must succeed, with TLD_TRACE set to the target."""
        options = self.launch_options(target)
        options["env"].update(variables)
        result = subprocess.run(command, timeout=PATIENCE_SECONDS, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def files(self):
        return {path.name for path in self.folder.iterdir()}

    def layers(self, name):
        """The report's rows for a capture that passes the strict check, by their paths."""
        self.run_tool("check", "--strict", self.folder / name)
        paths, rows = {}, {}
        for row in self.rows("layers", "report", self.folder / name):
            above = "" if row["parent"] is None else paths[row["parent"]] + "/"
            paths[row["index"]] = above + row["layer"]
            rows[above + row["layer"]] = row
        return rows

    def slices(self, name):
        """How often each path occurs in a Chrome trace, whose slices must all end."""
        stacks, clocks, durations, counts = defaultdict(list), {}, {}, Counter()
        for event in chrome_events(self.folder / name, "BEbe"):
            stack = stacks[event["tid"]]
            self.assertGreaterEqual(event["ts"], clocks.get(event["tid"], 0))
            clocks[event["tid"]] = event["ts"]
            if event["ph"] == "B":
                stack.append(event["name"])
                counts["/".join(stack)] += 1
            elif event["ph"] == "E":
                stack.pop()
            elif event["ph"] == "b":
                durations[event["id"]] = event["name"]
                counts["/".join([*stack, event["name"]])] += 1
            else:
                self.assertEqual(durations.pop(event["id"]), event["name"])
        self.assertFalse(durations or any(stacks.values()))
        return dict(counts)

    def regions(self, name):
        if name.endswith(".json"):
            return self.slices(name)
        return {path: row["count"] for path, row in self.layers(name).items()}

    def assert_traces(self, command, expected, reported=()):
        """Both formats hold just these regions, and stderr has these words or is empty."""
        for name in FORMATS:
            with self.subTest(name=name):
                stderr = self.trace(command, name).stderr
                self.assertEqual(self.regions(name), expected)
                self.assertEqual(bool(stderr), bool(reported), stderr)
                self.assert_mentions(stderr, *reported)


class Examples(TraceTest):
    def test_counts_and_nesting(self):
        self.assert_traces(EXAMPLE, EXAMPLE_REGIONS)

    def test_each_thread_has_a_track(self):
        self.trace(EXAMPLE, "trace.json")
        self.assertEqual(len({e["tid"] for e in chrome_events(self.folder / "trace.json", "B")}), 4)

    def test_self_time_is_what_the_children_leave(self):
        self.trace(EXAMPLE, "trace.bin")
        rows = self.layers("trace.bin").values()
        for row in rows:
            children = sum(other["total_ns"] for other in rows if other["parent"] == row["index"])
            self.assertEqual(row["self_ns"], row["total_ns"] - children)
            quantiles = [row[f"{name}_ns"] for name in ("min", "median", "p95", "max", "total")]
            self.assertEqual(quantiles, sorted(quantiles))

    def test_off_unless_asked(self):
        for target in (None, ""):
            result = self.trace(EXAMPLE, target)
            self.assertEqual((result.stdout, result.stderr), ("sorted 12 batches\n", ""))
            self.assertEqual(self.files(), set())

    def test_disabled_leaves_no_symbol(self):
        program = PROGRAMS / "tests/trace/disabled"
        self.assertEqual(self.trace([program], "trace.bin").stdout, "sorted 12 batches\n")
        self.assertEqual(self.files(), set())
        symbols = subprocess.check_output(["nm", program], text=True)
        self.assertIn("pthread_create", symbols)
        self.assertNotIn("tld_", symbols)

    def test_compiler_hooks(self):
        calls_by_depth = enumerate((1, 1, 2, 4, 2))
        expected = {"main" + "/fibonacci" * depth: calls for depth, calls in calls_by_depth}
        self.assert_traces([PROGRAMS / "examples/instrument"], expected)


class Scopes(TraceTest):
    def test_return_continue_break_and_goto(self):
        expected = {**chain(["by_return", "loop"]), "continue": 2, "break": 1, "goto": 1}
        self.assert_traces(scenario("ways_out"), {**expected, "after": 1})

    def test_a_region_skipped_by_longjmp_ends_with_its_parent(self):
        expected = {**chain(["outer", "skipped"]), "after": 1}
        self.assert_traces(scenario("long_jump"), expected, reported=["'skipped'", "longjmp"])

    def test_exit(self):
        self.assert_traces(scenario("exit_inside"), chain(["outer", "inner"]))

    def test_twice_in_a_scope(self):
        self.assert_traces(scenario("twice"), chain(["first", "second", "twice", "twice"]))

    def test_deep_recursion(self):
        self.assert_traces(scenario("deep"), chain(["recurse"] * 300))

    def test_labels_are_copied_escaped_and_cut(self):
        labels = ["reused 0", "reused 1", "reused 2", '"quoted"\\\n', "name", "x" * 1024]
        self.assert_traces(scenario("labels"), dict.fromkeys(labels, 1), reported=["cut"])


class Durations(TraceTest):
    def test_across_scopes_and_each_other(self):
        for name in FORMATS:
            self.assertEqual(self.trace(scenario("overlapping"), name).stderr, "")
        self.assertEqual(self.regions("trace.bin"), chain(["opener", "first", "second", "closer"]))
        # Async slices have a track of their own, and are no slice's parent.
        expected = {"opener": 1, "opener/first": 1, "second": 1, "closer": 1}
        self.assertEqual(self.regions("trace.json"), expected)

    def test_unpaired(self):
        for name in FORMATS:
            stderr = self.trace(scenario("unpaired"), name).stderr
            self.assert_mentions(stderr, "never begun", "never ended")
            self.assertEqual(len(stderr.splitlines()), 3)
        self.run_tool("check", self.folder / "trace.bin")
        rows = self.rows("layers", "report", self.folder / "trace.bin")
        self.assertEqual({row["layer"]: row["count"] for row in rows if row["count"]}, {"after": 1})
        slices = chrome_events(self.folder / "trace.json", "BE")
        self.assertEqual([event["ph"] for event in slices], ["B", "E"])


class Threads(TraceTest):
    def test_nothing_is_lost(self):
        self.assert_traces(scenario("busy"), {"step": 20_000})

    def test_exiting_inside_a_region(self):
        expected = {**chain(["quitter", "step"], 50), "after": 1}
        self.assert_traces(scenario("early_threads"), expected)

    def test_still_running_at_exit(self):
        for name in FORMATS:
            self.trace(scenario("leave_threads_running"), name)
            regions = self.regions(name)
            self.assertGreaterEqual(regions.pop("spinner/step"), 400)
            self.assertEqual(regions, {"spinner": 4})

    @not_under_thread_sanitizer
    def test_the_process_ends_with_its_last_thread(self):
        self.assert_traces(scenario("main_exits_first"), {"main": 1, "survivor": 1, "farewell": 1})

    def test_stopping_while_others_trace(self):
        self.trace(scenario("restart_under_threads"))
        self.assertEqual(self.regions("last.bin")["main"], 100)


class Processes(TraceTest):
    def assert_a_file_each(self, command):
        for suffix in (".bin", ".json"):
            parent, child = self.trace(command, f"run-%p{suffix}").stdout.split()
            self.assertEqual(self.regions(f"run-{parent}{suffix}"), PARENT_REGIONS)
            self.assertEqual(self.regions(f"run-{child}{suffix}"), {"child": 3})
        self.assertEqual(len(self.files()), 4)

    @not_under_a_sanitizer
    def test_fork_leaves_the_file_to_the_parent(self):
        self.assert_traces(scenario("forks"), PARENT_REGIONS)

    @not_under_a_sanitizer
    def test_fork_with_the_pid_in_the_name(self):
        self.assert_a_file_each(scenario("forks"))

    def test_exec_leaves_the_file_to_the_parent(self):
        self.assert_traces(scenario("execs"), PARENT_REGIONS, reported=["trace."])

    def test_exec_with_the_pid_in_the_name(self):
        self.assert_a_file_each(scenario("execs"))


class Exec(TraceTest):
    def test_the_earlier_trace_is_kept_and_that_of_an_earlier_run_is_not(self):
        for suffix in (".bin", ".json") * 2:
            stderr = self.trace(scenario("stops_and_execs"), f"run{suffix}").stderr
            self.assertIn(f"tracing to run.1{suffix}", stderr)
            self.assertEqual(self.regions(f"run{suffix}"), {"before": 1})
            self.assertEqual(self.regions(f"run.1{suffix}"), {"child": 3})
        self.assertEqual(len(self.files()), 4)

    def test_with_the_pid_in_the_name(self):
        pid = self.trace(scenario("stops_and_execs"), "run-%p").stdout.strip()
        self.assertEqual(self.regions(f"run-{pid}"), {"before": 1})
        self.assertEqual(self.regions(f"run-{pid}.1"), {"child": 3})

    def test_without_a_stop_what_was_written_is_kept_and_said_to_be_unfinished(self):
        for suffix in (".bin",) if "json-c" in BUILT_WITHOUT else (".bin", ".json"):
            path, options = self.folder / f"run{suffix}", self.launch_options(f"run{suffix}")
            program = subprocess.Popen(scenario("execs_when_told"), stdin=subprocess.PIPE, **options)
            self.addCleanup(program.kill)

            def is_written():
                data = path.read_bytes() if path.exists() else b""
                if suffix == ".json":
                    return b'"ph":"E"' in data
                return [kind for _, kind, _ in timeline_messages(data)].count(EVENT) == 2

            wait_until(is_written, "the first flush", pause=0.05)
            self.assertIn(f"run.1{suffix}", program.communicate(timeout=PATIENCE_SECONDS)[1])
            layers, notes = (self.rows(table, "report", path) for table in ("layers", "notes"))
            self.assertEqual([(row["layer"], row["count"]) for row in layers], [("before", 1)])
            self.assertEqual([row["rule"] for row in notes], ["unfinished-trace"])
            self.run_tool("check", path)
            self.assertIn("unfinished-trace", self.text("check", "--strict", path, status=1))
            self.run_tool("check", "--strict", self.folder / f"run.1{suffix}")
            self.assertEqual(self.regions(f"run.1{suffix}"), {"child": 3})

    @not_under_a_sanitizer
    def test_an_earlier_run_with_the_same_pid_is_another_run(self):
        # The pid is 1 each time, and /proc/1 is some other process.
        contained = ["unshare", "--map-root-user", "--pid", "--fork"]
        if subprocess.call([*contained, "true"], stderr=subprocess.DEVNULL):
            self.skipTest("pid namespaces are not allowed")
        for _ in range(2):
            self.assertEqual(self.trace([*contained, *scenario("child")], "run-%p.bin").stderr, "")
        self.assertEqual(self.files(), {"run-1.bin"})

    def test_a_child_spares_the_trace_that_its_parent_has_closed(self):
        self.trace(scenario("stops_and_spawns"), "run.bin")
        self.assertEqual(self.regions("run.bin"), {"before": 1})
        self.assertEqual(self.regions("run.1.bin"), {"child": 3})


class Exit(TraceTest):
    def test_during_a_stop_on_another_thread(self):
        self.assertEqual(self.trace(scenario("exit_during_stop")).stderr, "")
        self.assertEqual(self.regions("trace.json"), {"step": 100})

    def test_a_stuck_recorder_is_given_up(self):
        self.assertIn("may be cut", self.trace(scenario("stuck_recorder")).stderr)


class Interrupts(TraceTest):
    """A SIGINT handler calls exit(), at another moment in each run."""

    def assert_survives(self, name, runs, **variables):
        for run in range(runs):
            target = FORMATS[run % 2]
            result = self.trace(scenario(name), target, DELAY=str(1 + 29 * run), **variables)
            self.assertEqual(result.stderr, "")
            self.assertGreaterEqual(self.regions(target)["round"], int(result.stdout))

    def test_in_regions(self):
        self.assert_survives("interrupted_alone", 40)

    def test_while_each_event_takes_the_lock(self):
        self.assert_survives("interrupted_alone", 40, TLD_TRACE_USAGE="always")

    def test_on_any_thread(self):
        self.assert_survives("interrupted_among_threads", 40, TLD_TRACE_USAGE="always")

    def test_while_the_tracer_allocates(self):
        self.assert_survives("interrupted_opening_collectors", 40, MALLOC_ARENA_MAX="1")

    @not_under_a_sanitizer
    def test_while_the_program_allocates(self):
        self.assert_survives("interrupted_allocating", 40, MALLOC_ARENA_MAX="1")

    @not_under_a_sanitizer
    def test_when_an_exit_handler_stops_the_trace(self):
        self.assert_survives("interrupted_with_a_stop_at_exit", 40, MALLOC_ARENA_MAX="1")


class FailedWrites(TraceTest):
    def test_a_file_that_grows_too_large(self):
        for name in FORMATS:
            options = dict(self.launch_options(name), preexec_fn=file_size_limit(100_000))
            result = subprocess.run(scenario("busy"), timeout=PATIENCE_SECONDS, **options)
            self.assertEqual((result.returncode, result.stdout), (0, "done\n"))
            self.assertEqual(result.stderr.count("is lost: File too large"), 1, result.stderr)

    def test_a_full_disk(self):
        for name in FORMATS:
            (self.folder / name).symlink_to("/dev/full")
            result = self.trace(scenario("busy"), name)
            self.assertEqual(result.stdout, "done\n")
            self.assertEqual(result.stderr.count("No space left"), 1, result.stderr)

    def test_the_file_does_not_take_the_place_of_a_closed_stdout(self):
        self.trace(["sh", "-c", 'exec "$@" >&-', "sh", *scenario("execs")], "run-%p.bin")
        self.run_tool("check", "--strict", *self.folder.glob("*.bin"))

    def test_a_path_that_cannot_be_written(self):
        result = self.trace(scenario("busy"), "missing/trace.bin")
        self.assertEqual(result.stdout, "done\n")
        self.assertEqual(result.stderr.count("missing/trace.bin"), 1, result.stderr)

    def test_a_closed_pipe(self):
        os.mkfifo(self.folder / "pipe")
        reader = os.open(self.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        options = self.launch_options("pipe")
        program = subprocess.Popen(scenario("reader_leaves"), stdin=subprocess.PIPE, **options)
        self.addCleanup(program.kill)
        self.assertEqual(program.stdout.readline(), "ready\n")
        os.close(reader)
        stdout, stderr = program.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual((program.returncode, stdout), (0, "done\n"), stderr)
        self.assertIn("Broken pipe", stderr)


class Clocks(TraceTest):
    def test_they_are_read_at_the_start_after_a_region_and_at_the_end(self):
        def now():
            return tuple(map(time.clock_gettime_ns, (time.CLOCK_MONOTONIC, time.CLOCK_MONOTONIC_RAW)))

        def readings():
            found = re.findall(rb"tldecode\.clocks (\d+) (\d+)\0", path.read_bytes())
            return [tuple(map(int, pair)) for pair in found]

        path, start = self.folder / "trace.bin", now()
        options = self.launch_options(path.name)
        program = subprocess.Popen(scenario("waits"), stdin=subprocess.PIPE, **options)
        self.addCleanup(program.kill)
        self.assertEqual(program.stdout.readline(), "ready\n")
        wait_until(lambda: len(readings()) > 1, "a second reading", pause=0.05)
        early, middle = readings(), now()
        time.sleep(2)  # two more would be due, were it not idle
        self.assertEqual(readings(), early)
        program.communicate(timeout=PATIENCE_SECONDS)
        for clock in zip(start, *early, middle, readings()[-1], now()):
            self.assertEqual(list(clock), sorted(clock))
        self.assertEqual(self.regions(path.name), {"waiting": 1})

    @unittest.skipUnless(BOOT_ID.exists(), "the kernel gives no boot id")
    def test_the_boot_is_named(self):
        self.trace(EXAMPLE, "trace.bin")
        label = f"tldecode.boot {BOOT_ID.read_text().strip()}"
        self.assertIn(label.encode(), (self.folder / "trace.bin").read_bytes())


class Control(TraceTest):
    def test_starting_and_stopping_twice(self):
        self.trace(scenario("restart"))
        self.assertEqual(self.files(), {"first.bin", "second.bin"})
        self.assertEqual(self.regions("first.bin"), {"first": 1})
        self.assertEqual(self.regions("second.bin"), chain(["second", "inside"]))

    def test_a_collector_and_recorder_beside_the_global_ones(self):
        expected = [
            "begin outer 1 0 nested",
            "begin load 2 1 manual",
            "end outer 1 0 nested",
            "end load 2 1 manual",
            "begin open 3 0 nested",
            "end open 3 0 nested",
            "close",
        ]
        result = self.trace(scenario("own_collector"), "trace.bin")
        self.assertEqual(result.stdout.splitlines(), expected)
        self.assertEqual(self.regions("trace.bin"), {"global": 1})

    def test_a_recorder_that_failed_is_only_closed(self):
        result = self.trace(scenario("failing_recorder"))
        self.assertEqual(result.stdout, "begin refused 1 0 nested\nclose\n")
        self.assertTrue(result.stderr)


class Usage(TraceTest):
    """Each of 256 regions touches a new page."""

    def counters(self, name):
        self.trace(scenario("usage"))
        self.assertEqual(self.regions(name), {"touch": 256})
        rows = self.rows("counter-totals", "report", self.folder / name)
        return {row["name"]: row for row in rows if row["samples"]}

    def test_at_every_event(self):
        counters = self.counters("always.bin")
        self.assertEqual([counters[name]["samples"] for name in ("maxrss", "minflt")], [512, 512])
        self.assertGreaterEqual(counters["minflt"]["total"], 256)
        self.assertGreaterEqual(counters["maxrss"]["max"], 256 * 4)

    def test_never(self):
        self.assertEqual(self.counters("never.bin"), {})

    def test_at_most_once_a_millisecond(self):
        self.trace(scenario("usage"))
        events = chrome_events(self.folder / "default.json", "C")
        self.assertEqual({event["name"] for event in events}, {"maxrss", "minflt"})
        times = [round(event["ts"] * 1000) for event in events if event["name"] == "maxrss"]
        for earlier, later in zip(times, times[1:]):
            self.assertGreaterEqual(later - earlier, 1_000_000)


class Gates(TraceTest):
    def test_a_budget_takes_each_occurrence_as_a_sample(self):
        self.trace(EXAMPLE, "trace.bin")
        longest = self.layers("trace.bin")["work/batch"]["max_ns"]
        check = ("check", self.folder / "trace.bin", "--budget")
        self.run_tool(*check, f"batch:max<{longest + 1}ns")
        self.assertIn("over-budget", self.text(*check, f"batch:max<{longest}ns", status=1))

    def test_diff_pairs_the_regions_of_two_runs(self):
        for name in ("base.bin", "new.bin"):
            self.trace(EXAMPLE, name)
        sides = (self.folder / "base.bin", self.folder / "new.bin")
        result = self.json("diff", *sides, "--fail-on", "structure")
        self.assertEqual((len(result["layers"]), result["changes"]), (len(EXAMPLE_REGIONS), []))
        for name, column in (("base.bin", "base_ns"), ("new.bin", "new_ns")):
            batch = next(row for row in result["layers"] if row["layer"] == "batch")
            reported = self.layers(name)["work/batch"]
            self.assertTrue(reported["min_ns"] <= batch[column] <= reported["max_ns"])

    def test_two_runs_are_the_same_once_normalized(self):
        dumps = []
        for name in ("base.bin", "new.bin"):
            self.trace(scenario("child"), name, TLD_TRACE_USAGE="never")
            dumps.append(self.text("show", "--normalize", self.folder / name))
        self.assertIn("child", dumps[0])
        self.assertEqual(*dumps)

    def test_diff_finds_regions_that_came_and_went(self):
        self.trace(scenario("child"), "base.bin")
        self.trace(scenario("exit_inside"), "new.bin")
        sides = (self.folder / "base.bin", self.folder / "new.bin")
        rows = self.rows("layers", "diff", *sides, "--fail-on", "structure", status=1)
        verdicts = {row["layer"]: row["verdict"] for row in rows}
        self.assertEqual(verdicts, {"child": "removed", "outer": "added", "inner": "added"})


if __name__ == "__main__":
    unittest.main()
