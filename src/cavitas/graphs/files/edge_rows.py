"""The body of an edge list or a Gset file: one edge in each row."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.graphs.files.table import Row, Table, to_number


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


@dataclass(frozen=True)
class EdgeRows:
    table: Table
    first_line: int
    ends: NDArray[Any]  # (rows, 2): integers, or objects if the vertices have names
    weights: NDArray[np.float64]

    def line(self, index: int) -> int:
        return self.table.row_at(self.first_line, int(index)).line

    def undirected(self, n: int, edges: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which rows to keep, given their vertices from 0: an edge listed in both directions is one edge."""
        backward = edges[:, 0] > edges[:, 1]
        pairs = edges.min(axis=1) * n + edges.max(axis=1)
        ascending = np.sort(2 * pairs + backward)
        mutual = ascending[:-1][ascending[:-1] ^ ascending[1:] == 1] >> 1
        if not mutual.size:
            return np.ones(len(edges), bool)
        listed_twice = mutual[np.searchsorted(mutual, pairs).clip(max=len(mutual) - 1)] == pairs
        forth, back = (np.flatnonzero(listed_twice & (backward == way)) for way in (False, True))
        forth, back = (rows[np.lexsort((self.weights[rows], pairs[rows]))] for rows in (forth, back))
        for one, other in self._mismatches(pairs, forth, back):
            first, second = sorted((self.line(one), self.line(other)))
            raise self.table.fault(
                second,
                f"this edge is on line {first} in the other direction, with another weight or multiplicity",
            )
        return ~(listed_twice & backward)

    def _mismatches(
        self, pairs: NDArray[np.int64], forth: NDArray[np.int64], back: NDArray[np.int64]
    ) -> list[tuple[int, int]]:
        """Rows of the first pair of vertices, if any, whose two directions differ."""
        common = min(len(forth), len(back))
        one, other = forth[:common], back[:common]
        differs = np.append(
            (pairs[one] != pairs[other]) | (self.weights[one] != self.weights[other]), True
        ).argmax()
        if differs == len(forth) == len(back):
            return []
        pair = pairs[np.append(forth[differs : differs + 1], back[differs : differs + 1])].min()
        return [(forth[pairs[forth] == pair][-1], back[pairs[back] == pair][-1])]


def read_edge_rows(table: Table, first_line: int, columns: Columns) -> EdgeRows:
    kinds = [np.int64 if index in columns.ends else np.float64 for index in range(columns.width)]
    if plain := table.plain_columns(first_line, kinds):
        ends = np.column_stack([plain[index] for index in columns.ends])
        return EdgeRows(
            table, first_line, ends, np.ones(len(ends)) if columns.weight is None else plain[columns.weight]
        )

    rows = list(table.rows(first_line))
    used = [*columns.ends] if columns.weight is None else [*columns.ends, columns.weight]
    for line, fields in rows:
        if not max(used) < len(fields) <= columns.width:
            raise table.fault(line, f"expected {_fields(columns.width)}, but found {len(fields)}")
        if not all(fields[index] for index in used):
            raise table.fault(line, "a field is empty")
    weights = np.ones(len(rows)) if columns.weight is None else table.weights(rows, columns.weight)
    return EdgeRows(table, first_line, _vertices(table, rows, columns.ends), weights)


def _vertices(table: Table, rows: list[Row], ends: tuple[int, int]) -> NDArray[Any]:
    """Whole numbers if most of the fields are numbers; otherwise names."""
    names = [row.fields[index] for row in rows for index in ends]
    numbers = [to_number(name) for name in names]
    if 2 * numbers.count(None) >= len(names):
        return np.array(names, object).reshape(-1, 2)
    for position, (name, number) in enumerate(zip(names, numbers, strict=True)):
        rounded = isinstance(number, float) and (number % 1 or abs(number) > 2**53 or "," in name)
        if number is None or rounded or abs(number) >= 2**63:
            raise table.fault(
                rows[position // 2].line, f"vertices are numbered here, but {name!r:.40} is no vertex number"
            )
    return np.array([int(number) for number in numbers if number is not None], np.int64).reshape(-1, 2)
