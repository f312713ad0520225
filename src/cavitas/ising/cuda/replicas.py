"""`ising.sample` on the GPU."""

import numpy as np

from cavitas.ising.arrays import Signs
from cavitas.ising.chains.dynamics import Dynamics, Exchanges
from cavitas.ising.chains.traces import QUANTITIES
from cavitas.ising.cuda import kernels
from cavitas.ising.cuda.columns import Columns, Rule, coins_by_part
from cavitas.ising.sampling.groups import Aid, heat_of
from cavitas.ising.sampling.replicas import UNTEMPERED, Replicas, Run, Traces
from cavitas.ising.sampling.system import System
from cavitas.lanes.vector import PART_LANES
from cavitas.parallel import gather, run_interruptibly

_DRAW_WORK = 3e5  # for its launches; sweeps count as on the CPU, so that the same runs are allowed
_TRACED = [kernels.PLUS, kernels.ALIGNMENT, kernels.APART]  # in the order of `traces`


class CudaReplicas(Replicas):
    """The CPU's words hold the state between runs, and make the moves of any aid."""

    few = 0

    def __init__(self, system: System, dynamics: Dynamics, signs: Signs, rng: np.random.Generator) -> None:
        super().__init__(system, dynamics, signs, rng)
        exchanges, heat = isinstance(dynamics, Exchanges), heat_of(system, dynamics, UNTEMPERED)
        coins = coins_by_part(heat.uphill)[:1] if exchanges else heat.raising
        rule = Rule(exchanges, dynamics.sequential, heat.scales[:, :PART_LANES], heat.field, coins)
        parts = [-(-len(group.signs) // PART_LANES) for group in self.words]
        words = [group.spins[:, :used] for group, used in zip(self.words, parts, strict=True)]
        weights = System(system.weights, 1.0, np.zeros(system.n)).couplings
        # Launches come from new threads, which use the first GPU, whichever one this thread has selected.
        self._columns = run_interruptibly(
            "preparing the GPU", lambda: Columns(system.couplings, weights, rule, words, rng)
        )
        firsts = PART_LANES * np.cumsum([0, *parts[:-1]])
        self._lanes = np.hstack(
            [first + np.arange(len(group.signs)) for first, group in zip(firsts, self.words, strict=True)]
        )
        if dynamics.shares_sites():
            self.labels = np.zeros(len(signs), np.int64)

    def record(
        self, activity: str, draws: int, every: int, threads: int, aid: Aid = Aid.NONE, lead: int = 0
    ) -> tuple[Traces, float]:
        traces = np.empty((QUANTITIES, len(self.signs), draws))
        (aid_work,) = gather(activity, [self._run(traces, every, aid, lead)], 1)
        sweep_work = sum(group.plan()[0] for group in self.words)
        return traces, aid_work + draws * _DRAW_WORK + (lead + draws * every) * sweep_work

    def _run(self, traces: Traces, every: int, aid: Aid, lead: int) -> Run:
        columns, draws, done, work = self._columns, traces.shape[2], 0, 0.0
        for _ in columns.sweep(lead):
            yield 0.0
        while done < draws:
            if aid:
                columns.download()
                work += sum(step for group in self.words for step in group.aid(aid))
                columns.upload()
            sums = yield from columns.record(1 if aid else draws - done, every, done / draws)
            traces[:, :, done : done + len(sums)] = sums[:, _TRACED][:, :, self._lanes].transpose(1, 2, 0)
            done += len(sums)
        columns.download()
        return work
