from itertools import pairwise

import networkx as nx
import numpy as np

import cavitas as cv
from cavitas import ising, plots


def heights(panel):
    return [np.asarray(line.get_ydata()).tolist() for line in panel.lines]


def test_mixing_shows_every_curve_gap_and_bound():
    result = ising.mixing(nx.cubical_graph(), 1.0)
    top, bottom = plots.plot_mixing(result).axes
    assert heights(top) == [curve.distance[1:].tolist() for curve in result.curves]
    marks = np.concatenate([line.get_xdata() for line in bottom.lines])
    assert marks.tolist() == [*result.gaps.values(), *(bound.value for bound in result.bounds)]
    assert heights(plots.plot_mixing(result.curves[0]).axes[0]) == heights(top)[:1]


def test_the_drift_and_the_rate_stand_beside_their_predictions():
    rate = ising.rate_function(nx.petersen_graph(), 1.5)
    assert heights(plots.plot_rate_function(rate).axes[0]) == [
        rate.rate.value.tolist(),
        rate.predicted.tolist(),
    ]
    chain, predicted = ising.projection_chain(rate.landscape), ising.projection_chain(rate.tree, 10)
    difference = heights(plots.plot_drift(chain, predicted=predicted).axes[1])[0]
    np.testing.assert_allclose(difference, chain.drift.value - predicted.drift.value)


def test_an_unseen_escape_is_drawn_as_a_bound():
    result = ising.phase_ordering(cv.random_regular(100, 4, rng=1), 1.2, sweeps=100, replicas=64, rng=1)
    lines = {line.get_label(): line for line in plots.plot_phase_ordering([result]).axes[0].lines}
    assert lines["escape: longer than this"].get_ydata().tolist() == [100]


def test_structure_plots_hold_their_results():
    law = ising.planted_cut(4, 3, 0.1, 0)
    assert heights(plots.plot_cut_law(law).axes[0]) == [law.probability.tolist(), law.gaussian.tolist()]
    graph, spins = ising.planted(200, 3, 1.0, 0, rng=1)
    patterns, overlap = (
        ising.neighbourhoods(graph, spins, 1.0),
        ising.edge_overlap(graph, [spins, -spins], 1.0),
    )
    top, bottom = plots.plot_local_structure(patterns, overlap).axes
    assert heights(top)[0] == patterns.observed.tolist()
    assert [bar.get_height() for bar in bottom.patches] == overlap.matrix.value.ravel().tolist()
    top.figure.draw_without_rendering()
    labels = [label for label in top.get_xticklabels(which="both") if label.get_text()]
    boxes = sorted((label.get_window_extent() for label in labels), key=lambda box: box.x0)
    assert all(right.x0 - left.x1 > 20 for left, right in pairwise(boxes))
    evidence = ising.reconstruction(3, 1.0, depth=3, rng=1)
    assert heights(plots.plot_reconstruction(evidence).axes[0])[0] == evidence.distance.value.tolist()
    threshold = ising.reconstruction_threshold(3, 0)
    assert heights(plots.plot_reconstruction(threshold).axes[0])[1] == [threshold.beta_reconstruction] * 2
    total = ising.zdeborova_boettcher(nx.petersen_graph(), 1.0)
    assert heights(plots.plot_cut_sums([total]).axes[1])[0] == [total.total.value]
