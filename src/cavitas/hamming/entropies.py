"""The entropy of hard spheres: for one size, for all, and by every method side by side."""

from collections.abc import Sequence
from dataclasses import replace

from cavitas import checks
from cavitas.errors import TooLarge
from cavitas.estimate import Estimate
from cavitas.hamming.curve import Comparison, EntropyCurve
from cavitas.hamming.geometry import MAX_LENGTH, Space
from cavitas.hamming.predictions.loops import loop_order, loop_range
from cavitas.hamming.proved.api import quick_bounds, size_limit
from cavitas.hamming.request import MAX_SAMPLED_SPHERES, PREDICTIONS, Request
from cavitas.wide import mp

_GRID_STEPS = 200
_OUT_OF_SIGHT = 50  # on a curve this many times longer, the truth would not be visible


def entropy(
    length: int,
    distance: int,
    spheres: int,
    *,
    method: str = "auto",
    labelled: bool = True,
    per_sphere: bool = False,
    order: int | None = None,
    tol: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> Estimate[float]:
    """ln Z, where Z counts the ways to place the spheres at least `distance` apart on words of a length.

    Args:
        method: "exact" or "sampled"; "auto", which is exact where that is quick and otherwise sampled; or
            a prediction: "tree", "bethe", "chain" or "loop".
        labelled: Whether the spheres are told apart, as in the paper. If not, ln N! is subtracted, and Z
            counts codes.
        per_sphere: Divide by the number of spheres.
        order: For "loop", the largest cluster: 2, 3 or 4. By default the largest that is affordable.
        tol: For "sampled", the standard error at which to stop; by default 0.007. If the effort runs out
            first, the error is larger, and is reported as it is.
        rng: A seed or a NumPy generator. Without `seconds`, a seed fixes the result.
        threads: By default, as many as this process has cores. The result does not depend on it.
        seconds: A limit on sampling time, in place of the default limit on work.

    Raises:
        TooLarge: The method cannot afford this size.
        NotConverged: Sampling did not reach this size reliably, which does not mean that it is
            impossible. Its `partial` is the EntropyCurve as far as it can be trusted.
    """
    request = Request(
        Space(length, distance), method, labelled, per_sphere, order, tol, rng, threads, seconds
    )
    spheres = _checked_size(spheres)
    return request.curve([spheres], complete=True).at(spheres)


def entropy_curve(
    length: int,
    distance: int,
    max_spheres: int | None = None,
    *,
    method: str = "auto",
    labelled: bool = True,
    per_sphere: bool = False,
    order: int | None = None,
    tol: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> EntropyCurve:
    """`entropy` for every number of spheres up to `max_spheres`, in one run.

    Without `max_spheres`, an exact curve ends at the largest packing, a sampled one where it stops being
    reliable, and a prediction where the Bethe entropy vanishes.
    """
    request = Request(
        Space(length, distance), method, labelled, per_sphere, order, tol, rng, threads, seconds
    )
    return _curve(request, max_spheres)


def compare_entropies(
    length: int,
    distance: int,
    max_spheres: int | None = None,
    *,
    method: str | None = None,
    labelled: bool = True,
    per_sphere: bool = False,
    order: int | None = None,
    tol: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> Comparison:
    """The truth, as far as it is reliable, beside "bethe", "chain" and "loop", where they are affordable.

    The options are those of `entropy`. By default the predictions run until the Bethe entropy vanishes.
    With a `method`, only its `entropy_curve` is given, beside the landmarks.
    """
    space = Space(length, distance)
    request = Request(space, method or "auto", labelled, per_sphere, order, tol, rng, threads, seconds)
    if method is None:
        last = max(_vanishing_size(request), 2) if max_spheres is None else _checked_size(max_spheres)
        curves, omitted = _affordable_curves(request, last)
    else:
        curves, omitted = [_curve(request, max_spheres)], {}
    reach = loop_range(length, distance, order=order)
    named = {curve.method: curve for curve in curves}
    return Comparison(named, omitted, request.estimates, loop_order(space, order), reach, quick_bounds(space))


def _curve(request: Request, max_spheres: int | None) -> EntropyCurve:
    if max_spheres is not None:
        return request.curve(_sizes_up_to(_checked_size(max_spheres)), complete=True)
    last = _vanishing_size(request) if request.method in PREDICTIONS else size_limit(request.space)
    return request.curve(_sizes_up_to(last), complete=False)


def _affordable_curves(request: Request, last: int) -> tuple[list[EntropyCurve], dict[str, str]]:
    sizes, curves, omitted = _sizes_up_to(last), [], {}
    if last > _OUT_OF_SIGHT * MAX_SAMPLED_SPHERES < size_limit(request.space) and request.space.distance > 1:
        omitted["truth"] = f"it is computed for up to {MAX_SAMPLED_SPHERES:,} spheres, far fewer than these"
    for method in ("bethe", "chain", "loop") if omitted else ("auto", "bethe", "chain", "loop"):
        try:
            curves.append(replace(request, method=method).curve(sizes, complete=False))
            sizes = sorted({*sizes, *curves[-1].spheres.tolist()})
        except TooLarge as error:
            omitted["truth" if method == "auto" else method] = str(error)
    return curves, omitted


def _vanishing_size(request: Request) -> int:
    """Just past it, since a huge entropy at its very root is nothing but rounding."""
    return int(mp.ceil(1.001 * request.estimates.labelled))


def _sizes_up_to(last: int) -> Sequence[int]:
    if last <= MAX_SAMPLED_SPHERES:
        return range(last + 1)
    return [last * step // _GRID_STEPS for step in range(_GRID_STEPS + 1)]


def _checked_size(spheres: int) -> int:
    spheres = checks.integer("the number of spheres", spheres, 0)
    if spheres.bit_length() > 2 * MAX_LENGTH:
        raise TooLarge(f"the number of spheres is past the limit of 2^{2 * MAX_LENGTH}")
    return spheres
