"""The ansatzes whose message is a law on multisets of distances: here dictionaries of floats."""

import math
from collections import Counter, defaultdict
from itertools import combinations_with_replacement

import numpy as np

from benchmarks.baselines.geometry import omega


class Chain:
    def __init__(self, length, distance):
        self.length, self.allowed, weights = length, range(distance, length + 1), range(length + 1)
        self.shells = np.array([math.comb(length, weight) for weight in weights], float)
        # [l, t, u]: the chance that a step of length l from weight t ends at weight u
        self.steps = np.moveaxis(omega(length, weights, weights, weights), 2, 0) / self.shells[:, None]
        self.at_origin = np.eye(length + 1)[0]

    def update(self, mass):
        """For each new multiset, its probability jointly with each allowed length of the last step."""
        joint = defaultdict(lambda: np.zeros(len(self.allowed)))
        for key, weights in self._seen(mass).items():
            for index, apart in enumerate(self.allowed):
                joint[tuple(sorted((*key, apart)))][index] += weights[index] * self.shells[apart]
        total = sum(joint.values()).sum()
        return {key: joint[key] / total for key in sorted(joint) if joint[key].any()}

    def _seen(self, mass):
        """The earlier spheres from the new one, for every length of step at once, by Horner's rule."""
        if () in mass:
            return {(): mass[()]}
        by_last, seen = defaultdict(dict), defaultdict(float)
        for key, value in mass.items():
            by_last[key[-1]][key[:-1]] = value
        for last, rest in by_last.items():
            chances = [(apart, self.steps[self.allowed.start :, last, apart]) for apart in self.allowed]
            for key, weights in self._seen(rest).items():
                for apart, chance in chances:
                    seen[tuple(sorted((*key, apart)))] += weights * chance
        return seen

    def arrivals(self, joint, p):
        return np.array(list(joint)) @ (self.steps[self.allowed.start :] @ p)

    def liquid(self, key):
        orderings = math.factorial(len(key)) / math.prod(map(math.factorial, Counter(key).values()))
        return orderings * np.prod(self.shells[list(key)] / self.shells[self.allowed.start :].sum())


def symmetric_masses(length, distance, spheres):
    """Those of the last sphere, from a liquid start."""
    chain = Chain(length, distance)
    mass = {(apart,): chain.liquid((apart,)) for apart in chain.allowed}
    for _ in range(2, spheres):
        mass = {key: weights.sum() for key, weights in chain.update(mass).items()}
    return list(mass.values())


def inhomogeneous_law(length, distance, spheres):
    """The last sphere's p, by alternating least squares."""
    chain, mass = Chain(length, distance), {(distance,): 1.0}
    p, shells = chain.at_origin, chain.shells
    for earlier in range(2, spheres):
        joint, keys = chain.update(mass), list(combinations_with_replacement(chain.allowed, earlier))
        arrivals = chain.arrivals((joint.get(key, np.zeros(len(chain.allowed))) for key in keys), p)
        liquid, fitted, before = np.array([chain.liquid(key) for key in keys]), arrivals @ shells, np.inf
        while np.abs(fitted - before).sum() > 1e-13:
            pull = (fitted / liquid) @ arrivals / ((fitted / liquid) @ fitted)
            p = pull + (1 - shells @ pull) / 2**length
            pull = arrivals @ (shells * p) / (shells @ p**2)
            fitted, before = liquid + pull - liquid * pull.sum(), fitted
        mass = dict(zip(keys, fitted, strict=True))
    return p


def frozen_deviations(length, distance, spheres):
    chain, chosen, deviations = Chain(length, distance), (distance,), []
    excess = chain.at_origin - 2.0**-length
    for _ in range(2, spheres):
        joint = chain.update({chosen: 1.0})
        candidates = chain.arrivals(joint.values(), excess)
        sizes = np.abs(candidates) @ chain.shells
        best = (sizes >= (1 - 1e-12) * sizes.max()).argmax()
        excess, chosen = candidates[best], list(joint)[best]
        excess -= chain.shells @ excess / 2**length
        deviations.append(sizes[best])
    return deviations


def frozen_residual(length, distance, before, after, step):
    chain = Chain(length, distance)
    joint = chain.update({before: 1.0})
    at_the_point = sum(joint.values())[step - distance] / chain.shells[step]
    return (1 - np.sum(joint.get(after, 0))) / 2**length - chain.liquid(after) * (1 - at_the_point)
