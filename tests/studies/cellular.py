"""The cellular model against exact solutions and a wave tank."""

from math import pi, sqrt

import numpy as np
import yaml

from meniscus import Grid, Run
from meniscus.frames import Array

from . import SOURCE, cases, exact
from .bench import Bench, Case
from .cases import plan
from .exact import WATER
from .findings import Findings, order, percent, plot_convergence
from .fitting import fitted_rate, rate_errors

SHALLOW = {"rules": "shallow_water"}


def centres(length: float, cells: int) -> Array:
    return np.asarray((np.arange(cells) + 0.5) * length / cells)


def write_map(bench: Bench, name: str, heights: Array) -> str:
    """From heights that are indexed [y, x]."""
    np.savetxt(bench.folder / f"{name}.csv", heights[::-1], delimiter=",")
    return f"{name}.csv"


def with_last_frame(case: Case) -> Case:
    return case | {"output": {"every": case["time"]["end"]}}


def last_depths(run: Run) -> Array:
    """Along the south row."""
    frame = run.series("surface")[-1]
    assert isinstance(frame, Grid)
    return np.asarray(frame.cell_data["depth"][0, 0])


def dam(bench: Bench) -> Findings:
    sizes = (100, 200, 400, 800, 1600)
    findings = Findings("cells", "onto a dry bed (Ritter)", "onto 0.2 m of water (Stoker)")
    profile, slopes = findings.panels("Two dam breaks on the exact profiles, and their convergence",
                                      ("x [m]", "depth [m]"), ("cells", "mean error [m]"))
    errors: dict[str, list[float]] = {"Ritter": [], "Stoker": []}
    for name, tail in (("Ritter", 0.0), ("Stoker", 0.2)):
        for cells in sizes:
            x = centres(100, cells)
            depths = last_depths(bench.run(with_last_frame(cases.channel(cells, 1, tail))))
            errors[name].append(abs(depths - exact.dam_break(x - 50, 6, 1, tail)).mean())
            if cells == sizes[0]:
                profile.plot(x, depths, ".", markersize=4, label=f"{name}, {cells} cells")
        profile.plot(x, exact.dam_break(x - 50, 6, 1, tail), "k", linewidth=0.8)
        findings.require(f"{name}'s depth", errors[name][-1], 5e-4)
    for cells, *row in zip(sizes, *errors.values()):
        findings.add_row(cells, *(f"{error:.3%}" for error in row))
    findings.add_row("order", *(f"{order(sizes, values):.1f}" for values in errors.values()))
    plot_convergence(slopes, sizes, errors, 1)
    slopes.set_ylim(1e-4, 1e-2)
    return findings


def seiche(bench: Bench, cells: int) -> tuple[float, float]:
    rate = 1j * pi / 100 * sqrt(2 * WATER.gravity)
    case = plan(SHALLOW, [100, 100 / cells], 100 / cells, 8 * pi / rate.imag,
                {"pool": {"level": 2, "wave": {"amplitude": 1e-4, "mode": [1, 0]}}})
    table = bench.run(case).diagnostics
    return rate_errors(fitted_rate(table["time"], table["com_x"], rate.imag), rate)


def bowl(bench: Bench, cells: int) -> tuple[float, float]:
    """Thacker's tilted pool, of radius 1 m and depth d, rocks in the bowl z = d r^2 with omega^2 = 2 g d."""
    depth, offset = 0.1, 0.3
    rate = 1j * sqrt(2 * WATER.gravity * depth)
    x, y = np.meshgrid(centres(4, 2 * cells) - 2, centres(4, 2 * cells) - 2)
    level = write_map(bench, f"level_{cells}", depth * (1 + offset * (2 * x - offset)))
    case = plan(SHALLOW, [4, 4], 2 / cells, 6 * pi / rate.imag, {"surface": {"file": level}},
                heightmap=write_map(bench, f"bowl_{cells}", depth * (x**2 + y**2)))
    table = bench.run(case).diagnostics
    return rate_errors(fitted_rate(table["time"], table["com_x"], rate.imag), rate)


def waves(bench: Bench) -> Findings:
    sizes = (16, 32, 64, 128)
    findings = Findings("cells across the water", "seiche: frequency", "loss in a period", "bowl: frequency",
                        "loss in a period")
    errors = {"seiche": [seiche(bench, cells) for cells in sizes], "bowl": [bowl(bench, cells) for cells in sizes]}
    for cells, *pairs in zip(sizes, *errors.values()):
        findings.add_row(cells, *(percent(error, 3) for pair in pairs for error in pair))
    (panel,) = findings.panels("The loss of two sloshing pools",
                               ("cells across the water", "amplitude lost in a period"))
    plot_convergence(panel, sizes, {name: [loss for _, loss in pairs] for name, pairs in errors.items()}, 2)
    for name, pairs in errors.items():
        findings.require(f"the {name}'s frequency", pairs[-1][0], 1e-3)
        findings.require(f"the {name}'s loss", pairs[-1][1], 2e-3)
    return findings


def ripple_error(bench: Bench) -> float:
    """A hump splits in two, whose centres move sqrt(2 k1 k2 k3) cells a step."""
    x, steps, rules = centres(400, 400) - 200, 600, {"k1": 0.1, "k2": 0.25, "k3": 1.0}
    hump = write_map(bench, "hump", np.tile(1 + 1e-3 * np.exp(-((x / 12) ** 2)), (2, 1)))
    case = plan({"rules": "local", "decay": 0, **rules}, [400, 2], 1, steps, {"surface": {"file": hump}})
    excess = last_depths(bench.run(with_last_frame(case))) - 1
    return float(np.average(abs(x), weights=excess)) / (steps * sqrt(2 * rules["k1"] * rules["k2"] * rules["k3"])) - 1


def river_errors(bench: Bench) -> tuple[float, float]:
    """Of the normal depth (n q / sqrt(S))^(3/5), and of the books of the source and the drain."""
    slope, roughness = 0.002, 0.03
    bed = write_map(bench, "river", np.tile(slope * (1500 - centres(1500, 300)), (2, 1)))
    case = plan(SHALLOW | {"manning": roughness}, [1500, 10], 5, 6000, heightmap=bed)
    case |= {"sources": [{"min": [0, 0], "max": [20, 10], "discharge": 10}],
             "drains": [{"min": [1490, 0], "max": [1500, 10]}]}
    run = bench.run(with_last_frame(case))
    table = run.diagnostics
    unaccounted = abs(table["volume"] - table["volume_added"] + table["volume_removed"]).max()
    return last_depths(run)[100] / (roughness / sqrt(slope)) ** 0.6 - 1, unaccounted / table["volume_added"][-1]


def flows(bench: Bench) -> Findings:
    depth, books = river_errors(bench)
    findings = Findings("quantity", "against", "relative error")
    for what, law, error, limit in (
        ("speed of a ripple 24 cells wide, under the local rules", "√(2 k1 k2 k3)", ripple_error(bench), 0.01),
        ("depth of a river of 1 m²/s on a slope of 0.002", "Manning", depth, 1e-3),
        ("its volume", "what was added and removed", books, 1e-12),
    ):
        findings.add_row(what, law, f"{abs(error):.0e}")
        findings.require(what, error, limit)
    return findings


def monai(bench: Bench) -> Findings:
    """The example, against the levels that were measured at its gauges."""
    folder = SOURCE / "inputs"
    case = yaml.safe_load((folder / "monai_valley.yaml").read_text(encoding="utf-8"))
    case["domain"]["floor"]["heightmap"] = str(folder / "monai/bed.asc")
    case["domain"]["sides"]["x_min"]["level"]["file"] = str(folder / "monai/wave.txt")
    probes = bench.run(case | {"output": {"every": "never"}}).probes
    time, *gauges = np.loadtxt(folder / "monai/gauges.txt", skiprows=1, unpack=True)
    is_run = time <= probes["time"][-1]
    findings = Findings("gauge", "highest level measured, cm", "error", "passed 2 cm at, s", "error, s")
    names = [probe["name"] for probe in case["probes"]]
    panels = findings.panels("The level at three gauges, computed and measured",
                             *(("time [s]", f"level at {name} [cm]") for name in names))
    for name, measured, panel in zip(names, gauges, panels):
        level = 100 * probes[name]
        error = level.max() / measured[is_run].max() - 1
        arrival = time[np.argmax(measured > 2)]
        delay = probes["time"][np.argmax(level > 2)] - arrival
        findings.add_row(name, f"{measured[is_run].max():.2f}", percent(error), f"{arrival:.2f}",
                         f"{delay:+.2f}".replace("-", "−"))
        findings.require(f"the highest level at {name}", error, 0.15)
        findings.require(f"the arrival at {name}", delay / arrival, 0.025)
        panel.plot(probes["time"], level, label="computed")
        panel.plot(time[is_run], measured[is_run], "k", linewidth=0.8, label="measured")
        panel.set_xlim(10, None)
    return findings
