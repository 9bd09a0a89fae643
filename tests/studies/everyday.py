"""The membrane model's CPU time on everyday cases, with the automatic step."""

from dataclasses import replace

from . import SOURCE
from .bench import Bench, Case
from .cases import MM, tank
from .exact import WATER
from .findings import Findings
from .speed import Record, compared


def timed(bench: Bench, case: Case, column: str, record: Record | None = None) -> Findings:
    """The last value of `column` shows that two builds, or two codes, have solved the same problem."""
    run = bench.run(case)
    table = run.diagnostics
    figures = {"steps": run.summary["steps"], "iterations in a step": f"{table['iterations'][1:].mean():.0f}",
               f"last `{column}`": f"{table[column][-1] / MM:.4g} mm"}
    return compared(bench, run, record, figures)


def paperclip(bench: Bench) -> Findings:
    clip = {"name": "clip", "shape": {"mesh": {"file": str(SOURCE / "inputs/paperclip.stl"), "unit": "mm"}},
            "density": 7900, "contact_angle": 100, "position": [22 * MM, 10 * MM, 6.1 * MM]}
    case = tank("membrane", WATER, [44 * MM, 20 * MM, 10 * MM], 0.5 * MM, {"pool": {"level": 6.1 * MM}})
    return timed(bench, case | {"bodies": [clip], "time": {"end": 0.08}}, "com_z")


def splash(bench: Bench) -> Findings:
    case = tank("membrane", WATER, [0.32, 0.08, 0.16], 5 * MM, {"box": {"min": [0, 0, 0], "max": [0.08, 0.08, 0.12]}})
    return timed(bench, case | {"time": {"end": 0.32}}, "com_x", Record("Basilisk", 25.2))


def syrup(bench: Bench) -> Findings:
    case = tank("membrane", replace(WATER, viscosity=1.0), [6 * MM, 6 * MM, 3 * MM], 0.1 * MM,
                {"drop": {"center": [3 * MM, 3 * MM, 0], "radius": 1.6 * MM}}, floor={"contact_angle": 60})
    return timed(bench, case | {"time": {"end": 0.1}}, "com_z")


def bath(bench: Bench) -> Findings:
    ball = {"name": "ball", "shape": {"sphere": {"radius": 0.83 * MM}}, "density": 1200, "contact_angle": 180,
            "position": [0, 0, 10.85 * MM], "velocity": [0, 0, -0.34]}
    mirror, beach = {"kind": "mirror"}, {"kind": "absorbing", "width": 15 * MM}
    case = tank("membrane", WATER, [30 * MM, 30 * MM, 14 * MM], 2 * MM, {"pool": {"level": 10 * MM}})
    case["domain"] |= {
        "refine": [{"x": [0, 1.5 * MM], "y": [0, 1.5 * MM], "z": [8.5 * MM, 10.5 * MM], "spacing": 0.2 * MM}],
        "sides": {"x_min": mirror, "y_min": mirror, "x_max": beach, "y_max": beach}}
    return timed(bench, case | {"bodies": [ball], "time": {"end": 0.02}}, "max_z")
