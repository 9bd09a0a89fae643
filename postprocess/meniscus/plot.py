"""Plot the bodies, probes and energies of a run against time. Several runs are drawn together, to compare them."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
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


# For each kind of plot, its curves and how many panels stand side by side.
PLOTS = {"bodies": (body_curves, 3), "probes": (probe_curves, 1), "energies": (energy_curves, 2)}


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
    colours: dict[str, str] = {}
    legend = {}
    for run, curve in curves:
        label = " ".join(filter(None, [str(run.folder) if len(runs) > 1 else "", curve.label]))
        colour = colours.setdefault(label, f"C{len(colours)}")
        (legend[label],) = axes[curve.panel].plot(curve.time, curve.values, color=colour)
    for panel, axis in axes.items():
        axis.set_ylabel(panel, parse_math=False)
        axis.xaxis.set_major_formatter(EngFormatter(unit="s"))
        axis.locator_params(axis="x", nbins=5)
        axis.ticklabel_format(axis="y", scilimits=(-2, 4))
        axis.grid(alpha=0.3)
    if any(legend):
        with matplotlib.rc_context({"text.parse_math": False}):
            axes[panels[0]].legend(legend.values(), [f" {label}" for label in legend])  # a leading _ would hide one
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
