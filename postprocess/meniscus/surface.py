"""A smooth surface around the particles of an SPH run. Lengths here are in spacings, from the tank's origin."""

import itertools

import numpy as np
from numpy.typing import NDArray

from .contour import contour, smoothed
from .frames import Array, Mesh, Particles
from .tank import Tank

Field = NDArray[np.float32]

BLUR = 0.7  # the standard deviation of a particle's blob
MARGIN = 3.0  # beyond this a blob is nothing
MOST_NODES = 2e7


def liquid_surface(particles: Particles, tank: Tank, terrain: Mesh | None = None) -> Mesh:
    """A closed mesh that faces outward. It meets the walls, and dips just under the ground."""
    points, size = (particles.points - tank.origin) / tank.spacing, tank.size / tank.spacing
    if len(points) == 0:
        return Mesh(particles.time, np.empty((0, 3)), np.empty((0, 3), dtype=np.int64), {}, {})
    low, high = np.floor(points.min(axis=0) - 2 * MARGIN), points.max(axis=0) + 2 * MARGIN
    step = max(0.5, float(np.prod(high - low) / MOST_NODES) ** (1 / 3))
    axes = [np.arange(first + step / 2, last + step, step) for first, last in zip(low, high)]
    x, y, z = np.meshgrid(*axes, indexing="ij", sparse=True)
    room = [x, y, z, size[0] - x, size[1] - y, size[2] - z]  # distances to the solids
    if terrain is not None:
        room.append(z + 0.5 - _ground(terrain, tank, x, y))
        points = _with_images(points, 2, _ground(terrain, tank, points[:, 0], points[:, 1]))
    for axis, side in itertools.product(range(3), (0, 1)):
        points = _with_images(points, axis, np.full(len(points), side * size[axis]))

    colour = _blurred(_deposited(points, axes, step), BLUR / step)
    peak = _nearby_peak(colour, step)
    field = colour - peak * (0.7 - 0.2 * peak)  # the bulk ends at a half; films and spray nearer their own peak
    for distance in room:
        np.minimum(field, 2 * distance, out=field, casting="same_kind")
    vertices, triangles = contour(np.pad(field, 1, constant_values=-1))
    thickness = np.pad(peak, 1)[tuple(vertices.astype(int).T)]
    share = np.clip(4 * (thickness - 0.2), 0, 1)  # smoothing would shrivel spray
    vertices += share[:, None] * (smoothed(vertices, triangles, rounds=25) - vertices)
    vertices = low + step * (vertices - 0.5)
    return Mesh(particles.time, tank.origin + tank.spacing * np.clip(vertices, 0, size), triangles, {}, {})


def _ground(terrain: Mesh, tank: Tank, x: Array, y: Array) -> Array:
    """The height of the nearest vertex of the terrain, whose vertices form rows from west to east."""
    columns = len(np.unique(terrain.points[:, 0]))
    heights = (terrain.points[:, 2].reshape(-1, columns).T - tank.origin[2]) / tank.spacing
    i, j = (np.rint(np.clip(along * tank.spacing / length, 0, 1) * (count - 1)).astype(int)
            for along, length, count in zip((x, y), tank.size, heights.shape))
    return np.asarray(heights[i, j])


def _with_images(points: Array, axis: int, mirror: Array) -> Array:
    """Adds the mirror images of the points that are near a solid, so that the liquid does not seem to end there."""
    near = abs(points[:, axis] - mirror) < MARGIN
    images = points[near]
    images[:, axis] = 2 * mirror[near] - images[:, axis]
    return np.concatenate([points, images])


def _deposited(points: Array, axes: list[Array], step: float) -> Field:
    """The particles in a unit volume, each shared linearly between the eight nodes around it."""
    shape = tuple(len(along) for along in axes)
    within, nodes = np.modf(np.clip((points - [along[0] for along in axes]) / step, 0, np.array(shape) - 1.001))
    field = np.zeros(shape, dtype=np.float32)
    for corner in itertools.product((0, 1), repeat=3):
        shares = np.where(corner, within, 1 - within).prod(axis=1)
        np.add.at(field, tuple((nodes.astype(int) + corner).T), shares / step**3)
    return field


def _blurred(field: Field, deviation: float) -> Field:
    offsets = np.arange(-round(3 * deviation), round(3 * deviation) + 1)
    weights = np.exp(-0.5 * (offsets / deviation) ** 2)
    for axis in range(3):
        total = np.zeros_like(field)
        for offset, weight in zip(offsets, weights / weights.sum()):
            total += float(weight) * np.roll(field, offset, axis)
        field = total
    return field


def _nearby_peak(colour: Field, step: float) -> Field:
    """1 in and near the bulk, and less around thin liquid."""
    peak = colour
    for axis, _ in itertools.product(range(3), range(round(1.5 / step))):
        peak = np.maximum(peak, np.maximum(np.roll(peak, 1, axis), np.roll(peak, -1, axis)))
    return np.asarray(np.clip(_blurred(peak, 0.5 / step), 0.15, 1))
