"""What the tests of report -f html share: a strict parser, and a few made-up models."""

from html.parser import HTMLParser

from streams import Layer, Stream
from support import CAPTURES, CONVNET, ToolTest, layer_answers

AARCH64 = CAPTURES / "armnn-23.08/aarch64"
BLAZEFACE = AARCH64 / "blazeface.json"
GPU = AARCH64 / "gpu-fallback.json"

MOBILENET = [
    f"MobilenetV2/expanded_conv_{block}/{part}/BatchNorm/FusedBatchNorm"
    + f";MobilenetV2/expanded_conv_{block}/{part}/Relu6;MobilenetV2/Conv_1/Conv2D" * (block % 2)
    for block in range(20)
    for part in ("expand", "depthwise", "project")
]


def model(names, *inferences):
    """A capture of a chain of layers. Each inference is their times and then its overhead."""
    stream = Stream()
    network = stream.network(*(Layer(name, "CpuAcc") for name in names))
    for *times, overhead in inferences:
        network.infer(*times, overhead=overhead)
    return bytes(stream)


def mobilenet():
    times = [[(1 + n * 37 % 60) ** 2 * (900 + run * n % 7 * 20) for n in range(61)] for run in range(50)]
    times[30][7] *= 10
    return model(MOBILENET, *times)


def convnet_by(key):
    return [layer["layer"] for layer in sorted(layer_answers(CONVNET), key=lambda x: x[key])]


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.text, self.descendants = tag, dict(attributes), "", []

    def all(self, tag, kind=None):
        found = [e for e in self.descendants if e.tag == tag]
        return [e for e in found if not kind or kind in e.attributes.get("class", "").split()]

    def rows(self, kind):
        """The rows of every table of a kind, each a dictionary of cells by heading."""
        return [
            dict(zip((heading.text for heading in table.all("th")), row.all("td")))
            for table in self.all("table", kind)
            for row in table.all("tr")[1:]
        ]

    def figure(self, caption):
        (found,) = [e for e in self.all("figure") if caption in e.all("figcaption")[0].text]
        return found

    @property
    def name(self):
        """What a name's cell shows while it is closed."""
        return self.all("b")[0].text

    @property
    def value(self):
        return float(self.attributes.get("data-value") or self.text)


class Parser(HTMLParser):
    """Builds a tree, and insists that every element is closed in order."""

    def __init__(self):
        super().__init__()
        self.open = [Element("document", [])]

    def handle_starttag(self, tag, attrs):
        element = Element(tag, attrs)
        for ancestor in self.open:
            ancestor.descendants.append(element)
        if tag not in ("meta", "input"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag, f"stray </{tag}>"

    def handle_data(self, data):
        for element in self.open:
            element.text += data


def parse(markup):
    parser = Parser()
    parser.feed(markup)
    (document,) = parser.open
    return document


class HtmlTest(ToolTest):
    def markup(self, *arguments, **options):
        return self.text("report", *arguments, "-f", "html", **options)

    def page(self, *arguments, **options):
        return parse(self.markup(*arguments, **options))
