"""Graph files.

`reading` and `writing` are the entry points, and `catalog` lists the `formats`. A format turns a `Source`
into a `listing` of edges, which makes them undirected. The tabular ones share `rows`, built on `bulk`.
"""
