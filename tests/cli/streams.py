"""Writes captures of runs that no recording shows, as each release of Arm NN would send them.

    stream = Stream("20.08")
    network = stream.network("input", "conv", Layer("relu", backend="CpuAcc"), "output")
    network.infer(10, 500, 40, 10, overhead=5)
    bytes(stream)

Times are nanoseconds on a clock that each inference moves on. Nothing here uses the library.
"""

import hashlib
import itertools
import struct
from dataclasses import dataclass

RETENTION, EXECUTION, DATA, LABEL = range(4)
START, END = 17170418158534996719, 10812061579584851344
MESSAGES_PER_PACKET = 50

# 20.02 uses these without declaring them.
WELL_KNOWN = {
    "name": 10420554295983197538,
    "type": 14196220359693045352,
    "backendId": 10874037804557439415,
    "layer": 14761340794127440397,
    "workload": 15704252740552608110,
    "network": 16862199137063532871,
    "connection": 15733717748792475675,
    "inference": 15026600058430441282,
    "workload_execution": 10172155312650606003,
}


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


def string(text):
    data = text.encode() + b"\0"
    return words(len(data)) + data + bytes(-len(data) % 4)


def packet(word, payload):
    return words(word, len(payload)) + payload


def offsets(start, parts):
    """Where each part begins, if they follow one another from `start`."""
    return list(itertools.accumulate(map(len, parts), initial=start))[:-1]


@dataclass
class Layer:
    """The names "input" and "output" make a layer of that kind, with a workload an inference."""

    name: str
    backend: str = "CpuRef"
    workloads: int = 1
    constant: bool = False  # feeds the next layer, is fed by none, and has no workload

    @property
    def is_edge(self):
        return self.name in ("input", "output")


class Network:
    """A chain of layers."""

    def __init__(self, stream, layers):
        self.stream = stream
        self.layers = [Layer(layer) if isinstance(layer, str) else layer for layer in layers]
        self.guid = stream.guid()
        # Backwards, so that a reader who takes GUID order for stream order is caught.
        for layer in reversed(self.layers):
            layer.guid = stream.guid()
        for layer in self.layers:
            count = 0 if layer.is_edge or layer.constant else layer.workloads
            layer.workload_guids = [stream.guid() for _ in range(count)]

    def report(self, activation=False):
        """Declare it all. An activation links every workload to every inner layer."""
        stream = self.stream
        every_workload = [guid for layer in self.layers for guid in layer.workload_guids]
        stream.entity(self.guid, type="network")
        sources = []
        for layer in self.layers:
            stream.entity(layer.guid, name=layer.name, type="layer")
            stream.retain(self.guid, layer.guid, "child")
            while sources and not layer.constant:
                stream.retain(sources.pop(), layer.guid, "connection")
            sources.append(layer.guid)
            links_all = activation and not layer.is_edge
            for guid in every_workload if links_all else layer.workload_guids:
                self.declare_workload(layer, guid)

    def declare_workload(self, layer, guid=None):
        guid = self.stream.entity(guid, type="workload", backendId=layer.backend)
        self.stream.retain(layer.guid, guid, "child")
        return guid

    def begin(self):
        """Start an inference, for a caller who runs and ends it."""
        inference = self.stream.entity(type="inference")
        self.stream.retain(self.guid, inference, "execution_of")
        self.stream.mark(inference, START)
        return inference

    def execute(self, inference, workload, duration):
        """Run one workload; with a duration of None it never ends."""
        execution = self.stream.entity(type="workload_execution")
        self.stream.retain(inference, execution, "child")
        self.stream.retain(workload, execution, "execution_of")
        self.stream.live(execution, self.stream.now, duration)
        self.stream.now += duration or 0
        return execution

    def run(self, inference, *durations):
        """Run the workloads in order, as far as there are durations. Returns their executions."""
        workloads = (
            guid
            for layer in self.layers
            for guid in ([self.declare_workload(layer)] if layer.is_edge else layer.workload_guids)
        )
        return [self.execute(inference, guid, time) for time, guid in zip(durations, workloads)]

    def infer(self, *durations, overhead=0):
        """A whole inference, with a duration for each workload."""
        inference = self.begin()
        self.run(inference, *durations)
        self.stream.now += overhead
        self.stream.mark(inference, END)
        return inference


class Stream:
    def __init__(self, release="20.08", pid=77):
        self.release = release
        self.has_attributes = release >= "20.08"
        self.now = 1_000_000
        self.thread = pid
        self.guid = itertools.count().__next__
        self.messages = []
        self.data = packet(0, words(0x45495434, 1 << 22, 4096, pid, 0, 0, 0, 0, 0, 0))
        self.send_directory()

    def __bytes__(self):
        self.flush()
        return self.data

    def flush(self):
        for first in range(0, len(self.messages), MESSAGES_PER_PACKET):
            batch = self.messages[first : first + MESSAGES_PER_PACKET]
            self.data += packet(0x04010000, b"".join(batch))
        self.messages = []

    def send(self, word, payload):
        self.flush()
        self.data += packet(word, payload)

    def message(self, declaration, layout, *values):
        self.messages.append(struct.pack(f"<I{layout}", declaration, *values))

    def send_directory(self):
        """The timeline directory, four bytes short like Arm NN's, and the well-known labels."""
        new = self.has_attributes
        ends = "relationshipType,relationshipGuid,headGuid,tailGuid"
        declarations = [
            ("Label", "ps", "guid,value"),
            ("Entity", "p", "guid"),
            ("EventClass", "p" + "p" * new, "guid" + ",nameGuid" * new),
            ("Relationship", "Ippp" + "p" * new, ends + ",attributeGuid" * new),
            ("Event", "@tp", "timestamp,threadId,eventGuid"),
        ]
        payload = struct.pack("<BBBI", 4, 8, 4 if new else 8, len(declarations))
        for number, (name, *arguments) in enumerate(declarations):
            texts = (f"declare{name}", name, *arguments)
            payload += words(number) + b"".join(map(string, texts))
        self.send(0x04000000, payload[:-4])

        self.declared = set(WELL_KNOWN) if self.release == "20.02" else set()
        for guid, name in ((START, "start_of_life"), (END, "end_of_life")):
            if new:
                self.message(2, "QQ", guid, self.label(name))
            elif self.release != "20.02":
                self.message(2, "Q", guid)

    def label(self, text):
        digest = int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little")
        guid = WELL_KNOWN.get(text, digest | 1 << 63)
        if text not in self.declared:
            self.declared.add(text)
            self.message(0, f"Q{len(string(text))}s", guid, string(text))
        return guid

    def relate(self, kind, head, tail, *attribute):
        guid = self.guid()
        self.message(3, "IQQQ" + "Q" * len(attribute), kind, guid, head, tail, *attribute)
        return guid

    def describe(self, subject, key, value):
        if self.has_attributes:
            self.relate(LABEL, subject, self.label(value), self.label(key))
        else:
            self.relate(LABEL, self.relate(LABEL, subject, self.label(value)), self.label(key))

    def entity(self, guid=None, **properties):
        guid = self.guid() if guid is None else guid
        self.message(1, "Q", guid)
        for key, value in properties.items():
            self.describe(guid, key, value)
        return guid

    def retain(self, head, tail, role):
        if self.has_attributes:
            self.relate(RETENTION, head, tail, self.label(role))
        elif role == "connection":
            self.describe(self.relate(RETENTION, head, tail), "type", role)
        else:
            self.relate(RETENTION, head, tail)

    def event(self, time):
        guid = self.guid()
        self.message(4, "QIQ" if self.has_attributes else "QQQ", time, self.thread, guid)
        return guid

    def mark(self, entity, edge, time=None):
        event = self.event(self.now if time is None else time)
        if self.has_attributes:
            self.relate(EXECUTION, entity, event, edge)
        else:
            self.relate(EXECUTION, entity, event)
            self.relate(DATA, event, edge)

    def live(self, entity, start, duration):
        self.mark(entity, START, start)
        if duration is not None:
            self.mark(entity, END, start + duration)

    def network(self, *layers, reported=True):
        """Load a network of Layers or names; it is not reported if the timeline is off."""
        network = Network(self, layers)
        if reported:
            network.report()
        return network

    def activate(self, *networks):
        self.send_directory()
        for network in networks:
            network.report(activation=True)

    def region(self, name, start, duration, parent=None):
        """A named entity with no type. It has no life if `start` is None."""
        guid = self.entity(name=name)
        if parent is not None:
            self.retain(parent, guid, "child")
        if start is not None:
            self.live(guid, start, duration)
        return guid

    def counters(self, *names, category="ArmNN_Runtime", units="things", absolute=False):
        """The counter directory, with uids from 0."""
        old = self.release == "20.02"  # its offsets leave out the fixed words before them
        records = []
        for uid, name in enumerate(names):
            texts = [string(name), string("A counter"), string(units)]
            records.append(
                words(uid << 16 | uid, 0, absolute << 16)
                + struct.pack("<d", 1)
                + words(*offsets(0 if old else 32, texts))
                + b"".join(texts)
            )
        name = string(category)
        table = words(*offsets(4 * len(names) + len(name), records))
        fixed = words(*[0] * old, len(names) << 16, *offsets(0 if old else 12, [table, name]))
        head = words(0, 0, 0, 0, 1 << 16, 0, 0) if old else words(0, 24, 0, 24, 1 << 16, 24, 4)
        self.send(0x00020000, head + fixed + table + name + b"".join(records))

    def sample(self, time, *values):
        """One value for each counter, by uid."""
        pairs = b"".join(struct.pack("<HI", *pair) for pair in enumerate(values))
        self.send(0x0C000000, struct.pack("<Q", time) + pairs)
