"""Print one CSV table with a row for each run of a sweep or a scaling study."""

import argparse
import csv
import sys
from pathlib import Path
from typing import TextIO

from .command import run_command
from .results import ResultsError, Run, Table, holds_results
from .tables import inert

Row = dict[str, str | float]

# What reading a run whose files were cut or edited may raise.
DAMAGE = (ResultsError, OSError, ValueError, KeyError, TypeError)


def run_folders(study: Path) -> list[Path]:
    """The runs of a study, started or not, with numbered ones in the order of their numbers."""
    folders = [folder for folder in study.iterdir() if holds_results(folder) or (folder / "overrides.txt").exists()]
    if not folders:
        raise ResultsError(f"{study}: holds no runs; name the folder that holds the runs' folders")
    return sorted(folders, key=lambda folder: (len(folder.name), folder.name))


def overrides(folder: Path) -> Row:
    path = folder / "overrides.txt"
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
    return {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in lines) if key.strip()}


def last_values(table: Table, prefix: str) -> Row:
    return {prefix + column: float(values[-1]) for column, values in table.items() if column != "time" and len(values)}


def outcome(folder: Path) -> Row:
    """The status, and the last row of each table."""
    if not holds_results(folder):
        return {"status": "not started"}
    run = Run(folder, last_only=True)
    row: Row = {"status": run.summary.get("status", "unfinished")}
    row |= {"time": float(time) for time in run.diagnostics.get("time", [])}
    row |= last_values(run.diagnostics, "") | last_values(run.probes, "probe.")
    for name, table in run.bodies.items():
        row |= last_values(table, f"body.{name}.")
    return row


def sweep_row(folder: Path) -> Row:
    """What a run was given, and how it ended."""
    row: Row = {"run": folder.name}
    try:
        row |= overrides(folder)
        return row | outcome(folder)
    except DAMAGE as error:
        print(f"{folder}: is damaged: {error}", file=sys.stderr)
        return row | {"status": "damaged"}


def cost(folder: Path) -> dict[str, float]:
    """Of a run that has finished."""
    summary = Run(folder).summary
    if summary.get("status") != "finished" or summary["steps"] == 0:
        raise ResultsError("it has not finished, or took no step")
    figures = {key: summary[key] for key in ("ranks", "steps", "wall_seconds")}
    figures["seconds_per_step"] = summary["wall_seconds"] / summary["steps"]
    figures["peak_memory_bytes"] = max(summary["peak_memory_bytes"])
    return figures | {f"seconds.{phase}": seconds for phase, seconds in summary["timers"].items()}


def scaling_rows(folders: list[Path]) -> list[Row]:
    """Wall time per step, and the speed-up and efficiency against the finished run with the fewest ranks."""
    costs = []
    for folder in folders:
        try:
            costs.append(cost(folder))
        except DAMAGE as error:
            print(f"{folder}: is left out: {error}", file=sys.stderr)
    if not costs:
        raise ResultsError("no run has finished")
    costs.sort(key=lambda figures: figures["ranks"])
    rows = []
    for figures in costs:
        row: Row = {key: figures[key] for key in ("ranks", "steps", "wall_seconds", "seconds_per_step")}
        speedup = costs[0]["seconds_per_step"] / figures["seconds_per_step"]
        row |= {"speedup": speedup, "efficiency": speedup * costs[0]["ranks"] / figures["ranks"]}
        rows.append({**row, **figures})
    return rows


def cell(value: str | float) -> str | float:
    """A text that is no number stays text in a spreadsheet."""
    try:
        float(value)
    except ValueError:
        return inert(str(value))
    return value


def write_table(file: TextIO, rows: list[Row]) -> None:
    writer = csv.DictWriter(file, list({column: None for row in rows for column in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows({column: cell(value) for column, value in row.items()} for row in rows)


def print_table(options: argparse.Namespace) -> None:
    folders = run_folders(options.study)
    write_table(sys.stdout, scaling_rows(folders) if options.scaling else [sweep_row(folder) for folder in folders])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", metavar="FOLDER", type=Path, help="holds one folder for each run")
    parser.add_argument("--scaling", action="store_true", help="tabulate speed-up and timers instead of final values")
    run_command(parser, print_table)
