"""Surfactant and trapped air, against exact solutions."""

from dataclasses import replace
from math import log, pi, sqrt

from . import exact
from .bench import Bench, Case
from .cases import MM, WEIGHTLESS, tank
from .exact import WATER, Liquid
from .findings import Findings, percent
from .fitting import bisect, fitted_rate


def lucassen(bench: Bench, findings: Findings, coverage: float, cells: int) -> None:
    elasticity, liquid = 0.02, replace(WATER, viscosity=0.01)
    covered = replace(liquid, surface_tension=liquid.surface_tension + elasticity * log(1 - coverage))
    wanted = exact.film_wave_rate(covered, pi / (5 * MM), elasticity * coverage / (1 - coverage))
    period, spacing = 2 * pi / wanted.imag, 5 * MM / cells
    pool = {"pool": {"level": 7.07 * MM, "wave": {"amplitude": 0.01 * MM, "mode": [1, 0]}}}
    probes = bench.run(tank("membrane", liquid, [5 * MM, spacing, 8 * MM], spacing, pool) | {
        "surfactant": {"elasticity": elasticity, "coverage": coverage}, "time": {"end": 4 * period},
        "probes": [{"name": "top", "height": [0.2 * MM, spacing / 2]}]}).probes
    late = probes["time"] > period
    rate = fitted_rate(probes["time"][late], probes["top"][late], wanted.imag)
    for what, error, limit in (("frequency", rate.imag / wanted.imag - 1, 0.01),
                               ("damping", rate.real / wanted.real - 1, 0.05)):
        findings.add_row(f"a wave's {what}, with c = {coverage}", f"{2 * cells} to its length", percent(error, 2))
        findings.require(f"Lucassen's {what}", error, limit)


def shell(liquid: Liquid, cells: int, air: Case) -> Case:
    """An eighth of it."""
    shapes = {"drop": {"center": [0, 0, 0], "radius": 2 * MM}}, {"bubble": {"center": [0, 0, 0], "radius": MM}}
    return tank("membrane", liquid, [2.5 * MM] * 3, MM / cells, *shapes) | {"air": air}


def minnaert(bench: Bench, findings: Findings, cells: int) -> None:
    ambient, laplace = 101325.0, 2 * WATER.surface_tension / MM
    wanted = sqrt((3 * 1.4 * (1.003 * ambient + 1.5 * laplace) - 17 / 16 * laplace) / (WATER.density * MM**2 / 2))
    period = 2 * pi / wanted
    case = shell(WEIGHTLESS, cells, {"pressure": {"at": [0, period / 10], "value": [ambient, 1.003 * ambient]}})
    table = bench.run(case | {"time": {"end": 3 * period, "step": period / 80}}).diagnostics
    error = fitted_rate(table["time"][10:], table["gas_volume"][10:], wanted).imag / wanted - 1
    findings.add_row("a bubble's frequency", f"{cells} to its radius", percent(error, 2))
    findings.require("Minnaert's frequency", error, 0.015)


def boyle(bench: Bench, findings: Findings, cells: int) -> None:
    def content(radius: float, ambient: float) -> float:
        outer = float((radius**3 + 7 * MM**3)**(1 / 3))
        return (ambient + 2 * WATER.surface_tension * (1 / radius + 1 / outer)) * radius**3

    air = {"pressure": {"at": [0, 0.02], "value": [500, 1200]}, "exponent": 1}
    case = shell(replace(WEIGHTLESS, viscosity=0.5), cells, air) | {"time": {"end": 0.04}}
    radius = bisect(lambda r: content(r, 1200) - content(MM, 500), 0.1 * MM, MM)
    error = bench.run(case).diagnostics["gas_volume"][-1] / (pi / 6 * radius**3) - 1
    findings.add_row("a squeezed bubble's volume", f"{cells} to its radius", percent(error, 2))
    findings.require("Boyle's law", error, 0.01)


def soap_and_air(bench: Bench) -> Findings:
    findings = Findings("quantity", "cells", "error")
    for coverage, cells in ((0.2, 40), (0.5, 40), (0.5, 80)):
        lucassen(bench, findings, coverage, cells)
    for cells in (4, 8):
        minnaert(bench, findings, cells)
    boyle(bench, findings, 8)
    return findings
