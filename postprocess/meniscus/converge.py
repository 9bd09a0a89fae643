"""Run a case on ever finer cells and with ever shorter steps, and report the limit of each quantity, with its error."""

import argparse
import json
import math
import sys
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import yaml
from matplotlib.figure import Figure

from .batch import Batch, Runs, add_batch_arguments
from .command import run_command
from .errors import InputError, RunError
from .extrapolation import Estimate, extrapolate
from .quantities import measure
from .results import Run

Case = dict[str, Any]

RATIO = 1.5  # of each spacing or step to the next
STEP_LEVELS = 3
NO_FRAMES = "output.every=never"


@dataclass(frozen=True)
class Refinement:
    """The values of one quantity as the cells or the steps shrink, and the other stays."""

    sizes: list[float]
    values: list[float]

    @property
    def estimate(self) -> Estimate:
        return extrapolate(self.sizes, self.values)


def cell_factors(case: Case, levels: int) -> list[float]:
    """By how much each grid is finer than the case's. The tank stays a whole number of cubic cells."""
    domain = case["domain"]
    if domain.get("refine"):
        return [RATIO**level for level in range(levels)]
    sides = domain["size"][:2] if case["model"] == "cellular" else domain["size"]
    common = math.gcd(*(round(side / domain["spacing"]) for side in sides))
    multiples = [common]
    for level in range(1, levels):
        multiples.append(max(round(common * RATIO**level), multiples[-1] + 1))
    return [multiple / common for multiple in multiples]


def finer_cells(case: Case, factor: float) -> list[str]:
    """The overrides that divide every length of the discretisation."""
    domain = case["domain"]
    overrides = [f"domain.spacing={domain['spacing'] / factor!r}"]
    overrides += [f"domain.refine.{number}.spacing={zone['spacing'] / factor!r}"
                  for number, zone in enumerate(domain.get("refine", []))]
    if "growth" in domain:
        overrides.append(f"domain.growth={domain['growth'] ** (1 / factor)!r}")
    if case["model"] == "membrane":
        overrides.append(f"membrane.body_refinement={case['membrane'].get('body_refinement', 1) * factor!r}")
    return overrides


def step_lengths(case: Case, pilot: Run, factor: float) -> list[float]:
    """Whole parts of the run. The first serves all grids: it is the case's own step, shortened to suit the finest."""
    own = float(np.quantile(pilot.diagnostics["dt"][1:], 0.25))
    explicit_tension = case["model"] == "sph" and case["liquid"]["surface_tension"] != 0
    end: float = case["time"]["end"]
    count = max(end / own * factor ** (1.5 if explicit_tension else 1), 4)
    return [end / math.ceil(count * RATIO**level) for level in range(STEP_LEVELS)]


def combined(cells: Estimate, steps: Estimate | None, at_common_step: float) -> tuple[float, float | None]:
    """The limit and its error. The two errors add up, and mere scatter well below the other's counts as an error."""
    if steps is None:
        return cells.value, cells.error
    value = cells.value + steps.value - at_common_step
    known = sum(part.error for part in (cells, steps) if part.error is not None)
    scatter = sum(3 * part.spread for part in (cells, steps) if part.error is None)
    return value, known + scatter if scatter <= known else None


def finding(cells: Refinement, steps: Refinement | None) -> dict[str, Any]:
    """An entry of convergence.json."""
    value, error = combined(cells.estimate, steps.estimate if steps else None, cells.values[-1])
    parts = {name: asdict(part) | asdict(part.estimate) for name, part in (("cells", cells), ("steps", steps)) if part}
    return {"value": value, "error": error, "order": cells.estimate.order} | parts


def report(quantity: str, cells: Refinement, steps: Refinement | None) -> str:
    if steps is None:
        return f"{quantity}: {cells.estimate}"
    value, error = combined(cells.estimate, steps.estimate, cells.values[-1])
    whole = "does not converge" if error is None else Estimate(value, error, None, 0)
    return (f"{quantity}: {whole}\n  by the cells, at one step: {cells.estimate}\n"
            f"  by the steps, on the finest cells: {steps.estimate}")


def convergence_plot(studies: dict[str, tuple[Refinement, Refinement | None]]) -> Figure:
    columns = 1 + any(steps for _, steps in studies.values())
    figure = Figure(figsize=(0.5 + 5 * columns, 3.2 * len(studies)), layout="constrained")
    for row, (quantity, parts) in zip(figure.subplots(len(studies), columns, squeeze=False), studies.items()):
        for axis, part, label in zip(row, filter(None, parts), ("spacing [m]", "step [s]")):
            estimate = part.estimate
            axis.plot(part.sizes, part.values, "o-")
            if estimate.error is not None:
                axis.errorbar(0, estimate.value, estimate.error, fmt="s", color="C1", capsize=5, clip_on=False)
            axis.set_title("does not converge" if estimate.error is None else str(estimate).replace("+-", "±"))
            axis.set_xlabel(label)
            axis.set_xlim(left=0)
            axis.set_ylabel(quantity, parse_math=False)
            axis.ticklabel_format(scilimits=(-2, 4), useOffset=False)
            axis.grid(alpha=0.3)
    return figure


def run_all(batch: Batch, runs: Runs, quantities: list[str]) -> dict[str, list[float]]:
    """The values of each quantity, in the order of the runs."""
    for name, reason in batch.run(runs).items():
        raise RunError(f"{batch.folder / name}: {reason}")
    results = [Run(batch.folder / name) for name in runs]
    return {quantity: [measure(run, quantity) for run in results] for quantity in quantities}


def converge(options: argparse.Namespace) -> None:
    if options.levels < 3:
        raise InputError("--levels: an order takes at least 3")
    batch, quantities = Batch(options), list(dict.fromkeys(options.quantity))
    checked = batch.check()
    print(checked.stderr, end="", file=sys.stderr)
    case = yaml.safe_load(checked.stdout)
    factors = cell_factors(case, options.levels)
    grids = {f"cells_{factor:.3g}": [NO_FRAMES, *finer_cells(case, factor)] for factor in factors}
    for overrides in grids.values():
        batch.check(overrides)

    # The first run is the cheapest, and shows a wrong quantity before the others have cost anything.
    lengths: list[float] = []
    shorter: Runs = {}
    if case["time"]["end"] == 0:
        run_all(batch, {"cells_1": grids["cells_1"]}, quantities)
    else:
        run_all(batch, {"as_given": [NO_FRAMES]}, quantities)
        lengths = step_lengths(case, Run(batch.folder / "as_given"), factors[-1])
        # A step's error may grow with the cells, so only on the finest is it that of the limit.
        *_, finest = grids.values()
        shorter = {f"steps_{lengths[0] / dt:.3g}": [*finest, f"time.step={dt!r}"] for dt in lengths[1:]}
        grids = {name: [*overrides, f"time.step={lengths[0]!r}"] for name, overrides in grids.items()}
    spacings = [case["domain"]["spacing"] / factor for factor in factors]
    studies = {quantity: (Refinement(spacings, values[:len(grids)]),
                          Refinement(lengths, values[len(grids) - 1:]) if lengths else None)
               for quantity, values in run_all(batch, {**grids, **shorter}, quantities).items()}

    findings = {quantity: finding(*parts) for quantity, parts in studies.items()}
    (batch.folder / "convergence.json").write_text(json.dumps(findings, indent=2) + "\n")
    convergence_plot(studies).savefig(batch.folder / "convergence.png", dpi=130)
    for quantity, parts in studies.items():
        print(report(quantity, *parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_batch_arguments(parser)
    parser.add_argument("--quantity", action="append", required=True,
                        help="diagnostics.COLUMN, bodies.NAME.COLUMN or probes.NAME: its last value, or with :max, "
                             ":min or :frequency after it, that of its course")
    parser.add_argument("--levels", type=int, default=4, help="the number of grids; default: 4")
    run_command(parser, converge)
