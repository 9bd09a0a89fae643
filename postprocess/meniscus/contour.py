"""The mesh where a field on a grid changes sign, by surface nets (Gibson 1998)."""

import numpy as np
from numpy.typing import NDArray

from .frames import Array

Indices = NDArray[np.int64]


def contour(field: NDArray[np.float32]) -> tuple[Array, Indices]:
    """Points, in the grid's indices, and triangles that face the negative side. The field's rim must be negative."""
    crossings, quads = (np.concatenate(parts) for parts in zip(*(_crossings(field, axis) for axis in range(3))))
    cells, corners = np.unique(quads, return_inverse=True)
    points = _means(corners.ravel(), np.repeat(crossings, 4, axis=0), len(cells))
    return points, corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def smoothed(points: Array, triangles: Indices, rounds: int) -> Array:
    """Takes out ripples without shrinking the whole (Taubin 1995)."""
    starts, ends = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    for share in (0.63, -0.66) * rounds:
        points = points + share * (_means(starts, points[ends], len(points)) - points)
    return points


def _crossings(field: NDArray[np.float32], axis: int) -> tuple[Array, Indices]:
    """Where the grid's edges along an axis cross zero, and the four cells around each such edge."""
    along, across, beyond = np.roll(np.eye(3, dtype=int), -axis, axis=0)
    nodes = np.argwhere(np.diff(field > 0, axis=axis))
    low, high = field[tuple(nodes.T)], field[tuple((nodes + along).T)]
    around = [np.ravel_multi_index(tuple((nodes - back).T), field.shape)
              for back in (across + beyond, beyond, 0, across)]
    cells = np.stack(around, axis=1)
    places: Array = nodes.astype(np.float64) + np.outer(low / (low - high), along)
    return places, np.where((low > 0)[:, None], cells, cells[:, ::-1])


def _means(groups: Indices, vectors: Array, count: int) -> Array:
    sums = np.stack([np.bincount(groups, component, count) for component in vectors.T], axis=1)
    return np.asarray(sums / np.bincount(groups, minlength=count)[:, None])
