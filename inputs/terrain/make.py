"""Writes the example terrains beside this file. They are made up: sums of waves with fixed random phases."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

HERE = Path(__file__).parent
Field = NDArray[np.float64]


def roughness(x: Field, y: Field, wavelength: float, seed: int) -> Field:
    """Hills of about unit height, with smaller ones on them."""
    random = np.random.default_rng(seed)
    height = np.zeros_like(x)
    for scale in np.geomspace(1, 1 / 8, 40):
        heading, phase = random.uniform(0, 2 * np.pi, 2)
        along = x * np.cos(heading) + y * np.sin(heading)
        height += scale**1.2 * np.sin(2 * np.pi * along / (wavelength * scale) + phase)
    height /= height.std()
    return height


def centres(columns: int, rows: int, pixel: float) -> list[Field]:
    """With the northern row first."""
    return np.meshgrid(pixel * (np.arange(columns) + 0.5), pixel * (np.arange(rows)[::-1] + 0.5))


def hills() -> None:
    x, y = centres(120, 80, 1.0)
    z = roughness(x, y, 60.0, seed=4) - 0.03 * x
    Image.fromarray(np.round(65535 * (z - z.min()) / np.ptp(z)).astype(np.uint16)).save(HERE / "hills.png")


def valley() -> None:
    x, y = centres(120, 60, 25.0)
    across = y - 750 - 230 * np.sin(x / 330) * np.clip((x - 500) / 900, 0, 1)
    width = 330 - 190 * np.exp(-((x - 700) / 220) ** 2) + 330 * np.clip((x - 1900) / 1100, 0, 1)
    sides = 1 - np.exp(-((across / width) ** 2))
    z = 1840 - 0.015 * x + (110 - 0.02 * x) * sides + (0.8 + 7 * sides) * roughness(x, y, 900.0, seed=1)
    header = "ncols 120\nnrows 60\nxllcorner 412000\nyllcorner 5136000\ncellsize 25\nNODATA_value -9999"
    np.savetxt(HERE / "valley.asc", z, fmt="%.1f", header=header, comments="")


hills()
valley()
