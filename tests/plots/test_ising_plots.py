import networkx as nx
import numpy as np

from cavitas import ising, plots


def test_the_landscape_stands_beside_the_prediction():
    result, tree = ising.landscape(nx.petersen_graph(), 1.5, field=0.1), ising.RegularTree(3, 1.5)
    top, bottom = plots.plot_landscape(result, tree=tree, field=0.1).axes
    np.testing.assert_allclose(top.lines[0].get_ydata(), result.log_z / 10)
    predicted = 10 * (tree.free_energy(result.eta) + 0.1 * result.eta)
    np.testing.assert_allclose(bottom.lines[0].get_ydata(), result.log_z - predicted)
    marks = [line.get_xdata()[0] for line in top.lines[2:]]
    assert marks == [-tree.eta_star, tree.eta_star, -tree.eta_spinodal, tree.eta_spinodal]
