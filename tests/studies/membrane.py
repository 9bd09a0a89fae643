"""The membrane model against exact solutions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import acosh, cos, pi, radians

import numpy as np

from . import cases, exact
from .bench import Bench, Case, StudyError
from .cases import MM, WEIGHTLESS, Oscillation, tank, volume_drift
from .exact import WATER
from .findings import Findings, order, percent, plot_convergence

TANK_AREA = (10 * MM) ** 2
THIN = replace(WEIGHTLESS, viscosity=1e-4)
THREAD_RADIUS = 0.5 * MM
SETTLED = {"time": {"end": 0, "settle": True}}


def ball_on_water(density: float, degrees: float, cells: int) -> Case:
    level = 5.07 * MM
    ball = {"name": "ball", "shape": {"sphere": {"radius": MM}}, "density": density, "contact_angle": degrees,
            "position": [5 * MM, 5 * MM, level - MM * cos(radians(degrees))]}
    pool = tank("membrane", WATER, [10 * MM, 10 * MM, 8 * MM], MM / cells, {"pool": {"level": level}})
    return pool | {"bodies": [ball]} | SETTLED


def sphere(bench: Bench) -> Findings:
    sizes = (2, 4, 8)
    findings = Findings("density, g/cm³", "angle", "exact height, mm", *(f"{n} cells to the radius" for n in sizes))
    (panel,) = findings.panels("Heights of floating spheres on the exact curves", ("density [g/cm³]", "height [mm]"))
    for degrees, density in ((60, 100), (90, 400), (120, 7900), (150, 6800)):
        densities, heights = exact.floating_spheres(WATER, MM, radians(degrees), TANK_AREA)
        wanted = float(np.interp(density, densities, heights))
        runs = [bench.run(ball_on_water(density, degrees, cells)) for cells in sizes]
        found = [run.bodies["ball"]["z"][-1] - run.diagnostics["volume"][-1] / TANK_AREA for run in runs]
        findings.add_row(density / 1000, f"{degrees}°", f"{wanted / MM:.3f}".replace("-", "−"),
                         *(percent((height - wanted) / MM, 2) for height in found))
        findings.require(f"the height at {degrees}°", (found[-1] - wanted) / MM, 0.01)
        (line,) = panel.plot(densities[densities > 0] / 1000, heights[densities > 0] / MM, label=f"{degrees}°")
        panel.plot(density / 1000, found[-1] / MM, "o", color=line.get_color())
    return findings


def sinking(bench: Bench) -> Findings:
    greatest = exact.floating_spheres(WATER, MM, radians(120), TANK_AREA)[0][-1]
    floats, sinks = 0.95, 1.05
    for _ in range(5):
        share = (floats + sinks) / 2
        height = bench.run(ball_on_water(share * greatest, 120, 4)).bodies["ball"]["z"][-1]
        floats, sinks = (share, sinks) if height > 2 * MM else (floats, share)
    findings = Findings("exact limit, g/cm³", "heaviest that floats", "lightest that sinks")
    findings.add_row(f"{greatest / 1000:.2f}", percent(floats - 1), percent(sinks - 1))
    findings.require("the greatest density", max(1 - floats, sinks - 1), 0.02)
    return findings


def sessile(bench: Bench) -> Findings:
    sizes = (4, 8, 16)
    findings = Findings("angle", "exact height, mm", *(f"{n} cells to the radius" for n in sizes))
    for degrees in (30, 60, 120, 150):
        wanted = exact.sessile_height(WATER, 2 / 3 * pi * (1.5 * MM) ** 3, radians(degrees))
        runs = [bench.run(cases.sessile_drop("membrane", WATER, cells, degrees) | SETTLED) for cells in sizes]
        errors = [run.diagnostics["max_z"][-1] / wanted - 1 for run in runs]
        findings.add_row(f"{degrees}°", f"{wanted / MM:.3f}", *(percent(error, 2) for error in errors))
        findings.require(f"the height at {degrees}°", errors[-1], 0.01)
    return findings


def refine(bench: Bench, size: str, make: Callable[[int], Oscillation], levels: Sequence[tuple[int, int]]) -> Findings:
    """Runs an oscillation at each pair of cells and steps in a period, and the middle one with automatic steps too."""
    findings = Findings(size, "steps in a period", "frequency", "excess loss in a period", "drift of the volume")
    trace, slopes = findings.panels("The surface in time, and the error at each resolution",
                                    ("periods", "height over the amplitude"), (size, "error of the frequency"))
    errors = []
    for cells, steps in (*levels, (levels[1][0], None)):
        swing = make(cells)
        run = bench.run(swing.three_periods(steps))
        frequency, loss = swing.errors(run)
        findings.add_row(cells, steps or f"{run.summary['steps'] / 3:.0f}, automatic", percent(frequency, 2),
                         percent(loss, 2), f"{volume_drift(run):.0e}")
        errors.append(frequency)
    time, top = run.probes["time"], run.probes["top"]
    wanted = np.exp(swing.rate * time).real
    amplitude, rest = np.polyfit(wanted, top, 1)
    trace.plot(time / swing.period, wanted, "k", linewidth=1, label="exact")
    trace.plot(time / swing.period, (top - rest) / amplitude, ".", markersize=4, label="automatic steps")
    trace.set_ylim(-1.1, 1.6)
    sizes = [cells for cells, _ in levels]
    plot_convergence(slopes, sizes, {"computed": errors[:-1]}, 2)
    findings.remarks.append(f"The frequency converges at order {order(sizes, errors[:-1]):.1f}.")
    findings.require("the finest frequency", errors[-2], 0.005)
    findings.require("the frequency with automatic steps", errors[-1], 0.015)
    return findings


def wave(bench: Bench) -> Findings:
    return refine(bench, "cells to a side", cases.standing_wave, ((8, 20), (16, 40), (32, 80)))


def drop(bench: Bench) -> Findings:
    return refine(bench, "cells to the radius", lambda cells: cases.swinging_drop("membrane", cells, 0.02 * MM),
                  ((4, 30), (8, 60), (12, 90)))


def thread(wavelength: float, halves: int, duration: float) -> Case:
    """So many half waves, of a length in radii, for a time in units of the inverse growth rate."""
    radius = THREAD_RADIUS
    shape = {"center": [2.5 * radius] * 2, "radius": radius, "wave": {"amplitude": 0.03 * radius, "mode": halves}}
    case = tank("membrane", THIN, [5 * radius, 5 * radius, halves * wavelength * radius / 2], radius / 8,
                {"jet": shape})
    return case | {"time": {"end": duration / exact.jet_rate(THIN, radius, 2 * pi / wavelength)}}


def jet(bench: Bench) -> Findings:
    """From rest, the speeds go as sinh(s t). Their ratio at the times 2 T and T is then 2 cosh(s T)."""
    findings = Findings("wavelength, radii", "exact rate, 1/s", "error")
    (panel,) = findings.panels("Growth rates on Rayleigh's curve", ("k R", "growth rate [1/s]"))
    wavenumbers = np.linspace(0, 1, 200)
    panel.plot(wavenumbers, [exact.jet_rate(THIN, THREAD_RADIUS, x) for x in wavenumbers], "k", label="Rayleigh")
    measured = {}
    for wavelength in (7, 9, 14):
        wanted = exact.jet_rate(THIN, THREAD_RADIUS, 2 * pi / wavelength)
        table = bench.run(thread(wavelength, 1, 2)).diagnostics
        early, late = np.interp([1 / wanted, 2 / wanted], table["time"], np.sqrt(table["kinetic_energy"]))
        error = acosh(late / early / 2) - 1
        measured[2 * pi / wavelength] = (1 + error) * wanted
        findings.add_row(wavelength, f"{wanted:.1f}", percent(error))
        findings.require(f"the rate at {wavelength} radii", error, 0.05)
    panel.plot(list(measured), list(measured.values()), "o", label="computed")

    run = bench.run(thread(9, 2, 4.4))
    apart = run.diagnostics["time"][run.diagnostics["pieces"] > 1]
    if len(apart) == 0:
        raise StudyError("the thread does not break")
    findings.remarks.append(f"A whole wave of 9 radii pinches off at {apart[0] / 1e-3:.1f} ms, and keeps its volume to "
                            f"{volume_drift(run):.0e}.")
    findings.require("the volume", volume_drift(run), 1e-3)
    return findings
