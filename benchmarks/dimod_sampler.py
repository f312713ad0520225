"""The dimod sampler beside SimulatedAnnealingSampler, both at their default 1000 sweeps, on one core."""

import time

import dimod
from dwave.samplers import SimulatedAnnealingSampler

import cavitas as cv
from benchmarks.harness import report
from benchmarks.peers.samplers import model_of
from cavitas.dimod import CavitasSampler
from tests.ising.cuts.checking import torus
from tests.support import gaussian


def main() -> None:
    models = {
        "SPIN, cubic, n = 10000": model_of(cv.random_regular(10_000, 3, rng=1)),
        "SPIN, Gaussian cube, n = 1000": model_of(gaussian(torus(10, 10, 10))),
        "BINARY, dense with fields, n = 300": dimod.generators.gnp_random_bqm(
            300,
            0.5,
            "BINARY",
            random_state=1,
            bias_generator=lambda n: gaussian(cv.Graph(1, [[0, 0]] * n)).weights,
        ),
        "SPIN, complete, n = 20": dimod.generators.ran_r(1, 20, seed=1),
    }
    for name, model in models.items():
        for reads in 1, 100:
            figures = []
            for sampler, options in (CavitasSampler(), {"threads": 1}), (SimulatedAnnealingSampler(), {}):
                sampler.sample(model, num_sweeps=10)
                began = time.perf_counter()
                energy = sampler.sample(model, num_reads=reads, seed=1, **options).record.energy.mean()
                figures.append(f"mean energy {energy:.1f} in {1e3 * (time.perf_counter() - began):.1f} ms")
            report(f"{name}, {reads} reads", "; peer ".join(figures))
