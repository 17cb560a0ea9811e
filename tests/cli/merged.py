"""Reads back what export makes of several captures."""

import json
from decimal import Decimal


class Merged:
    """A Chrome trace, with times in nanoseconds."""

    def __init__(self, result):
        document = json.loads(result.stdout, parse_float=Decimal)
        self.events, self.stderr = document["traceEvents"], result.stderr
        self.captures, self.notes = map(document["otherData"].get, ("captures", "notes"))
        self.names = {e["pid"]: e["args"]["name"] for e in self.named("process_name")}

    def named(self, name):
        return [event for event in self.events if event.get("name") == name]

    def slices(self, capture, name):
        """The (start, end) of each slice of that name in a capture, which counts from 1."""
        stacks, found = {}, []
        for event in self.events:
            if event["pid"] == self.captures[capture - 1]["trace_pid"] and event["ph"] in "BE":
                stack = stacks.setdefault(event["tid"], [])
                if event["ph"] == "B":
                    stack.append(event)
                elif (begin := stack.pop())["name"] == name:
                    found.append((int(begin["ts"] * 1000), int(event["ts"] * 1000)))
        return sorted(found)
