"""Means, errors, autocorrelation times and R-hat, from traces indexed [chain, draw]."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from cavitas.estimate import standard_error
from cavitas.ising.chains.diagnostics import vanishes
from cavitas.ising.sampling.result import Observable

Trace = NDArray[np.float64]

_FEWEST_DRAWS = 4
_ENOUGH_CHAINS = 8  # for their spread alone to give the error
_FEWEST_SAMPLES = 50  # effective ones, in all chains, for an autocorrelation time to be believed
_MOST_TRANSFORMED = 1 << 17  # draws; more would cost time and add little


class Halves(NamedTuple):
    """The halves of each chain. The middle one of an odd number of draws is left out."""

    means: NDArray[np.float64]  # [half, chain]
    r_hat: float  # Gelman and Rubin's, with each half counted as a chain; infinite if none of them varies


def halves_of(trace: Trace) -> Halves:
    size, means, squares = trace.shape[1] // 2, np.empty((2, len(trace))), 0.0
    for mean, half in zip(means, (trace[:, :size], trace[:, -size:]), strict=True):
        moves = half - half[:, :1]  # so that the squares do not cancel, and a constant has none
        shifts = np.einsum("ij->i", moves) / size
        squares += np.einsum("ij,ij->", moves, moves) - size * np.square(shifts).sum()
        mean[:] = half[:, 0] + shifts
    if squares <= 0:
        return Halves(means, math.inf)
    within = squares / (means.size * (size - 1))
    return Halves(means, math.sqrt((size - 1) / size + means.var(ddof=1) / within))


def _mean_square(trace: Trace) -> float:
    return np.einsum("ij,ij->", trace, trace) / trace.size


def autocorrelation_time(trace: Trace) -> float:
    """The draws for each independent sample, 1 + 2 sum_t rho(t); infinite if the run is too short to tell.

    Deviations are from the mean of all chains, so that chains stuck apart count as correlated. The sum goes
    by pairs of lags, as in Geyer's rule, and ends where a pair sinks into the noise.
    """
    draws = trace.shape[1]
    centred = trace - trace.mean()
    variance = _mean_square(centred)
    deviations = centred[:: -(-trace.size // max(_MOST_TRANSFORMED, 16 * draws))]
    if not 0.8 < _mean_square(deviations) / variance < 1.25:  # rare events, which few chains have seen
        deviations = centred
    length = fft.next_fast_len(draws + draws // 2, real=True)
    padded = np.zeros((len(deviations), length), np.float32)  # whose rounding is far below the noise
    np.multiply(deviations, variance**-0.5, out=padded[:, :draws])
    spectrum = fft.rfft(padded).view(np.float32)
    power = np.square(spectrum, out=spectrum).sum(axis=0, dtype=np.float64)
    lags = np.arange(draws // 4 * 2)
    covariance = fft.irfft(power[::2] + power[1::2], length)[lags] / (draws - lags)
    pairs = covariance.reshape(-1, 2).sum(axis=1) / covariance[0]
    times = 2 * pairs.cumsum() - 1
    ends = np.flatnonzero(pairs[1:] <= np.sqrt(np.abs(times[:-1]) / deviations.size))
    time = max(float(times[ends[0]]), 1 / math.log10(trace.size)) if len(ends) else math.inf
    return time if _FEWEST_SAMPLES * time <= trace.size else math.inf


def summarize(trace: Trace, first: int, every: int, resolution: float, shared: bool) -> Observable:
    """The mean of the draws from `first` on, which are `every` so many sweeps apart.

    `resolution` is the change by one move, and 0 for a conserved quantity. Chains that have
    `shared` their sites are independent in equilibrium, but not while they drift.
    """
    window = trace[:, first:]
    chains, draws = window.shape
    means = window.mean(axis=1)
    value = float(means[0] + (means - means[0]).mean())
    spread = float(standard_error(means)) if chains > 1 else math.nan
    varies = window[0, 0] != window[-1, -1] or np.ptp(window) > 0
    if not resolution and not varies:
        return Observable(float(window[0, 0]), 0.0, "sampled", math.nan, math.nan, trace)
    floor = resolution / window.size  # the effect of a move so rare that no chain has shown it yet
    if draws < _FEWEST_DRAWS:
        return Observable(
            value, math.nan if shared else math.hypot(spread, floor), "sampled", math.nan, math.nan, trace
        )
    if not varies:
        return Observable(value, floor, "sampled", math.nan, math.nan, trace)

    (early, late), r_hat = halves_of(window)
    drifts = chains > 1 and not vanishes((late - early)[:, None], floor)
    time = math.inf if drifts else autocorrelation_time(window)
    if chains < _ENOUGH_CHAINS and time < math.inf:
        spread = math.sqrt(window.var() * time / window.size)
    stderr = math.hypot(spread, floor, float((late - early).mean()) if drifts else 0.0)
    hidden = every > 1 and time < 2  # a memory shorter than the spacing of the draws
    return Observable(value, stderr, "sampled", math.nan if hidden else every * time, r_hat, trace)
