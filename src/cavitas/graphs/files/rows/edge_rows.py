"""Rows that hold one edge each: the body of an edge list, and of a Gset, DIMACS or Matrix Market file."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.graphs.files.bulk import printing, vertices
from cavitas.graphs.files.bulk.fields import Fields, Indices
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.rows.table import Block, Row, Table
from cavitas.graphs.files.rows.weights import Weights
from cavitas.graphs.graph import Graph

_ROWS_AT_ONCE = 2**14


class Columns(NamedTuple):
    """Where each part of an edge stands in its row."""

    ends: tuple[int, int] = (0, 1)
    weight: int | None = None
    width: int = 2


def positional_columns(table: Table, row: Row) -> Columns:
    count = len(row.fields)
    if count not in (2, 3):
        raise table.fault(
            row.line, f"an edge is two vertices and perhaps a weight, but this row has {_fields(count)}"
        )
    return Columns(weight=2 if count == 3 else None, width=count)


def _fields(count: int) -> str:
    return "1 field" if count == 1 else f"{count} fields"


def read_edge_rows(table: Table, first_line: int, columns: Columns) -> Listing:
    """There must be at least one row."""
    try:
        return _read(table, first_line, columns, vertices.PlainNumbers())
    except vertices.NotPlain:
        pass
    # Keys as long as an average row hold nearly every name, in memory proportional to the file.
    row_bytes = len(table.source.data) // table.source.data.count(b"\n")
    return _read(table, first_line, columns, vertices.Names(most_words=row_bytes // 8 + 1))


def _read(
    table: Table, first_line: int, columns: Columns, ends: vertices.PlainNumbers | vertices.Names
) -> Listing:
    line_parts, weights = [], Weights(table)
    for block in table.blocks(first_line):
        ends.add(_checked_ends(table, block, columns))
        if columns.weight is not None:
            weights.add(block.columns(columns.weight), block.lines)
        line_parts.append(block.lines.astype(np.int32))
    lines = np.concatenate(line_parts)
    labels, indices = vertices.numbers_if_most_are(
        ends.vertices(), lambda end, message: table.fault(lines[end // 2], message)
    )
    values = None if columns.weight is None else weights.values()
    return Listing(table.source, labels, indices.reshape(-1, 2), values, lines)


def _checked_ends(table: Table, block: Block, columns: Columns) -> Fields:
    last = max(*columns.ends, columns.weight or 0)
    if (ragged := np.flatnonzero((block.widths <= last) | (block.widths > columns.width))).size:
        raise table.fault(
            block.lines[ragged[0]], f"expected {_fields(columns.width)}, but found {block.widths[ragged[0]]}"
        )
    is_everything = columns.ends == (0, 1) and len(block.fields) == 2 * len(block.lines)
    ends = block.fields if is_everything else block.columns(*columns.ends)
    if (empty := np.flatnonzero(ends.starts == ends.ends)).size:
        raise table.fault(block.lines[empty[0] // 2], "a field is empty")
    return ends


def read_numbered_rows(table: Table, header_line: int, n: int, columns: Columns | None = None) -> Listing:
    """The rows under a header that announces the vertices 1 .. n."""
    first = next((row for row in table.sample if row.line > header_line), None)
    if first is None:
        return Listing(table.source, range(1, n + 1), np.empty((0, 2), np.int64), None, None)
    return read_edge_rows(table, first.line, columns or positional_columns(table, first)).numbered_to(n)


def write_edge_rows(
    graph: Graph, names: Sequence[Hashable], *, weighted: bool, separator: str = " ", tag: str = ""
) -> Iterator[str]:
    """Numbers go through cells of one width. Other names are joined, since one may be very long."""
    if (cells := printing.label_cells(names)) is not None:
        for ends, weights in _batches(graph):
            columns = [*cells.take(ends), *([printing.real_cells(weights)] if weighted else [])]
            yield printing.lines(columns, separator, tag)
    else:
        texts = np.array([str(name) for name in names], object)
        for ends, weights in _batches(graph):
            fields = [*texts[ends].tolist(), *([printing.real_texts(weights)] if weighted else [])]
            yield tag + f"\n{tag}".join(map(separator.join, zip(*fields, strict=True))) + "\n"


def _batches(graph: Graph) -> Iterator[tuple[Indices, NDArray[np.float64]]]:
    """Each edge runs from its lower end, since rows in opposite directions would be read as one edge."""
    for start in range(0, len(graph.edges), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        tails, heads = graph.edges[rows].T
        yield np.stack([np.minimum(tails, heads), np.maximum(tails, heads)]), graph.weights[rows]
