"""What a file announces: how many graphs it holds, and how large they are."""

from cavitas.errors import TooLarge
from cavitas.graphs.graph import check_size
from cavitas.loading import Source


def check_announced_size(source: Source, line: int | None, n: int, edges: int) -> None:
    """Refuse counts that are past the limits, before anything is allocated for them."""
    if n < 1:
        raise source.fault(line, "the graph has no vertices")
    try:
        check_size(n, edges)
    except TooLarge as error:
        raise TooLarge(source.locate(line, str(error))) from None


def chosen_index(source: Source, count: int, index: int | None) -> int:
    """Which of the file's graphs to read."""
    if not count:
        raise source.fault(None, "the file holds no graph")
    if index is None and count > 1:
        raise source.fault(None, f"the file holds {count:,} graphs; give an index from 0 to {count - 1}")
    if index is not None and index >= count:
        raise source.fault(None, f"there is no graph with index {index}; the last is {count - 1}")
    return index or 0
