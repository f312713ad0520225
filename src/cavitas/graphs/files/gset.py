"""Gset (rudy) files: a header `n m`, then m rows `i j weight`, with vertices numbered from 1."""

from itertools import dropwhile, islice

import numpy as np

from cavitas.errors import TooLarge
from cavitas.graphs.files.edge_rows import positional_columns, read_edge_rows
from cavitas.graphs.files.table import SAMPLE_ROWS, Row, Table, to_number
from cavitas.graphs.graph import Graph, check_size


def opening_rows(table: Table) -> list[Row]:
    """The first two rows after any title."""
    sample = islice(table.rows(), SAMPLE_ROWS)
    return list(islice(dropwhile(lambda row: to_number(row.fields[0]) is None, sample), 2))


def header_counts(row: Row) -> tuple[int, int] | None:
    """n and m, if the row could be a header."""
    match [to_number(field) for field in row.fields]:
        case [int(n), int(m)] if n >= 1 and m >= 0:
            return n, m
    return None


def read_gset(table: Table) -> Graph:
    opening = opening_rows(table)
    if not opening or not (counts := header_counts(opening[0])):
        raise table.fault(
            opening[0].line if opening else None, "expected a Gset header: the numbers of vertices and edges"
        )
    (n, m), header = counts, opening[0].line
    try:
        check_size(n, m)
    except TooLarge as error:
        raise TooLarge(str(table.fault(header, str(error)))) from None
    labels = range(1, n + 1)
    if len(opening) == 1 and m == 0:
        return Graph(n, [], labels=labels)

    rows = (
        read_edge_rows(table, opening[1].line, positional_columns(table, opening[1])) if opening[1:] else None
    )
    if rows is None or len(rows.ends) != m:
        raise table.fault(
            header, f"this Gset header announces {m} edges, but {len(rows.ends) if rows else 0} follow"
        )
    if rows.ends.dtype == object:
        raise table.fault(opening[1].line, "the vertices of a Gset file must be numbers")
    if (outside := np.argwhere((rows.ends < 1) | (rows.ends > n))).size:
        row, side = outside[0]
        raise table.fault(
            rows.line(row), f"vertex {rows.ends[row, side]} is outside the header's range, 1 to {n}"
        )
    edges = rows.ends - 1
    kept = rows.undirected(n, edges)
    return Graph(n, edges[kept], rows.weights[kept], labels=labels)
