"""Score diff's rule: how often it fails equal runs, and how often it catches a planted regression.

FOLDER holds a folder of equal runs for each network. A catch is exit status 1 with a planted layer
`slower`. In brackets is how often a planted layer was `slower` or at least `inconclusive`.

With --run it scores `diff --run` instead, on commands that replay those runs.
"""

from __future__ import annotations

import argparse
import itertools
import json
import lzma
import os
import random
import shlex
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
REPLAY = ROOT / "tests/cli/replay.py"
sys.path.append(str(ROOT / "tests/cli"))
from planting import scaled  # type: ignore


class Regression(NamedTuple):
    factor: float
    every: int  # inferences
    layers: dict[str, str]  # a pattern for each network


EQUAL = "false alarms"
REGRESSIONS = {
    "small": Regression(2, 1, dict(mobilenet="pw8", convnet="add", blazeface="Conv2D:0:143")),
    "heavy": Regression(1.25, 1, dict(mobilenet="pw3", convnet="conv2a", blazeface="Conv2D:0:17")),
    "broad": Regression(1.5, 1, dict(mobilenet="?w*[0-9]", convnet="conv*", blazeface="*Conv2D*")),
    "tail": Regression(10, 4, dict(mobilenet="pw3", convnet="conv3", blazeface="Conv2D:0:17")),
}
CASES = [EQUAL, *REGRESSIONS]
# Percentages, by the number of runs a side: at most so many false alarms, at least so many catches.
TARGETS = {
    4: {EQUAL: 2, "small": 95, "heavy": 90, "broad": 95, "tail": 85},
    1: {EQUAL: 5, "small": 80, "tail": 70},
}

Split = tuple[Sequence[int], Sequence[int]]


class Network(NamedTuple):
    name: str
    runs: dict[str, list[Path]]  # by case; the same runs in each, but for what was planted


class Outcome(NamedTuple):
    failed: bool  # for a planted layer, if there is one
    suspected: bool


def prepare(folder: Path, scratch: Path) -> Network:
    """Unpack a network's runs, and make a copy of each with each regression."""
    if any(folder.name not in regression.layers for regression in REGRESSIONS.values()):
        sys.exit(f"{folder}: say in REGRESSIONS, in {__file__}, which of its layers to slow")
    paths = sorted(folder.glob("*.bin*"))
    if len(paths) < 2 * max(TARGETS):
        sys.exit(f"{folder}: needs {2 * max(TARGETS)} equal runs, named *.bin or *.bin.xz")
    runs: dict[str, list[Path]] = {case: [] for case in CASES}
    for path in paths:
        data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        copies = {EQUAL: data}
        for case, (factor, every, layers) in REGRESSIONS.items():
            copies[case] = scaled(data, [layers[folder.name]], factor, every)
        for case, copy in copies.items():
            runs[case].append(scratch / f"{folder.name}-{case}-{path.stem}")
            runs[case][-1].write_bytes(copy)
    return Network(folder.name, runs)


def choose_splits(runs: int, size: int, count: int, seed: int) -> list[Split]:
    """Ways to choose two sides of `size` runs, with no run on both."""
    chance = random.Random(seed)
    if size == 1:
        pairs = list(itertools.permutations(range(runs), 2))
        return [([base], [new]) for base, new in chance.sample(pairs, min(count, len(pairs)))]
    draws = (chance.sample(range(runs), 2 * size) for _ in range(count))
    return [(draw[:size], draw[size:]) for draw in draws]


def outcome_of(command: list[str | Path], network: Network, case: str) -> Outcome:
    tables = ["-t", "layers", "--columns", "layer,verdict", "-f", "json"]
    result = subprocess.run([*command, *tables], capture_output=True)
    if result.returncode not in (0, 1):
        sys.exit(f"diff ended with status {result.returncode}: {result.stderr.decode()}")
    failed = result.returncode == 1
    if case == EQUAL:
        return Outcome(failed, failed)
    planted = REGRESSIONS[case].layers[network.name]
    rows = json.loads(result.stdout)["layers"]
    verdicts = {row["verdict"] for row in rows if fnmatchcase(row["layer"] or "", planted)}
    return Outcome(failed and "slower" in verdicts, bool(verdicts & {"slower", "inconclusive"}))


def compare(tool: str, network: Network, case: str, split: Split) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        sides = [Path(scratch, "base"), Path(scratch, "new")]
        for side, runs, numbers in zip(sides, (network.runs[EQUAL], network.runs[case]), split):
            side.mkdir()
            for number in numbers:
                (side / f"{number}.bin").symlink_to(runs[number])
        return outcome_of([tool, "diff", "--fail-on", "structure,layer", *sides], network, case)


def replay(tool: str, gates: str, network: Network, case: str, split: Split) -> tuple[Outcome, int]:
    """What `diff --run` makes of commands that send these runs, and how many a side it takes."""
    name = f"tldecode-bench-{uuid.uuid4().hex}"
    with tempfile.TemporaryDirectory() as scratch:
        commands = []
        for side, runs, numbers in zip("ab", (network.runs[EQUAL], network.runs[case]), split):
            queue = Path(scratch, side)
            queue.write_text("".join(f"{runs[number]}\n" for number in numbers))
            commands.append(shlex.join([sys.executable, "-IS", str(REPLAY), name, str(queue)]))
        options = ["--socket", name, "--fail-on", gates, "--max-runs", str(len(split[0]))]
        command: list[str | Path] = [tool, "diff", "--run", *options, "--keep", scratch, *commands]
        return outcome_of(command, network, case), len(list(Path(scratch, "new").iterdir()))


def score(case: str, outcomes: list[Outcome], target: int | None) -> str:
    failed, suspected = (100 * sum(column) / len(outcomes) for column in zip(*outcomes))
    missed = target is not None and (failed > target if case == EQUAL else failed < target)
    text = f"{failed:.1f} %" if case == EQUAL else f"{failed:.1f} % ({suspected:.0f})"
    return text + (" MISSED" if missed else "")


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:14}{''.join(f'{cell:22}' for cell in cells)}".rstrip(), flush=True)


def print_table(tool: str, networks: list[Network], size: int, count: int, seed: int) -> None:
    targets = TARGETS[size]
    limits = {case: f"{'<=' if case == EQUAL else '>='} {n} %" for case, n in targets.items()}
    print(f"\n{size} against {size}, up to {count} splits of each network")
    print_row("", CASES)
    print_row("target", [limits.get(case, "") for case in CASES])
    overall: dict[str, list[Outcome]] = {case: [] for case in CASES}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for network in networks:
            splits = choose_splits(len(network.runs[EQUAL]), size, count, seed)
            cells = []
            for case in CASES:
                outcomes = list(pool.map(partial(compare, tool, network, case), splits))
                overall[case] += outcomes
                cells.append(score(case, outcomes, targets.get(case)))
            print_row(network.name, cells)
    print_row("overall", [score(case, overall[case], targets.get(case)) for case in CASES])


def print_replays(tool: str, gates: str, networks: list[Network], count: int, seed: int) -> None:
    most = min(len(network.runs[EQUAL]) for network in networks) // 2
    print(f"\n--run --max-runs {most} --fail-on {gates}, {count} splits of each network")
    print("Each regression gets a tenth as many.")
    print_row("", ["", "mean runs a side", "went past four", "and then failed"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for case in CASES:
            results: list[tuple[Outcome, int]] = []
            for network in networks:
                share = count if case == EQUAL else max(count // 10, 1)
                splits = choose_splits(len(network.runs[EQUAL]), most, share, seed)
                results += pool.map(partial(replay, tool, gates, network, case), splits)
            verdicts = score(case, [outcome for outcome, _ in results], TARGETS[4][case])
            mean = sum(runs for _, runs in results) / len(results)
            longer = [outcome.failed for outcome, runs in results if runs > 4]
            shares = (f"{100 * part / len(results):.1f} %" for part in (len(longer), sum(longer)))
            print_row(case, [verdicts, f"{mean:.2f}", *shares])


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench --verdicts", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "captures/noise")
    parser.add_argument("--tool", required=True)
    parser.add_argument("--splits", type=int, default=120, help="of several runs a side")
    parser.add_argument("--pairs", type=int, default=240, help="of single runs")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--run", nargs="?", const="structure,layer", metavar="GATES", help="score diff --run"
    )
    arguments = parser.parse_args()
    folders = sorted(path for path in arguments.folder.glob("*") if path.is_dir())
    if not folders:
        parser.error(f"{arguments.folder} must hold a folder of equal runs for each network")

    print("Caught: a planted layer is slower. In brackets: it is at least inconclusive.")
    with tempfile.TemporaryDirectory() as scratch:
        networks = [prepare(folder, Path(scratch)) for folder in folders]
        if arguments.run:
            print_replays(arguments.tool, arguments.run, networks, arguments.splits, arguments.seed)
            return
        for size, count in ((4, arguments.splits), (1, arguments.pairs)):
            if count > 0:
                print_table(arguments.tool, networks, size, count, arguments.seed)


if __name__ == "__main__":
    main()
