"""Moving contact lines of the membrane model, against Cox's law and published rebounds."""

from dataclasses import dataclass
from math import cos, e, pi, radians, sqrt

import numpy as np

from .bench import Bench, StudyError
from .cases import MM, tank
from .exact import Liquid
from .findings import Findings, percent

OIL = Liquid(density=960.0, viscosity=0.96, surface_tension=0.0208, gravity=0.0)


def cox_course(degrees: float, length: float, radii: tuple[float, float]) -> float:
    """The time in which a cap with the volume of a hemisphere of 1 mm spreads between two radii.

    Its outer length is R / 2e^2 (Hocking 1983), and the gas has no viscosity.
    """
    apparent = np.linspace(radians(degrees) + 1e-6, pi / 2, 4000)
    slope = (apparent - np.sin(apparent) * np.cos(apparent)) / (2 * np.sin(apparent))
    drive = np.cumsum(slope) * (apparent[1] - apparent[0])
    half = np.tan(apparent / 2)
    base = MM * np.cbrt(4 / (half * (3 + half**2)))
    radius = np.linspace(*radii, 400)
    slowness = np.log(radius / (2 * e * e * length)) / np.interp(radius, base[::-1], drive[::-1])
    return float(OIL.viscosity / OIL.surface_tension * slowness.mean() * (radii[1] - radii[0]))


def spreading(bench: Bench) -> Findings:
    sizes, radii = (5, 10, 20), (1.25 * MM, 1.45 * MM)
    findings = Findings("angle", "microscopic length", "Cox's time, s", *(f"{n} cells to the radius" for n in sizes))
    (panel,) = findings.panels("The radius of a spreading drop on three grids", ("s", "mm"))
    for degrees, length, name in ((10, 1e-9, "1 nm"), (35, 1e-6, "1 µm")):
        wanted, errors = cox_course(degrees, length, radii), []
        for cells in sizes:
            case = tank("membrane", OIL, [1.8 * MM, 1.8 * MM, 1.2 * MM], MM / cells,
                        {"drop": {"center": [0, 0, 0], "radius": MM}},
                        floor={"slip": False, "contact_angle": degrees, "microscopic_length": length})
            table = bench.run(case | {"time": {"end": 1.25 * cox_course(degrees, length, (MM, radii[1]))}}).diagnostics
            # The walls meet the drop squarely, so only the floor's wet area has energy.
            base = (table["surface_area"] - table["surface_energy"] / OIL.surface_tension) / cos(radians(degrees))
            radius = np.sqrt(4 * base / pi)
            errors.append(float(np.ptp(np.interp(radii, radius, table["time"]))) / wanted - 1)
            panel.plot(table["time"], radius / MM, label=f"{degrees}°, {cells} cells")
        findings.add_row(f"{degrees}°", name, f"{wanted:.3f}", *map(percent, errors))
        findings.require(f"the time at {degrees}°", errors[-1], 0.08)
        findings.require(f"the change with the grid at {degrees}°", errors[-1] - errors[-2], 0.025)
    return findings


@dataclass(frozen=True)
class Rebound:
    weber: float
    ohnesorge: float
    restitution: float
    contact_time: float  # in units of sqrt(rho R^3 / sigma)


# Gabbard et al., "Drop rebound at low Weber number" (2025), figure 5: their simulations with a film of air.
REBOUNDS = (Rebound(0.1931, 0.0304, 0.8313, 2.711), Rebound(0.7197, 0.7594, 0.2226, 2.770))


def rebound(bench: Bench) -> Findings:
    radius, density, tension, sizes = 0.203 * MM, 960.0, 0.0205, (8, 16)
    tick = sqrt(density * radius**3 / tension)
    findings = Findings("We", "Oh", "their restitution", *(f"{n} cells" for n in sizes), "their contact time",
                        *(f"{n} cells" for n in sizes))
    (panel,) = findings.panels("The height of a drop that rebounds", ("capillary times", "centre, in radii"))
    for theirs in REBOUNDS:
        liquid = Liquid(density, viscosity=theirs.ohnesorge * sqrt(density * tension * radius), surface_tension=tension)
        speed = sqrt(theirs.weber * tension / (density * radius))
        restitutions, contacts = [], []
        for cells in sizes:
            drop = {"center": [0, 0, 1.05 * radius], "radius": radius, "velocity": [0, 0, -speed]}
            case = tank("membrane", liquid, [1.75 * radius, 1.75 * radius, 3.5 * radius], radius / cells,
                        {"drop": drop}, floor={"contact_angle": 180})
            table = bench.run(case | {"time": {"end": 4.4 * tick}}).diagnostics
            time, height = table["time"], table["com_z"]
            near = time[table["min_z"] < 0.02 * radius]
            if near[-1] >= time[-5]:
                raise StudyError(f"the drop at Oh = {theirs.ohnesorge} does not leave the floor")
            leaving = (height[-1] - height[-5]) / (time[-1] - time[-5])
            restitutions.append(sqrt(leaving**2 + 2 * liquid.gravity * (height[-3] - 1.02 * radius)) / speed)
            contacts.append(float(np.ptp(near)) / tick)
            panel.plot(time / tick, height / radius, label=f"Oh = {theirs.ohnesorge:.2f}, {cells} cells")
        findings.add_row(f"{theirs.weber:.2f}", f"{theirs.ohnesorge:.2f}", f"{theirs.restitution:.3f}",
                         *(f"{value:.3f}" for value in restitutions), f"{theirs.contact_time:.2f}",
                         *(f"{value:.2f}" for value in contacts))
        findings.require(f"the change with the grid at Oh = {theirs.ohnesorge}", float(np.ptp(restitutions)), 0.02)
        findings.require(f"the restitution at Oh = {theirs.ohnesorge}", restitutions[-1] - theirs.restitution, 0.035)
        findings.require(f"the contact time at Oh = {theirs.ohnesorge}", contacts[-1] / theirs.contact_time - 1, 0.08)
    return findings
