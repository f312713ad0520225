"""Chains at every node of a grid, and what their measurements say about the landscape."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas.estimate import standard_error
from cavitas.ising.chains.couplings import Couplings
from cavitas.ising.chains.ladder import EXCESS, SWEEPS_PER_ROUND
from cavitas.ising.chains.observables import LOWER, RAISE
from cavitas.ising.landscapes.result import Sampling
from cavitas.ising.landscapes.sampled import diagnostics, routes
from cavitas.ising.landscapes.sampled.ensemble import Ensemble, Measurements
from cavitas.ising.landscapes.sampled.grid import Grid
from cavitas.ising.landscapes.sampled.integration import Integration
from cavitas.lanes.vector import LANES

_LEAST_REPLICAS = 28
_WORDS, _WORDS_IF_COSTLY = 16, 8
_COSTLY_FROM = 50_000  # vertices
# With fewer flips than this between k and k+1, their ratio rests on rare states and is not used.
_LEAST_OVERLAP = 0.05
_EXACT_WEIGHT = 1e60
_CLOSURE_LIMIT = 4.0  # standard errors


@dataclass(frozen=True, eq=False)
class Reading:
    """What one run gives."""

    excess: NDArray[np.float64]  # [replica, k <= grid.last]: log Z_k, less its value at scale 0
    stderrs: NDArray[np.float64]  # [k <= grid.last]
    interval_errors: NDArray[np.float64]  # of interpolation; they are included in the above
    doubt: str | None  # why it cannot be trusted
    grid: Grid
    sampling: Sampling
    weights: tuple[NDArray[np.float64], NDArray[np.float64]]  # the inverse variances for `routes.reconcile`
    log_weights: NDArray[np.float64]  # [rung, node], the means

    @property
    def stderr(self) -> float:
        return float(self.stderrs.max())


class Survey:
    """Plain chains if `scales` is [1], checked by integration; otherwise tempered ones."""

    def __init__(
        self, couplings: Couplings, grid: Grid, scales: NDArray[np.float64], rng: np.random.Generator
    ) -> None:
        self.grid = grid
        self.scales = scales
        self.tempered = len(scales) > 1
        usual = _WORDS_IF_COSTLY if self.tempered or grid.n >= _COSTLY_FROM else _WORDS
        words = max(usual, 2 * -(-len(grid.nodes) * _LEAST_REPLICAS // (2 * LANES)))
        self.chains = Ensemble(couplings, grid.nodes, words, scales, rng)
        self._integration = None if self.tempered else Integration(couplings, grid.n // 2, rng)
        self.ensembles = [self.chains] if self._integration is None else [self._integration, self.chains]
        self.round_work = sum(ensemble.round_work for ensemble in self.ensembles)
        owners = np.arange(grid.n).repeat(np.diff(couplings.offsets))
        largest_gains = np.bincount(owners, np.abs(couplings.strengths), grid.n) + 2 * np.abs(
            couplings.fields
        )
        self._event_size = min(1.0, largest_gains.max())
        self._rounding = np.finfo(float).eps * (largest_gains.sum() + 16 * grid.n)
        self._weights: tuple[NDArray[np.float64], NDArray[np.float64]] | None = None
        self._shifts = routes.flip_shifts(grid, np.zeros(grid.n + 1))
        self.chains.reset(np.zeros((len(scales), len(grid.nodes))), self._shifts)

    def restart(self, pilot: Reading) -> None:
        """Discard the measurements, and tune the estimators of the next ones on what they gave."""
        self._shifts = routes.flip_shifts(self.grid, self.grid.unfold(pilot.excess.mean(axis=0)))
        self._weights = pilot.weights
        self.chains.reset(pilot.log_weights, self._shifts)
        if self._integration:
            self._integration.reset(np.zeros((1, 1)))

    def read(self) -> Reading:
        """Assess all that was measured since the last restart."""
        grid, nodes, run = self.grid, self.grid.nodes, self.chains.measurements()
        rates = run.rates.mean(axis=0)
        # The effect of an event so rare that no chain has seen it yet.
        floor = self._event_size / (run.rounds * rates.shape[1]) + self._rounding

        terms = routes.flip_terms(grid, rates, self._shifts)
        excess = routes.along_k(grid, terms)
        anchors, node_weights = self._anchors(run, floor)
        overlaps = np.sqrt(rates[RAISE, :, :-1].mean(axis=0) * rates[LOWER, :, 1:].mean(axis=0))
        usable = (overlaps >= _LEAST_OVERLAP) | (np.diff(nodes) > 1)
        step_weights = 1 / (standard_error(np.diff(excess[:, nodes])) ** 2 + floor**2)
        weights = node_weights, step_weights * usable if self.tempered else step_weights
        # Weights from the pilot run cannot correlate with this run's errors.
        node_weights, step_weights = self._weights or weights
        misfits = anchors - excess[:, nodes]
        correction = routes.reconcile(misfits, node_weights, step_weights)
        for row, at_nodes in zip(excess, correction, strict=True):
            row += np.interp(np.arange(grid.last + 1), nodes, at_nodes)
        exact = node_weights == _EXACT_WEIGHT
        excess[:, nodes[exact]] = anchors[:, exact]

        residuals = np.hstack(
            [(misfits - correction)[:, node_weights > 0], np.diff(correction)[:, step_weights > 0]]
        )
        interval_errors = grid.interval_errors(terms[RAISE] - terms[LOWER])
        if overlaps[step_weights > 0].min(initial=np.inf) < _LEAST_OVERLAP / 2:
            doubt: str | None = "states with k and k+1 plus spins are too unlike to be compared"
        else:
            doubt = self._unsettled(run, excess[:, nodes], floor)
        self._widen(excess, interval_errors, floor, nodes[exact])
        if not (
            doubt or (diagnostics.vanishes(residuals, floor + interval_errors.sum()) and self._closes(excess))
        ):
            doubt = "two independent routes to log Z disagree"

        sweeps = SWEEPS_PER_ROUND * run.rounds
        sampling = Sampling(nodes, len(self.scales), SWEEPS_PER_ROUND * self.chains.age - sweeps, sweeps)
        log_weights = run.references + run.moments[:, EXCESS].mean(axis=(0, 2))
        stderrs = standard_error(excess)
        return Reading(excess, stderrs, interval_errors, doubt, grid, sampling, weights, log_weights)

    def _anchors(self, run: Measurements, floor: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The excess at the nodes as known without the route along k, and its inverse variance."""
        if self.tempered:
            anchors = routes.along_ladder(run, self.scales)
            weights = 1 / (standard_error(anchors) ** 2 + floor**2)
        else:
            anchors, weights = np.zeros(run.rates.shape[2:]), np.zeros(len(self.grid.nodes))
        anchors[:, 0], weights[0] = 0, _EXACT_WEIGHT
        if self.grid.last == self.grid.n:
            anchors[:, -1], weights[-1] = 2 * self.chains.couplings.fields.sum(), _EXACT_WEIGHT
        return anchors, weights

    def _unsettled(self, run: Measurements, at_nodes: NDArray[np.float64], floor: float) -> str | None:
        """Evidence, if any, that the chains are not in equilibrium."""
        log_weights = run.moments[:, EXCESS]
        relative_rates = routes.log_of_mean(run.rates)
        slopes = (relative_rates[:, RAISE] - relative_rates[:, LOWER]) * self.grid.n
        heat = np.einsum(
            "hrjn,r->hjn", log_weights, np.gradient(self.scales) if self.tempered else self.scales
        )
        mean_heat = heat.mean(axis=0)
        compared = np.column_stack([at_nodes, np.diff(at_nodes), mean_heat, mean_heat.sum(axis=1)])
        if not diagnostics.starts_agree(compared, floor):
            return "chains from random and from ordered starts disagree"
        watched = [heat, log_weights[:, -1]] if self.tempered else [heat, slopes]
        if not all(diagnostics.forgets(halves, floor) for halves in watched):
            return "chains stay in different states throughout the run"
        return "one chain outweighs all the others" if diagnostics.has_stray(at_nodes) else None

    def _widen(
        self,
        excess: NDArray[np.float64],
        interval_errors: NDArray[np.float64],
        floor: float,
        exact: NDArray[np.int64],
    ) -> None:
        """Spread the replicates by the errors that they share, so that derived quantities have those too."""
        grid, replicas = self.grid, len(excess)
        passed = np.append(0, interval_errors.cumsum())
        shared = floor + np.interp(np.arange(grid.last + 1), grid.nodes, passed)
        if grid.last == grid.n:  # closing the route at both ends carries an error everywhere
            shared[:] = shared[-1]
        shared[exact] = 0
        excess[0::2] += np.sqrt(replicas - 1) * shared
        excess[1::2] -= np.sqrt(replicas - 1) * shared

    def _closes(self, excess: NDArray[np.float64]) -> bool:
        if self._integration is None:
            return True
        value, stderr = self._integration.excess()
        middle = excess[:, self.grid.n // 2]
        return abs(middle.mean() - value) <= _CLOSURE_LIMIT * np.hypot(stderr, standard_error(middle))
