"""The long run of tests/armnn/chain: as a capture to measure with, and recorded live."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

LAYERS = 52
INFERENCES = 16_500
PAUSE_US = 300
STALL_SECONDS = 2
LONG_RUN = f"--layers {LAYERS} --inferences {INFERENCES} --pause {PAUSE_US}".split()
ISOLATED = Path(__file__).resolve().parents[1] / "tests/armnn/isolated.sh"


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float


def long_capture(chain: Path) -> Path:
    """The run as Arm NN itself writes it, made once and kept beside the program."""
    capture = chain.with_name(f"chain-{LAYERS}x{INFERENCES}.bin")
    if not capture.exists():
        print(f"bench: making {capture}", file=sys.stderr)
        draft = capture.with_suffix(".part")
        # Arm NN throws when it runs out of buffers, and a longer pause makes that rarer.
        for pause in (PAUSE_US, 3 * PAUSE_US, 10 * PAUSE_US):
            draft.unlink(missing_ok=True)
            command = [str(chain), *LONG_RUN, "--pause", str(pause), "--file", str(draft)]
            if subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0:
                break
        else:
            sys.exit(f"bench: {' '.join(command)} failed; Arm NN needs a quiet machine")
        draft.rename(capture)
    return capture


def own_cpu_seconds(pid: int) -> float:
    """Wait for a child to end, and read its CPU time; wait4 would add that of its children."""
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system = map(int, after_name[11:13])
    return (user + system) / os.sysconf("SC_CLK_TCK")


def record(tool: str, chain: Path, capture: Path, stall: bool) -> Usage:
    output = "-" if stall else str(capture)
    command = [str(ISOLATED), tool, "record", "-o", output, "--", str(chain), *LONG_RUN]
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as recorder:
            assert recorder.stdout
            if stall:
                with capture.open("wb") as file:
                    file.write(recorder.stdout.read(1 << 20))
                    time.sleep(STALL_SECONDS)
                    shutil.copyfileobj(recorder.stdout, file)
            cpu_seconds = own_cpu_seconds(recorder.pid)
        if recorder.returncode != 0:
            log.seek(0)
            print(f"bench: record exited {recorder.returncode}:\n{log.read()}", file=sys.stderr)
    return Usage(time.perf_counter() - start, cpu_seconds)


def inferences_in(tool: str, capture: Path) -> int:
    command = [tool, "report", "-t", "summary", "-f", "jsonl", str(capture)]
    rows = subprocess.run(command, stdout=subprocess.PIPE).stdout.splitlines()
    return sum(json.loads(row)["inferences"] for row in rows)


def is_whole(tool: str, capture: Path) -> bool:
    command = [tool, "check", "--strict", str(capture)]
    return subprocess.run(command, capture_output=True).returncode == 0


def print_row(*cells: object) -> None:
    print("{:20}{:>11}{:>7}{:>8}{:>9}{:>13}{:>11}".format(*cells), flush=True)


def measure_recording(tool: str, chain: Path) -> None:
    print(f"\nRecording {INFERENCES} inferences of {LAYERS} layers, {PAUSE_US} us apart")
    print_row("output", "inferences", "lost", "check", "seconds", "CPU seconds", "of a core")
    for name, stall in ("file", False), (f"pipe, {STALL_SECONDS} s stall", True):
        with tempfile.TemporaryDirectory() as folder:
            capture = Path(folder) / "run.bin"
            usage = record(tool, chain, capture, stall)
            received = inferences_in(tool, capture)
            print_row(
                name,
                received,
                INFERENCES - received,
                "passed" if is_whole(tool, capture) else "FAILED",
                f"{usage.seconds:.1f}",
                f"{usage.cpu_seconds:.2f}",
                f"{usage.cpu_seconds / usage.seconds:.1%}",
            )
