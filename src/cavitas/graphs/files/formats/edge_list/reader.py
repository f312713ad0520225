"""Reading an edge list: find where its edges start, read them, then refuse what is ambiguous."""

import re
from dataclasses import replace

from cavitas.graphs.files.formats.edge_list import ambiguities, counts, headings
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.rows.column_names import weight_attribute
from cavitas.graphs.files.rows.edge_rows import positional_columns, read_edge_rows
from cavitas.graphs.files.rows.table import Table
from cavitas.graphs.graph import Graph

# What NetworkX's write_edgelist puts after the vertices.
_ATTRIBUTES = re.compile(rb"\{(?<=[\s,;|]\{)(?:'.*)?\}[ \t]*$", re.MULTILINE)
_KEY = re.compile(rb"'([^'\n]*)': ")
# A spreadsheet would run such a cell, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[-+=@]")


def read(table: Table, *, may_have_counts: bool = False) -> Graph:
    """With `may_have_counts`, a first row that fits as the numbers of vertices and edges is refused."""
    table = _with_plain_weights(table)
    announced = counts.announced(table)
    titles, header, first = headings.opening(table)
    names = header or headings.commented_header(table, first)
    columns = headings.named_columns(table, names) if names else positional_columns(table, first)
    listing = read_edge_rows(table, first.line, columns)
    is_bare = not names and not announced

    if listing.has_names:
        ambiguities.check_is_not_notation(first, listing)
        if not header:
            ambiguities.check_titles_are_not_edges(table, titles, listing)
        elif ambiguities.is_an_edge_after_all(header, listing):
            listing = read_edge_rows(table, header.line, positional_columns(table, header))
        else:
            ambiguities.check_header_does_not_recur([header.fields[end] for end in columns.ends], listing)
        ambiguities.check_accents(listing)
        ambiguities.check_spreadsheet_errors(listing)
        ambiguities.check_comments_are_not_edges(table, header or first, listing)
        ambiguities.check_comments_are_not_names(table)
        listing = _without_apostrophes(listing) if table.separator else listing
    elif is_bare and may_have_counts:
        ambiguities.check_is_not_counts(first, listing)
    if is_bare:
        ambiguities.check_is_not_header(table, first, listing)
    return counts.checked_graph(listing, announced) if announced else listing.graph()


def _with_plain_weights(table: Table) -> Table:
    """With each of NetworkX's dictionaries replaced by the weight in it."""
    if not (first := next((row for row in table.sample if row.fields[-1].endswith("}")), None)):
        return table
    if len(first.fields) > 1 and first.fields[1].startswith(("{}", "{'")):
        raise table.fault(
            first.line, "one vertex precedes these attributes; save the graph with write_edgelist"
        )
    # The two usual forms need no pattern, which saves most of the time.
    data = table.source.data.replace(b" {}\n", b" 1\n")
    if data.count(b"}") == data.count(b" {'weight': ") == data.count(b": ") and b"(" not in data:
        data = data.replace(b" {'weight': ", b" ").replace(b"}", b"")
    name = weight_attribute(table.source, map(bytes.decode, set(_KEY.findall(data)))) or "weight"
    value = re.compile(rb"'%b': (?:np\.\w+\()?([^,)}]*)" % re.escape(name.encode()))

    def weight(attributes: re.Match[bytes]) -> bytes:
        found = value.search(attributes[0])
        return found[1] if found else b"1"

    return Table(replace(table.source, data=_ATTRIBUTES.sub(weight, data)))


def _without_apostrophes(listing: Listing) -> Listing:
    if b"'" not in listing.source.data:
        return listing
    names = [name.removeprefix("'") if FORMULA.match(name) else name for name in map(str, listing.labels)]
    return replace(listing, labels=names) if len(set(names)) == len(names) else listing
