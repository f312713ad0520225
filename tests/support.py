"""Reference values, public data and graphs that several tests use."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import cavitas as cv


def reference(name):
    return json.loads((Path(__file__).parent / "reference" / f"{name}.json").read_text())


def reference_cases(paper, name):
    """Runs a test for each `case` of one table."""
    cases = reference(paper)[name]["cases"]
    return pytest.mark.parametrize("case", cases, ids=[str(list(case.values())[:3])[:40] for case in cases])


def public_data(name):
    """A third-party file from the folder that CAVITAS_DATA names. The test is skipped without it."""
    path = Path(os.environ.get("CAVITAS_DATA", "data")) / name
    if not path.exists():
        pytest.skip(f"CAVITAS_DATA does not hold {name}")
    return path


def reweighted(graph, draw):
    graph = cv.as_graph(graph)
    return cv.Graph(graph.n, graph.edges, draw(np.random.default_rng(0), len(graph.edges)))


def signed(graph):
    return reweighted(graph, lambda rng, m: rng.choice([-1, 1], m))


def gaussian(graph):
    return reweighted(graph, lambda rng, m: rng.normal(size=m))


@st.composite
def multigraphs(draw, most=9):
    """With loops, parallel edges and isolated vertices; the weights are signs, small integers or reals."""
    n = draw(st.integers(1, most))
    vertex = st.integers(0, n - 1)
    edges = draw(st.lists(st.tuples(vertex, vertex), max_size=3 * n))
    weight = draw(st.sampled_from([st.sampled_from([-1, 1]), st.integers(-3, 3), st.floats(-2, 2)]))
    return cv.Graph(n, edges, draw(st.lists(weight, min_size=len(edges), max_size=len(edges))))


def unpack(words):
    """A truth value for each lane."""
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), axis=-1, bitorder="little").astype(bool)
