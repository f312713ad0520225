"""What stands above the edges of an edge list: titles, and perhaps a row that names the columns."""

import re
from statistics import mode
from typing import NamedTuple

from cavitas.graphs.files.edge_rows import Columns
from cavitas.graphs.files.numerals import to_number
from cavitas.graphs.files.table import Row, Table

_END = "(node|vertex|id)?"
_SOURCE = re.compile(f"(source|src|from|start|tail){_END}(id)?|(node|vertex|id|[uvn])[1a]|[ui]")
_TARGET = re.compile(
    f"(target|tgt|dst|dest|destination|to|end|head){_END}(id)?|(node|vertex|id|[uvn])[2b]|[vj]"
)
_WEIGHT = re.compile("(edge)?(weights?|value|coupling|strength|sign)|[wj](ij)?")
_BOOKKEEPING = re.compile("|id|index|label|type")


class Opening(NamedTuple):
    titles: list[Row]
    header: Row | None
    first_edge: Row


def _simplified(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def means_weight(name: str) -> bool:
    return bool(_WEIGHT.fullmatch(_simplified(name)))


def _column_of(pattern: re.Pattern[str], row: Row) -> int | None:
    return next(
        (index for index, name in enumerate(row.fields) if pattern.fullmatch(_simplified(name))), None
    )


def names_both_ends(row: Row) -> bool:
    return not row.numbers and None not in (_column_of(_SOURCE, row), _column_of(_TARGET, row))


def opening(table: Table) -> Opening:
    """Each row is judged against the usual row: how many fields it has, and how many are numbers.

    | The row                                             | is             |
    | has usual names for both ends                       | the header     |
    | has the usual width, and lacks the usual numbers    | a header       |
    | starts with a number, or is much like the usual row | the first edge |
    | is anything else                                    | a title        |
    """
    rows = table.sample
    shapes = [(len(row.fields), row.numbers) for row in rows]
    width, numbers = mode(reversed(shapes)) if rows else (0, 0)
    titles: list[Row] = []
    header = None
    for row, (its_width, its_numbers) in zip(rows, shapes, strict=True):
        if header and names_both_ends(header):
            return Opening(titles, header, row)
        if names_both_ends(row) or (its_width == width > 1 and numbers and not its_numbers):
            titles += [header] if header else []
            header = row
        elif header or row.starts_with_number or (its_width == width and its_numbers >= numbers - 1):
            return Opening(titles, header, row)
        else:
            titles.append(row)
    raise table.fault(None, "the file holds no edges")


def commented_header(table: Table, first_edge: Row) -> Row | None:
    """A comment such as `# source target weight`, just above the edges."""
    above = table.source.data[: table.offset(first_edge.line)].rstrip()
    comment = above.rpartition(b"\n")[2].decode()
    row = Row(table.source.line_at(len(above)), re.findall(r"\w+", comment))
    return row if len(row.fields) == len(first_edge.fields) and names_both_ends(row) else None


def named_columns(table: Table, header: Row) -> Columns:
    names = header.fields
    source, target = _column_of(_SOURCE, header), _column_of(_TARGET, header)
    if source is None or target is None:
        others = [index for index, name in enumerate(names) if name and not means_weight(name)]
        if len(others) != 2 and (len(names) > 2 or "weight" in map(_simplified, names)):
            raise table.fault(
                header.line, "cannot tell which column is which; name them source, target and weight"
            )
        source, target = others if len(names) > 2 else (0, 1)
    rest = [index for index in range(len(names)) if index not in (source, target)]
    weights = [index for index in rest if means_weight(names[index])]
    doubtful = weights[1:] if weights else [index for index in rest if _could_be_weight(table, header, index)]
    if doubtful:
        raise table.fault(
            header.line,
            f"is the column {names[doubtful[0]]!r:.40} the weight? Name it 'weight', or remove it",
        )
    return Columns((source, target), weights[0] if weights else None, len(names))


def _could_be_weight(table: Table, header: Row, column: int) -> bool:
    fields = (row.fields[column] for row in table.sample if row.line > header.line and row.fields[column:])
    has_numbers = any(to_number(field) is not None for field in fields)
    return has_numbers and not _BOOKKEEPING.fullmatch(_simplified(header.fields[column]))
