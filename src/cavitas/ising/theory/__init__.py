"""Closed forms for random regular graphs, from the Ising measures on the regular tree."""
