"""Plants a regression in a real capture, and keeps its noise. bench/verdicts.py uses this too."""

import struct
from collections import Counter
from fnmatch import fnmatchcase

from streams import EXECUTION, LABEL, RETENTION
from support import EVENT, RELATIONSHIP, TEXT, timeline_messages


def workloads_of_events(messages, patterns):
    """The workload of each event that starts or ends a span of a layer that a pattern matches."""
    texts = dict(values for _, kind, values in messages if kind == TEXT)
    links = [values for _, kind, values in messages if kind == RELATIONSHIP]

    def follow(owners, kind):
        pairs = ((head, tail) for type_, _, head, tail, _ in links if type_ == kind)
        return {tail: owners[head] for head, tail in pairs if head in owners}

    names = {guid for guid, text in texts.items() if any(fnmatchcase(text, p) for p in patterns)}
    layers = {head for type_, _, head, tail, _ in links if type_ == LABEL and tail in names}
    children = ((head, tail) for _, _, head, tail, role in links if texts.get(role) == "child")
    workloads = {tail: tail for head, tail in children if head in layers}
    return follow(follow(workloads, RETENTION), EXECUTION)


def scaled(data, patterns, factor, every=1):
    """A capture with these layers' times multiplied, and all later events moved to suit.

    With `every`, only the last of each so many inferences is changed.
    """
    messages = list(timeline_messages(data))
    workloads = workloads_of_events(messages, patterns)
    assert workloads, f"no layer that ran matches {patterns}"
    events = sorted((values[0], at, values[2]) for at, kind, values in messages if kind == EVENT)

    result, shift, starts, executions = bytearray(data), 0, {}, Counter()
    for time, offset, guid in events:
        workload = workloads.get(guid)
        if workload in starts:
            span = time - starts.pop(workload)
            executions[workload] += 1
            if executions[workload] % every == 0:
                shift += round(span * (factor - 1))
        elif workload is not None:
            starts[workload] = time
        struct.pack_into("<Q", result, offset, time + shift)
    return bytes(result)
