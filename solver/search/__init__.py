"""The solvers and samplers: Python that steers the kernels and keeps the budget."""
