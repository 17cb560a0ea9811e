"""Time and memory of `show -t streams` on a Streamline capture, at one and ten times a size.

The captures are made by repeating a real one's messages, counters and other frames.
"""

import argparse
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from targets import MIB, verdict

SAMPLE = Path(__file__).resolve().parents[1] / "captures/streamline/gator-9.7/two-apps.apc"
DATA = "0000000000"
SUMMARY, EXTERNAL = 1, 10
MESSAGES = struct.pack("<I", 0x04010000)


def repeatable_frames(data: bytes) -> bytes:
    """All but the summary, and the packets that an application sends only once."""
    frames, offset = [], 0
    while offset < len(data):
        frame = data[offset : offset + 4 + struct.unpack_from("<I", data, offset)[0]]
        offset += len(frame)
        if frame[4] not in (SUMMARY, EXTERNAL) or frame[6:10] == MESSAGES:
            frames.append(frame)
    return b"".join(frames)


def write_capture(path: Path, size: int) -> None:
    data = (SAMPLE / DATA).read_bytes()
    more = repeatable_frames(data)
    with path.open("wb") as file:
        file.write(data)
        while file.tell() < size:
            file.write(more)


def measure(*command: object) -> tuple[float, float]:
    """The best of three runs: seconds, and peak MiB."""
    results = []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", *map(str, command)], capture_output=True, check=True
        )
        results.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return min(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", required=True)
    parser.add_argument("--mebibytes", type=int, default=23, help="the smaller size")
    options = parser.parse_args()
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        for size in (options.mebibytes, options.mebibytes * 10):
            write_capture(Path(folder, DATA), size * MIB)
            yardstick, _ = measure("md5sum", Path(folder, DATA))
            seconds, peak = measure(options.tool, "show", "-t", "streams", folder)
            is_fast, is_small = seconds <= yardstick, peak <= 32
            all_met &= is_fast and is_small
            print(
                f"Streamline, {size:4} MiB: {seconds:6.3f} s, {seconds / yardstick:4.2f} x md5sum",
                verdict("<= 1", is_fast),
                f"{peak:5.1f} MiB",
                verdict("<= 32", is_small),
            )
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
