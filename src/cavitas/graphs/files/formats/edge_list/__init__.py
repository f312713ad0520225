"""Edge lists: `u v` or `u v weight` in each row, perhaps under titles, column names or SNAP's counts."""

from cavitas.graphs.files.formats.edge_list.reader import read
from cavitas.graphs.files.formats.edge_list.writer import write

__all__ = ["read", "write"]
