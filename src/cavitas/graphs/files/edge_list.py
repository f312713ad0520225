"""Edge lists: `u v` or `u v weight` in each row, perhaps under a title and a row of column names."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas.graphs.files.edge_rows import Columns, positional_columns, read_edge_rows
from cavitas.graphs.files.table import SAMPLE_ROWS, Row, Table, to_number
from cavitas.graphs.graph import Graph

_END = "(node|vertex|id)?"
_SOURCE = re.compile(f"(source|src|from|start|tail){_END}(id)?|(node|vertex|id|[uvn])[1a]|[ui]")
_TARGET = re.compile(
    f"(target|tgt|dst|dest|destination|to|end|head){_END}(id)?|(node|vertex|id|[uvn])[2b]|[vj]"
)
_WEIGHT = re.compile("(edge)?(weights?|value|coupling|strength)|[wj](ij)?")
_IGNORED = re.compile("|id|index|label|type")
# What NetworkX's write_edgelist puts after the vertices.
_ATTRIBUTES = re.compile(r"(?<=\s)\{.*\}[ \t]*$", re.MULTILINE)
_WEIGHT_ATTRIBUTE = re.compile(r"'weight': (?:np\.\w+\()?([^,)}]*)")


def read_edge_list(table: Table, *, may_have_counts: bool = False) -> Graph:
    """With `may_have_counts`, a first row that fits as the numbers of vertices and edges is refused."""
    sample = list(islice(table.rows(), SAMPLE_ROWS))
    if sample and sample[-1].fields[-1].endswith("}") and _ATTRIBUTES.search(table.text):
        table = Table(table.name, _ATTRIBUTES.sub(_weight_attribute, table.text))
        sample = list(islice(table.rows(), SAMPLE_ROWS))
    header, first = _opening(table, sample)
    columns = _named_columns(table, header, sample) if header else positional_columns(table, first)
    rows = read_edge_rows(table, first.line, columns)
    if may_have_counts and not header and columns.width == 2 and _fits_as_counts(rows.ends):
        raise table.fault(
            first.line,
            "is this an edge, or the numbers of vertices and edges? Give the format: edgelist or gset",
        )
    labels, edges = _number_vertices(rows.ends)
    if not header and rows.ends.dtype == object and len(edges) > 1:
        _check_is_an_edge(table, first, edges)
    kept = rows.undirected(len(labels), edges)
    return Graph(len(labels), edges[kept], rows.weights[kept], labels=labels)


def _weight_attribute(attributes: re.Match[str]) -> str:
    weight = _WEIGHT_ATTRIBUTE.search(attributes[0])
    return weight[1] if weight else "1"


def _names(row: Row) -> list[str]:
    return [re.sub(r"[\W_]", "", field.lower()) for field in row.fields]


def _numbers_in(row: Row) -> int:
    return sum(to_number(field) is not None for field in row.fields)


def _opening(table: Table, sample: list[Row]) -> tuple[Row | None, Row]:
    """The row of column names, if there is one, and the first edge."""
    if not sample:
        raise table.fault(None, "the file holds no edges")
    width = Counter(len(row.fields) for row in reversed(sample)).most_common(1)[0][0]
    numbers = Counter(_numbers_in(row) for row in reversed(sample)).most_common(1)[0][0]
    header = None
    for index, row in enumerate(sample):
        if _names_ends(row, later := sample[index + 1 :]):
            if later:
                return row, later[0]
            break
        if len(row.fields) == width > 1 and numbers and not _numbers_in(row):
            header = row
        elif len(row.fields) == width or to_number(row.fields[0]) is not None or header:
            if not header and _numbers_in(row) + 1 < numbers == width and to_number(row.fields[0]) is None:
                continue  # a title with a number in it
            return header, row
    raise table.fault(None, "the file holds no edges")


def _names_ends(row: Row, later: list[Row]) -> bool:
    """Whether the row has usual names for an edge's two ends, which are not vertices further down."""
    names = _names(row)
    usual = any(map(_SOURCE.fullmatch, names)) and any(map(_TARGET.fullmatch, names))
    return (
        usual
        and not _numbers_in(row)
        and not any(set(row.fields) & set(other.fields) - {""} for other in later)
    )


def _named_columns(table: Table, header: Row, sample: list[Row]) -> Columns:
    names = _names(header)
    source, target = (
        next((index for index, name in enumerate(names) if pattern.fullmatch(name)), None)
        for pattern in (_SOURCE, _TARGET)
    )
    if source is None or target is None:
        others = [index for index, name in enumerate(names) if name and not _WEIGHT.fullmatch(name)]
        if len(others) != 2 and (len(names) > 2 or "weight" in names):
            raise table.fault(
                header.line, "cannot tell which column is which; name them source, target and weight"
            )
        source, target = others if len(names) > 2 else (0, 1)
    rest = [index for index in range(len(names)) if index not in (source, target)]
    weights = [index for index in rest if _WEIGHT.fullmatch(names[index])]
    numeric = {
        index for row in sample for index, field in enumerate(row.fields) if to_number(field) is not None
    }
    unexplained = [index for index in rest if index in numeric and not _IGNORED.fullmatch(names[index])]
    doubtful = weights[1:] if weights else unexplained
    if doubtful:
        name = header.fields[doubtful[0]]
        raise table.fault(
            header.line, f"is the column {name!r:.40} the weight? Name it 'weight', or remove it"
        )
    return Columns((source, target), weights[0] if weights else None, len(names))


def _fits_as_counts(ends: NDArray[Any]) -> bool:
    """Whether the first row could announce the others, even if those are cut short."""
    if ends.dtype == object:
        return False
    (n, m), rest = ends[0], ends[1:]
    return bool(rest.max() <= n and (len(rest) == m or rest.max() + 1 < m) if len(rest) else n > 2)


def _number_vertices(ends: NDArray[Any]) -> tuple[Sequence[Hashable], NDArray[np.int64]]:
    """Numbers are put in ascending order, names in order of appearance."""
    if ends.dtype == object:
        index: dict[str, int] = {}
        edges = np.array([index.setdefault(name, len(index)) for name in ends.ravel()])
        return list(index), edges.reshape(-1, 2)
    labels, edges = np.unique(ends, return_inverse=True)
    return labels.tolist(), edges.reshape(-1, 2)


def _check_is_an_edge(table: Table, first: Row, edges: NDArray[np.int64]) -> None:
    """Two names that occur nowhere else may as well be the names of the columns."""
    if len(first.fields) == 2 and not np.isin(edges[1:], edges[0]).any():
        raise table.fault(
            first.line,
            "is this a header or an edge? Start a header with #; above an edge, add the row 'source target'",
        )
