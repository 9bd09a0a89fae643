"""Print one CSV table with a row for each run of a sweep or a scaling study."""

import argparse
import csv
import sys
from pathlib import Path

from .command import run_command
from .results import ResultsError, Run, Table, holds_results

Row = dict[str, str | float]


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


def sweep_row(folder: Path) -> Row:
    """What a run was given, and the last row of each of its tables."""
    row: Row = {"run": folder.name, **overrides(folder), "status": "not started"}
    if not holds_results(folder):
        return row
    run = Run(folder)
    row["status"] = run.summary.get("status", "unfinished")
    row |= {"time": float(time) for time in run.diagnostics.get("time", [])[-1:]}
    row |= last_values(run.diagnostics, "") | last_values(run.probes, "probe.")
    for name, table in run.bodies.items():
        row |= last_values(table, f"body.{name}.")
    return row


def scaling_rows(folders: list[Path]) -> list[Row]:
    """Wall time per step, and the speed-up and efficiency against the finished run with the fewest ranks."""
    summaries = []
    for folder in folders:
        summary = Run(folder).summary if holds_results(folder) else {}
        if summary.get("status") == "finished" and summary["steps"] > 0:
            summaries.append(summary | {"seconds_per_step": summary["wall_seconds"] / summary["steps"]})
        else:
            print(f"{folder}: left out, since it has not finished or took no step", file=sys.stderr)
    if not summaries:
        raise ResultsError("no run has finished")
    summaries.sort(key=lambda summary: int(summary["ranks"]))
    rows = []
    for summary in summaries:
        row: Row = {key: summary[key] for key in ("ranks", "steps", "wall_seconds", "seconds_per_step")}
        speedup = summaries[0]["seconds_per_step"] / summary["seconds_per_step"]
        row |= {"speedup": speedup, "efficiency": speedup * summaries[0]["ranks"] / summary["ranks"]}
        row["peak_memory_bytes"] = max(summary["peak_memory_bytes"])
        rows.append(row | {f"seconds.{phase}": seconds for phase, seconds in summary["timers"].items()})
    return rows


def print_table(options: argparse.Namespace) -> None:
    folders = run_folders(options.study)
    rows = scaling_rows(folders) if options.scaling else [sweep_row(folder) for folder in folders]
    writer = csv.DictWriter(sys.stdout, list({column: None for row in rows for column in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", metavar="FOLDER", type=Path, help="holds one folder for each run")
    parser.add_argument("--scaling", action="store_true", help="tabulate speed-up and timers instead of final values")
    run_command(parser, print_table)
