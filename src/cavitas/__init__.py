"""Cavitas sets the cavity (Bethe) method beside the truth, exact or sampled with honest error bars."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cavitas.errors import CavitasError, InputError, NotConverged, TooLarge

if TYPE_CHECKING:
    from cavitas import figures, hamming, ising, plots, study
    from cavitas.estimate import Estimate
    from cavitas.graphs import (
        Graph,
        as_graph,
        configuration_model,
        erdos_renyi,
        is_exactly_uniform,
        random_regular,
        read_graph,
        write_graph,
    )

__version__ = "0.1.0"

__all__ = [
    "CavitasError",
    "Estimate",
    "Graph",
    "InputError",
    "NotConverged",
    "TooLarge",
    "as_graph",
    "configuration_model",
    "erdos_renyi",
    "figures",
    "hamming",
    "is_exactly_uniform",
    "ising",
    "plots",
    "random_regular",
    "read_graph",
    "study",
    "write_graph",
]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command line is ready for Ctrl-C before anything slow is loaded."""
    if name in ("figures", "hamming", "ising", "plots", "study"):
        return import_module(f"cavitas.{name}")
    if name in __all__:
        return getattr(import_module("cavitas.estimate" if name == "Estimate" else "cavitas.graphs"), name)
    raise AttributeError(f"module 'cavitas' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
