"""One step past a limit in the manual's table is refused. Limits that only a long run meets are left out."""

import networkx as nx
import pytest

import cavitas as cv
from cavitas import hamming, ising
from tests.docs.pages import ROOT, prose

EDGE = cv.Graph(2, [(0, 1)])

PAST = {
    "10,000,000 vertices": lambda: ising.landscape(cv.Graph(10**7 + 1, []), 1),
    "fields up to 1e100": lambda: ising.landscape(EDGE, 1, field=1.1e100),
    "| 1,000,000 vertices": lambda: ising.marginals(cv.Graph(10**6 + 1, []), 1, field=1, method="sampled"),
    "10,000,000 replicas": lambda: ising.sample(EDGE, 1, replicas=10**7 + 1),
    "1e10 spins": lambda: ising.sample(cv.Graph(10**4, []), 1, replicas=10**6 + 1),
    "22 vertices": lambda: ising.spectral_gap(nx.path_graph(23), 1),
    "e^650": lambda: ising.spectral_gap(EDGE, 651),
    "Degrees from 3 to 1e9": lambda: ising.RegularTree(10**9 + 1, 1),
    r"and \|beta\| up to 300": lambda: ising.RegularTree(3, 301),
    r"`planted` | \|beta\| up to 300": lambda: ising.planted(4, 3, 301, 0),
    "up to degree 7": lambda: ising.planted(10, 8, 0, 0, simple=True),
    r"\|eta\| up to 0.99": lambda: ising.reconstruction(3, 1, 0.991),
    r"\|beta\| up to 20,": lambda: ising.reconstruction(3, 20.1),
    "degree 10,000": lambda: ising.reconstruction(10_001, 0.01),
    "Length 20,000": lambda: hamming.Space(20_001, 3),
    "fewer than 2^40000 spheres": lambda: hamming.entropy(100, 3, 2**40000, method="bethe"),
    "10,000 spheres": lambda: hamming.entropy(100, 3, 10_001, method="sampled"),
    "`loopy_bp` | Length 24": lambda: hamming.loopy_bp(25, 3, 3),
    "`chain_bp` | Length 6": lambda: hamming.chain_bp(7, 3, 3),
    "`radial_profiles` | Length 100": lambda: hamming.radial_profiles(101, 3, 3),
    "`mixtures` | Length 8": lambda: hamming.mixtures(9, 3, 3),
    "or 6 if inhomogeneous": lambda: hamming.mixtures(7, 3, 3, homogeneous=False),
    "5,000 multisets": lambda: hamming.symmetric_coefficients(32, 2, 4),
}


@pytest.mark.parametrize("limit", PAST)
def test_a_stated_limit_is_enforced(limit):
    assert limit in prose(ROOT / "docs" / "conventions.md")
    with pytest.raises((cv.TooLarge, cv.InputError), match=r"limit|up to|between|too large|too few"):
        PAST[limit]()
