"""Reading GraphML: check what the document holds, and turn its ids into vertices."""

from collections import Counter

import numpy as np

from cavitas.graphs.files.bulk.fields import Indices
from cavitas.graphs.files.bulk.vertices import numbers_if_all_are
from cavitas.graphs.files.contents import chosen_index
from cavitas.graphs.files.formats import markup
from cavitas.graphs.files.formats.graphml.attributes import edge_weights
from cavitas.graphs.files.formats.graphml.document import Document, parse
from cavitas.graphs.graph import Graph
from cavitas.loading import Source


def read(source: Source, index: int | None) -> Graph:
    markup.check_size(source, "GraphML")
    document = parse(source, index or 0)
    if document.root != "graphml":
        raise source.fault(None, f"this XML is {document.root!r:.40}, not GraphML")
    chosen_index(source, document.graphs, index)
    if document.is_nested:
        raise source.fault(None, "a node holds a graph of its own; ungroup the nodes")
    edges = _edges(source, document)
    if document.has_hyperedges:
        raise source.fault(None, "the graph has hyperedges; replace them with edges")
    weights = markup.weights(source, edge_weights(source, document), document.nodes, edges)
    order = _adjacency_order(edges, len(document.nodes))
    return markup.graph(
        source,
        numbers_if_all_are(document.nodes),
        edges.take(order, axis=0),
        None if weights is None else weights[order],
        directed=document.directed,
    )


def _edges(source: Source, document: Document) -> Indices:
    vertices = {name: vertex for vertex, name in enumerate(document.nodes)}
    if None in vertices:
        raise source.fault(None, "a node has no id")
    if len(vertices) < len(document.nodes):
        name, count = next(item for item in Counter(document.nodes).items() if item[1] > 1)
        raise source.fault(None, f"{count} nodes have the id {name!r:.40}")
    try:
        ends = np.fromiter(map(vertices.__getitem__, document.ends), np.int64, len(document.ends))
    except KeyError as error:
        raise source.fault(None, f"an edge ends at {error.args[0]!r:.40}, which is no node's id") from None
    return ends.reshape(-1, 2)


def _adjacency_order(edges: Indices, n: int) -> Indices:
    """By source, with parallel edges together, as in NetworkX. Seeded results depend on the order."""
    tails, heads = edges.T
    _, firsts, pairs = np.unique(tails * n + heads, return_index=True, return_inverse=True)
    return (tails * len(edges) + firsts[pairs]).argsort(kind="stable")
