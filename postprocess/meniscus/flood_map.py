"""Draw the water of a cellular run over the shaded relief of its ground, with north up."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.colors import LightSource, LinearSegmentedColormap
from matplotlib.figure import Figure

from .command import run_command
from .frames import Array, Grid, Series
from .geotiff import projection_of, write_geotiffs
from .results import ResultsError, Run

LABELS = {"depth": "depth [m]", "greatest_depth": "greatest depth [m]", "level": "level [m]", "speed": "speed [m/s]",
          "greatest_speed": "greatest speed [m/s]", "arrival_time": "time of arrival [s]"}
LAND = LinearSegmentedColormap.from_list("land", ["#9fb083", "#cfc79b", "#b99c78", "#efe9df"])
WATER = LinearSegmentedColormap.from_list("water", ["#b5e6f5", "#4ba3d8", "#1b5aa6", "#0a1f57"])
DRY_SHARE = 1e-3


def plan_of(series: Series, index: int) -> Grid:
    frame = series[index]
    if not isinstance(frame, Grid) or "bed" not in frame.cell_data:
        raise ResultsError(f"{series.path}: is not of the cellular model; meniscus-render draws the others")
    return frame


def relief(frame: Grid) -> Array:
    """Colours by height, lit from the north-west. Gentle ground is drawn steeper, and solid cells are dark."""
    bed = frame.cell_data["bed"][0]
    colours: Array = LAND((bed - bed.min()) / (np.ptp(bed) or 1.0))[..., :3]
    if min(bed.shape) > 1 and np.ptp(bed) > 0:
        steepness = float(np.hypot(*np.gradient(bed, frame.spacing)).mean())
        shade = LightSource(315, 45).hillshade(bed, max(0.3 / steepness, 1.0), frame.spacing, -frame.spacing)
        colours = colours * (0.5 + 0.55 * shade[..., np.newaxis])
    if "solid" in frame.cell_data:
        colours[frame.cell_data["solid"][0] > 0] = 0.2
    return np.clip(colours, 0.0, 1.0)


def water(frame: Grid, field: str, dry: float | None) -> Array:
    """The field, with NaN where the water is no deeper than `dry`."""
    data = frame.cell_data
    if field != "speed" and field not in data:
        raise ResultsError(f"--field: this run has no {field}; the shallow-water rules record it")
    depth = data["depth" if field in ("depth", "level", "speed") else "greatest_depth"][0]
    values = np.linalg.norm(data["velocity"][0], axis=-1) if field == "speed" else data[field][0]
    return np.where(depth > (DRY_SHARE * depth.max() if dry is None else dry), values, np.nan)


def draw(frame: Grid, field: str = "depth", dry: float | None = None,
         limits: tuple[float, float] | None = None) -> Figure:
    """The colours span `limits`, or else the frame's own values."""
    (west, south), (width, height) = frame.origin[:2], frame.size[:2]
    extent = (west, west + width, south, south + height)
    shape = float(np.clip(height / width, 0.15, 1.3))
    figure = Figure(figsize=(8, 6.4 * shape + 0.9), layout="constrained")
    axes = figure.add_subplot(title=f"{frame.time:.6g} s", xlabel="x [m]", ylabel="y [m]")
    values = water(frame, field, dry)
    low, high = limits or ((np.nanmin(values), np.nanmax(values)) if np.isfinite(values).any() else (0.0, 1.0))
    axes.imshow(relief(frame), origin="lower", extent=extent)
    image = axes.imshow(values, origin="lower", extent=extent, cmap=WATER, vmin=low, vmax=high, interpolation="nearest",
                        aspect=shape * width / height)
    axes.ticklabel_format(useOffset=False, scilimits=(-4, 9))
    figure.colorbar(image, cax=axes.inset_axes((1.03, 0.0, 0.03, 1.0)), label=LABELS[field])
    return figure


def range_over(series: Series, field: str, dry: float | None) -> tuple[float, float] | None:
    low, high = np.inf, -np.inf
    for index in range(len(series)):
        values = water(plan_of(series, index), field, dry)
        low, high = float(np.nanmin(values, initial=low)), float(np.nanmax(values, initial=high))
    return (low, high) if low <= high else None


def write_maps(options: argparse.Namespace) -> None:
    run = Run(options.run)
    series = run.series("surface")
    if not series:
        raise ResultsError(f"{series.path}: holds no frames yet")
    nearest = len(series) - 1 if options.time is None else int(np.abs(series.times - options.time).argmin())
    output = options.output or run.folder / "maps"
    chosen = range(len(series)) if options.all else [nearest]
    if options.geotiff:
        for index in chosen:
            frame = plan_of(series, index)
            output.mkdir(parents=True, exist_ok=True)
            print(*write_geotiffs(frame, projection_of(run), output, f"_{index:04}" if options.all else ""), sep="\n")
        return
    limits = options.range or (range_over(series, options.field, options.dry) if options.all else None)
    if limits and not limits[0] <= limits[1]:
        raise ResultsError("--range: give the lower value first")
    for index in chosen:
        figure = draw(plan_of(series, index), options.field, options.dry, limits)
        output.mkdir(parents=True, exist_ok=True)
        path = output / f"{options.field}_{index:04}.png"
        figure.savefig(path, dpi=110, bbox_inches="tight")
        print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", metavar="RUN", type=Path, help="the output folder of a run")
    parser.add_argument("--field", choices=LABELS, default="depth", help="default: depth")
    when = parser.add_mutually_exclusive_group()
    when.add_argument("--time", type=float, help="draw the frame nearest to this time in s; default: the last")
    when.add_argument("--all", action="store_true", help="draw every frame, on one colour scale")
    parser.add_argument("--range", nargs=2, type=float, metavar=("LOW", "HIGH"), help="of the colour scale")
    parser.add_argument("--dry", type=float, metavar="DEPTH",
                        help="hide water up to this depth in m; default: a thousandth of the frame's greatest")
    parser.add_argument("--geotiff", action="store_true", help="write every array as a GeoTIFF, in place of a picture")
    parser.add_argument("--output", metavar="FOLDER", type=Path, help="default: maps/ in the run")
    run_command(parser, write_maps)
