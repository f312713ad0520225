"""The extended BP equations: solved exactly in small spaces, and fitted by each of the paper's ansatzes."""
