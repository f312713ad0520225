"""Belief propagation for hard spheres: on every point, on sets of points, and on functions of distance."""

import math
from collections import defaultdict
from functools import cache, reduce

import networkx as nx
import numpy as np
from scipy.linalg import hadamard
from scipy.optimize import minimize, root
from scipy.special import logsumexp, softmax

from benchmarks.baselines.geometry import omega


def loopy_entropy(length, distance, spheres):
    """Damped iteration from a message that favours even words. Two matrix products make a Walsh transform."""
    left, right = (hadamard(2**bits, float) for bits in (length // 2, length - length // 2))
    weights = np.bitwise_count(np.arange(2**length)).reshape(len(left), -1)
    values = left @ (weights < distance) @ right / 2**length
    step = 1 / (1 + spheres * np.abs(values.ravel()[1:]).max() / (1 - values[0, 0]))
    message, change = (1.1 - 0.2 * (weights % 2)) / 2**length, np.inf
    while np.abs(change).sum() > 1e-12:
        clash = left @ (values * (left @ message @ right)) @ right
        change = softmax((spheres - 2) * np.log1p(-clash)) - message
        message = message + step * change
    node = logsumexp((spheres - 1) * np.log1p(-clash))
    return spheres * node - math.comb(spheres, 2) * math.log1p(-np.vdot(message, clash))


def extended_entropy(length, distance, tree: nx.Graph):
    """A message is a dictionary: from a set of centres, and the set that they cover, to a weight."""
    points = range(2**length)
    anywhere = {(1 << x, sum(1 << y for y in points if (x ^ y).bit_count() < distance)): 1 for x in points}

    def join(first, second):
        joined = defaultdict(int)
        for (centres, covered), weight in first.items():
            for (others, also), factor in second.items():
                if not covered & others:
                    joined[centres | others, covered | also] += weight * factor
        return joined

    @cache
    def message(source, target):
        return reduce(join, (message(other, source) for other in tree[source] if other != target), anywhere)

    nodes = sum(math.log(sum(message(sphere, None).values())) for sphere in tree)
    return nodes - sum(math.log(sum(join(message(u, v), message(v, u)).values())) for u, v in tree.edges)


def radial_profile(length, distance, spheres):
    """The last sphere's, by SciPy's root finder on equation (65) for each in turn."""
    allowed = range(distance, length + 1)
    shells = np.array([math.comb(length, apart) for apart in allowed], float)
    free, profile = shells.sum(), np.ones(len(allowed))
    table, shells = np.moveaxis(omega(length, allowed, allowed, allowed), 2, 0) / free, shells / free

    def residual(g, kernel, z, power):
        x = (kernel @ g / (shells @ g**2)) ** power / z
        return 1 + x - shells @ x - g

    for power in range(1, spheres - 1):
        kernel = table @ profile
        profile = root(residual, profile, (kernel, shells @ kernel.sum(axis=1) ** power, power), tol=1e-12).x
    return profile / free


def mixture_errors(length, distance, spheres, terms):
    """The relative error of each homogeneous fit, by L-BFGS with an analytic gradient."""
    rng, points = np.random.default_rng(1), np.arange(2**length)
    allowed = points[np.bitwise_count(points) >= distance]
    c, g, errors = np.ones(1), np.full((1, 1, len(allowed)), 1 / len(allowed)), []
    for earlier in range(2, spheres):
        everywhere = np.zeros((*g.shape[:2], len(points)))
        everywhere[..., allowed] = g
        old = everywhere[..., allowed[:, None] ^ allowed]  # [term, sphere, the last one's place, its own]
        old_c = c / (c @ old.sum(axis=3).prod(axis=1).sum(axis=1))
        norm = old_c @ np.einsum("ajtx,bjtx->abjt", old, old).prod(axis=2).sum(axis=2) @ old_c
        start = np.append(np.ones(terms), np.exp(0.15 * rng.normal(size=terms * earlier * len(allowed))))
        options = {"maxiter": 2000, "ftol": 1e-13, "gtol": 1e-8}
        found = minimize(_mixture_loss, start, (terms, old_c, old, norm), "L-BFGS-B", True, options=options)
        c, g = (part**2 / (part**2).sum(-1, keepdims=True) for part in _parts(found.x, terms, len(allowed)))
        errors.append(found.fun)
    return errors


def _parts(roots, terms, places):
    return roots[:terms], roots[terms:].reshape(terms, -1, places)


def _mixture_loss(roots, terms, old_c, old, norm):
    parts = _parts(roots, terms, old.shape[-1])
    totals = [(part**2).sum(axis=-1, keepdims=True) for part in parts]
    c, g = laws = [part**2 / total for part, total in zip(parts, totals, strict=True)]
    own = np.einsum("ajx,bjx->abj", g, g) + 1e-300
    shared = (old @ g[:, None, :-1, :, None])[..., 0] + 1e-300
    squares, products = own.prod(axis=2), shared.prod(axis=2) * old_c[:, None]
    cross = (products.sum(axis=1) * g[:, -1]).sum(axis=1)
    by_g = np.einsum("abj,bjx->ajx", (squares * c)[..., None] / own, g)
    by_g[:, :-1] -= (((products * g[:, None, -1])[:, :, None] / shared)[..., None, :] @ old).sum(axis=(1, 3))
    by_g[:, -1] -= products.sum(axis=1)
    slopes = squares @ c - cross, by_g * c[:, None, None]
    gradient = [
        (4 * part / total * (slope - (slope * law).sum(axis=-1, keepdims=True))).ravel()
        for part, total, law, slope in zip(parts, totals, laws, slopes, strict=True)
    ]
    return 1 + c @ (squares @ c - 2 * cross) / norm, np.concatenate(gradient) / norm
