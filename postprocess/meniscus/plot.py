"""Plot the bodies, probes, energies and energy budget of a run against time. Several runs are drawn together."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from .command import run_command
from .frames import Array
from .results import ResultsError, Run


@dataclass(frozen=True)
class Curve:
    panel: str
    label: str
    time: Array
    values: Array


def body_curves(run: Run) -> Iterator[Curve]:
    for name, table in run.bodies.items():
        for prefix, quantity, unit in (("", "position", "m"), ("v", "velocity", "m/s"), ("f", "liquid's force", "N")):
            for axis in "xyz":
                yield Curve(f"{quantity} {axis} [{unit}]", name, table["time"], table[prefix + axis])


def probe_curves(run: Run) -> Iterator[Curve]:
    for name, values in run.probes.items():
        if name != "time":
            yield Curve(f"{name} [m or Pa]", "", run.probes["time"], values)


def energy_curves(run: Run) -> Iterator[Curve]:
    table = run.diagnostics
    if not table:
        return
    yield Curve("kinetic energy of the liquid [J]", "", table["time"], table["kinetic_energy"])
    for column, unit in (("potential_energy", "J"), ("surface_area", "m²"), ("volume", "m³")):
        if column in table:
            change = table[column] - table[column][:1]
            yield Curve(f"change in {column.replace('_', ' ')} [{unit}]", "", table["time"], change)


def budget_curves(run: Run) -> Iterator[Curve]:
    """Where the energy has gone since the ledger began, and what each correction has added."""
    table = run.diagnostics
    if "dissipated" not in table:
        return
    kept = ~np.isnan(table["dissipated"])  # rows from before the ledger have none
    time = table["time"][kept]
    changes = {name: values[kept] - values[kept][:1] for name, values in table.items()}
    parts = {name.removesuffix("_energy"): changes[name]
             for name in ("kinetic_energy", "potential_energy", "surface_energy", "body_energy", "dissipated")}
    for label, values in parts.items():
        yield Curve("change [J]", label, time, values)
    yield Curve("change [J]", "work", time, changes["work"])
    yield Curve("numerical gain [J]", "in all", time, sum(parts.values(), -changes["work"]))
    for name, values in changes.items():
        if name.startswith("by_") and values.any():
            yield Curve("numerical gain [J]", name.replace("_", " "), time, values)


# For each kind of plot, its curves and how many panels stand side by side.
PLOTS = {"bodies": (body_curves, 3), "probes": (probe_curves, 1), "energies": (energy_curves, 2),
         "budget": (budget_curves, 1)}


def plot(kind: str, runs: Sequence[Run]) -> Figure | None:
    """The figure of one of PLOTS, or None if no run has anything of that kind."""
    curves_of, columns = PLOTS[kind]
    curves = [(run, curve) for run in runs for curve in curves_of(run)]
    panels = list(dict.fromkeys(curve.panel for _, curve in curves))
    if not panels:
        return None
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(4 + 3 * columns, 0.5 + 2.5 * rows), layout="constrained")
    axes = {panel: figure.add_subplot(rows, columns, place) for place, panel in enumerate(panels, start=1)}
    styles: dict[str, int] = {}
    legends: dict[str, dict[str, Line2D]] = {}
    for run, curve in curves:
        label = " ".join(filter(None, [str(run.folder) if len(runs) > 1 else "", curve.label]))
        style = styles.setdefault(label, len(styles))
        legend = legends.setdefault(curve.panel if kind == "budget" else panels[0], {})
        (legend[label],) = axes[curve.panel].plot(curve.time, curve.values, color=f"C{style}",
                                                  linestyle=("-", "--", ":")[style // 10 % 3])
    for panel, axis in axes.items():
        axis.set_ylabel(panel, parse_math=False)
        axis.xaxis.set_major_formatter(EngFormatter(unit="s"))
        axis.locator_params(axis="x", nbins=5)
        axis.ticklabel_format(axis="y", scilimits=(-2, 4))
        axis.grid(alpha=0.3)
    for panel, legend in legends.items():
        if any(legend):
            with matplotlib.rc_context({"text.parse_math": False}):  # a label's leading _ would hide it
                axes[panel].legend(legend.values(), [f" {label}" for label in legend], fontsize="small",
                                   ncols=1 + len(legend) // 5)
    return figure


def write_plots(options: argparse.Namespace) -> None:
    runs = [Run(folder) for folder in options.runs]
    output = options.output or runs[0].folder / ("plots" if len(runs) == 1 else "comparison")
    kinds = [options.only] if options.only else PLOTS
    figures = {output / f"{kind}.{options.format}": figure for kind in kinds if (figure := plot(kind, runs))}
    if not figures:
        raise ResultsError(f"{runs[0].folder}: the run has no {options.only or 'tables'}")
    output.mkdir(parents=True, exist_ok=True)
    for path, figure in figures.items():
        figure.savefig(path, dpi=130)
        print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", metavar="RUN", nargs="+", type=Path, help="the output folder of a run")
    parser.add_argument("--only", choices=PLOTS, help="make just this plot")
    parser.add_argument("--output", metavar="FOLDER", type=Path,
                        help="default: plots/ in the run, or comparison/ in the first of several")
    parser.add_argument("--format", choices=["png", "pdf", "svg"], default="png", help="default: png")
    run_command(parser, write_plots)
