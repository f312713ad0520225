from cavitas.graphs.graph import Graph
from cavitas.errors import *
