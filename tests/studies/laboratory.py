"""The example cases that are shaken, pulled and fed, against exact solutions and a benchmark."""

from math import cos, log, pi, radians, sqrt
from typing import Any

import numpy as np
import yaml

from . import SOURCE, exact, menisci
from .bench import Bench, Case
from .cases import MM
from .exact import WATER, Liquid
from .findings import Findings, percent


def example(name: str) -> Case:
    case: Case = yaml.safe_load((SOURCE / "inputs" / f"{name}.yaml").read_text())
    return case | {"output": {"every": "never"}}


class Comparisons(Findings):
    def __init__(self) -> None:
        super().__init__("case", "quantity", "reference", "error")

    def compare(self, name: str, what: str, found: Any, wanted: float, unit: tuple[float, str], limit: float) -> None:
        self.add_row(f"`{name}`", what, f"{wanted / unit[0]:.4g} {unit[1]}", percent(found / wanted - 1, 2))
        self.require(f"{what} in {name}", found / wanted - 1, limit)


def faraday(bench: Bench, findings: Comparisons) -> None:
    period, case = 2 / 33, example("faraday_waves")
    case["initial"][0]["pool"]["wave"]["amplitude"] = 1e-6
    height = bench.run(case | {"time": {"end": 4 * period, "step": period / 100}}).probes["middle"]
    growth = log(np.ptp(height[300:400]) / np.ptp(height[100:200])) / (2 * period)
    oil = Liquid(density=950.0, viscosity=0.019, surface_tension=0.0206)
    wanted = exact.faraday_growth(oil, sqrt(2) * pi / (7 * MM), 4.1 * MM, 2 * pi * 33, 16.0)
    findings.compare("faraday_waves", "the growth rate", growth, wanted, (1, "/s"), 0.1)


def wilhelmy(bench: Bench, findings: Comparisons) -> None:
    run = bench.run(example("wilhelmy_plate"))
    plate = run.bodies["plate"]
    at_foot = run.probes["deep"][-1] - WATER.density * WATER.gravity * (plate["z"][-1] - 4 * MM)
    wanted = 20.8 * MM * WATER.surface_tension * cos(radians(10)) - at_foot * 4 * MM**2
    findings.compare("wilhelmy_plate", "the last pull", -plate["fz"][-1], wanted, (1e-3, "mN"), 0.02)


def ring(bench: Bench, findings: Comparisons) -> None:
    pull = -bench.run(example("du_nouy_ring")).bodies["ring"]["fz"]
    wanted = menisci.greatest_pull_of_ring(WATER, 4 * MM, 0.5 * MM, radians(20), 24 * MM / sqrt(pi))
    findings.compare("du_nouy_ring", "the greatest pull", pull.max(), wanted, (1e-3, "mN"), 0.02)


def needle(bench: Bench, findings: Comparisons) -> None:
    """A drop takes a while to fall, so it has been fed a little more than can hang."""
    table = bench.run(example("dripping_needle")).diagnostics
    fallen = 4 * table["volume"][np.argmax(table["pieces"] > 1)]
    wanted = menisci.largest_pendant_drop(WATER, 1.5 * MM)
    findings.compare("dripping_needle", "the volume fed when it parts", fallen, wanted, (1e-9, "µL"), 0.05)


def tube(bench: Bench, findings: Comparisons) -> None:
    rise = bench.run(example("rise_in_a_tube")).probes["apex"][-1] - 3 * MM
    wanted = menisci.rise_in_tube(WATER, MM, radians(10))
    findings.compare("rise_in_a_tube", "the rise", rise, wanted, (MM, "mm"), 0.005)


def bridge(bench: Bench, findings: Comparisons) -> None:
    run = bench.run(example("liquid_bridge"))
    gaps, forces = menisci.bridges(MM, 2.5e-9)
    gap = run.bodies["upper"]["z"] - 0.9 * MM
    wanted = WATER.surface_tension * float(np.interp(gap[0], gaps, forces))
    findings.compare("liquid_bridge", "the first attraction", run.bodies["lower"]["fz"][0], wanted, (1e-3, "mN"), 0.02)
    broken = gap[np.argmax(run.diagnostics["pieces"] > 1)]
    findings.compare("liquid_bridge", "the gap when it breaks", broken, float(gaps[-1]), (MM, "mm"), 0.03)


def experiments(bench: Bench) -> Findings:
    findings = Comparisons()
    for experiment in (faraday, wilhelmy, ring, needle, tube, bridge):
        experiment(bench, findings)
    return findings


def plates(bench: Bench) -> Findings:
    """Gruending et al. (2020), by their moving-mesh code. The liquid's mean height is 0.84 mm above its apex."""
    table = bench.run(example("rise_between_plates")).diagnostics
    time, apex = table["time"], table["volume"] / (5 * 1.25 * MM**2) - 0.84 * MM
    findings, peak = Comparisons(), int(apex.argmax())
    findings.compare("rise_between_plates", "the first peak", apex[peak], 26.9 * MM, (MM, "mm"), 0.04)
    findings.compare("rise_between_plates", "its time", time[peak], 0.169, (1, "s"), 0.08)
    findings.compare("rise_between_plates", "the first trough", apex[peak:].min(), 16.07 * MM, (MM, "mm"), 0.04)
    (panel,) = findings.panels("The apex of a liquid that rises between plates", ("s", "mm"))
    panel.plot(time, apex / MM)
    return findings
