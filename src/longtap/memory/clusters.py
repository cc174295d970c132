"""Spherical k-means, for the cells of the index."""

import numpy as np
from numpy.typing import NDArray

type Vectors = NDArray[np.float32]
ROUNDS = 6
SAMPLES_PER_CENTRE = 32
_ROWS_AT_ONCE = 4096


def unit(vectors: Vectors) -> Vectors:
    """Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths, lengths, 1), np.float32)


def nearest(points: NDArray[np.int8] | Vectors, centres: Vectors) -> NDArray[np.intp]:
    parts = (points[at : at + _ROWS_AT_ONCE] for at in range(0, len(points), _ROWS_AT_ONCE))
    return np.concatenate([(part.astype(np.float32) @ centres.T).argmax(axis=1) for part in parts])


def find_centres(points: NDArray[np.int8], count: int) -> Vectors:
    chosen = np.random.default_rng(0).permutation(len(points))[: count * SAMPLES_PER_CENTRE]
    sample = unit(points[chosen].astype(np.float32))
    centres = sample[:count]
    for _ in range(ROUNDS):
        # Each centre counts itself in, so that one with no points stays where it is.
        sums = centres.copy()
        np.add.at(sums, nearest(sample, centres), sample)
        centres = unit(sums)
    return centres
