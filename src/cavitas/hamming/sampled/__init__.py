"""ln Z from populations of packings. docs/hamming-sampling.md explains the method."""
