"""Plot the bodies, probes, energies and energy budget of a run against time, or any column against any other.

Several runs are drawn together.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from .command import run_command
from .errors import InputError
from .frames import Array
from .measurements import Measurements, read_measurements
from .quantities import course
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
            yield Curve(f"{name} [SI]", "", run.probes["time"], values)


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
    if (gas := np.nan_to_num(table.get("gas_energy", np.zeros(len(kept)))[kept])).any():
        parts["gas"] = gas - gas[0]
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


def plot_columns(x: str, ys: Sequence[str], runs: Sequence[Run], measured: Sequence[Measurements] = ()) -> Figure:
    """Columns against another, at the times that they share, with measurements on top."""
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axis = figure.add_subplot()
    legend = []
    for run, y in product(runs, ys):
        (x_times, x_values), (y_times, y_values) = course(run, x), course(run, y)
        _, in_x, in_y = np.intersect1d(x_times, y_times, return_indices=True)
        (line,) = axis.plot(x_values[in_x], y_values[in_y], marker="." if len(in_x) == 1 else "")
        legend.append((line, f"{run.folder} {y}" if len(runs) > 1 else y))
    for table, marker in zip(measured, cycle("os^vD")):
        points = axis.errorbar(table.x, table.y, table.error, fmt=marker, color="black", fillstyle="none", capsize=2)
        legend.append((points, table.label))
    axis.set_xlabel(f"{x} [SI]", parse_math=False)
    axis.set_ylabel(f"{', '.join(ys)} [SI]", parse_math=False)
    axis.ticklabel_format(scilimits=(-2, 4))
    axis.grid(alpha=0.3)
    if len(legend) > 1:
        with matplotlib.rc_context({"text.parse_math": False}):
            axis.legend([handle for handle, _ in legend], [f" {label}" for _, label in legend], fontsize="small")
    return figure


def chosen_figures(options: argparse.Namespace, runs: Sequence[Run]) -> dict[str, Figure]:
    """By the stems of their files."""
    if (options.x or options.measured) and not options.y:
        raise InputError("--x and --measured need --y, the column to draw")
    if (options.columns or options.units) and not options.measured:
        raise InputError("--columns and --units describe the table of --measured; add that")
    if options.columns and len(options.columns) not in (2, 3):
        raise InputError("--columns: expected those of x and y, and perhaps that of y's error")
    if not options.y:
        return {kind: figure for kind in ([options.only] if options.only else PLOTS) if (figure := plot(kind, runs))}
    x = options.x or "time"
    measured = [read_measurements(path, options.columns, options.units) for path in options.measured]
    stem = re.sub(r"[^\w.+-]+", "_", f"{'+'.join(options.y)}_against_{x}", flags=re.ASCII)[:200]
    return {stem: plot_columns(x, options.y, runs, measured)}


def write_plots(options: argparse.Namespace) -> None:
    runs = [Run(folder) for folder in options.runs]
    output = options.output or runs[0].folder / ("plots" if len(runs) == 1 else "comparison")
    figures = {output / f"{stem}.{options.format}": figure for stem, figure in chosen_figures(options, runs).items()}
    if not figures:
        raise ResultsError(f"{runs[0].folder}: the run has no {options.only or 'tables'}")
    output.mkdir(parents=True, exist_ok=True)
    for path, figure in figures.items():
        figure.savefig(path, dpi=130)
        print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", metavar="RUN", nargs="+", type=Path, help="the output folder of a run")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", choices=PLOTS, help="make just this plot")
    which.add_argument("--y", metavar="COLUMN", action="append",
                       help="draw just this column: diagnostics.COLUMN, bodies.NAME.COLUMN or probes.NAME")
    parser.add_argument("--x", metavar="COLUMN", help="the column to draw it against; default: time")
    parser.add_argument("--measured", metavar="FILE", type=Path, action="append", default=[],
                        help="a table of measurements to draw on top")
    parser.add_argument("--columns", metavar="TITLE", nargs="+", default=[],
                        help="its columns of x, y and perhaps y's error, by title or by number from 1")
    parser.add_argument("--units", metavar=("X", "Y"), nargs=2, default=[],
                        help="its units, such as mm mN; default: those in its titles, or else SI")
    parser.add_argument("--output", metavar="FOLDER", type=Path,
                        help="default: plots/ in the run, or comparison/ in the first of several")
    parser.add_argument("--format", choices=["png", "pdf", "svg"], default="png", help="default: png")
    run_command(parser, write_plots)
