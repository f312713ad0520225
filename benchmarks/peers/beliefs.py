"""pgmax. PGMAX_PYTHON names an interpreter that has it, and Cavitas's dependencies."""

from collections.abc import Callable
from typing import Any

import numpy as np

import cavitas as cv
from benchmarks.peers.interpreters import call_in, interpreter
from benchmarks.timing import Timed, typical


def pgmax_python() -> str:
    return interpreter("PGMAX_PYTHON", "pgmax")


def pgmax(graph: cv.Graph, beta: float, fields: np.ndarray, damping: float) -> Callable[[int], Any]:
    """What runs so many iterations, and gives the log beliefs of minus and plus at each vertex."""
    import jax
    from pgmax import fgraph, fgroup, infer, vgroup

    spins = vgroup.NDVarArray(num_states=2, shape=(graph.n,))
    factors, variables = fgraph.FactorGraph(variable_groups=spins), spins.variables
    pairs = [[variables[u], variables[v]] for u, v in graph.edges.tolist()]
    potentials = beta * graph.weights[:, None, None] * np.eye(2)
    factors.add_factors(
        fgroup.PairwiseFactorGroup(variables_for_factors=pairs, log_potential_matrix=potentials)
    )
    bp = infer.build_inferer(factors.bp_state, backend="bp")
    arrays = bp.init(evidence_updates={spins: np.outer(fields, [-1, 1])})

    def beliefs(start: Any, iterations: int) -> Any:
        return bp.get_beliefs(bp.run(start, num_iters=iterations, damping=damping, temperature=1.0))[spins]

    compiled = jax.jit(beliefs, static_argnums=1)
    return lambda iterations: jax.block_until_ready(compiled(arrays, iterations))


def pgmax_magnetizations(graph: cv.Graph, beta: float, fields: np.ndarray, iterations: int) -> Timed:
    """Building the model and compiling are free."""
    return call_in(pgmax_python(), _magnetizations, graph, beta, fields, iterations)


def _magnetizations(graph: cv.Graph, beta: float, fields: np.ndarray, iterations: int) -> Timed:
    run = pgmax(graph, beta, fields, 0.0)
    seconds, beliefs = typical(lambda: run(iterations))
    return Timed(seconds, np.tanh(np.diff(beliefs).ravel() / 2))
