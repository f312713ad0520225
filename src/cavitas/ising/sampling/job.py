"""A checked request for samples: from its start to its result."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import NotConverged
from cavitas.graphs.graph import Graph
from cavitas.ising.arrays import Signs
from cavitas.ising.chains.dynamics import Dynamics, Exchanges, Glauber
from cavitas.ising.chains.traces import APART, CUT, PLUS
from cavitas.ising.magnetization import eta_of
from cavitas.ising.model import build_model, check_strengths
from cavitas.ising.requests import Field
from cavitas.ising.sampling.equilibrium import Outcome, equilibrate
from cavitas.ising.sampling.replicas import Replicas
from cavitas.ising.sampling.request import Space
from cavitas.ising.sampling.result import Observable, Samples
from cavitas.ising.sampling.starts import fill_ordered, fill_uniform
from cavitas.ising.sampling.statistics import summarize
from cavitas.ising.sampling.system import System

# The tests of equilibrium need many chains. A full word of them is free, unless memory or real lanes cost.
_TESTED_CHAINS, _COSTLY_TESTED_CHAINS, _COSTLY_VERTICES = 512, 128, 100_000
_FEWEST_IN_GROUP = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class Job:
    graph: Graph
    beta: float
    field: Field = 0.0
    name: str
    sequential: bool
    space: Space
    replicas: int
    given: Signs | None = None
    age: int = 0  # the sweeps behind the given spins
    groups: int = 1
    rng: np.random.Generator
    threads: int
    device: str = "cpu"

    @cached_property
    def system(self) -> System:
        check_strengths(self.graph, self.beta)
        model = build_model(self.graph, 1.0, self.field, centred=False)
        return System(model.strengths, self.beta, model.fields)

    @property
    def dynamics(self) -> Dynamics:
        kind = Exchanges if self.name in ("kawasaki", "hybrid") else Glauber
        return kind(0 if self.name == "kawasaki" else self.space.least, self.sequential)

    def run(self, sweeps: int, every: int) -> Samples:
        signs = np.empty((self.replicas, self.system.n), np.int8)
        self._fill_start(signs)
        replicas = self._replicas(signs, self.groups)
        draws, lead = divmod(sweeps, every) if sweeps else (1, 0)
        every = min(every, sweeps)
        traces, _ = replicas.record("sampling", draws, every, self.threads, lead=lead)
        times = lead + every * np.arange(1, draws + 1)
        return self._samples(Outcome(replicas, traces, times, (), None), equilibrated=False)

    def equilibrate(self, seconds: float | None) -> Samples:
        return self._samples(self._equilibrium(seconds, for_means=True), equilibrated=True)

    def equilibrium_spins(self, seconds: float | None) -> Signs:
        """After the same tests, but with no means measured."""
        return self._spins(self._equilibrium(seconds, for_means=False).replicas)

    def _equilibrium(self, seconds: float | None, for_means: bool) -> Outcome:
        """Half of the chains are controls from other starts. They are samples too, unless one is given."""
        system = self.system
        costly = system.n > _COSTLY_VERTICES or not system.couplings.unit
        needed = self.replicas * (1 if self.given is None else 2)
        count = 8 * -(-max(needed, _COSTLY_TESTED_CHAINS if costly else _TESTED_CHAINS) // 8)
        signs = np.empty((count, system.n), np.int8)
        own, controls = np.split(signs, 2)
        self._fill_start(own)
        fill_ordered(controls, system, *self.space, self.rng)
        if self.given is not None:
            fill_uniform(controls[: count // 8 * 2], *self.space, self.rng)
        groups = min(self.groups, count // _FEWEST_IN_GROUP)
        outcome = equilibrate(self._replicas(signs, groups), self.rng, self.threads, seconds, for_means)
        if outcome.doubt:
            helped = f", with {' and '.join(outcome.aids)}" if outcome.aids else ""
            message = f"after {outcome.times[-1]:,} sweeps{helped}, {outcome.doubt}"
            raise NotConverged(
                f"the chains did not reach equilibrium within the effort allowed: {message}",
                self._samples(outcome, equilibrated=False),
            )
        return outcome

    def _replicas(self, signs: Signs, groups: int) -> Replicas:
        if self.device == "cpu":
            return Replicas(self.system, self.dynamics, signs, self.rng, groups)
        from cavitas.ising.cuda.replicas import CudaReplicas

        return CudaReplicas(self.system, self.dynamics, signs, self.rng)

    def _fill_start(self, signs: Signs) -> None:
        if self.given is None:
            fill_uniform(signs, *self.space, self.rng)
        else:
            np.take(self.given, np.arange(len(signs)), axis=0, out=signs, mode="wrap")

    def _spins(self, replicas: Replicas) -> Signs:
        replicas.write_back(self.threads)
        signs = replicas.signs
        return signs if len(signs) == self.replicas else signs[: self.replicas].copy()

    def _samples(self, outcome: Outcome, equilibrated: bool) -> Samples:
        replicas = outcome.replicas
        magnetization, size, energy, overlap = self._observables(outcome, equilibrated)
        return Samples(
            spins=self._spins(replicas),
            labels=self.graph.labels,
            magnetization=magnetization,
            abs_magnetization=size,
            energy=energy,
            overlap=overlap,
            times=self.age + outcome.times,
            equilibrated=equilibrated,
            aids=outcome.aids,
            chains=len(replicas.signs),
            groups=replicas.labels[: self.replicas],
            k=self.space.least if self.name == "kawasaki" else None,
        )

    def _observables(
        self, outcome: Outcome, equilibrated: bool
    ) -> tuple[Observable, Observable, Observable, Observable | None]:
        traces, times, n = outcome.traces, outcome.times, self.system.n
        chains, draws = traces.shape[1:]
        every = int(times[-1] - times[0]) // max(draws - 1, 1)
        first = 0 if equilibrated else draws // 2
        shared = outcome.replicas.labels[-1] < chains - 1

        def observe(trace: NDArray[np.float64], resolution: float, rows: int) -> Observable:
            whole = summarize(trace, first, every, resolution / n, shared)
            return whole if rows == len(trace) else replace(whole, trace=trace[:rows].copy())

        eta = eta_of(n, traces[PLUS])
        overlap = 1 - 2 / n * traces[APART, : chains - 1 : 2]
        step = 0 if self.space.least == self.space.most else 2
        return (
            observe(eta, step, self.replicas),
            observe(np.abs(eta), step, self.replicas),
            observe((traces[CUT] - self.graph.weights.sum()) / n, self.system.typical_weight, self.replicas),
            observe(overlap, 2, self.replicas // 2) if chains > 1 else None,
        )
