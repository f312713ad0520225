"""`RegularTree`: the closed forms of the Ising paper, in forms that keep their accuracy in doubles."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError
from cavitas.graphs.graph import Graph
from cavitas.ising.magnetization import eta_of
from cavitas.ising.theory import fixed_points
from cavitas.ising.theory.fixed_points import FixedPoint

MAX_BETA = 300.0
MAX_DEGREE = 10**9
_MAX_EDGE_ENDS = 10**15

# A float for a single eta, and otherwise an array of its shape.
Values: TypeAlias = Any

_infinite_at_the_ends = np.errstate(divide="ignore", invalid="ignore", over="ignore")


class _Shorthand(NamedTuple):
    eta: NDArray[np.float64]
    a: NDArray[np.float64]  # |eta|
    v: NDArray[np.float64]  # 1 - eta^2
    s: NDArray[np.float64]  # sqrt(e^(2 beta) v + eta^2)
    s_less_1: NDArray[np.float64]
    s_less_a: NDArray[np.float64]


@dataclass(frozen=True)
class RegularTree(Displayed):
    """The Ising model on the infinite tree of a degree d >= 3, at each magnetization eta in [-1, 1].

    For every beta, `free_energy` is the annealed limit over random d-regular graphs. That it is also
    their typical free energy is proved only for 0 <= beta < `beta_reconstruction`. For any one finite
    graph it is a prediction. Methods broadcast over their arguments.
    """

    _displayed = (
        "degree",
        "beta",
        "beta_uniqueness",
        "beta_reconstruction",
        "limit_is_proved",
        "eta_star",
        "eta_spinodal",
        "field_critical",
    )

    degree: int
    beta: float

    def __post_init__(self) -> None:
        degree = checks.integer("the degree of the tree", self.degree, 3, MAX_DEGREE)
        vars(self).update(degree=degree, beta=checks.finite("beta", self.beta, MAX_BETA))

    @property
    def beta_uniqueness(self) -> float:
        """beta_c, above which there are two phases at zero field."""
        return math.log1p(2 / (self.degree - 2))

    @property
    def beta_reconstruction(self) -> float:
        """beta_r, equation (1)."""
        return 2 * math.atanh(1 / math.sqrt(self.degree - 1))

    @property
    def limit_is_proved(self) -> bool:
        """Whether Theorem 1.1 makes `free_energy` the limit of (1/n) log Z_k on random regular graphs."""
        return 0 <= self.beta < self.beta_reconstruction

    @cached_property
    def eta_star(self) -> float:
        """The typical size of the magnetization, where f is largest; 0 up to beta_c."""
        return self.fixed_points()[-1].eta if self.beta > self.beta_uniqueness else 0.0

    @property
    def eta_spinodal(self) -> float:
        """The inflection point of f, inside which the fixed point is unstable; 0 up to beta_c."""
        excess = self.beta - self.beta_uniqueness
        return math.sqrt(math.expm1(-2 * excess) / math.expm1(-2 * self.beta)) if excess > 0 else 0.0

    @property
    def field_critical(self) -> float:
        """h_c: weaker fields have three fixed points; 0 up to beta_c."""
        if not (spinodal := self.eta_spinodal):
            return 0.0
        d, beta, critical = self.degree, self.beta, self.beta_uniqueness
        # -h(eta_s), arranged to stay accurate where eta_s rounds to 1.
        edge = beta + math.log1p((1 - math.exp(critical)) / (math.exp(critical) + spinodal))
        site = (
            math.log(math.exp(critical) + spinodal)
            + math.log(-math.expm1(-2 * beta) / math.expm1(2 * critical)) / 2
        )
        return max(0.0, (d - 2) * edge / 2 - site)

    @property
    def antiferromagnet_monochromatic(self) -> float:
        """The monochromatic fraction at -beta. With `monochromatic(0)` it sums to 1 (Corollary 1.2)."""
        return 1 / (1 + math.exp(self.beta))

    def free_energy(self, eta: ArrayLike) -> Values:
        """f, equation (11)."""
        t = self._shorthand(eta)
        minority = (1 - t.a) / 2
        entropy = -_x_log_x(minority) - (1 - minority) * np.log1p(-minority)
        return entropy + self.degree * (np.log1p(t.s_less_1 / 2) / 2 + t.eta * self.edge_field(eta))

    def variational_free_energy(self, eta: ArrayLike, rho: ArrayLike) -> Values:
        """g, equation (10), at a monochromatic fraction rho from |eta| to 1. Its maximum over rho is f."""
        a, rho = self._shorthand(eta).a, checks.finite_array("rho", rho, 1)
        checks.same_shape("eta and rho", a, rho)
        if (rho < a).any():
            raise InputError("rho must be between |eta| and 1")
        sites = (_x_log_x(1 + a) + _x_log_x(1 - a)) / 2
        edges = _x_log_x(1 - rho) + (_x_log_x(rho + a) + _x_log_x(rho - a)) / 2 + math.log(2)
        return math.log(2) + (self.degree - 1) * sites + self.degree * (self.beta * rho - edges) / 2

    def rate(self, eta: ArrayLike) -> Values:
        """I = f(eta*) - f(eta), the rate function of the magnetization at zero field (Corollary 1.3)."""
        return np.maximum(self.free_energy(self.eta_star) - self.free_energy(eta), 0.0)

    def free_energy_slope(self, eta: ArrayLike) -> Values:
        """f' = -h."""
        return 0.0 - self.field(eta)

    @_infinite_at_the_ends
    def free_energy_curvature(self, eta: ArrayLike) -> Values:
        """f'', which is also half the slope of log F."""
        t = self._shorthand(eta)
        return (self.degree * t.s_less_1 / t.s - 2) / (2 * t.v)

    def energy(self, eta: ArrayLike) -> Values:
        """The derivative of f in beta: monochromatic edges for each vertex."""
        return self.degree * self.monochromatic(eta) / 2

    def monochromatic(self, eta: ArrayLike) -> Values:
        """rho, the probability that an edge's ends are equal, equation (9)."""
        t = self._shorthand(eta)
        return (t.s + t.eta**2) / (1 + t.s)

    def bichromatic(self, eta: ArrayLike) -> Values:
        """1 - rho, accurate also where rho rounds to 1."""
        t = self._shorthand(eta)
        return t.v / (1 + t.s)

    def monochromatic_slope(self, eta: ArrayLike) -> Values:
        """The derivative of rho in eta."""
        t = self._shorthand(eta)
        return t.eta / t.s

    @_infinite_at_the_ends
    def field(self, eta: ArrayLike) -> Values:
        """h, the field in which the measure of magnetization eta is a fixed point (Lemma 1.5)."""
        return np.arctanh(self._shorthand(eta).eta) - self.degree * self.edge_field(eta)

    @_infinite_at_the_ends
    def edge_field(self, eta: ArrayLike) -> Values:
        """u, the field that a vertex receives along each edge."""
        t, w = self._shorthand(eta), math.exp(self.beta)
        x = t.a * math.expm1(self.beta) * (1 + t.a * (w + 1) / (w + t.s)) / (t.s + t.a)
        return (
            np.sign(t.eta) * np.where(x > -0.5, np.log1p(x), self.beta + np.log((1 + t.a) / (t.s + t.a))) / 2
        )

    def log_ratio(self, eta: ArrayLike) -> Values:
        """log F = -2 h, the limit of log(Z_{k+1} / Z_k), equation (32)."""
        return 2 * self.free_energy_slope(eta)

    @_infinite_at_the_ends
    def odds(self, eta: ArrayLike) -> Values:
        """R, the odds of a plus spin at a vertex with one edge removed."""
        t = self._shorthand(eta)
        return ((t.s + t.a) / (math.exp(self.beta) * (1 - t.a))) ** np.sign(t.eta)

    @_infinite_at_the_ends
    def magnetization(self, odds: ArrayLike) -> Values:
        """The inverse of `odds`, equation (8)."""
        ratios = checks.finite_array("odds", np.nan_to_num(np.asarray(odds), nan=np.nan))
        if (ratios < 0).any():
            raise InputError("odds cannot be negative")
        return self._magnetization(np.log(ratios))

    def broadcast_matrix(self, eta: ArrayLike) -> NDArray[np.float64]:
        """M[..., child, parent] in the order plus, minus, equation (7). Each column sums to 1."""
        t = self._shorthand(eta)
        stays_plus, stays_minus = (np.where(side >= 0, t.s + t.a, t.s_less_a) for side in (t.eta, -t.eta))
        matrix = np.array([[stays_plus, 1 + t.eta], [1 - t.eta, stays_minus]]) / (1 + t.s)
        return np.moveaxis(matrix, (0, 1), (-2, -1))

    def second_eigenvalue(self, eta: ArrayLike) -> Values:
        """lambda, of the broadcast matrix."""
        t = self._shorthand(eta)
        return t.s_less_1 / (t.s + 1)

    @_infinite_at_the_ends
    def beta_kesten_stigum(self, eta: ArrayLike) -> Values:
        """The beta > 0 at which (d - 1) lambda^2 = 1. Only at eta = 0 is it known to be beta_r."""
        return np.log1p(math.expm1(2 * self.beta_reconstruction) / self._shorthand(eta).v) / 2

    def fixed_points(self, field: float = 0.0) -> list[FixedPoint]:
        """All fixed points of belief propagation in one field, by ascending magnetization."""
        field = checks.finite("field", field, 1e100)
        points = []
        for x in fixed_points.solve(self.degree, self.beta, field):
            eta = float(self._magnetization(x))
            slope = (self.degree - 1) * fixed_points.message_slope(self.beta, x)
            points.append(
                FixedPoint(eta, x, slope, abs(slope) < 1, float(self.free_energy(eta)) + field * eta)
            )
        return points

    def cut_mean(self, n: int, eta: ArrayLike) -> Values:
        """The mean number of bichromatic edges in the planted model, up to O(1) (Lemma 5.1)."""
        return self.degree * checks.integer("n", n, 1) * self.bichromatic(eta) / 2

    def cut_variance(self, n: int, eta: ArrayLike) -> Values:
        """Their variance, up to O(1)."""
        t = self._shorthand(eta)
        return self.cut_mean(n, eta) * (math.exp(2 * self.beta) * t.v / (t.s * (1 + t.s)))

    def annealed_log_z(self, n: int, k: ArrayLike) -> Values:
        """The exact log E[Z_k] over the configuration model on n vertices, loops and parallel edges kept."""
        from cavitas.ising.theory.annealed import log_first_moment  # SciPy would slow every start

        n = checks.integer("the number of vertices", n, 1, _MAX_EDGE_ENDS // self.degree)
        if n * self.degree % 2:
            raise InputError(f"no graph has {n} vertices of degree {self.degree}: their product is odd")
        counts = checks.finite_array("k", k)
        if ((counts < 0) | (counts > n) | (counts % 1 != 0)).any():
            raise InputError(f"k must be a whole number between 0 and {n}")
        flat = counts.ravel()
        eta = eta_of(n, flat)
        sums = log_first_moment(
            n, self.degree, self.beta, flat, self.cut_mean(n, eta), self.cut_variance(n, eta)
        )
        return sums.reshape(counts.shape)[()]

    @_infinite_at_the_ends
    def annealed_expansion(self, n: int, eta: ArrayLike) -> Values:
        """`annealed_log_z` up to O(1/n), for |eta| < 1: n f and its Gaussian factor."""
        t, n = self._shorthand(eta), checks.integer("n", n, 1)
        return n * self.free_energy(eta) + np.log((1 + t.s) / (math.pi * n * t.s * t.v)) / 2

    def _shorthand(self, given: ArrayLike) -> _Shorthand:
        eta = checks.finite_array("eta", given, 1)
        a, v = np.abs(eta), (1 - eta) * (1 + eta)
        tilted = math.exp(2 * self.beta) * v
        s = np.sqrt(tilted + eta**2)
        return _Shorthand(eta, a, v, s, v * math.expm1(2 * self.beta) / (s + 1), tilted / (s + a))

    def _magnetization(self, log_odds: Any) -> Values:
        size = np.abs(log_odds)
        return (
            -np.sign(log_odds) * np.expm1(-2 * size) / (1 + np.exp(-2 * size) + 2 * np.exp(-size - self.beta))
            + 0.0
        )


def tree_for(graph: Graph, beta: float) -> RegularTree | None:
    """The tree whose closed forms predict for this graph, if there is one."""
    degree = graph.regular_degree or 0
    return RegularTree(degree, beta) if degree >= 3 and abs(beta) <= MAX_BETA else None


def _x_log_x(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return x * np.log(np.where(x > 0, x, 1))
