"""Logs with Arm NN's JSON profiles, in each shape that makes one large."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from targets import MIB

LOG_BYTES = 240 * MIB


def event(label: str, number: int, depth: int, runs: list[tuple[int, int]], inner: str = "") -> str:
    """An event as Arm NN prints it, from the start and duration of each run."""
    tabs = "\t" * depth
    members = [f'{tabs}\t"type": "Event"']
    for suffix, values in (
        ("", [duration for _, duration in runs]),
        (" (Start)", [start for start, _ in runs]),
        (" (Stop)", [start + duration for start, duration in runs]),
    ):
        raw = ",\n".join(f"{tabs}\t\t\t{value}.125000" for value in values)
        members.append(
            f'{tabs}\t"Wall clock time{suffix}_#{number}": {{\n{tabs}\t\t"type": "Measurement",\n'
            f'{tabs}\t\t"raw": [\n{raw}\n{tabs}\t\t],\n{tabs}\t\t"unit": "us"\n{tabs}\t}}'
        )
    body = ",\n".join([*members, inner] if inner else members)
    return f'{tabs}"{label}_#{number}": {{\n{body}\n{tabs}}}'


def document(layers: int, inferences: int, origin: int = 10**9) -> str:
    runs = [(origin + n * layers * 200, layers * 101) for n in range(inferences)]
    workloads = ",\n".join(
        event(
            f"layer{n}_NeonConvolution2dWorkload_Execute",
            n + 3,
            4,
            [(start + n * 101, 100) for start, _ in runs],
        )
        for n in range(layers)
    )
    whole = event("inference_measurements", 1, 2, runs, event("Execute", 2, 3, runs, workloads))
    return f'Info: Execution time: 1.00 ms.\n{{\n\t"ArmNN": {{\n{whole}\n\t}}\n}}\n'


def fill(make: Callable[[int], str]) -> Iterator[str]:
    """The documents make(1), make(2) and so on, as many as fit."""
    size, number = 0, 1
    while (size := size + len(text := make(number))) <= LOG_BYTES:
        yield text
        number += 1


LOGS: dict[str, Callable[[], Iterator[str]]] = {
    "Growing JSON documents": lambda: fill(lambda n: document(100, n)),
    "Many networks in JSON": lambda: fill(lambda n: document(100, 1, origin=10**9 + n)),
    "One JSON document": lambda: iter([document(100, 35_000)]),
}
