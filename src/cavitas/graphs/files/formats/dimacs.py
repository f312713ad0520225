"""DIMACS files: a line `p edge n m`, then m lines `e i j`, perhaps with weights, numbered from 1."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cavitas.graphs.files.contents import check_announced_size
from cavitas.graphs.files.rows.edge_rows import read_numbered_rows, write_edge_rows
from cavitas.graphs.files.rows.table import Table
from cavitas.graphs.graph import Graph

PROBLEM = re.compile(rb"^[ \t]*p[ \t]+([a-z]+)[ \t]+(\d{1,30})[ \t]+(\d{1,30})[ \t]*$", re.I | re.MULTILINE)
_EDGE_PROBLEMS = (b"edge", b"edges", b"col", b"clq", b"tw")
_ARC_PROBLEM = b"sp"
# Comments, the weights of vertices, and the letter before an edge or an arc.
_NOT_EDGE = re.compile(rb"\n[ \t]*(?:c.*|n[ \t].*|[ea][ \t])", re.IGNORECASE)


def read(table: Table) -> Graph:
    source = table.source
    problem = PROBLEM.search(source.data)
    if not problem:
        raise source.fault(None, "expected a DIMACS line 'p edge', with the numbers of vertices and edges")
    line, kind, n, m = source.line_at(problem.start()), problem[1].lower(), int(problem[2]), int(problem[3])
    if kind not in (*_EDGE_PROBLEMS, _ARC_PROBLEM):
        raise source.fault(line, f"the DIMACS problem {kind.decode()!r:.40} is not an undirected graph")
    check_announced_size(source, line, n, m // 2)
    body = _NOT_EDGE.sub(
        b"\n", source.data[problem.end() :].replace(b"\ne ", b"\n ").replace(b"\na ", b"\n ")
    )
    if another := PROBLEM.search(body) if b"p" in body else None:
        raise source.fault(line + body.count(b"\n", 0, another.start()), "a second graph starts here")
    listing = read_numbered_rows(Table(replace(source, data=b"\n" * (line - 1) + body)), line, n)
    # Files that list both directions count either their lines or their edges.
    if len(listing) in (m, 2 * m):
        graph = listing.graph(if_one_way="the graph is directed" if kind == _ARC_PROBLEM else None)
        if m in (len(listing), len(graph.edges)):
            return graph
    raise source.fault(line, f"this DIMACS line announces {m} edges, but {len(listing)} follow")


def write(graph: Graph) -> Iterator[str]:
    yield f"p edge {graph.n} {len(graph.edges)}\n"
    yield from write_edge_rows(graph, range(1, graph.n + 1), weighted=graph.is_weighted, tag="e ")
