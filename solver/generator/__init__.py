"""Artificial instances that resemble a reference set."""

from cbctt.solver.generator.generator import VERSION, Generator

__all__ = ["VERSION", "Generator"]
