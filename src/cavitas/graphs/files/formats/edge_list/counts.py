"""Counts that expose a list cut short: SNAP's `# Nodes: 34 Edges: 78` and KONECT's `% 78 34 34`."""

import re
from typing import NamedTuple

import numpy as np

from cavitas.graphs.files.contents import check_announced_size
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.rows.table import Table
from cavitas.graphs.graph import Graph

_SNAP = re.compile(
    rb'[#%][ \t]*nodes:\s*(?P<n>\d[\d,]{0,30})[\s;|"]+edges:\s*(?P<edges>\d[\d,]{0,30})', re.IGNORECASE
)
_KONECT = re.compile(rb"% a?sym .*\n% (?P<edges>\d{1,30}) (?P<n>\d{1,30}) (?P=n)\s")


class Counts(NamedTuple):
    line: int
    n: int
    edges: int  # or rows, where both directions are listed


def snap_comment(graph: Graph) -> str:
    return f"# Nodes: {graph.n} Edges: {len(graph.edges)}"


def announced(table: Table) -> Counts | None:
    data = table.source.data
    end = table.offset(table.sample[-1].line) if table.sample else len(data)
    if not (match := _SNAP.search(data, 0, end) or _KONECT.match(data)):
        return None
    n, edges = (int(number.replace(b",", b"")) for number in match.group("n", "edges"))
    line = table.source.line_at(match.start("n"))
    check_announced_size(table.source, line, n, edges // 2)
    return Counts(line, n, edges)


def checked_graph(listing: Listing, counts: Counts) -> Graph:
    """If the numbers fit 1 .. n or 0 .. n-1, those that are in no edge are isolated vertices."""
    line, n, edges = counts
    graph = listing.graph() if edges <= len(listing) else None
    if graph is None or edges not in (len(listing), len(graph.edges)):
        raise listing.source.fault(line, f"this comment announces {edges} edges, but {len(listing)} follow")
    if graph.n == n:
        return graph
    for labels in () if listing.has_names else (range(1, n + 1), range(n)):
        if graph.labels[0] in labels and graph.labels[-1] in labels:
            vertices = np.array(graph.labels) - labels.start
            return Graph(n, vertices[graph.edges], graph.weights, labels=labels)
    raise listing.source.fault(line, f"this comment announces {n} vertices, but the edges have {graph.n}")
