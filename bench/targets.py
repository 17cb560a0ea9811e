"""How the benchmarks say whether a target was met."""

MIB = 1 << 20


def verdict(limit: str, met: bool) -> str:
    return f"{limit} {'met' if met else 'MISSED':6}"
