"""Write a torus as a binary STL file, for mesh_benchmark: torus.py TRIANGLES FILE."""

import sys

import numpy as np

around = round((int(sys.argv[1]) / 8) ** 0.5)
u, v = np.meshgrid(*(np.linspace(0, 2 * np.pi, n, endpoint=False) for n in (4 * around, around)))
a = np.stack([(4 + np.cos(v)) * np.cos(u), (4 + np.cos(v)) * np.sin(u), np.sin(v)], axis=-1)
b, c, d = np.roll(a, 1, axis=1), np.roll(a, (1, 1), axis=(0, 1)), np.roll(a, 1, axis=0)
facets = np.zeros(8 * around**2, dtype=[("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
facets["corners"] = np.stack([a, b, c, a, c, d], axis=-2).reshape(-1, 3, 3)
with open(sys.argv[2], "wb") as file:
    file.write(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())
