"""The sampled landscape. `by_component` is the entry point; docs/sampling.md explains the method."""
