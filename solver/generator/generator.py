"""Both generators behind one interface: a reference, a seed and an index fix an instance."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, get_args

import numpy as np

from cbctt.solver.arguments import whole_number
from cbctt.solver.errors import InputError
from cbctt.solver.generator.density import FeatureDensity
from cbctt.solver.generator.features import Features
from cbctt.solver.generator.structured import StructuredModel
from cbctt.solver.generator.uniform import build_uniform
from cbctt.solver.instance import Instance

GeneratorKind: TypeAlias = Literal["structured", "published"]
"""`published` reconstructs De Coster et al. (2022): it draws features, then builds to them."""

KINDS: tuple[GeneratorKind, ...] = get_args(GeneratorKind)
VERSIONS: Mapping[GeneratorKind, int] = {"structured": 1, "published": 1}
"""Each goes up whenever a reference, seed and index give another instance than before."""

_DRAWING, _BUILDING = range(2)


class Generator:
    """Makes instances like the reference ones. It never changes, so threads may share it."""

    def __init__(self, reference: Sequence[Instance], kind: GeneratorKind = "published") -> None:
        if kind not in KINDS:
            raise InputError(f'the generator must be one of {", ".join(KINDS)}, not "{kind}"')
        distinct = {instance.instance_id: instance for instance in reference}
        if len(distinct) < 2:
            raise InputError(
                f"the generator needs at least two distinct instances, and has {len(distinct)}"
            )
        ids = sorted(distinct)
        ordered = [distinct[each] for each in ids]
        self.kind = kind
        self._model: FeatureDensity | StructuredModel
        if kind == "published":
            self._model = FeatureDensity([Features.of(each) for each in ordered])
            self._prefix, version = "artificial", f"{VERSIONS[kind]}"
        else:
            self._model = StructuredModel(ordered)
            self._prefix, version = "structured", f"{kind} {VERSIONS[kind]}"
        self.fingerprint = hashlib.sha256(f"{version} {' '.join(ids)}".encode()).hexdigest()[:16]
        """Generators with one fingerprint give the same instance for a seed and index."""

    def features(self, seed: int, index: int) -> Features:
        """The features of `generate(seed, index)`. The published generator need not build it."""
        if isinstance(self._model, StructuredModel):
            return Features.of(self.generate(seed, index))
        return self._model.draw(_stream(seed, index, _DRAWING))

    def name(self, seed: int, index: int) -> str:
        return f"{self._prefix}-{seed}-{index}"

    def generate(self, seed: int, index: int) -> Instance:
        rng, name = _stream(seed, index, _BUILDING), self.name(seed, index)
        if isinstance(self._model, StructuredModel):
            # Each round of indices visits every profile once, so a small sample covers them evenly.
            turn, place = divmod(index, len(self._model))
            order = _stream(seed, turn, _DRAWING).permutation(len(self._model))
            return self._model.build(int(order[place]), rng, name)
        return build_uniform(self.features(seed, index), rng, name)


def _stream(seed: int, index: int, purpose: int) -> np.random.Generator:
    seed, index = whole_number(seed, "the seed"), whole_number(index, "the index")
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index, purpose)))
