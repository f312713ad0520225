"""METIS files: a header `n m [flags [constraints]]`, then a line of neighbours for each vertex, from 1."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cavitas.graphs.files.bulk.fields import Indices
from cavitas.graphs.files.bulk.numerals import digits
from cavitas.graphs.files.contents import check_announced_size
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.rows.table import COMMENT_LINE, Block, Table
from cavitas.graphs.files.rows.weights import Weights
from cavitas.graphs.graph import Graph

_FLAGS = (0, 1, 10, 11, 100, 101, 110, 111)  # as digits: sizes of vertices, their weights, weights of edges


class _Header(NamedTuple):
    line: int
    n: int
    m: int
    vertex_fields: int  # that come before the neighbours
    weighted: bool


def read(table: Table) -> Graph:
    header = _header(table)
    weights = Weights(table)
    parts: list[tuple[Indices, ...]] = [(np.empty(0, np.int64),) * 3]
    parts += [_neighbours(table, header, block, weights) for block in table.blocks(header.line + 1)]
    lines, degrees, neighbours = map(np.concatenate, zip(*parts, strict=True))
    parts.clear()
    if len(neighbours) != 2 * header.m:
        raise table.fault(
            header.line,
            f"this METIS header announces {header.m} edges, so {2 * header.m} neighbours, "
            f"but {len(neighbours)} follow",
        )
    edges = np.column_stack([_vertices(table, header, lines).repeat(degrees), neighbours])
    values = weights.values() if header.weighted else None
    entry_lines = lines.astype(np.int32).repeat(degrees)
    listing = Listing(table.source, range(1, header.n + 1), edges, values, entry_lines)
    if (loops := np.flatnonzero(edges[:, 0] == edges[:, 1])).size:
        raise listing.fault(loops[0], f"vertex {edges[loops[0], 0] + 1} lists itself, but METIS has no loops")
    return listing.graph(if_one_way="METIS lists each edge at both ends")


def _header(table: Table) -> _Header:
    expected = "a METIS header: the numbers of vertices and edges, and perhaps flags such as 001"
    row = table.counts_header([2, 3, 4], expected)
    n, m, flags, constraints = [*row.counts, 0, 0][:4]
    if flags not in _FLAGS:
        raise table.fault(row.line, f"expected {expected}")
    check_announced_size(table.source, row.line, n, m)
    vertex_weights = min(max(constraints, 1), len(table.source.data)) if flags // 10 % 10 else 0
    return _Header(row.line, n, m, flags // 100 + vertex_weights, bool(flags % 10))


def _neighbours(table: Table, header: _Header, block: Block, weights: Weights) -> tuple[Indices, ...]:
    """The line and degree of each row, and all their neighbours, from 0."""
    step = 1 + header.weighted
    degrees, left_over = np.divmod(block.widths - header.vertex_fields, step)
    if (short := np.flatnonzero((degrees < 0) | (left_over > 0))).size:
        raise table.fault(block.lines[short[0]], "a weight that the METIS header announces is missing")
    row_starts = block.firsts + header.vertex_fields - step * (degrees.cumsum() - degrees)
    places = row_starts.repeat(degrees) + step * np.arange(degrees.sum())
    lines = block.lines.repeat(degrees)
    numbers, valid = digits(block.fields[places])
    if (faulty := np.flatnonzero(~valid | (numbers < 1) | (numbers > header.n))).size:
        field = block.fields.string(places[faulty[0]])
        raise table.fault(
            lines[faulty[0]], f"the neighbour {field!r:.40} is not a vertex from 1 to {header.n}"
        )
    if header.weighted:
        weights.add(block.fields[places + 1], lines)
    return block.lines, degrees, numbers.view(np.int64) - 1


def _vertices(table: Table, header: _Header, lines: Indices) -> Indices:
    """Whose neighbours these lines hold. A blank line is an isolated vertex, if the count needs any."""
    if len(lines) == header.n:
        return np.arange(header.n)
    data, comments = table.source.data, [header.line]
    offset = table.offset(header.line)
    for comment in COMMENT_LINE.finditer(data, offset):
        comments.append(comments[-1] + data.count(b"\n", offset, comment.end()))
        offset = comment.end()
    vertices = lines - header.line - np.searchsorted(comments, lines)
    if (extra := np.flatnonzero(vertices >= header.n)).size:
        raise table.fault(
            lines[extra[0]],
            f"the METIS header announces only {header.n} vertices; a blank line counts as one",
        )
    return vertices


def write(graph: Graph) -> Iterator[str]:
    yield f"{graph.n} {len(graph.edges)}{' 001' if graph.is_weighted else ''}\n"
    tails, heads = graph.edges.ravel(), graph.edges[:, ::-1].ravel()
    order = (tails * graph.n + heads).argsort()
    columns = [heads[order] + 1]
    if graph.is_weighted:
        columns.append(graph.weights[order // 2].astype(np.int64))
    entries = np.column_stack(columns).ravel()
    for start, end in pairwise([0, *(len(columns) * graph.degrees.cumsum()).tolist()]):
        yield " ".join(map(str, entries[start:end].tolist())) + "\n"
