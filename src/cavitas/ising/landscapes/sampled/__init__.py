"""The sampled landscape. `driver` is the entry point; docs/sampling.md explains the method."""
