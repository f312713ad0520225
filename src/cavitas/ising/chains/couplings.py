"""A graph, its couplings and its fields as the plain arrays that kernels read."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.adjacency import owners_of, row_sums
from cavitas.ising.model import Model
from cavitas.jit import inline
from cavitas.lanes.counting import add_two_words, add_word
from cavitas.lanes.memory import Vectors, items, part_at, prefetch, vectors
from cavitas.lanes.rough import ROUNDING, Rough, rough_of
from cavitas.lanes.scalar import unvectorized
from cavitas.lanes.vector import Reals, Word, reals_of, where, word_of_byte

# Up to this degree a vertex's neighbours are counted in bit planes; hubs are summed in real lanes.
COUNTED_DEGREE = 127
# An integer weight is counted as that many unit edges, while the mean multiple stays below this.
_MEAN_MULTIPLE = 4
# Beyond this many vertices a word's spins outgrow the second-level cache.
PREFETCH_FROM = 12_000
_PREFETCH_AHEAD = 6
_EXTRA_ROUNDINGS = 12  # of the terms themselves, and in the move that they become part of


class Couplings(NamedTuple):
    """Adjacency lists for the log weight sum_e strength_e [ends equal] + sum_v field_v s_v."""

    offsets: NDArray[np.uint32]  # vertex v owns entries offsets[v] : offsets[v + 1]
    middles: NDArray[np.uint32]  # its entries before middles[v] are the neighbours below v
    neighbours: NDArray[np.uint32]
    strengths: NDArray[np.float64]
    negative: NDArray[np.int8]  # all bits set where the strength is negative
    fields: NDArray[np.float64]
    unit: float  # if every strength is +-unit and there are no fields; otherwise 0
    counted_degree: int  # vertices up to this degree are counted in bit planes; -1 without a unit
    # If some vertex is not counted: twice the strengths; and for each vertex the `raising_gain` among minus
    # neighbours, and a bound on the error of `rough_raising_gain`.
    rough_steps: NDArray[np.float32]
    rough_vertices: NDArray[np.float32]


def couplings_of(model: Model) -> Couplings:
    offsets, neighbours, strengths = model.strengths.indptr, model.strengths.indices, model.strengths.data
    unit, multiples = (0.0, None) if model.fields.any() else _common_unit(np.abs(strengths))
    if multiples is not None:
        offsets = np.append(0, multiples.cumsum())[offsets]
        neighbours = neighbours.repeat(multiples)
        strengths = np.copysign(unit, strengths).repeat(multiples)
    degrees = np.diff(offsets)
    counted_degree = int(degrees.max(initial=0, where=degrees <= COUNTED_DEGREE)) if unit else -1
    owners = owners_of(offsets)
    middles = offsets[:-1] + np.bincount(owners[neighbours < owners], minlength=model.n)
    rough = np.empty(0, np.float32), np.empty((0, 2), np.float32)
    if degrees.max() > counted_degree:
        rough = _roughen(model, strengths, degrees)
    return Couplings(
        offsets.astype(np.uint32),
        middles.astype(np.uint32),
        neighbours.astype(np.uint32),
        strengths,
        -(strengths < 0).astype(np.int8),
        model.fields,
        unit,
        counted_degree,
        *rough,
    )


def _common_unit(sizes: NDArray[np.float64]) -> tuple[float, NDArray[np.int64] | None]:
    """The least size if all are small multiples of it, to rounding, or else 0; and any unequal multiples."""
    unit = float(sizes.min()) if sizes.size else 1.0
    if sizes.max(initial=0) <= unit:
        return unit, None
    if sizes.sum() <= _MEAN_MULTIPLE * unit * sizes.size:
        multiples = sizes / unit
        if (np.abs(multiples - np.rint(multiples)) <= 1e-15 * multiples).all():
            return unit, np.rint(multiples).astype(np.int64)
    return 0.0, None


def _roughen(
    model: Model, strengths: NDArray[np.float64], degrees: NDArray[np.int64]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    offsets, whole = model.strengths.indptr, model.strengths.data
    bases = 2 * model.fields - row_sums(offsets, whole)
    reach = 2 * np.abs(model.fields) + row_sums(offsets, np.abs(whole))  # of every partial sum
    errors = (degrees + _EXTRA_ROUNDINGS) * ROUNDING * reach
    with np.errstate(over="ignore"):  # a gain beyond single precision has an error that leaves it unused
        return (2 * strengths).astype(np.float32), np.column_stack([bases, errors]).astype(np.float32)


@inline
def degree_of(couplings: Couplings, vertex: int) -> Any:
    return np.int64(items(couplings.offsets)[vertex + 1]) - np.int64(items(couplings.offsets)[vertex])


@inline
def favoured_spin(couplings: Couplings, spins: Vectors, entry: int) -> Word:
    """The spin that one neighbour favours."""
    return spins[items(couplings.neighbours)[entry]] ^ word_of_byte(items(couplings.negative)[entry])


@inline
def count_opposed(couplings: Couplings, spins: Vectors, vertex: int, spin: Word, planes: Vectors) -> None:
    """Add to each lane's count the neighbours that favour the opposite of `spin` at the vertex."""
    start = items(couplings.offsets)[vertex]
    degree = degree_of(couplings, vertex)
    for pair in range(degree >> 1):
        first = favoured_spin(couplings, spins, start + 2 * unvectorized(pair))
        second = favoured_spin(couplings, spins, start + 2 * pair + 1)
        add_two_words(planes, first ^ spin, second ^ spin)
    if degree & 1:
        add_word(planes, favoured_spin(couplings, spins, start + degree - 1) ^ spin)


@inline
def _part_of_neighbour(couplings: Couplings, spins: NDArray[np.uint64], entry: int, part: int) -> np.uint64:
    return part_at(spins, unvectorized(items(couplings.neighbours)[entry]), part)


@inline
def raising_gain(couplings: Couplings, spins: NDArray[np.uint64], vertex: int, part: int) -> Reals:
    """The log weight with the vertex plus, less that with it minus, in 64 lanes."""
    from_plus = reals_of(0.0)
    all_minus = 2 * items(couplings.fields)[vertex]
    for entry in range(items(couplings.offsets)[vertex], items(couplings.offsets)[vertex + 1]):
        strength = items(couplings.strengths)[entry]
        from_plus = where(_part_of_neighbour(couplings, spins, entry, part), from_plus + strength, from_plus)
        all_minus -= strength
    return 2.0 * from_plus + all_minus


@inline
def rough_raising_gain(
    couplings: Couplings, spins: NDArray[np.uint64], vertex: int, part: int
) -> tuple[Rough, np.float32]:
    """The same in single precision, and a bound on its error."""
    gain = rough_of(items(couplings.rough_vertices)[2 * vertex])
    for entry in range(items(couplings.offsets)[vertex], items(couplings.offsets)[vertex + 1]):
        plus = _part_of_neighbour(couplings, spins, entry, part)
        gain = where(plus, gain + items(couplings.rough_steps)[entry], gain)
    return gain, items(couplings.rough_vertices)[2 * vertex + 1]


@inline
def prefetch_after(couplings: Couplings, spins: NDArray[np.uint64], vertex: int) -> None:
    """In a pass through the vertices of a large graph, fetch the spins that it will soon need."""
    ahead, offsets = vertex + _PREFETCH_AHEAD, items(couplings.offsets)
    if len(spins) > PREFETCH_FROM and ahead < len(spins):
        for entry in range(offsets[ahead], offsets[ahead + 1]):
            prefetch(vectors(spins), unvectorized(couplings.neighbours[entry]))
