"""Which exhibits there are, by the names of their files."""

from collections.abc import Callable
from typing import NamedTuple

from cavitas.figures.exhibit import Exhibit, Setting
from cavitas.figures.hamming import entropies, geometry
from cavitas.figures.ising import curves, dynamics, free_energy, samples


class Paper(NamedTuple):
    short_name: str
    title: str
    convention: str
    exhibits: dict[str, Callable[[Setting], Exhibit]]


PAPERS = (
    Paper(
        "Ising",
        "Fixed-magnetization Ising on random graphs up to reconstruction",
        "A state weighs exp(β × monochromatic edges), so the physicist's coupling is J = β/2. Z_k is the "
        "weight of the states with k plus spins among n, and η = 2k/n − 1. Graphs are random and d-regular.",
        {
            "ising-figure-1": curves.figure_1,
            "ising-figure-2": curves.figure_2,
            "ising-theorem-1.1": free_energy.theorem_1_1,
            "ising-corollary-1.2": samples.corollary_1_2,
            "ising-corollary-1.3": free_energy.corollary_1_3,
            "ising-theorem-1.6": samples.theorem_1_6,
            "ising-theorem-1.7": dynamics.theorem_1_7,
        },
    ),
    Paper(
        "Hamming",
        "Loop corrections for hard spheres in Hamming space",
        "Z counts the ways to put N labelled spheres on words of n bits, every two at least d apart. The "
        "entropy is ln Z. A space is named (n, d), and δ = d/n.",
        {
            "hamming-figure-3": geometry.figure_3,
            "hamming-figure-4": geometry.figure_4,
            "hamming-exact-chain": entropies.exact_chain,
            "hamming-naive-chain": entropies.naive_chain,
        },
    ),
)
