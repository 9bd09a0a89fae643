"""Published measurements, for the membrane and the SPH model."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from math import sqrt

import numpy as np

from meniscus.frames import Frame, Particles

from .bench import Bench, StudyError
from .cases import MM, tank
from .exact import WATER, Liquid
from .findings import Findings, percent


@dataclass(frozen=True)
class Impact:
    diameter: float
    speed: float
    spread: float  # at its widest, in diameters
    contact_time: float


# Može et al., Data in Brief 61, 111697 (2025): means of five drops on their surface D50, whose angle is 160°.
SLOW = Impact(2.456 * MM, 0.5242, 1.560, 11.4e-3)
FAST = Impact(2.506 * MM, 0.9683, 2.024, 11.9e-3)
THEIR_WATER = Liquid(density=997.24, viscosity=0.9439e-3, surface_tension=0.07246)

# Martin and Moyce, Phil. Trans. R. Soc. A 244, 312 (1952), figure 3, as digitised by the PySPH authors: the front of a
# column of width a and height 2 a. The times are in units of sqrt(a / 2 g), and the distances in widths.
COLUMN_WIDTH = 57.15 * MM
COLUMN_TIMES = np.array([0.832, 1.219, 1.997, 2.547, 3.345, 4.034, 4.418, 5.091])
COLUMN_FRONTS = np.array([1.217, 1.474, 2.292, 2.995, 4.134, 4.944, 5.881, 6.980])


def shed_particles(frame: Frame, spacing: float) -> int:
    """Those outside the largest piece, where a piece fills cubes of 1.5 spacings that touch."""
    assert isinstance(frame, Particles)
    unvisited = Counter((int(i), int(j), int(k)) for i, j, k in np.floor(frame.points / (1.5 * spacing)))
    sizes = []
    while unvisited:
        piece = [unvisited.popitem()]
        for (i, j, k), _ in piece:
            around = product((i - 1, i, i + 1), (j - 1, j, j + 1), (k - 1, k, k + 1))
            piece += [(cube, unvisited.pop(cube)) for cube in around if cube in unvisited]
        sizes.append(sum(count for _, count in piece))
    return sum(sizes) - max(sizes)


def bounce(bench: Bench, model: str, cells: int, impacts: tuple[Impact, ...]) -> Findings:
    is_sph = model == "sph"
    findings = Findings("speed, m/s", "measured spread", "error", "measured contact, ms", "error",
                        *["particles shed"] * is_sph)
    widths, heights = findings.panels("The width and the lowest point of a bouncing drop, with the measurements",
                                      ("ms since contact", "width in diameters"),
                                      ("ms since contact", "lowest point in radii"))
    for impact in impacts:
        radius = impact.diameter / 2
        drop = {"center": [3 * radius, 3 * radius, 1.1 * radius], "radius": radius, "velocity": [0, 0, -impact.speed]}
        case = tank(model, THEIR_WATER, [6 * radius, 6 * radius, 8 * radius], radius / cells, {"drop": drop},
                    floor={"contact_angle": 160})
        run = bench.run(case | {"time": {"end": 16e-3}, "output": {"every": 1e-3 if is_sph else "never"}})
        table = run.diagnostics
        shed = [max(shed_particles(frame, radius / cells) for frame in run.series("particles"))] if is_sph else []
        touching = table["time"][table["min_z"] < (radius / cells if is_sph else radius / 20)]
        if len(touching) == 0 or touching[-1] == table["time"][-1]:
            raise StudyError(f"the drop of {impact.speed} m/s does not bounce")
        time, width = table["time"] - touching[0], (table["max_x"] - table["min_x"]) / impact.diameter
        spread = width[time < 2 / 3 * impact.contact_time].max() / impact.spread - 1
        contact = np.ptp(touching) / impact.contact_time - 1
        findings.add_row(f"{impact.speed:.2f}", f"{impact.spread:.2f}", percent(spread),
                         f"{impact.contact_time / 1e-3:.1f}", percent(contact), *shed)
        findings.require(f"the count of particles shed at {impact.speed} m/s", sum(shed), 0)
        findings.require(f"the spread at {impact.speed} m/s", spread, 0.1 if is_sph else 0.12)
        findings.require(f"the contact time at {impact.speed} m/s", contact, 0.2)
        (line,) = widths.plot(time / 1e-3, width, label=f"{impact.speed:.2f} m/s")
        widths.axhline(impact.spread, color=line.get_color(), linestyle=":")
        heights.plot(time / 1e-3, table["min_z"] / radius, color=line.get_color())
        heights.axvline(impact.contact_time / 1e-3, color=line.get_color(), linestyle=":")
    return findings


def column(bench: Bench, model: str, sizes: tuple[int, ...]) -> Findings:
    a = COLUMN_WIDTH
    unit = sqrt(a / (2 * WATER.gravity))
    findings = Findings("cells across the column", "mean lead of the front", "greatest lead")
    (panel,) = findings.panels("The front of a collapsing column", ("t √(2g / a)", "front over a"))
    for cells in sizes:
        case = tank(model, WATER, [10 * a, a / 2, 3 * a], a / cells,
                    {"box": {"min": [0, 0, 0], "max": [a, a / 2, 2 * a]}})
        table = bench.run(case | {"time": {"end": COLUMN_TIMES[-1] * unit}}).diagnostics
        time, front = table["time"] / unit, table["max_x"] / a
        leads = np.interp(COLUMN_TIMES, time, front) / COLUMN_FRONTS - 1
        findings.add_row(cells, percent(leads.mean()), percent(leads.max()))
        panel.plot(time, front, label=f"{cells} cells")
    panel.plot(COLUMN_TIMES, COLUMN_FRONTS, "ko", label="Martin and Moyce")
    findings.require("the front", leads.mean(), 0.2)
    return findings
