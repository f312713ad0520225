"""What stands above the edges of an edge list: titles, and perhaps a row that names the columns."""

import re
from statistics import mode
from typing import NamedTuple

from cavitas.graphs.files.bulk.numerals import to_number
from cavitas.graphs.files.rows.column_names import BOOKKEEPING, WEIGHT, ends_among, is_called
from cavitas.graphs.files.rows.edge_rows import Columns
from cavitas.graphs.files.rows.table import Row, Table

# In a comment: words, anything between blanks, or anything between separators.
_COLUMN_NAMES = [re.compile(pattern) for pattern in (r"\w+", r"\w\S*", r"\w[^\t,;|]*")]


class Opening(NamedTuple):
    titles: list[Row]
    header: Row | None
    first_edge: Row


def _names_both_ends(row: Row) -> bool:
    return not row.numbers and ends_among(row.fields) is not None


def opening(table: Table) -> Opening:
    """Each row is judged against the usual row: how many fields it has, and how many are numbers.

    A header has usual names for both ends, or the usual width and none of the usual numbers. The first edge
    starts with a number, or is much like the usual row, or follows the header. Other rows are titles.
    """
    rows = table.sample
    shapes = [(len(row.fields), row.numbers) for row in rows]
    width, numbers = mode(reversed(shapes)) if rows else (0, 0)
    titles: list[Row] = []
    header = None
    for row, (its_width, its_numbers) in zip(rows, shapes, strict=True):
        if header and _names_both_ends(header):
            return Opening(titles, header, row)
        is_sentence = not table.separator and its_width > width  # such as "Roads from here to there"
        if (_names_both_ends(row) and not is_sentence) or (
            its_width == width > 1 and numbers and not its_numbers
        ):
            titles += [header] if header else []
            header = row
        elif header or row.starts_with_number or (its_width == width and its_numbers >= numbers - 1):
            return Opening(titles, header, row)
        else:
            titles.append(row)
    raise table.fault(None, "the file holds no edges")


def commented_header(table: Table, first_edge: Row) -> Row | None:
    """The last comment above the edges that reads like `# source target weight`."""
    above = table.source.data[: table.offset(first_edge.line)].decode().split("\n")
    for line, comment in reversed(list(enumerate(above, 1))):
        for name in _COLUMN_NAMES:
            row = Row(line, name.findall(comment))
            if len(row.fields) == len(first_edge.fields) and _names_both_ends(row):
                return row
    return None


def named_columns(table: Table, header: Row) -> Columns:
    names = header.fields
    ends = ends_among(names) or _ends_by_elimination(table, header)
    rest = [index for index in range(len(names)) if index not in ends]
    weights = [index for index in rest if is_called(WEIGHT, names[index])]
    doubtful = weights[1:] if weights else [index for index in rest if _could_be_weight(table, header, index)]
    if doubtful:
        raise table.fault(
            header.line,
            f"is the column {names[doubtful[0]]!r:.40} the weight? Name it 'weight', or remove it",
        )
    return Columns(ends, weights[0] if weights else None, len(names))


def _ends_by_elimination(table: Table, header: Row) -> tuple[int, int]:
    names = header.fields
    others = [index for index, name in enumerate(names) if name and not is_called(WEIGHT, name)]
    if len(others) == 2:
        return others[0], others[1]
    if len(names) == 2 and "weight" not in map(str.lower, names):
        return 0, 1
    raise table.fault(header.line, "cannot tell which column is which; name them source, target and weight")


def _could_be_weight(table: Table, header: Row, column: int) -> bool:
    fields = (row.fields[column] for row in table.sample if row.line > header.line and row.fields[column:])
    has_numbers = any(to_number(field) is not None for field in fields)
    return has_numbers and not is_called(BOOKKEEPING, header.fields[column])
