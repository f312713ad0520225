"""`figures.make`."""

import os
from collections.abc import Callable
from itertools import product
from pathlib import Path

from cavitas import checks
from cavitas.errors import InputError, NotConverged
from cavitas.figures.catalog import PAPERS
from cavitas.figures.drawing import KINDS, files_of
from cavitas.figures.exhibit import Exhibit, Setting
from cavitas.figures.page import SIGNATURE, page
from cavitas.parallel import independent_generators, progress_listener
from cavitas.saving import check_writable, write_whole

PAGE = "index.html"


def make(
    directory: str | os.PathLike[str],
    *,
    quick: bool = False,
    rng: checks.Seed = None,
    threads: int | None = None,
) -> dict[str, Exhibit]:
    """Compute every exhibit. Write each as NAME.csv, .pdf, .png and .svg, and all of them as index.html.

    Args:
        directory: It is made if need be. Files of an earlier run are replaced, and no others.
        quick: Use small sizes, for a first look.
        rng: A seed or a NumPy generator. The page states the seed.
        threads: By default, as many as this process has cores. The result does not depend on it.

    Returns:
        The exhibits by name. One whose sampling does not converge says so, and stops no other.
    """
    generator, threads = checks.generator(rng), checks.thread_count(threads)
    seed = rng if isinstance(rng, int) else int(generator.integers(2**32))
    builders = {name: build for paper in PAPERS for name, build in paper.exhibits.items()}
    _prepare(folder := Path(directory), [PAGE, *(f"{name}.{kind}" for name in builders for kind in KINDS)])

    exhibits, files = {}, {}
    generators = independent_generators(checks.generator(seed), len(builders))
    for number, (name, build) in enumerate(builders.items()):
        setting = Setting(quick, generators[number], threads)
        exhibits[name] = _built(name, build, setting, f"{number + 1} of {len(builders)}, {name}")
        files[name] = files_of(exhibits[name])

    # The page comes first, since it marks the other files as ours.
    write_whole(folder / PAGE, page(exhibits, files, seed, quick).encode())
    for name, kind in product(builders, KINDS):
        if kind in files[name]:
            write_whole(folder / f"{name}.{kind}", files[name][kind])
        else:  # an earlier run's picture would pass for this one's
            (folder / f"{name}.{kind}").unlink(missing_ok=True)
    return exhibits


def _prepare(folder: Path, names: list[str]) -> None:
    """Refuse, before the work, a folder that could not or must not be written to."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = [name for name in names if os.path.lexists(folder / name)]
        is_ours = PAGE in taken and SIGNATURE.encode() in (folder / PAGE).read_bytes()
    except OSError as error:
        raise InputError(f"cannot use {folder} as the folder: {error.strerror}") from None
    if taken and not is_ours:
        raise InputError(f"{folder / taken[0]} would be overwritten; move it, or choose another folder")
    for name in names:
        check_writable("cannot write", folder / name, None)


def _built(name: str, build: Callable[[Setting], Exhibit], setting: Setting, stage: str) -> Exhibit:
    """Progress reports from the library are labelled with the stage."""
    if listener := progress_listener.get():
        listener(stage, 0.0)
    token = progress_listener.set(listener and (lambda doing, done: listener(f"{stage}: {doing}", done)))
    try:
        return build(setting)
    except NotConverged as error:
        return Exhibit(name, "", (), (), str(error))
    finally:
        progress_listener.reset(token)
