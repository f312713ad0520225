"""Chains at every node of a grid, and what their measurements say about the landscape."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.estimate import standard_error
from cavitas.ising.adjacency import owners_of
from cavitas.ising.chains import diagnostics
from cavitas.ising.chains.couplings import Couplings
from cavitas.ising.chains.ladder import EXCESS, SWEEPS_PER_ROUND
from cavitas.ising.chains.observables import LOWER, RAISE
from cavitas.ising.chains.reweighting import along_ladder, log_of_mean
from cavitas.ising.landscapes.result import Sampling
from cavitas.ising.landscapes.sampled import routes
from cavitas.ising.landscapes.sampled.ensemble import Ensemble, Measurements
from cavitas.ising.landscapes.sampled.grid import Grid
from cavitas.ising.landscapes.sampled.integration import Integration
from cavitas.ising.landscapes.sampled.shared_errors import widen
from cavitas.lanes.vector import LANES

_LEAST_REPLICAS = 28
_WORDS, _WORDS_IF_COSTLY = 16, 8
_COSTLY_FROM = 50_000  # vertices
# With fewer flips than this between k and k+1, their ratio rests on rare states and is not used.
_LEAST_OVERLAP = 0.05
_EXACT_WEIGHT = 1e60
_CLOSURE_LIMIT = 4.0  # standard errors


class _Weights(NamedTuple):
    """The inverse variances of the excess at each node, and of its steps between nodes."""

    nodes: NDArray[np.float64]
    steps: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Reading:
    """What one run gives."""

    excess: NDArray[np.float64]  # [replica, k <= grid.last]: log Z_k, less its value at scale 0
    stderrs: NDArray[np.float64]  # [k <= grid.last]
    interval_errors: NDArray[np.float64]  # of interpolation; they are included in the above
    doubt: str | None  # why it cannot be trusted
    grid: Grid
    sampling: Sampling
    weights: _Weights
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
        pulls = np.bincount(owners_of(couplings.offsets), np.abs(couplings.strengths), grid.n)
        largest_gains = pulls + 2 * np.abs(couplings.fields)
        self._largest_gain = float(largest_gains.max())
        self._rounding = np.finfo(float).eps * (largest_gains.sum() + 16 * grid.n)
        self._weights: _Weights | None = None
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
        floor = min(1.0, self._largest_gain) / (run.rounds * rates.shape[1]) + self._rounding
        overlaps = np.sqrt(rates[RAISE, :, :-1].mean(axis=0) * rates[LOWER, :, 1:].mean(axis=0))
        terms = routes.flip_terms(grid, rates, self._shifts)
        interval_errors = grid.interval_errors(terms[RAISE] - terms[LOWER])

        excess = routes.along_k(grid, terms)
        anchors, node_weights = self._anchors(run, floor)
        measured = _Weights(node_weights, self._step_weights(excess[:, nodes], overlaps, floor))
        weights = self._weights or measured  # those from the pilot cannot correlate with this run's errors
        residuals = routes.reconcile(nodes, excess, anchors, *weights)
        at_nodes = excess[:, nodes]

        unseen = floor * (1 + self._largest_gain) / np.maximum(overlaps, 1 + self._largest_gain)
        widen(grid, excess, floor, interval_errors, unseen)
        exact = weights.nodes == _EXACT_WEIGHT
        excess[:, nodes[exact]] = anchors[:, exact]
        stderrs = standard_error(excess)

        doubt = self._unsettled(run, at_nodes, floor)
        if overlaps[weights.steps > 0].min(initial=np.inf) < _LEAST_OVERLAP / 2:
            doubt = "states with k and k+1 plus spins are too unlike to be compared"
        elif not (
            doubt or (diagnostics.vanishes(residuals, floor + interval_errors.sum()) and self._closes(excess))
        ):
            doubt = "two independent routes to log Z disagree"

        sweeps = SWEEPS_PER_ROUND * run.rounds
        sampling = Sampling(nodes, len(self.scales), SWEEPS_PER_ROUND * self.chains.age - sweeps, sweeps)
        log_weights = run.references + run.moments[:, EXCESS].mean(axis=(0, 2))
        return Reading(excess, stderrs, interval_errors, doubt, grid, sampling, measured, log_weights)

    def _step_weights(
        self, at_nodes: NDArray[np.float64], overlaps: NDArray[np.float64], floor: float
    ) -> NDArray[np.float64]:
        """Tempered chains have another route, and can do without the steps that are poorly measured."""
        weights = 1 / (standard_error(np.diff(at_nodes)) ** 2 + floor**2)
        return (
            weights * ((overlaps >= _LEAST_OVERLAP) | (np.diff(self.grid.nodes) > 1))
            if self.tempered
            else weights
        )

    def _anchors(self, run: Measurements, floor: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The excess at the nodes as known without the route along k, and its inverse variance."""
        if self.tempered:
            anchors = along_ladder(run.moments, run.references, self.scales)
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
        relative_rates = log_of_mean(run.rates)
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

    def _closes(self, excess: NDArray[np.float64]) -> bool:
        if self._integration is None:
            return True
        value, stderr = self._integration.excess()
        middle = excess[:, self.grid.n // 2]
        return abs(middle.mean() - value) <= _CLOSURE_LIMIT * np.hypot(stderr, standard_error(middle))
