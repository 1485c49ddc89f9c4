"""Draws features from a Gaussian kernel density over the reference's principal components."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cbctt.solver.errors import InputError
from cbctt.solver.generator.features import Features

MAX_TRIES = 20_000
_BATCH = 50
_BEYOND_LIMITS = 2**40


class FeatureDensity:
    def __init__(self, reference: Sequence[Features]) -> None:
        # Real instances differ in size by orders of magnitude. On a linear scale the few with
        # thousands of curricula would set the kernel's width for all.
        self._points = np.log1p(reference)
        size = len(self._points)
        varies = np.ptp(self._points, axis=0) > 0
        spread = np.where(varies, self._points.std(axis=0, ddof=1), 1)
        scaled = (self._points - self._points.mean(axis=0)) / spread
        _, singular_values, axes = np.linalg.svd(scaled, full_matrices=False)
        deviations = singular_values / np.sqrt(size - 1)
        has_variance = deviations > 1e-9
        deviations, axes = deviations[has_variance], axes[has_variance]
        self.bandwidth = float(size ** (-1 / (len(axes) + 4)))
        """Scott's rule: the kernel's width along a component, in that component's deviations."""
        # Rotating the noise onto the axes and back cancels their signs, which differ between
        # builds of LAPACK.
        self._kernel = (axes.T * (self.bandwidth * deviations)) @ axes * spread
        # A figure may be 0 only if it is in some reference instance.
        self._least = np.minimum(1, np.min(reference, axis=0))

    def sample(self, rng: np.random.Generator, size: int) -> NDArray[np.float64]:
        """Rows of features as the density gives them: neither rounded nor checked."""
        centres = self._points[rng.integers(len(self._points), size=size)]
        return np.asarray(np.expm1(centres + rng.standard_normal(centres.shape) @ self._kernel))

    def draw(self, rng: np.random.Generator) -> Features:
        """The first rounded sample that is consistent and not overfull."""
        for _ in range(MAX_TRIES // _BATCH):
            rows = np.rint(self.sample(rng, _BATCH).clip(max=_BEYOND_LIMITS)).astype(np.int64)
            for row in rows[(rows >= self._least).all(axis=1)].tolist():
                features = Features(*row)
                if features.is_consistent and not features.is_overfull:
                    return features
        raise InputError(
            f"none of {MAX_TRIES:,} draws gave features that a timetable could have; "
            "add reference instances whose lectures fit in their rooms and periods"
        )
