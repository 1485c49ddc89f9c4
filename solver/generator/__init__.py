"""Artificial instances that resemble a reference set."""

from cbctt.solver.generator.generator import KINDS, VERSIONS, Generator, GeneratorKind

__all__ = ["KINDS", "VERSIONS", "Generator", "GeneratorKind"]
