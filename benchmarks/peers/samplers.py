"""Other samplers. Each is set up first, and then run for some sweeps. A run gives a row of spins a chain."""

from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np

import cavitas as cv

Run = Callable[[int], Any]


def model_of(graph: cv.Graph, coupling: float = 1.0, bias: Any = 0.0) -> Any:
    """A dimod model. By default its lowest states are the largest cuts."""
    import dimod

    quadratic = *graph.edges.T, coupling * graph.weights
    return dimod.BQM.from_numpy_vectors(np.zeros(graph.n) + bias, quadratic, 0.0, "SPIN")


def dwave(
    graph: cv.Graph, beta: float, rule: str = "Metropolis", random_order: bool = False, chains: int = 1
) -> Run:
    """The other rule is "Gibbs"."""
    from dwave.samplers import SimulatedAnnealingSampler

    model, sample = model_of(graph, -1.0), SimulatedAnnealingSampler().sample
    options = {"beta_schedule_type": "custom", "beta_schedule": [beta / 2], "num_reads": chains, "seed": 1}
    options |= {"randomize_order": random_order, "proposal_acceptance_criteria": rule}
    return lambda sweeps: sample(model, num_sweeps_per_beta=sweeps, **options).record.sample


def openjij(graph: cv.Graph, beta: float) -> Run:
    """Its C++ layer."""
    from openjij import cxxjij

    model = cxxjij.graph.Sparse(graph.n, int(graph.degrees.max()) + 1)
    for (tail, head), weight in zip(graph.edges.tolist(), graph.weights.tolist(), strict=True):
        model[tail, head] = -weight
    system = cxxjij.system.make_classical_ising(model.gen_spin(1), model)

    def run(sweeps: int) -> Any:
        cxxjij.algorithm.Algorithm_SingleSpinFlip_run(system, 1, [(beta / 2, sweeps)])
        return np.array([cxxjij.result.get_solution(system)])

    return run


def thrml(graph: cv.Graph, beta: float, chain_counts: tuple[int, ...]) -> list[Run]:
    """Block Gibbs sampling over a greedy colouring, for each number of chains."""
    import jax
    from thrml import Block, SamplingSchedule, SpinNode, sample_states
    from thrml.models import IsingEBM, IsingSamplingProgram, hinton_init

    nodes, pairs = [SpinNode() for _ in range(graph.n)], graph.edges.tolist()
    plain = nx.empty_graph(graph.n)
    plain.add_edges_from(pairs)
    colours = nx.greedy_color(plain)
    blocks = [
        Block([node for vertex, node in enumerate(nodes) if colours[vertex] == colour])
        for colour in set(colours.values())
    ]
    arrays = (jax.numpy.asarray(values, "float32") for values in (np.zeros(graph.n), graph.weights, beta / 2))
    model = IsingEBM(nodes, [(nodes[tail], nodes[head]) for tail, head in pairs], *arrays)
    program, everyone = IsingSamplingProgram(model, blocks, []), [Block(nodes)]

    def chain(sweeps: int, key: object, state: object) -> object:
        return sample_states(key, program, SamplingSchedule(sweeps, 1, 1), state, [], everyone)[0][0]

    def runner(chains: int) -> Run:
        keys = jax.random.split(jax.random.key(0), chains)
        start = hinton_init(keys[0], model, blocks, (chains,))
        run = jax.jit(jax.vmap(chain, (None, 0, 0)), static_argnums=0)
        return lambda sweeps: 2 * np.asarray(run(sweeps, keys, start)).view(np.int8) - 1

    return [runner(chains) for chains in chain_counts]
