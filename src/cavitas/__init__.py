"""Cavitas sets the cavity (Bethe) method beside the truth, exact or sampled with honest error bars."""

from cavitas import ising
from cavitas.errors import CavitasError, InputError, NotConverged, TooLarge
from cavitas.estimate import Estimate
from cavitas.graphs.ensembles import configuration_model, erdos_renyi, is_exactly_uniform, random_regular
from cavitas.graphs.files.reading import read_graph
from cavitas.graphs.files.writing import write_graph
from cavitas.graphs.graph import Graph, as_graph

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
    "is_exactly_uniform",
    "ising",
    "random_regular",
    "read_graph",
    "write_graph",
]
