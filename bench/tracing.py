"""What a region costs, beside two clock reads and a pair of LTTng-UST tracepoints."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from targets import MIB, verdict

REGIONS = 10_000_000
MAX_TIMES_CLOCKS = 2
MAX_TIMES_LTTNG = 1.5
MAX_OFF_NS = 2
MAX_MIB = 64
LTTNG = Path(__file__).resolve().with_name("lttng.sh")


class Failure(Exception):
    pass


def figures_of(command: list[str], folder: str) -> dict[str, float]:
    """The median of each figure that a command prints by name, and the bytes that it wrote."""
    environment = {key: value for key, value in os.environ.items() if "TLD_TRACE" not in key}
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    if result.returncode != 0:
        raise Failure(result.stderr.strip())
    samples = defaultdict(list)
    for name, value in map(str.split, filter(None, result.stdout.splitlines())):
        samples[name].append(float(value))
    written = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    return {"bytes": written, **{name: statistics.median(samples[name]) for name in samples}}


def with_peak(program: Path, *arguments: str) -> list[str]:
    return ["time", "--format=peak_kib %M", "--output=/dev/stdout", str(program), *arguments]


def run_regions(program: Path, *arguments: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return figures_of(with_peak(program, f"{folder}/trace.bin", *arguments), folder)


def run_tracepoints(program: Path, *arguments: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return figures_of([str(LTTNG), folder, *with_peak(program, *arguments)], folder)


def print_row(name: str, ns: str, times: str, note: str) -> None:
    print(f"{name:26}{ns:>8}{times:>10}  {note}".rstrip(), flush=True)


def print_cost(name: str, ns: float, clocks: float, note: str = "") -> None:
    print_row(name, f"{ns:.1f}", f"{ns / clocks:.2f}", note)


def describe_size(run: dict[str, float]) -> str:
    return f"wrote {run['bytes'] / MIB:.0f} MiB, peak {run['peak_kib'] / 1024:.1f} MiB"


def measure_regions(program: Path) -> tuple[float, float]:
    """Returns the cost of two clock reads, which the rest are measured by, and the sustained cost."""
    bursts = run_regions(program)
    clocks, off, on = bursts["clocks"], bursts["off"], bursts["burst"]
    print_cost("two clock reads", clocks, clocks)
    print_cost("region, tracing off", off, clocks, verdict(f"{MAX_OFF_NS} ns", off <= MAX_OFF_NS))
    on_time = verdict(f"{MAX_TIMES_CLOCKS} x", on <= MAX_TIMES_CLOCKS * clocks)
    print_cost("region, in bursts", on, clocks, on_time)
    run = run_regions(program, str(REGIONS))
    on_memory = verdict(f"{MAX_MIB} MiB", run["peak_kib"] <= MAX_MIB * 1024)
    print_cost("region, sustained", run["sustained"], clocks, f"{describe_size(run)}: {on_memory}")
    return clocks, run["sustained"]


def measure_tracepoints(program: Path, clocks: float, region: float) -> None:
    run = run_tracepoints(program)
    print_cost("LTTng pair, in bursts", run["burst"], clocks, f"{run['discarded']:.0f} discarded")
    run = run_tracepoints(program, str(REGIONS))
    note = f"{describe_size(run)} without its daemons, {run['discarded']:.0f} discarded"
    pair = run["sustained"] + run["drain"] / REGIONS
    print_cost("LTTng pair, sustained", pair, clocks, note)
    on_time = verdict(f"{MAX_TIMES_LTTNG} x", region <= MAX_TIMES_LTTNG * pair)
    print(f"Sustained, a region costs {region / pair:.2f} x the pair: {on_time}")


def measure_tracing(regions: Path, tracepoints: Path | None) -> None:
    print(f"\nTracing: the median burst, and {REGIONS:,} sustained with the writing included")
    print_row("", "ns", "x clocks", "")
    try:
        clocks, region = measure_regions(regions)
    except Failure as failure:
        sys.exit(f"bench: {regions} failed:\n{failure}")
    if not tracepoints:
        print("LTTng was not measured: configure did not find LTTng-UST 2.13 or later")
        return
    try:
        measure_tracepoints(tracepoints, clocks, region)
    except Failure as failure:
        print(f"LTTng was not measured, because no session could record it:\n{failure}")
