"""Edge lists that can be read in two ways. Each check needs the edges, so it follows the reading."""

import re
import unicodedata

import numpy as np

from cavitas.errors import InputError
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.rows.table import SPREADSHEET_ERROR, Row, Table

_HASHTAG_ROW = re.compile(rb'\n"?#\w')


def check_is_not_counts(first: Row, listing: Listing) -> None:
    """Refuse a first row that could announce the others, even if those are cut short."""
    rest = listing.edges[1:]

    def largest() -> int:
        return int(str(listing.labels[rest.max()]))

    match first.counts:
        case [n, m] if len(rest):
            fits = largest() <= n and (len(rest) == m or largest() + 1 < m)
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


def check_is_not_header(first: Row, listing: Listing) -> None:
    """Two names that occur nowhere else may as well be the names of the columns."""
    if len(first.fields) == 2 and len(listing) > 1 and listing.edges[1:].min() > listing.edges[0].max():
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


def check_hash_signs(listing: Listing) -> None:
    """#N/A is a missing name. Where names such as #tag occur, rows with one first pass for comments."""
    source = listing.source
    if b"#" not in source.data:
        return
    tags = {name: index for index, name in enumerate(map(str, listing.labels)) if name[0] == "#"}
    for name, index in tags.items():
        if re.match(SPREADSHEET_ERROR, name[1:].encode()):
            raise listing.fault(
                listing.first_entry(index), f"{name!r:.40} is a spreadsheet's error, not a vertex"
            )
    if tags and (skipped := _HASHTAG_ROW.search(b"\n" + source.data)):
        raise source.fault(
            source.line_at(skipped.start()),
            f"is this a comment or an edge? Rename the vertices that start with #, such as {min(tags)!r:.40}",
        )
