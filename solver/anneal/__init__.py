"""The kernels of `anneal`: periods first, without rooms, and then both."""
