#!/usr/bin/python3
"""Writes leaf.obj and boat.obj beside this file: thin curved shells, in millimetres."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
# A shell's middle surface, from the share of the way out to its rim and the angle about its centre.
Surface = Callable[[float, float], Points]

RINGS, SPOKES = 8, 48


def leaf(out: float, angle: float) -> Points:
    """24 by 12 mm, pointed towards +x, and curled up at the sides."""
    x = 12 * out * np.cos(angle)
    y = 6 * out * np.sin(angle) * (1 - 0.25 * np.cos(angle)) * (1 - 0.4 * np.cos(angle) ** 2)
    return np.array([x, y, x * x / 160 + y * y / 40])


def boat(out: float, angle: float) -> Points:
    """26 by 12 mm and 6 mm deep, with a full bilge and its bow towards +x."""
    bilge = (np.sin(out * np.pi / 2) ** 2.6 + np.cos(out * np.pi / 2) ** 2.6) ** (-1 / 2.6)
    width, depth = bilge * np.sin(out * np.pi / 2), bilge * np.cos(out * np.pi / 2)
    return np.array([13 * width * np.cos(angle), 6 * width * np.sin(angle) * (1 - 0.25 * np.cos(angle)), -6 * depth])


def write_shell(path: Path, surface: Surface, thickness: float) -> None:
    middle = np.array([surface(0, 0)] + [surface(ring / RINGS, 2 * np.pi * spoke / SPOKES)
                                         for ring in range(1, RINGS + 1) for spoke in range(SPOKES)])

    def at(ring: int, spoke: int) -> int:
        return 1 + (ring - 1) * SPOKES + spoke % SPOKES if ring > 0 else 0

    top = [(at(r, s), at(r + 1, s), at(r + 1, s + 1)) for r in range(RINGS) for s in range(SPOKES)]
    top += [(at(r, s), at(r + 1, s + 1), at(r, s + 1)) for r in range(1, RINGS) for s in range(SPOKES)]
    normals = np.zeros_like(middle)
    for a, b, c in top:
        normals[[a, b, c]] += np.cross(middle[b] - middle[a], middle[c] - middle[a])
    offsets = thickness / 2 * normals / np.linalg.norm(normals, axis=1, keepdims=True)

    under = len(middle)
    faces: list[tuple[int, ...]] = [*top, *((c + under, b + under, a + under) for a, b, c in top)]
    faces += [(at(RINGS, s + 1), at(RINGS, s), at(RINGS, s) + under, at(RINGS, s + 1) + under) for s in range(SPOKES)]
    lines = [f"# Written by {Path(__file__).name}, in mm."]
    lines += [f"v {x:.3f} {y:.3f} {z:.3f}" for x, y, z in np.vstack([middle + offsets, middle - offsets])]
    lines += ["f " + " ".join(str(corner + 1) for corner in face) for face in faces]
    path.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_shell(Path(__file__).with_name("leaf.obj"), leaf, 0.4)
    write_shell(Path(__file__).with_name("boat.obj"), boat, 0.5)
