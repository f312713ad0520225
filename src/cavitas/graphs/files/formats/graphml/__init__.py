"""GraphML. expat parses it, straight into lists; NetworkX writes it."""

from cavitas.graphs.files.formats.graphml.reader import read
from cavitas.graphs.files.formats.graphml.writer import write

__all__ = ["read", "write"]
