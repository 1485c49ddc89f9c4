"""The generator of De Coster et al. (2022), reconstructed: draw features, then build to them."""

import hashlib
from collections.abc import Sequence

import numpy as np

from cbctt.solver.errors import InputError
from cbctt.solver.generator.density import FeatureDensity
from cbctt.solver.generator.features import Features
from cbctt.solver.generator.uniform import build_uniform
from cbctt.solver.instance import Instance

VERSION = 1
"""Goes up whenever a reference, seed and index give another instance than before."""

_DRAWING, _BUILDING = range(2)


class Generator:
    """Makes instances like the reference ones. It never changes, so threads may share it."""

    def __init__(self, reference: Sequence[Instance]) -> None:
        distinct = {instance.instance_id: instance for instance in reference}
        if len(distinct) < 2:
            raise InputError(
                f"the generator needs at least two distinct instances, and has {len(distinct)}"
            )
        ids = sorted(distinct)
        self._density = FeatureDensity([Features.of(distinct[each]) for each in ids])
        self.fingerprint = hashlib.sha256(f"{VERSION} {' '.join(ids)}".encode()).hexdigest()[:16]
        """Generators with one fingerprint give the same instance for a seed and index."""

    def features(self, seed: int, index: int) -> Features:
        """The features of `generate(seed, index)`, without building it."""
        return self._density.draw(_stream(seed, index, _DRAWING))

    def name(self, seed: int, index: int) -> str:
        return f"artificial-{seed}-{index}"

    def generate(self, seed: int, index: int) -> Instance:
        rng = _stream(seed, index, _BUILDING)
        return build_uniform(self.features(seed, index), rng, self.name(seed, index))


def _stream(seed: int, index: int, purpose: int) -> np.random.Generator:
    for what, value in (("seed", seed), ("index", index)):
        if value < 0:
            raise InputError(f"the {what} must be 0 or more, not {value}")
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index, purpose)))
