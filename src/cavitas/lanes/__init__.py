"""Many replicas in one machine word.

A `Word` holds one bit for each of 512 replicas, its lanes. `Reals` holds one double for each of 64
lanes, so eight parts cover a word. Nothing here knows of any particular model.
"""
