"""Graphs in forms that compare equal whatever the order and direction of their edges."""

import cavitas as cv


def labelled(graph):
    return _edges(graph := cv.as_graph(graph), graph.labels)


def numbered(graph):
    return (graph := cv.as_graph(graph)).n, _edges(graph, range(graph.n))


def _edges(graph, names):
    rows = zip(graph.edges.tolist(), graph.weights.tolist(), strict=True)
    return sorted((*sorted([names[u], names[v]]), weight) for (u, v), weight in rows)
