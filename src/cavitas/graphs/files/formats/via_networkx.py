"""What the formats that NetworkX parses have in common: limits, faults, weights and directions."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from cavitas.errors import TooLarge
from cavitas.graphs.files.bulk.numerals import to_number
from cavitas.graphs.files.contents import check_announced_size
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.rows.column_names import weight_attribute
from cavitas.graphs.graph import Graph
from cavitas.loading import Source

# NetworkX takes about a kilobyte for each vertex and edge, or 35 times the size of a GraphML file.
MAX_MARKUP_BYTES = 200_000_000
MAX_ELEMENTS = 5_000_000
_DIRECTED = "the file declares a directed graph, so save it as an undirected one"


def check_markup_size(source: Source, name: str) -> None:
    if len(source.data) > MAX_MARKUP_BYTES:
        limit = f"{MAX_MARKUP_BYTES / 1e6:g} MB"
        raise TooLarge(source.locate(None, f"the limit for {name} is {limit}; an edge list can be larger"))


@contextmanager
def parsing(source: Source, name: str, line: int | None = None) -> Iterator[None]:
    """NetworkX meets a malformed file with its own error, or with whichever one its code runs into."""
    import networkx as nx

    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (nx.NetworkXError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise source.fault(line, f"this {name} is malformed or cut short: {error!s:.200}") from None


def from_networkx(
    source: Source, parsed: Any, labels: Sequence[Hashable], *, directed: bool = False
) -> Graph:
    """`labels` are for the nodes, in their order. `directed` is what the file declares.

    Markup is parsed as directed in any case, so that an edge listed in both directions can be recognised.
    """
    check_announced_size(source, None, len(labels), 0)
    index = {node: vertex for vertex, node in enumerate(parsed)}
    entries = list(parsed.edges(data=True))
    edges = np.array([(index[tail], index[head]) for tail, head, _ in entries], np.int64).reshape(-1, 2)
    weights = _weights(source, entries, parsed.graph.get("edge_default"))
    return Listing(source, labels, edges, weights, None).graph(if_one_way=_DIRECTED if directed else None)


def _weights(source: Source, entries: list[tuple[Any, Any, dict[str, Any]]], defaults: Any) -> Any:
    defaults = defaults if isinstance(defaults, dict) else {}
    present = set(defaults).union(*(attributes for _, _, attributes in entries))
    if not (name := weight_attribute(source, present)):
        return None
    weights = []
    for tail, head, attributes in entries:
        value = attributes.get(name, defaults.get(name, 1))
        if (weight := to_number(str(value).strip())) is None or "," in str(value):
            edge = f"the edge from {tail!r:.40} to {head!r:.40}"
            raise source.fault(None, f"the weight {value!r:.40} of {edge} is not a finite number")
        weights.append(weight)
    return np.array(weights, np.float64)


def to_networkx(graph: Graph, labels: Sequence[Hashable]) -> Any:
    import networkx as nx

    if graph.n + len(graph.edges) > MAX_ELEMENTS:
        raise TooLarge(f"the limit for this format is {MAX_ELEMENTS:,} vertices and edges; use an edge list")
    converted = nx.MultiGraph() if graph.parallel_edges else nx.Graph()
    converted.add_nodes_from(labels)
    weighted = graph.is_weighted
    converted.add_edges_from(
        (labels[u], labels[v], {"weight": weight} if weighted else {})
        for (u, v), weight in zip(graph.edges.tolist(), graph.weights.tolist(), strict=True)
    )
    return converted
