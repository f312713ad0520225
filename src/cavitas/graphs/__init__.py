"""The Graph type, random ensembles and file formats."""

from cavitas.graphs.ensembles import configuration_model, erdos_renyi, is_exactly_uniform, random_regular
from cavitas.graphs.files.reading import read_graph
from cavitas.graphs.files.writing import write_graph
from cavitas.graphs.graph import Graph, as_graph

__all__ = [
    "Graph",
    "as_graph",
    "configuration_model",
    "erdos_renyi",
    "is_exactly_uniform",
    "random_regular",
    "read_graph",
    "write_graph",
]
