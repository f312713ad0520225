"""The ansatz with one radial profile g_i for all earlier spheres, equations (58) to (69)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import NotConverged
from cavitas.hamming.messages.setting import Step, checked_chain, omega_table
from cavitas.wide import mp, narrowed

MAX_LENGTH, MAX_SPHERES = 100, 10_000
_TOLERANCE = 1e-12
_NEWTON_STEPS, _NEWTON_REACH, _ATTEMPTS = 8, 0.3, 200


@dataclass(frozen=True, eq=False)
class ProfileStep(Step):
    """With `g`, the probability of each single point at the distances d .. n."""

    g: NDArray[np.float64]


class _Equation:
    """Equation (65) for one sphere. Profiles are relative to the uniform one, g M, and sums over M."""

    def __init__(
        self, shells: NDArray[np.float64], omega: NDArray[np.float64], previous: NDArray[np.float64], i: int
    ) -> None:
        self.shells, self.power = shells, i - 2
        self.kernel = omega @ previous  # [l, distance from the new sphere]
        self.log_z = self._log_mean(self.kernel.sum(axis=1))
        self._squares = (omega @ previous**2).sum(axis=1)

    def _log_mean(self, bases: NDArray[np.float64], weights: NDArray[np.float64] | float = 1.0) -> float:
        largest = np.abs(bases).max()
        return self.power * np.log(largest) + np.log(
            (self.shells * weights) @ (bases / largest) ** self.power
        )

    def _bases(self, profile: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
        """X = bases^power, and the factor that turns the kernel's sums into these bases."""
        scale = np.exp(-self.log_z / self.power) / (self.shells @ profile**2)
        return scale * (self.kernel @ profile), scale

    def residual(self, profile: NDArray[np.float64]) -> NDArray[np.float64]:
        x = self._bases(profile)[0] ** self.power
        return 1 + x - self.shells @ x - profile

    def jacobian(self, profile: NDArray[np.float64]) -> NDArray[np.float64]:
        bases, scale = self._bases(profile)
        slopes = scale * self.kernel - np.outer(bases, 2 * self.shells * profile / (self.shells @ profile**2))
        slopes *= self.power * bases[:, None] ** (self.power - 1)
        return slopes - self.shells @ slopes - np.eye(len(profile))

    def errors(self, profile: NDArray[np.float64]) -> tuple[float, float]:
        """The relative error, and the logarithm of the update's squared norm times M^(i-1)."""
        log_norm = self._log_mean(self._squares) - 2 * self.log_z
        own = (self.power + 1) * np.log(self.shells @ profile**2)
        shared = self._log_mean(self.kernel @ profile, profile) - self.log_z
        return max(0.0, float(1 + np.exp(own - log_norm) - 2 * np.exp(shared - log_norm))), log_norm


def _newton(equation: _Equation, start: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """The nearby fixed point, if there is one that the damped iteration would settle on too."""
    profile = start
    for _ in range(_NEWTON_STEPS):
        residual, jacobian = equation.residual(profile), equation.jacobian(profile)
        if not np.isfinite(jacobian).all() or not np.abs(profile - start).max() < _NEWTON_REACH:
            return None
        if np.abs(residual).max() < _TOLERANCE * equation.power * np.abs(profile).max():
            return profile if _is_stable(jacobian, equation.shells) else None
        try:
            profile = profile - np.linalg.solve(jacobian, residual)
        except np.linalg.LinAlgError:
            return None
    return None


def _is_stable(jacobian: NDArray[np.float64], shells: NDArray[np.float64]) -> bool:
    """Whether every eigenvalue has a negative real part. A definite symmetric part shows that far sooner."""
    weighted = shells[:, None] * jacobian
    try:
        np.linalg.cholesky(-weighted - weighted.T)
    except np.linalg.LinAlgError:
        return bool(np.linalg.eigvals(jacobian).real.max() < 0)
    return True


@np.errstate(over="ignore", invalid="ignore")
def _solve(equation: _Equation, profile: NDArray[np.float64], i: int) -> NDArray[np.float64] | None:
    """Plain iteration diverges, but steps of 1/i do not. Newton's method finishes what they begin."""
    for _ in range(_ATTEMPTS):
        if (solution := _newton(equation, profile)) is not None:
            return solution
        for _ in range(i):
            profile = profile + equation.residual(profile) / i
    return None


def radial_profiles(length: int, distance: int, spheres: int) -> list[ProfileStep]:
    """g_i for i = 3 .. spheres, from the uniform g_2.

    Each solves equation (61), the stationarity condition for the latest sphere. From i = 4 on that lowers
    the loss without minimizing it; `mixtures` with one term does.

    Raises:
        NotConverged: Some g_i was not found. Its `partial` lists those before.
    """
    space, spheres = checked_chain(length, distance, spheres, MAX_LENGTH, MAX_SPHERES)
    free = space.free_volume
    shells = np.array([space.shells[apart] / free for apart in space.allowed])
    omega = np.array(omega_table(space, space.allowed), np.float64) / float(free)
    profile, steps = np.ones(len(shells)), list[ProfileStep]()
    for i in range(3, spheres + 1):
        equation = _Equation(shells, omega, profile, i)
        solution = _solve(equation, profile, i)
        if solution is None:
            raise NotConverged(f"the profile of sphere {i} reached no fixed point", steps)
        profile = solution
        error, log_norm = equation.errors(profile)
        loss = error * mp.exp(log_norm) / mp.mpf(free) ** (i - 1)
        steps.append(
            ProfileStep(
                i, narrowed(free * mp.exp(equation.log_z)), narrowed(loss), error, profile / float(free)
            )
        )
    return steps
