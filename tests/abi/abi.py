"""Turns abidw's description of the probe in abi.sh into sorted facts, one on each line.

usage: abi.py HEADER... <DESCRIPTION

The facts are worded so that a compatible change only adds lines.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Iterator
from xml.etree.ElementTree import Element, parse

PROBE_PREFIX = "probe_"


def growing_structs(header: str) -> Iterator[str]:
    """The structures whose comment, or an earlier one "from here on", lets them gain fields."""
    all_grow = False
    pattern = r"/\*((?:(?!\*/).)*)\*/\s*(?:typedef struct (\w+) \{)?|typedef struct (\w+) \{"
    for comment, commented, bare in re.findall(pattern, header, re.DOTALL):
        words = " ".join(comment.replace("*", " ").split())
        promised = "may append fields" in words
        all_grow |= promised and "from here on" in words
        if (commented or bare) and (promised or all_grow):
            yield commented or bare


class Interface:
    def __init__(self, corpus: Element, growing: set[str]) -> None:
        self.corpus = corpus
        self.growing = growing
        self.types = {node.attrib["id"]: node for node in corpus.iter() if "id" in node.attrib}

    def target(self, node: Element) -> Element:
        return self.types[node.attrib["type-id"]]

    def spell(self, node: Element) -> str:
        """A type, to be read from right to left."""
        if node.tag == "pointer-type-def":
            return f"{self.spell(self.target(node))} *"
        if node.tag == "qualified-type-def":
            qualifiers = [word for word in ("const", "volatile") if node.get(word) == "yes"]
            return " ".join([self.spell(self.target(node)), *qualifiers])
        if node.tag == "array-type-def":
            return self.spell(self.target(node)) + "".join(f"[{n.get('length')}]" for n in node)
        if node.tag == "function-type":
            *parameters, result = (
                "..." if part.get("is-variadic") else self.spell(self.target(part)) for part in node
            )
            return f"{result} ({', '.join(parameters)})"
        if node.get("is-anonymous") and node.tag != "enum-decl":
            return f"{node.tag.split('-')[0]} {{{'; '.join(self.fields(node))}}}"
        return node.attrib["name"]

    def fields(self, node: Element) -> Iterator[str]:
        for member in node.findall("data-member"):
            field, offset = member[0], int(member.get("layout-offset-in-bits", 0)) // 8
            yield f"{field.get('name') or '(unnamed)'} at {offset}: {self.spell(self.target(field))}"

    def layout(self, node: Element, name: str) -> Iterator[str]:
        fields = list(self.fields(node))
        size = f"size {int(node.attrib['size-in-bits']) // 8}, fields {len(fields)}"
        yield f"type {name}: {'may gain fields' if name in self.growing else size}"
        yield from (f"type {name}.{field}" for field in fields)

    def facts(self) -> Iterator[str]:
        for node in self.corpus.iter():
            name = node.get("name", "")
            if node.tag == "var-decl" and name.startswith(PROBE_PREFIX):
                symbol = name[len(PROBE_PREFIX) :]
                yield f"symbol {symbol}: {self.spell(self.target(self.target(node)))}"
            elif not name.lower().startswith("tld_"):
                continue
            elif node.tag == "enumerator":
                yield f"constant {name}: {node.get('value')}"
            elif node.tag == "typedef-decl" and self.spell(self.target(node)) != name:
                yield f"typedef {name}: {self.spell(self.target(node))}"
            elif node.tag in ("class-decl", "union-decl") and len(node):
                yield from self.layout(node, name)


def main() -> None:
    growing = {name for path in sys.argv[1:] for name in growing_structs(Path(path).read_text())}
    print(*sorted(set(Interface(parse(sys.stdin).getroot(), growing).facts())), sep="\n")


if __name__ == "__main__":
    main()
