"""Round menisci of the Young-Laplace equation, in SI and radians."""

from collections.abc import Iterator
from math import pi, sqrt

import numpy as np

from meniscus.frames import Array

from .exact import Liquid


def outlines(start: float, way: int, bend: Array, weight: float, step: float, steps: int) -> Iterator[Array]:
    """Rows of r, z, the slope psi and the integral of z dA, step by step along outlines that leave the radius `start`
    level and at z = 0, outward or inward. Their curvatures sum to bend + weight z."""
    def rates(state: Array) -> Array:
        r, z, psi, _ = state
        hoop = np.divide(way * np.sin(psi), r, out=bend / 2, where=r > 0)
        return np.array([way * np.cos(psi), np.sin(psi), bend + weight * z - hoop, 2 * pi * r * z * np.cos(psi)])

    state = np.array([start, 0.0, 0.0, 0.0])[:, None] * np.ones_like(bend)
    for _ in range(steps):
        yield state
        state = state + step * rates(state + step / 2 * rates(state))


def at_first_root(path: Array, gap: Array) -> Array:
    """Each outline's rows where its `gap` first turns positive, or NaN. Both arrays are indexed by the step first."""
    after, each = (gap > 0).argmax(axis=0), np.arange(gap.shape[1])
    share = gap[after, each] / np.where(after > 0, gap[after, each] - gap[after - 1, each], 1.0)
    rows = (1 - share) * path[after, :, each].T + share * path[after - 1, :, each].T
    return np.where(after > 0, rows, np.nan)


def weight_of(liquid: Liquid) -> float:
    return liquid.density * liquid.gravity / liquid.surface_tension


def rise_in_tube(liquid: Liquid, radius: float, angle: float) -> float:
    """Of the apex, above the level of ambient pressure."""
    weight = weight_of(liquid)
    bend = np.linspace(0.5, 1.0, 400) * 2 * np.cos(angle) / radius
    path = np.array(list(outlines(0.0, 1, bend, weight, radius / 1000, 3000)))
    reach = at_first_root(path, path[:, 2] - (pi / 2 - angle))[0]
    found = np.isfinite(reach)
    return float(np.interp(-radius, -reach[found], bend[found])) / weight


def largest_pendant_drop(liquid: Liquid, radius: float) -> float:
    """The most that hangs from a rim that is narrower than its belly, with or without a neck under the rim."""
    weight = weight_of(liquid)
    bend = np.linspace(1.5, 4.0, 400) * sqrt(weight)
    path = np.array(list(outlines(0.0, 1, bend, -weight, 0.003 / sqrt(weight), 1500)))
    r = path[:, 0]
    has_belly = np.maximum.accumulate(r, axis=0) > radius
    has_neck = np.logical_or.accumulate(has_belly & (r < radius), axis=0)
    _, depth, _, moment = np.hstack([at_first_root(path, np.where(has_belly, radius - r, -radius)),
                                     at_first_root(path, np.where(has_neck, r - radius, -radius))])
    return float(np.nanmax(pi * radius**2 * depth - moment))


def greatest_pull_of_ring(liquid: Liquid, radius: float, wire: float, angle: float, wall: float) -> float:
    """It is the weight of all the liquid above the level of ambient pressure, in a round dish."""
    weight = weight_of(liquid)

    def side(start: float, way: int) -> tuple[Array, Array]:
        """The height of the wire's centre, and the volume under one meniscus and the wet half of the wire beside it."""
        far = np.geomspace(1e-3, 2.0, 2000) / sqrt(weight)
        step = 0.005 / sqrt(weight)
        path = np.array(list(outlines(start, way, weight * far, weight, step, round(abs(radius - start) / step) + 600)))
        gap = way * (path[:, 0] - radius) + wire * np.sin(path[:, 2] + angle)
        is_open = ~np.logical_or.accumulate(path[:, 2] + angle > pi, axis=0)
        has_met = np.logical_or.accumulate(is_open & (gap > 0), axis=0)
        necked = at_first_root(path, np.where(is_open & has_met, -gap, -wire))[:, ::-1]  # it meets the wire once more
        r, z, psi, moment = np.hstack([at_first_root(path, np.where(is_open, gap, -wire)), necked])
        far = np.concatenate([far, far[::-1]])
        centre = far + z - wire * np.cos(psi + angle)
        turn = (psi + angle) + (pi - psi - angle) * (np.arange(50)[:, None] + 0.5) / 50  # from the top of the wire
        under = 2 * pi * (radius - way * wire * np.sin(turn)) * (centre + wire * np.cos(turn)) * -wire * np.cos(turn)
        volume = moment + way * pi * (r**2 - start**2) * far + under.mean(axis=0) * (pi - psi - angle)
        rising = np.isfinite(centre) & (centre >= np.fmax.accumulate(centre))
        return centre[rising], volume[rising]

    (heights, inner), (outer_heights, outer) = side(0.0, 1), side(wall, -1)
    both = inner + np.interp(heights, outer_heights, outer, right=np.nan)
    return liquid.density * liquid.gravity * float(np.nanmax(both))


def bridges(radius: float, volume: float) -> tuple[Array, Array]:
    """Rising gaps up to the longest, and the attraction over the tension, of weightless bridges with a waist between
    two rims. Along one, r sin(psi) - p r^2 / 2 is constant, with p its pressure over the tension."""
    waist = np.linspace(0.97, 0.15, 400) * radius
    root = (np.arange(400)[:, None] + 0.5) / 400
    r = waist + (radius - waist) * root**2
    low, high = -2 * waist / (radius**2 - waist**2), 2 / (radius + waist)
    for _ in range(40):
        pressure = (low + high) / 2
        sine = (waist + pressure * (r**2 - waist**2) / 2) / r
        rise = sine / np.sqrt(1 - sine**2) * 4 * (radius - waist) * root / 400
        too_much = (pi * r**2 * rise).sum(axis=0) > volume
        low, high = np.where(too_much, low, pressure), np.where(too_much, pressure, high)
    gaps = rise.sum(axis=0)
    stable = slice(int(gaps.argmax()) + 1)
    return gaps[stable], (2 * pi * waist - pi * pressure * waist**2)[stable]
