import math
from fractions import Fraction
from itertools import combinations_with_replacement, product

import networkx as nx
import numpy as np
import pytest

import cavitas as cv
from cavitas import hamming
from cavitas.hamming.messages.setting import omega_table
from cavitas.hamming.messages.transfer import placements
from tests.hamming.brute import cases, codes_by_size, distances

N, D = 4, 2
APART = distances(N)
CLEAR = (APART >= D).astype(float)


def update(message):
    """Equation (27) on a dense message[earlier spheres..., last sphere]. Also returns z."""
    new = message[..., None]
    for axis in range(message.ndim):
        new = new * np.expand_dims(CLEAR, [other for other in range(message.ndim) if other != axis])
    return new / new.sum(), new.sum()


def dense(p, weight, spheres):
    """The message p(last) * weight(distances from the last to the others)."""
    message = np.zeros((2**N,) * spheres)
    for points in product(range(2**N), repeat=spheres):
        message[points] = p[points[-1]] * weight(APART[points[-1], list(points[:-1])])
    return message


def from_mass(p, mass, spheres):
    space = hamming.Space(N, D)
    return dense(
        p,
        lambda seen: float(mass.get(key := tuple(sorted(seen.tolist())), 0)) / placements(space, key),
        spheres,
    )


def check_errors(steps, messages, homogeneous):
    """Each step's z and loss, against the dense messages; `messages` starts with that of sphere 2."""
    for step, before, after in zip(steps, messages, messages[1:], strict=False):
        target, z = update(before)
        loss = ((after - target) ** 2).sum()
        assert float(step.normalization) == pytest.approx(z)
        assert step.relative_error == pytest.approx(loss / (target**2).sum(), abs=1e-10)
        assert float(step.loss) == pytest.approx(loss * (2**N if homogeneous else 1), abs=1e-12)


UNIFORM = np.full(2**N, 2.0**-N)
LIQUID = CLEAR / CLEAR.sum()
AT_ORIGIN = (APART == D) * np.eye(2**N)[0] / (APART[0] == D).sum()


@pytest.mark.parametrize(("n", "d"), [(3, 1), (4, 2), (5, 3), (6, 4), (3, 5)])
def test_extended_bp_is_exact_on_every_tree(n, d):
    codes = [*codes_by_size(n, d), 0, 0, 0, 0]
    for spheres in range(1, 6):
        exact = math.log(codes[spheres] * math.factorial(spheres)) if codes[spheres] else -math.inf
        trees = nx.nonisomorphic_trees(spheres) if spheres > 1 else []
        for solution in hamming.chain_bp(n, d, spheres), *(hamming.extended_bp(n, d, tree) for tree in trees):
            assert solution.entropy == pytest.approx(exact, rel=1e-12)


def test_the_interaction_graph_must_be_a_tree():
    with pytest.raises(cv.InputError, match="tree"):
        hamming.extended_bp(4, 2, nx.disjoint_union(nx.cycle_graph(3), nx.empty_graph(1)))


@cases("g_profile")
def test_radial_profiles(case):
    np.testing.assert_allclose(
        hamming.radial_profiles(case["n"], case["d"], case["i"])[-1].g, case["g"], atol=1e-9
    )


@pytest.mark.parametrize("distances", [range(10), range(3, 10), range(2, 7)])
def test_the_table_of_omega_agrees_with_single_values(distances):
    space = hamming.Space(9, 3)
    expected = [[[space.omega(a, b, apart) for b in distances] for a in distances] for apart in space.allowed]
    assert omega_table(space, distances) == expected


def test_radial_profiles_report_their_true_error():
    steps = hamming.radial_profiles(N, D, 4)
    messages = [
        dense(UNIFORM, lambda seen, g=step.g: np.append([0] * D, g)[seen].prod(), step.i) for step in steps
    ]
    check_errors(steps, [LIQUID, *messages], homogeneous=True)


def test_radial_profiles_order_by_parity_at_an_even_distance():
    last = hamming.radial_profiles(20, 6, 300)[-1]
    mass = last.g * hamming.Space(20, 6).shells[6:]
    assert mass.sum() == pytest.approx(1)
    assert mass[::2].sum() > 0.98


@cases("c_coefficients")
def test_symmetric_coefficients(case):
    step = hamming.symmetric_coefficients(case["n"], case["d"], case["i"], start=case["start"])[-1]
    assert step.normalization == Fraction(case["z_i"])
    assert {",".join(map(str, key)): str(mass) for key, mass in step.mass.items()} == case["mass_by_multiset"]


def test_symmetric_coefficients_report_their_true_error():
    steps = hamming.symmetric_coefficients(N, D, 4)
    check_errors(
        steps, [LIQUID, *(from_mass(UNIFORM, step.mass, step.i) for step in steps)], homogeneous=True
    )
    assert steps[0].c[2, 3] == steps[0].mass[2, 3] / 2


def dense_mixture(step):
    terms = [
        np.einsum(*(x for j, g in enumerate(term) for x in (g, [step.i, j])), [*range(step.i - 1), step.i])
        for term in step.g
    ]
    return np.tensordot(step.c, terms, 1) * step.p


@pytest.mark.parametrize("homogeneous", [True, False])
def test_mixtures_report_their_true_error(homogeneous):
    steps = hamming.mixtures(
        N, D, 4, start="liquid" if homogeneous else "contact", homogeneous=homogeneous, rng=1
    )
    check_errors(steps, [LIQUID if homogeneous else AT_ORIGIN, *map(dense_mixture, steps)], homogeneous)
    assert all(dense_mixture(step).sum() == pytest.approx(1) for step in steps)


def test_more_terms_fit_better():
    errors = [hamming.mixtures(N, D, 3, terms=terms, rng=1)[0].relative_error for terms in (1, 3, 12)]
    assert errors[0] <= hamming.radial_profiles(N, D, 3)[0].relative_error + 1e-9
    assert errors[0] > errors[1] > 10 * errors[2]


def test_inhomogeneous_solutions_are_stationary_and_report_their_true_error():
    steps = hamming.inhomogeneous_solution(N, D, 4)
    check_errors(
        steps,
        [AT_ORIGIN, *(from_mass(step.p[APART[0]], step.mass, step.i) for step in steps)],
        homogeneous=False,
    )
    first, target = steps[0], update(AT_ORIGIN)[0]
    p, tilt = first.p[APART[0]], 1e-4 * (-1.0) ** APART[0]
    changes = [(p + sign * tilt, first.mass) for sign in (1, -1)]
    changes += [
        (p, first.mass | {(2, 2): first.mass[2, 2] + shift, (2, 3): first.mass[2, 3] - shift})
        for shift in (1e-4, -1e-4)
    ]
    for other_p, other_mass in changes:
        assert ((from_mass(other_p, other_mass, 3) - target) ** 2).sum() > first.loss


@cases("figure3")
def test_figure_3(case):
    steps = hamming.frozen_deviations(case["n"], case["d"], 6, literal=case["literal"])
    for step, expected in zip(steps, case["steps"], strict=True):
        assert (step.i, list(step.multiset)) == (expected["i"], expected["multiset"])
        assert step.deviation == pytest.approx(expected["deviation"], rel=1e-9)


def test_the_frozen_residual_against_the_dense_update():
    target = update(AT_ORIGIN)[0]
    for after in combinations_with_replacement(range(D, N + 1), 2):
        in_order = np.einsum("sa,sb,abs->", after[0] == APART, after[1] == APART, target)
        weight = math.comb(N, after[0]) * math.comb(N, after[1]) / CLEAR[0].sum() ** 2
        for point in 0, 3, 7, 15:
            expected = (1 - in_order) / 2**N - weight * (1 - target[..., point].sum())
            assert hamming.frozen_residual(
                N, D, [D], after, point.bit_count(), literal=True
            ) == pytest.approx(expected)


@pytest.mark.parametrize(
    "ansatz",
    [
        hamming.radial_profiles,
        hamming.mixtures,
        hamming.symmetric_coefficients,
        hamming.inhomogeneous_solution,
        hamming.frozen_deviations,
    ],
)
def test_ansatzes_refuse_what_they_cannot_do(ansatz):
    with pytest.raises(cv.InputError, match="no three words"):
        ansatz(4, 3, 3)
    with pytest.raises(cv.TooLarge):
        ansatz(30, 4, 10**6)
