"""The spins from which replicas start, as rows of signs."""

import numpy as np

from cavitas.ising.arrays import Signs
from cavitas.ising.chains.starts import greedy_order
from cavitas.ising.sampling.system import System

_BATCH_SPINS = 1 << 22


def fill_uniform(signs: Signs, least: int, most: int, rng: np.random.Generator) -> None:
    """Among the states with `least` to `most` plus spins: one number, or at least half of all states."""
    n = signs.shape[1]
    if least == most:
        signs[:] = np.where(np.arange(n) < least, 1, -1)
        rng.permuted(signs, axis=1, out=signs)
        return
    for batch in np.array_split(signs, min(len(signs), signs.size // _BATCH_SPINS + 1)):
        batch[:] = _fair_signs(len(batch), n, rng)
        while least and len(rows := np.flatnonzero((batch > 0).sum(axis=1) < least)):
            batch[rows] = _fair_signs(len(rows), n, rng)


def _fair_signs(rows: int, n: int, rng: np.random.Generator) -> Signs:
    octets = rng.integers(2**64, size=(rows, -(-n // 64)), dtype=np.uint64).view(np.uint8)
    signs = np.unpackbits(octets, axis=1, count=n).view(np.int8)
    signs += signs
    signs -= 1
    return signs


def fill_ordered(signs: Signs, system: System, least: int, most: int, rng: np.random.Generator) -> None:
    """Pair by pair: the densest core of `most` plus spins, and a compact droplet of `least`.

    For a chain that is free these are all plus and all minus.
    """
    for is_droplet, k in enumerate((most, least)):
        state = np.full(system.n, -1, np.int8)
        trivial = k in (0, system.n)
        state[slice(k) if trivial else greedy_order(system.couplings, rng, not is_droplet)[:k]] = 1
        for partner in range(2):
            signs[2 * is_droplet + partner :: 4] = state
