"""Sums over all states, whatever their magnetization: log Z and the marginals."""
