"""Edge lists: `u v` or `u v weight` in each row, perhaps under titles, column names or SNAP's counts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

from cavitas.errors import InputError
from cavitas.graphs.files import headings
from cavitas.graphs.files.edge_rows import positional_columns, read_edge_rows, write_edge_rows
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.source import Source
from cavitas.graphs.files.table import COMMENT_LINE, Row, Table
from cavitas.graphs.files.vertices import are_mostly_numbers, numbers_if_all_are
from cavitas.graphs.graph import Graph

_SNAP_COUNTS = re.compile(
    rb"[#%][ \t]*nodes:\s*(\d[\d,]{0,30})[\s;|]+edges:\s*(\d[\d,]{0,30})", re.IGNORECASE
)
# What NetworkX's write_edgelist puts after the vertices.
_ATTRIBUTES = re.compile(rb"\{(?<=[\s,;|]\{)(?:'.*)?\}[ \t]*$", re.MULTILINE)
_WEIGHT_ATTRIBUTE = re.compile(rb"'weight': (?:np\.\w+\()?([^,)}]*)")
# A spreadsheet would run such a cell, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[-+=@]")


class _Announced(NamedTuple):
    line: int
    n: int
    edges: int


def read(source: Source, *, may_have_counts: bool = False) -> Graph:
    """With `may_have_counts`, a first row that fits as the numbers of vertices and edges is refused."""
    table = _with_plain_weights(Table(source))
    announced = _announced(table)
    titles, header, first = headings.opening(table)
    names = header or headings.commented_header(table, first)
    columns = headings.named_columns(table, names) if names else positional_columns(table, first)
    listing = read_edge_rows(table, first.line, columns)

    if isinstance(listing.labels[0], str):
        if header and _is_an_edge_after_all(table, header, listing, announced):
            listing, header = read_edge_rows(table, header.line, positional_columns(table, header)), None
        elif not names and not announced:
            _check_is_an_edge(first, listing)
        _check_no_edge_was_skipped(table, [] if header else titles, listing)
        listing = _unescaped(listing) if table.separator else listing
    elif may_have_counts and not names and not announced and _fits_as_counts(first, listing):
        raise table.fault(
            first.line,
            "is this an edge, or the numbers of vertices and edges? Give the format: edgelist, gset or metis",
        )
    graph = listing.graph()
    return _as_announced(source, graph, len(listing), announced) if announced else graph


def _with_plain_weights(table: Table) -> Table:
    data = table.source.data
    if not table.sample or not table.sample[-1].fields[-1].endswith("}"):
        return table
    data = data.replace(b" {}\n", b" 1\n")
    if data.count(b"}") == data.count(b" {'weight': ") == data.count(b": ") and b"(" not in data:
        data = data.replace(b" {'weight': ", b" ").replace(b"}", b"")

    def weight(attributes: re.Match[bytes]) -> bytes:
        found = _WEIGHT_ATTRIBUTE.search(attributes[0])
        return found[1] if found else b"1"

    return Table(replace(table.source, data=_ATTRIBUTES.sub(weight, data)))


def _announced(table: Table) -> _Announced | None:
    """SNAP's comment `# Nodes: 5242 Edges: 28980`."""
    data = table.source.data
    edge = next(iter(table.untitled or table.sample), None)
    if not (match := _SNAP_COUNTS.search(data, 0, table.offset(edge.line) if edge else len(data))):
        return None
    n, edges = (int(number.replace(b",", b"")) for number in match.groups())
    announced = _Announced(table.source.line_at(match.start()), n, edges)
    table.source.check_size(announced.line, n, edges // 2)
    return announced


def _as_announced(source: Source, graph: Graph, rows: int, announced: _Announced) -> Graph:
    """Vertices that are announced but in no edge are isolated, and take the lowest numbers that are free."""
    line, n, edges = announced
    if edges not in (rows, len(graph.edges)):
        raise source.fault(line, f"this comment announces {edges} edges, but {rows} follow")
    if graph.n == n:
        return graph
    if graph.n > n or isinstance(graph.labels[0], str):
        raise source.fault(line, f"this comment announces {n} vertices, but the edges have {graph.n}")
    taken = set(graph.labels)
    free = (number for number in count(1) if number not in taken)
    return Graph(n, graph.edges, graph.weights, labels=[*graph.labels, *islice(free, n - graph.n)])


def _is_an_edge_after_all(table: Table, header: Row, body: Listing, announced: _Announced | None) -> bool:
    """Vertices may be called what columns are. Single letters that recur are vertices; words are in doubt."""
    if len(header.fields) != 2 or announced:
        return announced is not None and announced.edges == len(body) + 1
    if [name.lower() for name in header.fields] == ["source", "target"]:
        return False
    recurs = any(name in body.labels for name in header.fields)
    if recurs and max(map(len, header.fields)) > 1:
        raise _header_or_edge(table.source, header)
    return recurs


def _check_is_an_edge(first: Row, listing: Listing) -> None:
    """Two names that occur nowhere else may as well be the names of the columns."""
    if len(first.fields) == 2 and len(listing) > 1 and listing.edges[1:].min() > listing.edges[0].max():
        raise _header_or_edge(listing.source, first)


def _header_or_edge(source: Source, row: Row) -> InputError:
    return source.fault(
        row.line,
        "is this a header or an edge? Start a header with #; above an edge, add the row 'source target'",
    )


def _check_no_edge_was_skipped(table: Table, titles: list[Row], listing: Listing) -> None:
    """Among names, a faulty first edge can pass for a title, and a name such as #tag for a comment."""
    for line, fields in titles:
        if (table.separator and len(fields) > 1) or any(name in listing.labels for name in fields[:2]):
            raise table.fault(line, "is this a title, or an edge unlike the others? Start a title with #")
    data, start = table.source.data, max(table.offset(listing.line(0) or 1) - 1, 0)
    if b"#" in data and (tag := next((name for name in map(str, listing.labels) if name[0] == "#"), None)):
        skipped = re.match(rb"#\w", data) or re.compile(rb'\n"?#\w').search(data, start)
        if skipped:
            line = table.source.line_at(skipped.end())
            raise table.fault(line, f"is this a comment, or an edge? Rename vertices such as {tag!r:.40}")


def _fits_as_counts(first: Row, listing: Listing) -> bool:
    """Whether the first row could announce the others, even if those are cut short."""
    if len(first.counts) != 2:
        return False
    (n, m), rest = first.counts, listing.edges[1:]
    if not len(rest):
        return n > 2
    largest = int(str(listing.labels[rest.max()]))
    return largest <= n and (len(rest) == m or largest + 1 < m)


def _unescaped(listing: Listing) -> Listing:
    if b"'" not in listing.source.data:
        return listing
    names = [name.removeprefix("'") if _FORMULA.match(name) else name for name in map(str, listing.labels)]
    return replace(listing, labels=names) if len(set(names)) == len(names) else listing


def write(graph: Graph, separator: str) -> Iterator[str]:
    """Spaces go with SNAP's counts, which other programs skip; commas and tabs with a row of column names."""
    names = _written_names(graph, separator)
    columns = ["source", "target", "weight"] if graph.is_weighted else ["source", "target"]
    counts = f"# Nodes: {graph.n} Edges: {len(graph.edges)}"
    yield (counts if separator == " " else separator.join(columns)) + "\n"
    yield from write_edge_rows(graph, names, weighted=graph.is_weighted, separator=separator)


def _written_names(graph: Graph, separator: str) -> list[str]:
    names = [str(label) for label in graph.labels]
    if isinstance(graph.labels, range) or not isinstance(numbers_if_all_are(names)[0], str):
        return names
    for name in names:
        if not name or not name.isprintable() or name != name.strip() or _starts_comment(name):
            raise InputError(f"an edge list cannot hold the label {name!r:.40}; renumber, or use GML")
    if are_mostly_numbers(names, graph.edges.ravel()):
        raise InputError("an edge list cannot hold labels that only look like numbers; renumber, or use GML")
    return [_cell(name, separator) for name in names]


def _starts_comment(name: str) -> bool:
    return (
        name[0] in '#%/"' and bool(name[0] == "#" or COMMENT_LINE.match(f"\n{name}".encode())) or " #" in name
    )


def _cell(name: str, separator: str) -> str:
    if separator != " " and _FORMULA.match(name):
        name = f"'{name}"
    needs_quotes = re.search(r'[ ,;|"{}]', name)
    return '"' + name.replace('"', '""') + '"' if needs_quotes else name
