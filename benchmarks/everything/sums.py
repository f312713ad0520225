"""Sums over the states of Ising models: exact, sampled and predicted."""

from functools import partial

import numpy as np
from scipy.special import gammaln, logsumexp

from benchmarks.baselines import cavity, gibbs
from benchmarks.baselines.kawasaki import scalar_landscape
from benchmarks.everything.case import Case, close, given
from benchmarks.everything.inputs import (
    communities,
    fields,
    honeycomb,
    regular,
    scale_free,
    triangular,
    uniform_weights,
)
from benchmarks.peers.beliefs import pgmax_magnetizations
from benchmarks.peers.sums import cotengra_log_z, dwave_log_z, dwave_marginals
from cavitas import ising
from tests.oracles import brute_force, transfer


def _exact_peers(finish):
    """`finish` takes a way to find a landscape, and then the input."""
    return {
        "NumPy, states": lambda graph, beta: finish(brute_force, graph, beta) if graph.n <= 16 else None,
        "NumPy, transfer": partial(finish, transfer),
    }


def _central(*curves):
    """Where |eta| <= 0.8."""
    return [curve[len(curve) // 10 + 1 : -(len(curve) // 10) - 1] for curve in curves]


def _with_fields(graph, beta):
    return graph, beta, fields(graph)


def _for_beliefs(graph, beta):
    """pgmax is told how many iterations single precision can use."""
    (messages := cavity.Messages(graph, beta)).settle(fields(graph), 1e-6)
    return graph, beta, fields(graph), messages.iterations


def _tree(degree, beta, eta):
    tree = ising.RegularTree(degree, beta)
    return tree.free_energy(eta), tree.monochromatic(eta)


def _sampled_gain(graph, beta):
    """As `scalar_landscape` gives it."""
    log_z, half = ising.landscape(graph, beta, method="sampled", rng=1).log_z, graph.n // 2
    return log_z[half] - log_z[0] - gammaln(graph.n + 1) + 2 * gammaln(half + 1)


def _compared(graph, beta):
    result = ising.compare(graph, beta)
    return _central(result.truth.log_z, result.bethe.log_z, result.loop.log_z)


def _plain_comparison(exact, graph, beta):
    return _central(exact(graph, beta), *cavity.predicted_landscapes(graph, beta, loops=True))


def _rates(graph, beta):
    result = ising.rate_function(graph, beta)
    return result.rate.value, result.predicted


def _plain_rates(exact, graph, beta):
    log_z, eta = exact(graph, beta), np.linspace(-1, 1, graph.n + 1)
    free_energy = cavity.tree_curves(graph.regular_degree, beta, eta)[0]
    return (logsumexp(log_z) - log_z) / graph.n, free_energy.max() - free_energy


def _plain_cut_sum(exact, graph, beta, step=2e-5):
    def total(shift):
        return exact(graph, beta + shift)[(graph.n + 1) // 2] + logsumexp(exact(graph, shift - beta))

    return (total(step) - total(-step)) / (2 * step * len(graph.edges))


_SOLVABLE = {
    "4-regular, n = 14, beta 0.45": lambda: (regular(14, 4), 0.45),
    "4-regular, n = 62, beta 0.45": lambda: (regular(62, 4), 0.45),
}
_PREDICTABLE = {
    "scale-free, n = 70, beta 0.12": lambda: (scale_free(70, 2), 0.12),
    "communities, n = 1,200, beta 0.17": lambda: (communities(6, 200), 0.17),
}

CASES = [
    Case(
        "ising.RegularTree",
        _tree,
        {"NumPy": cavity.tree_curves},
        {
            "degree 7, beta 0.41, one eta": (7, 0.41, 0.35),
            "degree 7, beta 0.41, 300,000 eta": lambda: (7, 0.41, np.linspace(-0.99, 0.99, 300_000)),
        },
    ),
    Case(
        "ising.belief_propagation",
        lambda graph, beta, field, _: ising.belief_propagation(graph, beta, field=field).magnetizations,
        {
            "pgmax": pgmax_magnetizations,
            "NumPy": lambda graph, beta, field, _: cavity.Messages(graph, beta).settle(field),
        },
        {
            "scale-free, n = 70, fields, beta 0.55": lambda: _for_beliefs(scale_free(70, 2), 0.55),
            "weighted scale-free, n = 30,000, beta 0.35": lambda: _for_beliefs(
                uniform_weights(scale_free(30_000, 4)), 0.35
            ),
        },
        close(0, 1e-3),
    ),
    Case(
        "ising.landscape: exact",
        lambda graph, beta: ising.landscape(graph, beta, method="exact").log_z,
        _exact_peers(lambda exact, graph, beta: exact(graph, beta)),
        {
            "scale-free, n = 13, beta 0.85": lambda: (scale_free(13, 3), 0.85),
            "triangular, n = 77, beta -0.7": lambda: (triangular(11, 7), -0.7),
        },
    ),
    Case(
        "ising.landscape: sampled",
        _sampled_gain,
        {"Numba, scalar": partial(scalar_landscape, batches=20)},
        {
            "5-regular, n = 150, beta 0.37": lambda: (regular(150, 5), 0.37),
            "triangular, n = 2,520, beta 0.27": lambda: (triangular(60, 42), 0.27),
        },
        close(0.03),
    ),
    Case(
        "ising.landscape: bethe",
        lambda graph, beta: _central(ising.landscape(graph, beta, method="bethe").log_z),
        {"NumPy": lambda graph, beta: _central(*cavity.predicted_landscapes(graph, beta))},
        _PREDICTABLE,
        close(1e-4),
    ),
    Case(
        "ising.landscape: loop",
        lambda graph, beta: _central(ising.landscape(graph, beta, method="loop").log_z),
        {"SciPy": lambda graph, beta: _central(cavity.predicted_landscapes(graph, beta, loops=True)[1])},
        _PREDICTABLE,
        close(1e-4),
    ),
    Case("ising.compare", _compared, _exact_peers(_plain_comparison), _SOLVABLE, close(1e-3)),
    Case("ising.rate_function", _rates, _exact_peers(_plain_rates), _SOLVABLE),
    Case(
        "ising.zdeborova_boettcher",
        lambda graph, beta: ising.zdeborova_boettcher(graph, beta).total.value,
        _exact_peers(_plain_cut_sum),
        _SOLVABLE,
    ),
    Case(
        "ising.log_partition: exact",
        lambda graph, beta: ising.log_partition(graph, beta, method="exact").value,
        {
            "cotengra": cotengra_log_z,
            "cotengra+KaHyPar": partial(cotengra_log_z, trials=4),
            "dwave": dwave_log_z,
        },
        {
            "weighted scale-free, n = 27, beta 0.85": lambda: (uniform_weights(scale_free(27, 2)), 0.85),
            "4-regular, n = 94, beta 0.45": lambda: (regular(94, 4), 0.45),
            "weighted honeycomb, n = 180, beta 0.85": lambda: (uniform_weights(honeycomb(9, 10)), 0.85),
        },
    ),
    Case(
        "ising.log_partition: sampled",
        lambda graph, beta: ising.log_partition(graph, beta, method="sampled", rng=1).value,
        {"NumPy": partial(gibbs.sampled_log_z, tol=0.01)},
        {
            "5-regular, n = 150, beta 0.37": lambda: (regular(150, 5), 0.37),
            "communities, n = 2,400, beta 0.17": lambda: (communities(6, 400), 0.17),
        },
        close(0, 0.5),
    ),
    Case(
        "ising.marginals: exact",
        lambda graph, beta, field: ising.marginals(graph, beta, field=field, method="exact").value,
        {"dwave": dwave_marginals},
        {
            "scale-free, n = 27, fields, beta 0.55": lambda: _with_fields(scale_free(27, 2), 0.55),
            "4-regular, n = 74, fields, beta 0.45": lambda: _with_fields(regular(74, 4), 0.45),
        },
    ),
    Case(
        "ising.marginals: sampled",
        lambda graph, beta, field: ising.marginals(graph, beta, field=field, method="sampled", rng=1).value,
        {"NumPy": partial(gibbs.sampled_marginals, tol=0.01)},
        {
            "5-regular, n = 150, fields, beta 0.37": lambda: _with_fields(regular(150, 5), 0.37),
            "scale-free, n = 8,000, fields, beta 0.11": lambda: _with_fields(scale_free(8000, 4), 0.11),
        },
        close(0, 0.1),
    ),
    Case(
        "ising.one_step_cuts",
        lambda degree: ising.one_step_cuts(degree).max_cut,
        {"SciPy": cavity.one_step_max_cut},
        given("degree {}", (11,), (151,)),
    ),
]
