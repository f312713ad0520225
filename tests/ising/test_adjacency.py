import numpy as np
import pytest

from cavitas.ising.adjacency import symmetric_matrix


@pytest.mark.parametrize("count", [0, 1, 1000, 1001])
def test_parallel_edges_add_up_alike_in_both_directions(count):
    rng = np.random.default_rng(1)
    tails, weights = rng.integers(20, size=count), rng.normal(size=count)
    edges = np.column_stack([tails, (tails + rng.integers(1, 20, count)) % 20]) + 1
    matrix, one_way = symmetric_matrix(22, edges, weights), np.zeros((22, 22))
    np.add.at(one_way, tuple(edges.T), weights)
    np.testing.assert_allclose(matrix.toarray(), one_way + one_way.T, atol=1e-12)
    assert (matrix.toarray() == matrix.toarray().T).all()
    assert matrix.has_canonical_format
    assert matrix.indices.dtype == matrix.indptr.dtype == np.int32
