"""Edge lists that can be read in two ways. Each check needs the edges, so it follows the reading."""

import re
import unicodedata

import numpy as np

from cavitas.errors import InputError
from cavitas.graphs.files.bulk.numerals import to_number
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.rows.table import Row, Table, may_have_comments
from cavitas.loading import SPREADSHEET_ERROR

# The fields of a row, one on each line.
_NOTATION = re.compile(r".*\n(<?-+>|:?--+:?)(\n.*)?|[(\[{][^)\]}\n]*\n[^(\[{]*[)\]}](\n.*)?|\d+:\n[\d\n]+")
_TAG_ROW = re.compile(rb'\n"?(#|%|//)\w.*')
# The last field before a comment, where that is not in quotes.
_BEFORE_COMMENT = rb'\n(?![ \t]*(?:#|%%|//))(?:.*%b)?([^"\n%b]*) #(?:[ \t][^"\n]*)?(?=\n)'


def check_is_not_counts(first: Row, listing: Listing) -> None:
    """Refuse a first row that could announce the others, even if those are cut short."""
    rest = listing.edges[1:]

    def largest() -> int:
        return int(str(listing.labels[rest.max()]))

    match first.counts:
        case [n, m] if len(rest):
            fits = largest() <= n and (len(rest) <= m or largest() + 1 < m)
        case [n, _]:
            fits = n > 2
        case [n, columns, m]:  # a matrix without its banner
            fits = n == columns and len(rest) == m > 0 and largest() <= n
        case _:
            fits = False
    if fits:
        raise listing.fault(
            0,
            "is this an edge, or the numbers of vertices and edges? Give the format: edgelist, gset or metis",
        )


def is_an_edge_after_all(header: Row, body: Listing) -> bool:
    """Vertices may be called what columns are. Single letters that recur are vertices; words are in doubt."""
    if len(header.fields) != 2 or [name.lower() for name in header.fields] == ["source", "target"]:
        return False
    recurs = any(name in body.labels for name in header.fields)
    if recurs and max(map(len, header.fields)) > 1:
        raise _header_or_edge(header, body)
    return recurs


def check_is_not_header(table: Table, first: Row, listing: Listing) -> None:
    """Two names that occur nowhere else may as well name the columns. So may pandas' default, `0,1,2`."""
    is_default = table.separator in (b",", b"\t") and first.fields in (["0", "1"], ["0", "1", "2"])
    if len(listing) < 2 or not (is_default or (listing.has_names and len(first.fields) == 2)):
        return
    stands_alone = not any((listing.edges[1:] == end).any() for end in listing.edges[0])
    is_only_whole_weight = (
        listing.weights is not None and len(listing) > 3 and (listing.weights[1:] % 1).all()
    )
    if stands_alone or (is_default and is_only_whole_weight):
        raise _header_or_edge(first, listing)


def _header_or_edge(row: Row, listing: Listing) -> InputError:
    return listing.source.fault(
        row.line,
        "is this a header or an edge? Start a header with #; above an edge, add the row 'source target'",
    )


def check_header_does_not_recur(names: list[str], listing: Listing) -> None:
    """As it does where files were joined."""
    if all(name in listing.labels for name in names):
        ends = [listing.labels.index(name) for name in names]
        if (again := np.flatnonzero((listing.edges == ends).all(axis=1))).size:
            raise listing.fault(again[0], "this row repeats the header; remove it")


def check_titles_are_not_edges(table: Table, titles: list[Row], listing: Listing) -> None:
    """Among names, a first edge with a field too few or too many can pass for a title."""
    for line, fields in titles:
        if (table.separator and len(fields) > 1) or any(name in listing.labels for name in fields[:2]):
            raise table.fault(line, "is this a title, or an edge unlike the others? Start a title with #")


def check_accents(listing: Listing) -> None:
    """Unicode has two encodings for a letter such as é, which look the same."""
    if listing.source.data.isascii():
        return
    seen: dict[str, int] = {}
    for index, name in enumerate(map(str, listing.labels)):
        if seen.setdefault(unicodedata.normalize("NFC", name), index) != index:
            message = f"{name!r:.40} occurs earlier with its accents encoded differently; retype one of them"
            raise listing.fault(listing.first_entry(index), message)


def check_spreadsheet_errors(listing: Listing) -> None:
    """#N/A is a missing name."""
    if b"#" not in listing.source.data:
        return
    for index, name in enumerate(map(str, listing.labels)):
        if name[0] == "#" and re.match(SPREADSHEET_ERROR, name[1:].encode()):
            raise listing.fault(
                listing.first_entry(index), f"{name!r:.40} is a spreadsheet's error, not a vertex"
            )


def check_comments_are_not_edges(table: Table, top: Row, listing: Listing) -> None:
    """A row that starts with a name such as #tag passes for a comment. `top` is the header or first edge."""
    data = table.source.data
    if not may_have_comments(data) or not (rows := list(_TAG_ROW.finditer(b"\n" + data))):
        return
    initials = {str(name)[0] for name in listing.labels}
    start, mark = table.offset(top.line), table.separator
    for row in rows:
        is_like_an_edge = mark and row.start() > start and row[0].count(mark) >= len(top.fields) - 1
        if is_like_an_edge or chr(row[1][0]) in initials:
            raise table.fault(
                table.source.line_at(row.start()),
                f"is this a comment or an edge? Put a space after {row[1].decode()}, or rename the vertex",
            )


def check_comments_are_not_names(table: Table) -> None:
    """Where names may hold spaces, `Room # 5` would be cut to `Room`."""
    data, mark = table.source.data, table.separator
    if not mark or b"#" not in data:
        return
    for row in re.finditer(_BEFORE_COMMENT % (re.escape(mark), mark), b"\n" + data):
        if (field := row[1].decode().strip()) and to_number(field) is None:
            raise table.fault(
                table.source.line_at(row.start()),
                f"does # start a comment, or belong to {field!r:.40}? Put quotes around the name",
            )


def check_is_not_notation(first: Row, listing: Listing) -> None:
    """Rows such as `1 -> 2`, `(1, 2)` and `1: 2 3` would leave their punctuation in the names."""
    if _NOTATION.fullmatch("\n".join(first.fields)):
        raise listing.fault(
            0, "an edge is two vertices and perhaps a weight, without arrows, brackets or colons"
        )
