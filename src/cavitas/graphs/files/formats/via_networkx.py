"""Graphs to and from NetworkX, for the formats that it parses or writes."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from cavitas.errors import TooLarge
from cavitas.graphs.files.formats import markup
from cavitas.graphs.files.rows.column_names import weight_attribute
from cavitas.graphs.graph import Graph
from cavitas.loading import Source

MAX_ELEMENTS = 5_000_000  # NetworkX takes about a kilobyte for each vertex and edge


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
    index = {node: vertex for vertex, node in enumerate(parsed)}
    entries = list(parsed.edges(data=True))
    edges = np.array([(index[tail], index[head]) for tail, head, _ in entries], np.int64).reshape(-1, 2)
    values = _weight_values(source, [data for _, _, data in entries])
    weights = markup.weights(source, values, list(parsed), edges)
    return markup.graph(source, labels, edges, weights, directed=directed)


def _weight_values(source: Source, attributes: list[dict[str, Any]]) -> list[Any] | None:
    if not (name := weight_attribute(source, set().union(*attributes))):
        return None
    return [data.get(name, 1) for data in attributes]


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
