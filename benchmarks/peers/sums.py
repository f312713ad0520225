"""Exact sums by cotengra and dwave-samplers. Each gives None if it refuses the graph."""

import warnings
from typing import Any

import numpy as np

import cavitas as cv
from benchmarks.peers.samplers import model_of

_WIDEST = 28  # a tree with larger tensors is not contracted


def cotengra_log_z(graph: cv.Graph, beta: float, trials: int = 0) -> float | None:
    """After a greedy search, or so many trials of KaHyPar."""
    import cotengra

    inputs = [tuple(map(cotengra.get_symbol, edge)) for edge in graph.edges.tolist()]
    sizes = {cotengra.get_symbol(vertex): 2 for vertex in range(graph.n)}
    if trials:
        import kahypar  # noqa: F401  (or cotengra would use another method)

        with warnings.catch_warnings(action="ignore", category=UserWarning):
            search = cotengra.HyperOptimizer(
                methods=["kahypar"], max_repeats=trials, parallel=False, optlib="random"
            )
            tree = search.search(inputs, (), sizes)
    else:
        tree = cotengra.array_contract_tree(inputs, (), sizes, optimize="greedy")
    if tree.contraction_width() > _WIDEST:
        return None
    return float(np.log(tree.contract(list(np.exp(beta * graph.weights[:, None, None] * np.eye(2))))))


def _decomposed(graph: cv.Graph, beta: float, field: Any, marginals: bool) -> dict[str, Any] | None:
    from dwave.samplers import TreeDecompositionSampler

    model = model_of(graph, -beta / 2, -field)
    try:
        return TreeDecompositionSampler().sample(model, beta=1, num_reads=1, marginals=marginals).info
    except ValueError:  # the treewidth that it finds is past its limit
        return None


def dwave_log_z(graph: cv.Graph, beta: float) -> float | None:
    info = _decomposed(graph, beta, 0.0, False)
    return info and info["log_partition_function"] + beta * graph.weights.sum() / 2


def dwave_marginals(graph: cv.Graph, beta: float, field: Any) -> list[float] | None:
    info = _decomposed(graph, beta, field, True)
    return info and [2 * info["variable_marginals"][vertex] - 1 for vertex in range(graph.n)]
