"""Gset (rudy) files: a header `n m`, then m rows `i j weight`, with vertices numbered from 1."""

from collections.abc import Iterator

from cavitas.graphs.files.contents import check_announced_size
from cavitas.graphs.files.rows.column_names import ends_among
from cavitas.graphs.files.rows.edge_rows import read_numbered_rows, write_edge_rows
from cavitas.graphs.files.rows.table import Table
from cavitas.graphs.graph import Graph


def fits(table: Table) -> bool:
    """Whether two counts are followed by a row of three fields."""
    rows = table.untitled
    if any(ends_among(title.fields) for title in table.sample[: -len(rows)] if len(title.fields) == 3):
        return False  # an edge list whose first weight is missing
    return len(rows) > 1 and len(rows[0].counts) == 2 and rows[0].counts[0] > 0 and len(rows[1].fields) == 3


def read(table: Table) -> Graph:
    header = table.counts_header([2], "a Gset header: the numbers of vertices and edges")
    n, m = header.counts
    check_announced_size(table.source, header.line, n, m)
    listing = read_numbered_rows(table, header.line, n)
    if len(listing) != m:
        raise table.fault(header.line, f"this Gset header announces {m} edges, but {len(listing)} follow")
    return listing.graph()


def write(graph: Graph) -> Iterator[str]:
    yield f"{graph.n} {len(graph.edges)}\n"
    yield from write_edge_rows(graph, range(1, graph.n + 1), weighted=True)
