"""The few statistical measures that the analysis needs."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

Z_95 = 1.959964
SHUFFLES = 2_000


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the normal one, it stays honest at 0 and at 1."""
    spread = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    low, high = ((successes + Z_95**2 / 2 + side * spread) / (trials + Z_95**2) for side in (-1, 1))
    return max(0.0, low), min(1.0, high)


def entropy(distributions: Array) -> Array:
    """Returns the entropy in bits, along the last axis."""
    logarithms = np.log2(distributions, out=np.zeros_like(distributions), where=distributions > 0)
    return np.asarray(-(distributions * logarithms).sum(-1))


def jensen_shannon(first: Array, second: Array) -> Array:
    """The divergence in bits, from 0 to 1, along the last axis."""
    return np.asarray(np.clip(entropy((first + second) / 2) - (entropy(first) + entropy(second)) / 2, 0, 1))


def scale_to_plane(dissimilarities: Array) -> Array:
    """Classical multidimensional scaling: points, (count, 2), whose distances are close to the given ones."""
    centring = np.eye(len(dissimilarities)) - 1 / len(dissimilarities)
    values, vectors = np.linalg.eigh(-centring @ dissimilarities**2 @ centring / 2)
    points = (vectors * np.sqrt(values.clip(0)))[:, ::-1][:, :2]
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))


def chance_of_excess(first: Sequence[float], second: Sequence[float]) -> float:
    """How often a shuffle of the two samples puts the first one's mean at least as far above the second's."""
    pooled, random = np.array([*first, *second], dtype=float), np.random.default_rng(0)
    as_high = sum(random.permutation(pooled)[: len(first)].sum() >= sum(first) - 1e-9 for _ in range(SHUFFLES))
    return float(as_high + 1) / (SHUFFLES + 1)
