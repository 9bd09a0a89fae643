"""CPU time to a stated accuracy, beside a peer's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from . import cases, exact
from .bench import Bench, Case, StudyError, TimedRun
from .cases import MM, Oscillation, tank
from .exact import WATER
from .findings import Findings, percent


@dataclass(frozen=True)
class Record:
    """A peer's CPU time on one core of an AMD EPYC, with the settings in docs/performance.md."""

    code: str
    seconds: float


def compared(bench: Bench, run: TimedRun, record: Record | None, figures: dict[str, object]) -> Findings:
    figures["CPU seconds"] = f"{run.cpu_seconds:.2f}"
    peer = bench.time_peer()
    if peer is not None:
        figures |= {"the peer's, in the same run": f"{peer:.2f}", "times faster": f"{peer / run.cpu_seconds:.1f}"}
    findings = Findings(*figures)
    findings.add_row(*figures.values())
    if peer is None and record:
        findings.remarks.append(f"No peer was timed. {record.code}'s recorded {record.seconds:g} s, from another "
                                f"machine, is {record.seconds / run.cpu_seconds:.0f} times as long.")
    return findings


def cheapest(bench: Bench, size: str, make: Callable[[int], Oscillation], sizes: Sequence[int], tolerance: float,
             record: Record) -> Findings:
    """The first run, in order of cells times steps, with its frequency within `tolerance` and its loss within 0.5%."""
    for cells, steps in sorted(product(sizes, (40, 60, 90, 135)), key=lambda pair: pair[0] ** 3 * pair[1]):
        swing = make(cells)
        run = bench.run(swing.three_periods(steps))
        frequency, loss = swing.errors(run)
        if abs(frequency) <= tolerance and abs(loss) <= 0.005:
            figures = {size: cells, "steps in a period": steps, "frequency": percent(frequency, 2),
                       "excess loss in a period": percent(loss, 2)}
            return compared(bench, run, record, figures)
    raise StudyError(f"no resolution is within {tolerance:.1%} in frequency and 0.5% in loss")


def wave(bench: Bench) -> Findings:
    return cheapest(bench, "cells to a side", cases.standing_wave, (12, 16, 24, 32), 0.003, Record("Basilisk", 119))


def flat_wave(bench: Bench) -> Findings:
    """The same wave in a slice of two cells, beside a peer in two dimensions."""
    def slice_of(cells: int) -> Oscillation:
        swing = cases.standing_wave(cells)
        domain = swing.case["domain"] | {"size": [10 * MM, 20 * MM / cells, 10 * MM]}
        return replace(swing, case=swing.case | {"domain": domain})

    return cheapest(bench, "cells to a side", slice_of, (12, 16, 24, 32), 0.003, Record("Basilisk", 1.6))


def drop(bench: Bench) -> Findings:
    return cheapest(bench, "cells to the radius", lambda cells: cases.swinging_drop("membrane", cells, 0.05 * MM),
                    (6, 8, 12), 0.005, Record("Basilisk", 544))


def breaking_block(spacing: float, steps: int) -> Case:
    case = tank("sph", replace(WATER, viscosity=10.0, surface_tension=0.0), [3, 0.82, 1.5], spacing,
                {"box": {"min": [0, 0, 0], "max": [1, 0.8, 1]}})
    return case | {"time": {"step": spacing / 10, "end": steps * spacing / 10}}


def dam(bench: Bench) -> Findings:
    run = bench.run(breaking_block(0.02, 200))
    table = run.diagnostics
    compression = table["density_error"][1:].mean()
    figures = {"particles": f"{table['particles'][0]:,.0f}", "steps": run.summary["steps"],
               "mean compression": f"{compression:.4%}"}
    findings = compared(bench, run, Record("SPlisHSPlasH", 234), figures)
    findings.require("the density", compression, 1e-4)
    return findings


def flood(bench: Bench) -> Findings:
    for cells in (200, 400, 800, 1600):
        x = (np.arange(0, cells, cells // 200) + 0.5) * 100 / cells
        probes = [{"name": f"p{k}", "height": [place, 50]} for k, place in enumerate(x)]
        run = bench.run(cases.channel(cells, 100) | {"probes": probes})
        depths = np.array([run.probes[f"p{k}"][-1] for k in range(len(x))])
        error = abs(depths - exact.dam_break(x - 50, 6, 1, 0)).mean()
        if error <= 1e-3:
            figures = {"cells": f"{cells}²", "steps": run.summary["steps"], "mean error": f"{error:.3%}"}
            return compared(bench, run, None, figures)
    raise StudyError("no resolution is within 0.1% of Ritter's depths")
