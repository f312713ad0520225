import numpy as np
import pytest

import cavitas as cv
from cavitas import ising
from tests.oracles import state_law


def test_the_planted_state_is_a_sample_of_its_graph_by_enumeration():
    """On average, its cut is the mean cut of that graph."""
    rng = np.random.default_rng(1)

    def score(assumed_beta):
        excess = []
        for _ in range(150):
            graph, spins = ising.planted(8, 3, 1.0, k=3, rng=rng)
            states, law = state_law(graph, assumed_beta)
            law = law * (states.sum(axis=1) == -2)
            cuts = (states[:, graph.edges[:, 0]] != states[:, graph.edges[:, 1]]).sum(axis=1)
            excess.append(cuts[(states == spins).all(axis=1)][0] - law @ cuts / law.sum())
        return abs(np.mean(excess)) / np.std(excess) * len(excess) ** 0.5

    assert score(1.0) < 3 < 5 < score(0.4)


def test_the_identity_holds_only_at_the_planting_temperature():
    right = ising.nishimori(100, 3, 1.0, 0.2, graphs=6, rng=1)
    assert right.p_value > 0.01
    assert right.monochromatic.sampled.value == pytest.approx(
        ising.RegularTree(3, 1.0).monochromatic(0.2), abs=0.01
    )
    assert abs(right.overlap.difference.value) < 3 * right.overlap.difference.stderr
    assert ising.nishimori(100, 3, 1.0, 0.2, graphs=6, sampled_beta=0.6, rng=1).p_value < 0.001
    with pytest.raises(cv.InputError, match="only one state"):
        ising.nishimori(100, 3, 1.0, 1.0)


def test_chains_that_run_out_of_time_are_not_compared():
    with pytest.raises(cv.NotConverged, match="no time for a first run"):
        ising.nishimori(100, 3, 1.0, 0.2, seconds=1e-9)
