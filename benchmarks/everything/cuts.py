"""Cuts, and the dimod sampler."""

import statistics
from functools import partial
from importlib import import_module

import numpy as np

import cavitas as cv
from benchmarks.everything.case import Case, Search, given
from benchmarks.everything.inputs import communities, fields, scale_free, triangular, uniform_weights
from benchmarks.peers.cuts import dwave_max_cut, kahip_bisection
from benchmarks.peers.samplers import model_of
from benchmarks.timing import Timed, once
from cavitas import ising

_GRAPHS = 6


def _median(run):
    """Over three seeds, as for our searches."""
    return Timed(*map(statistics.median, zip(*(once(partial(run, seed)) for seed in range(3)), strict=True)))


def _kahip(graph):
    seconds, cut = _median(kahip_bisection(graph))
    return Timed(seconds, -cut)


def _conjecture(effort, seed, degree, n):
    """The maximum cut less the bisection. The peers draw other graphs, so two stderr are allowed for."""
    cuts = ising.cut_conjecture(degree, n, graphs=_GRAPHS, effort=effort, rng=seed).cuts[0] @ [1, -1]
    return cuts.mean() + 2 * cuts.std(ddof=1) * (2 / _GRAPHS) ** 0.5


def _peer_conjecture(degree, n):
    draw = import_module("rustworkx").random_regular_graph
    graphs = [cv.Graph(n, np.array(draw(n, degree, seed).edge_list())) for seed in range(_GRAPHS)]
    return np.mean([dwave_max_cut(graph)(1) - kahip_bisection(graph)(1) for graph in graphs])


def _annealer(module, name):
    def energy(model, reads):
        sampler = getattr(import_module(module), name)()
        return sampler.sample(model, num_reads=reads, num_sweeps=1000, seed=1).record.energy.mean()

    return energy


def _for_annealing(graph, reads):
    return model_of(uniform_weights(graph), 1.0, fields(graph)), reads


CASES = [
    Case(
        "ising.max_cut",
        Search(lambda seconds, seed, graph: ising.max_cut(graph, seconds=seconds, rng=seed).cut + 1e-9),
        {"dwave": lambda graph: _median(partial(dwave_max_cut(graph), reads=4))},
        {
            "scale-free, n = 70": lambda: (scale_free(70, 3),),
            "weighted communities, n = 7,200": lambda: (uniform_weights(communities(12, 600)),),
        },
        None,
    ),
    Case(
        "ising.min_bisection",
        Search(lambda seconds, seed, graph: -ising.min_bisection(graph, seconds=seconds, rng=seed).cut),
        {"KaHIP": _kahip},
        {
            "scale-free, n = 70": lambda: (scale_free(70, 3),),
            "communities, n = 2,400": lambda: (communities(6, 400),),
            "triangular, n = 21,600": lambda: (triangular(180, 120),),
        },
        None,
    ),
    Case(
        "ising.cut_conjecture",
        Search(_conjecture, least=1e-4),
        {"dwave and KaHIP": _peer_conjecture},
        given("6 graphs, degree {}, n = {}", (11, 44), (11, 700)),
        None,
    ),
    Case(
        "dimod.CavitasSampler",
        _annealer("cavitas.dimod", "CavitasSampler"),
        {
            "dwave": _annealer("dwave.samplers", "SimulatedAnnealingSampler"),
            "openjij": _annealer("openjij", "SASampler"),
        },
        {
            "scale-free, n = 27, fields, 1 read": lambda: _for_annealing(scale_free(27, 2), 1),
            "triangular, n = 2,520, fields, 1 read": lambda: _for_annealing(triangular(60, 42), 1),
            "communities, n = 1,200, fields, 40 reads": lambda: _for_annealing(communities(6, 200), 40),
        },
        lambda ours, theirs: ours <= theirs + 0.01 * abs(theirs),
    ),
]
