"""The SPH model against exact solutions."""

from dataclasses import replace
from math import pi, radians

import numpy as np

from meniscus import Run
from meniscus.frames import Array

from . import cases, exact
from .bench import Bench
from .cases import MM, WEIGHTLESS, tank
from .exact import WATER
from .findings import Findings, percent

PLAIN = replace(WATER, surface_tension=0.0)
WEIGHT = PLAIN.density * PLAIN.gravity


def late_mean(values: Array) -> float:
    return float(values[2 * len(values) // 3:].mean())


def drop(bench: Bench) -> Findings:
    findings = Findings("particles to the radius", "frequency", "amplitude lost in a period")
    (panel,) = findings.panels("The pole of a swinging drop", ("periods", "pole from its mean [mm]"))
    for particles in (6, 8, 12):
        swing = cases.swinging_drop("sph", particles, 0.1 * MM)
        run = bench.run(swing.three_periods())
        frequency, loss = swing.errors(run)
        findings.add_row(particles, percent(frequency), f"{1 - np.exp(swing.rate.real * swing.period - loss):.0%}")
        time, top = run.probes["time"], run.probes["top"]
        panel.plot(time / swing.period, (top - top.mean()) / MM, label=f"{particles} particles")
    panel.plot(time / swing.period, 0.1 * np.exp(swing.rate * time).real, "k:", label="exact")
    panel.set_ylim(-0.11, 0.19)
    findings.require("the finest frequency", frequency, 0.04)
    return findings


def sessile(bench: Bench) -> Findings:
    liquid = replace(WATER, viscosity=0.05)
    findings = Findings("angle", "exact height, mm", "error")
    for degrees in (30, 60, 120, 150):
        table = bench.run(cases.sessile_drop("sph", liquid, 10, degrees) | {"time": {"end": 0.06}}).diagnostics
        wanted = exact.sessile_height(liquid, table["volume"][-1], radians(degrees))
        error = table["max_z"][-1] / wanted - 1
        findings.add_row(f"{degrees}°", f"{wanted / MM:.3f}", percent(error))
        findings.require(f"the height at {degrees}°", error, 0.08)
    return findings


def pool_errors(bench: Bench) -> tuple[float, float]:
    """Of the pressure 15 particles down, and of the buoyancy of a fixed ball."""
    ball = {"name": "ball", "shape": {"sphere": {"radius": 0.06}}, "position": [0.12, 0.12, 0.1], "lock": "all"}
    case = tank("sph", replace(WATER, viscosity=1.0), [0.24, 0.24, 0.3], 0.01, {"pool": {"level": 0.2}})
    run = bench.run(case | {"bodies": [ball], "probes": [{"name": "deep", "pressure": [0.04, 0.04, 0.05]}],
                            "time": {"end": 0.8}})
    weight = WATER.density * WATER.gravity
    return (late_mean(run.probes["deep"]) / (weight * 0.15) - 1,
            late_mean(run.bodies["ball"]["fz"]) / (weight * 4 / 3 * pi * 0.06**3) - 1)


def laplace_error(bench: Bench, particles: int) -> float:
    centre = [2 * MM] * 3
    case = tank("sph", replace(WEIGHTLESS, viscosity=4e-3), [4 * MM] * 3, MM / particles,
                {"drop": {"center": centre, "radius": MM}})
    run = bench.run(case | {"probes": [{"name": "centre", "pressure": centre}], "time": {"end": 6e-3}})
    return late_mean(run.probes["centre"]) / (2 * WATER.surface_tension / MM) - 1


def duct_error(bench: Bench) -> float:
    """The mean speed in a square duct of side a is 0.03514 g a^2 / nu. A slug that travels far grows a nose and
    leaves the walls, so this one is thick, and moves by a fortieth of its width."""
    liquid, side = replace(WATER, viscosity=5.0, surface_tension=0.0), 10 * MM
    case = tank("sph", liquid, [side, side, 8 * side], side / 10,
                {"box": {"min": [0, 0, side], "max": [side, side, 7 * side]}}, walls={"slip": False})
    table = bench.run(case | {"time": {"end": 0.04}}).diagnostics
    speed = late_mean(-np.diff(table["com_z"]) / np.diff(table["time"]))
    return speed / (0.03514 * liquid.gravity * side**2 * liquid.density / liquid.viscosity) - 1


def forces(bench: Bench) -> Findings:
    pressure, buoyancy = pool_errors(bench)
    findings = Findings("quantity", "against", "error")
    for what, law, error, limit in (
        ("pressure 15 particles down in a pool of 1 Pa s", "ρ g h", pressure, 0.05),
        ("buoyancy of a ball in it, radius 6", "Archimedes", buoyancy, 0.1),
        ("pressure in a drop of 4 mPa s, radius 8", "2σ / R", laplace_error(bench, 8), 0.3),
        ("the same, radius 12", "2σ / R", laplace_error(bench, 12), 0.15),
        ("speed of 5 Pa s in a duct without slip, 10 wide", "Poiseuille", duct_error(bench), 0.15),
    ):
        findings.add_row(what, law, percent(error))
        findings.require(what, error, limit)
    return findings


def still_pool(bench: Bench, **more: object) -> Run:
    """Water 15 spacings deep, in a tank 16 wide."""
    case = tank("sph", PLAIN, [0.32, 0.32, 0.4], 0.02, {"pool": {"level": 0.3}})
    return bench.run(case | {"time": {"end": 0.8}} | more)


def lift(bench: Bench, size: list[float], height: float) -> float:
    body = {"name": "box", "shape": {"box": {"size": size}}, "position": [0.16, 0.16, height], "lock": "all"}
    return late_mean(still_pool(bench, bodies=[body]).bodies["box"]["fz"])


def jet_error(bench: Bench) -> float:
    radius, speed, side = 0.02, 2.0, 0.28
    discharge = pi * radius**2 * speed
    case = tank("sph", replace(PLAIN, gravity=0.0), [side, side, 0.16], radius / 5) | {
        "nozzles": [{"center": [side / 2, side / 2, 0.14], "radius": radius, "discharge": discharge}],
        "bodies": [{"name": "plate", "shape": {"box": {"size": [0.3, 0.3, 0.04]}}, "position": [side / 2, side / 2, 0],
                    "lock": "all"}],
        "drains": [{"min": [x0, y0, 0], "max": [x1, y1, 0.16]} for x0, y0, x1, y1 in
                   ((0, 0, 0.02, side), (0.26, 0, side, side), (0, 0, side, 0.02), (0, 0.26, side, side))],
        "time": {"end": 0.3}}
    return -late_mean(bench.run(case).bodies["plate"]["fz"]) / (PLAIN.density * discharge * speed) - 1


def loads(bench: Bench) -> Findings:
    gauges = still_pool(bench, probes=[{"name": "floor", "pressure": [0.16, 0.16, 0]},
                                       {"name": "wall", "pressure": [0, 0.16, 0.15]}]).probes
    findings = Findings("quantity", "against", "error")
    for what, law, error, limit in (
        ("pressure on the floor", "ρ g h", late_mean(gauges["floor"]) / (WEIGHT * 0.3) - 1, 0.04),
        ("pressure half way up a wall", "ρ g h", late_mean(gauges["wall"]) / (WEIGHT * 0.15) - 1, 0.04),
        ("load on a cube of 8 on the floor", "the column above it",
         -lift(bench, [0.16] * 3, 0.08) / (WEIGHT * 0.16**2 * 0.14) - 1, 0.04),
        ("lift on a plate of 8 × 8 × 0.2", "Archimedes",
         lift(bench, [0.16, 0.16, 0.004], 0.146) / (WEIGHT * 0.16**2 * 0.004) - 1, 0.1),
        ("force of a jet of radius 5 on a plate", "ρ Q U", jet_error(bench), 0.06),
    ):
        findings.add_row(what, law, percent(error))
        findings.require(what, error, limit)
    return findings


def turning_points(time: Array, signal: Array, period: float) -> tuple[Array, Array]:
    """The time and the value of the extreme in each half period after the start, for a signal that starts at one."""
    count = int(2 * time[-1] / period - 0.4)
    halves = [np.flatnonzero(np.abs(time / period - k / 2) < 0.2) for k in range(1, count + 1)]
    extremes = [half[np.abs(signal[half]).argmax()] for half in halves]
    return time[extremes], signal[extremes]


def wave(bench: Bench) -> Findings:
    length, depth = 0.9, 0.3
    period = 2 * pi / np.sqrt(PLAIN.gravity * pi / length * np.tanh(pi * depth / length))
    findings = Findings("particles in the depth", "frequency", "amplitude lost in a period")
    (panel,) = findings.panels("The centre of mass of a standing wave", ("periods", "centre from the middle [mm]"))
    for particles in (10, 20):
        spacing, pool = depth / particles, {"level": depth, "wave": {"amplitude": depth / 10, "mode": [1, 0]}}
        case = tank("sph", PLAIN, [length, 4 * spacing, 1.5 * depth], spacing, {"pool": pool})
        table = bench.run(case | {"time": {"end": 4.75 * period}}).diagnostics
        offset = table["com_x"] - length / 2
        times, peaks = turning_points(table["time"], offset, period)
        frequency = period / (2 * np.polyfit(np.arange(len(times)), times, 1)[0]) - 1
        loss = 1 - np.exp(period * np.polyfit(times, np.log(np.abs(peaks)), 1)[0])
        findings.add_row(particles, percent(frequency), f"{loss:.1%}")
        panel.plot(table["time"] / period, offset / MM, label=f"{particles} particles")
    panel.plot(table["time"] / period, offset[0] / MM * np.cos(2 * pi * table["time"] / period), "k:", label="exact")
    findings.require("the finest frequency", frequency, 0.02)
    findings.require("the finest loss, from the middle of 0 to 6%", loss - 0.03, 0.03)
    return findings
