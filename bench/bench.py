"""Measure tldecode's time and peak memory on a capture, beside md5sum of the same file.

The targets are meant for a capture of a few hundred megabytes; on a small one, start-up dominates.
Given none, make one with Arm NN, and also measure recording that run live, and tracing.
"""

from __future__ import annotations

import argparse
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import live
import profiles
import tracing
from targets import MIB, verdict

WRAPPER = Path(__file__).resolve().parents[1] / "tests/cli/traffic.py"
TSHARK = ["tshark", "-q", "-z", "follow,tcp,raw,0", "-r"]
# tshark keeps the whole stream in memory, so it is given only the start of a long capture.
TSHARK_BYTES = 23_300_000


class Target(NamedTuple):
    command: str
    times_md5sum: float
    mib: float = 0
    times_capture: float = 0
    tenfold_mib: float = 0

    def at_tenfold(self) -> Target:
        return self._replace(mib=self.tenfold_mib or self.mib)

    def memory_limit(self, capture_bytes: int) -> float:
        return self.mib * MIB + self.times_capture * capture_bytes

    def describe_memory(self) -> str:
        return f"{self.mib:g} MiB" if self.mib else f"{self.times_capture:g} x"


TARGETS = [
    Target("show -t streams", times_md5sum=0.25, mib=16),
    Target("show -f armnn", times_md5sum=1.7, times_capture=1.25),
    Target("show", times_md5sum=3, times_capture=1.5),
    Target("dump -f jsonl", times_md5sum=3, mib=16),
    Target("report", times_md5sum=0.5, mib=32, tenfold_mib=200),
    Target("check", times_md5sum=0.5, mib=32, tenfold_mib=200),
    Target("export -f chrome", times_md5sum=2.5),
]
PCAP_TARGET = Target("show -t streams", times_md5sum=1, mib=32)
JSON_TARGET = Target("report", times_md5sum=0, times_capture=2)


class Row(NamedTuple):
    name: str
    command: list[str]  # all but the file
    target: Target | None = None


def row_for(tool: str, target: Target) -> Row:
    return Row(target.command, [tool, *target.command.split()], target)


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def run_once(command: list[str]) -> Cost:
    # A direct child would inherit this interpreter's peak memory, so GNU time stands between.
    start = time.perf_counter()
    result = subprocess.run(
        ["time", "--format=%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    seconds = time.perf_counter() - start
    *messages, peak_kib = result.stderr.splitlines()
    if result.returncode != 0:
        sys.exit("\n".join([f"bench: {' '.join(command)} failed:", *messages]))
    return Cost(seconds, int(peak_kib) * 1024)


def measure(commands: list[list[str]], runs: int) -> list[Cost]:
    """The best time and the worst memory of each. They take turns, to share any slow spell."""
    rounds = [[run_once(command) for command in commands] for _ in range(runs)]
    return [
        Cost(min(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs))
        for costs in zip(*rounds)
    ]


def print_row(*cells: str) -> None:
    print("{:20}{:>9}{:>10}{:>16}{:>10}{:>11}{:>17}".format(*cells).rstrip())


def print_cost(name: str, cost: Cost, md5sum: Cost, size: int, target: Target | None) -> None:
    ratio = cost.seconds / md5sum.seconds
    on_time = on_memory = ""
    if target and target.times_md5sum:
        on_time = verdict(f"{target.times_md5sum:g} x", ratio <= target.times_md5sum)
    if target and target.memory_limit(size):
        on_memory = verdict(target.describe_memory(), cost.peak_bytes <= target.memory_limit(size))
    print_row(
        name,
        f"{cost.seconds:.3f}",
        f"{ratio:.2f}",
        on_time,
        f"{cost.peak_bytes / MIB:.1f}",
        f"{cost.peak_bytes / size:.2f}",
        on_memory,
    )


def compare(title: str, path: Path, rows: list[Row], runs: int) -> None:
    rows = [Row("md5sum", ["md5sum"]), *rows]
    costs = measure([[*row.command, str(path)] for row in rows], runs)
    size = path.stat().st_size
    print(f"\n{title}: {size / MIB:.1f} MiB")
    heading = "target".ljust(len("target MISSED"))
    print_row("command", "seconds", "x md5sum", heading, "peak MiB", "x capture", heading)
    for row, cost in zip(rows, costs):
        print_cost(row.name, cost, costs[0], size, row.target)


def whole_packets(stream: bytes, limit: int) -> bytes:
    """The little-endian packets that start within `limit`; a cut one would count as damage."""
    end = 0
    while end < min(limit, len(stream)):
        word, length = struct.unpack_from("<II", stream, end)
        is_timeline = word >> 26 == 1
        end += 8 + (length & 0xFFFFFF if is_timeline else length)
    return stream[:end]


def write_pcap(stream: bytes, path: Path) -> None:
    with path.open("wb") as pcap:
        subprocess.run([sys.executable, WRAPPER], input=stream, stdout=pcap, check=True)


def compare_as_pcap(tool: str, stream: bytes, runs: int) -> None:
    ours = row_for(tool, PCAP_TARGET)
    with tempfile.TemporaryDirectory() as folder:
        pcap = Path(folder) / "capture.pcap"
        write_pcap(stream, pcap)
        compare("As a pcap", pcap, [ours], runs)
        write_pcap(whole_packets(stream, TSHARK_BYTES), pcap)
        rivals = [ours._replace(target=None), Row("tshark -z follow", TSHARK)]
        compare("Its start as a pcap", pcap, rivals, runs)


def measure_reading(tool: str, capture: Path, runs: int) -> None:
    print(f"Best of {runs}, output to /dev/null")
    compare(str(capture), capture, [row_for(tool, target) for target in TARGETS], runs)
    compare_as_pcap(tool, capture.read_bytes(), runs)


def measure_tenfold(tool: str, repeat: str, capture: Path, runs: int) -> None:
    with tempfile.NamedTemporaryFile() as longer:
        subprocess.run([repeat, "10", capture], stdout=longer, check=True)
        rows = [row_for(tool, target.at_tenfold()) for target in TARGETS]
        compare("Ten times over", Path(longer.name), rows, runs)


def measure_json(tool: str, runs: int) -> None:
    for title, documents in profiles.LOGS.items():
        with tempfile.NamedTemporaryFile("w") as log:
            log.writelines(documents())
            log.flush()
            compare(title, Path(log.name), [row_for(tool, JSON_TARGET)], runs)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("capture", type=Path, nargs="?")
    what.add_argument("--live", action="store_true", help="measure only live recording")
    what.add_argument("--trace", action="store_true", help="measure only tracing")
    what.add_argument("--json", action="store_true", help="measure only reading JSON profiles")
    parser.add_argument("--tenfold", action="store_true", help="also read it ten times over")
    parser.add_argument("--repeat", default="bench/repeat", help="that program, built")
    parser.add_argument("--runs", type=int, default=5, help="runs of each command (default: 5)")
    parser.add_argument("--tool", default="tldecode", help="the program to measure")
    parser.add_argument("--chain", type=Path, help="the program built from tests/armnn")
    parser.add_argument("--regions", type=Path, default="bench/regions", help="that program, built")
    parser.add_argument("--tracepoints", type=Path, help="bench/tracepoints, built")
    parser.add_argument("--parser", type=Path, help="the program built from bench/parser.c")
    options = parser.parse_args()
    if options.capture and not options.capture.is_file():
        parser.error(f"{options.capture} is not a file")
    if not (options.capture or options.chain or options.trace or options.json):
        parser.error("Arm NN is not installed, so name a capture")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    everything = not (options.capture or options.live or options.trace or options.json)
    if everything or options.capture:
        capture = options.capture or live.long_capture(options.chain)
        measure_reading(options.tool, capture, options.runs)
        if options.tenfold:
            measure_tenfold(options.tool, options.repeat, capture, options.runs)
        if options.parser:
            print("\nThe parser alone, skipping every message and delivering each", flush=True)
            subprocess.run([options.parser, capture], check=True)
    if everything or options.json:
        measure_json(options.tool, options.runs)
    if everything or options.live:
        live.measure_recording(options.tool, options.chain)
    if everything or options.trace:
        tracing.measure_tracing(options.regions, options.tracepoints)


if __name__ == "__main__":
    main()
