"""GML, parsed by NetworkX."""

import re
from collections.abc import Hashable, Iterator
from typing import Any

from cavitas.graphs.files.bulk.vertices import numbers_if_all_are
from cavitas.graphs.files.contents import chosen_index
from cavitas.graphs.files.formats import markup, via_networkx
from cavitas.graphs.graph import Graph
from cavitas.loading import Source

_TEXT = r'"[^"]*"|#.*'
_GRAPH = re.compile(rf"{_TEXT}|\b(graph\s*\[)")
_DIRECTED = re.compile(rf"{_TEXT}|\b(directed)\b")
# igraph writes 1e-05, which NetworkX takes for the number 1 and an attribute e.
_BARE_EXPONENT = re.compile(rf"{_TEXT}|(?<![\w.])(\d+)(?=[eE][-+]?\d)")


def read(source: Source, index: int | None) -> Graph:
    import networkx as nx

    markup.check_size(source, "GML")
    text = source.data.decode()
    openings = [match for match in _GRAPH.finditer(text) if match[1]]
    chosen = chosen_index(source, len(openings), index)
    start = openings[chosen].end()
    end = openings[chosen + 1].start() if openings[chosen + 1 :] else len(text)
    body = _BARE_EXPONENT.sub(lambda match: f"{match[1]}.0" if match[1] else match[0], text[start:end])
    body = _DIRECTED.sub(lambda match: "declared" if match[1] else match[0], body)
    # Other programs write parallel edges without announcing them. The blank lines keep the line numbers.
    graph = "\n" * text.count("\n", 0, start) + "graph [ directed 1 multigraph 1 " + body
    with via_networkx.parsing(source, "GML"):
        parsed = nx.parse_gml(graph.split("\n"), label=None)
    labels = numbers_if_all_are(_labels(parsed))
    return via_networkx.from_networkx(source, parsed, labels, directed=bool(parsed.graph.get("declared")))


def _labels(parsed: Any) -> list[Hashable]:
    """The nodes' labels or names, if they tell all nodes apart; otherwise their ids."""
    for attribute in "label", "name":
        labels = [label for _, label in parsed.nodes(data=attribute)]
        if all(isinstance(label, str | int) for label in labels) and len(set(labels)) == len(labels):
            return labels
    return list(parsed)


def write(graph: Graph) -> Iterator[str]:
    import networkx as nx

    for line in nx.generate_gml(via_networkx.to_networkx(graph, [str(label) for label in graph.labels])):
        yield line + "\n"
