import pytest

import cavitas as cv


@pytest.fixture
def read(tmp_path):
    """Reads a graph from a file with the given contents."""

    def read(text, suffix="txt", **options):
        path = tmp_path / f"graph.{suffix}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return cv.read_graph(path, **options)

    return read
