"""Matrix Market files, as adjacency matrices.

SciPy's reader is not used: it drops what it cannot parse at the end of a line, so that 2,5 becomes 2.
"""

import re
from collections.abc import Iterator

import numpy as np

from cavitas.graphs.files.contents import check_announced_size
from cavitas.graphs.files.listing import Listing
from cavitas.graphs.files.rows.edge_rows import Columns, read_numbered_rows, write_edge_rows
from cavitas.graphs.files.rows.table import Row, Table
from cavitas.graphs.files.rows.weights import Weights
from cavitas.graphs.graph import Graph

BANNER = re.compile(rb'^[ \t"]*%+[ \t]*MatrixMarket(.*)', re.IGNORECASE | re.MULTILINE)
_KINDS = re.compile(
    r"matrix (coordinate|array) (real|double|integer|unsigned-integer|pattern) (general|symmetric)"
)


def read(table: Table) -> Graph:
    source = table.source
    banner = BANNER.search(source.data)
    if not banner:
        raise source.fault(1, "expected a line such as %%MatrixMarket matrix coordinate real symmetric")
    kind = " ".join(re.findall(r"[\w-]+", banner[1].decode().lower()))
    if not (match := _KINDS.fullmatch(kind)):
        raise source.fault(
            source.line_at(banner.start()),
            f"a graph needs a real, symmetric or general matrix, not {kind!r:.60}",
        )
    is_dense, is_pattern, is_general = match[1] == "array", match[2] == "pattern", match[3] == "general"
    header, n, entries = _size(table, is_dense, is_general)
    if is_dense:
        listing = _read_dense(table, header, n, entries)
    else:
        listing = read_numbered_rows(
            table, header.line, n, Columns() if is_pattern else Columns(weight=2, width=3)
        )
        _check_count(table, header, entries, len(listing))
    if listing.weights is not None and not listing.weights.all():
        listing = listing.only(listing.weights != 0)
    rows, columns = listing.edges.T
    has_both_triangles = is_general and (rows < columns).any() and (rows > columns).any()
    return listing.graph(
        if_one_way="the matrix must be symmetric or triangular" if has_both_triangles else None
    )


def _size(table: Table, is_dense: bool, is_general: bool) -> tuple[Row, int, int]:
    wanted = "rows and columns" if is_dense else "rows, columns and entries"
    header = table.counts_header([2 if is_dense else 3], f"the matrix's numbers of {wanted}")
    n, columns, *entries = header.counts
    if n != columns:
        raise table.fault(header.line, f"an adjacency matrix must be square, not {n} by {columns}")
    check_announced_size(table.source, header.line, n, sum(entries) // 2)
    return header, n, entries[0] if entries else n * n if is_general else n * (n + 1) // 2


def _check_count(table: Table, header: Row, announced: int, found: int) -> None:
    if announced != found:
        raise table.fault(header.line, f"this line announces {announced} entries, but {found} follow")


def _read_dense(table: Table, header: Row, n: int, entries: int) -> Listing:
    """One value in each row, column by column; of a symmetric matrix, only the lower triangle."""
    weights = Weights(table)
    for block in table.blocks(header.line + 1):
        if (wide := np.flatnonzero(block.widths > 1)).size:
            raise table.fault(block.lines[wide[0]], "expected one value in each row")
        weights.add(block.columns(0), block.lines)
    values = weights.values()
    _check_count(table, header, entries, len(values))
    places = np.flatnonzero(values)
    stored = places if entries == n * n else np.flatnonzero(np.tri(n, dtype=bool).T)[places]
    return Listing(table.source, range(1, n + 1), np.column_stack(np.divmod(stored, n)), values[places], None)


def write(graph: Graph) -> Iterator[str]:
    yield f"%%MatrixMarket matrix coordinate {'real' if graph.is_weighted else 'pattern'} symmetric\n"
    yield f"{graph.n} {graph.n} {len(graph.edges)}\n"
    # Rows start from their lower end. Counting the vertices backwards puts them in the lower triangle.
    mirrored = Graph(graph.n, graph.n - 1 - graph.edges, graph.weights)
    yield from write_edge_rows(mirrored, range(graph.n, 0, -1), weighted=graph.is_weighted)
