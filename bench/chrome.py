"""Time and memory to read a Chrome trace, and one of ten times its size."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from targets import MIB, verdict

from bench import measure

MOST_SLOWDOWN = 13  # at ten times the size


def complete(n: int) -> str:
    start = 10**9 + n * 7919 % 1000003 * 10 + n // 1000003 * 10**8  # out of order
    head = f'{{"ph":"X","name":"step{n % 100}"'
    return f'{head},"pid":1234,"tid":1234,"ts":{start}.125,"dur":5.5}},\n'


def paired(n: int) -> str:
    track = '"pid":1234,"tid":1234'
    return (
        f'{{"ph":"B",{track},"ts":{10**9 + n * 10}.125,"name":"step{n % 100}","cat":"region",'
        f'"args":{{}}}},\n{{"ph":"E",{track},"ts":{10**9 + n * 10 + 5}.125}},\n'
    )


def cost_of(tool: str, make: Callable[[int], str], count: int) -> tuple[float, int, int]:
    with tempfile.NamedTemporaryFile("w") as trace:
        trace.write("[")
        trace.writelines(map(make, range(count)))
        trace.flush()
        (cost,) = measure([[tool, "report", trace.name]], runs=3)
        return cost.seconds, cost.peak_bytes, Path(trace.name).stat().st_size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", help="the tldecode to measure")
    parser.add_argument("--slices", type=int, default=100_000, help="in the smaller trace")
    options = parser.parse_args()
    for title, make in (("X events", complete), ("B and E events", paired)):
        small, _, _ = cost_of(options.tool, make, options.slices)
        seconds, peak, size = cost_of(options.tool, make, options.slices * 10)
        print(
            f"{title}: {size / MIB:.0f} MiB in {seconds:.2f} s;",
            f"{seconds / small:.1f} x the time of a tenth,",
            verdict(f"{MOST_SLOWDOWN} x", seconds <= MOST_SLOWDOWN * small),
            f"memory {peak / size:.2f} x its size,",
            verdict("1 x", peak <= size),
        )


if __name__ == "__main__":
    main()
