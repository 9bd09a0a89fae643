"""Run a case for every combination of some values, and gather the last rows of the runs in FOLDER/sweep.csv."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from itertools import groupby, product
from math import prod
from pathlib import Path

from .batch import Batch, Runs, add_batch_arguments
from .command import run_command
from .errors import InputError, RunError, Stopped
from .gather import run_folders, sweep_row, write_table

MOST_RUNS = 100_000


def split_values(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    values, depth = [""], 0
    for token in re.findall(r""""(?:\\.|[^"\\])*"|'[^']*'|.""", text, re.DOTALL):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth == 0:
            values.append("")
        else:
            values[-1] += token
    return values


def assignments(words: list[str]) -> list[str]:
    """From KEY=A,B,C or from KEY A B C."""
    key, equals, listed = words[0].partition("=")
    values = [value.strip() for value in (split_values(listed) if equals else words[1:])]
    if not key.strip() or not values or not all(values) or (equals and words[1:]):
        raise InputError(f"--vary {' '.join(words)}: expected KEY=A,B,C, in quotes if it has spaces")
    return [f"{key.strip()}={value}" for value in values]


def combinations(varied: list[list[str]], shared: list[str]) -> Runs:
    """Numbered from 0, with the first key changing fastest."""
    choices = [assignments(words) for words in varied]
    keys = [choice[0].partition("=")[0].lower() for choice in choices]
    for key in keys:
        if keys.count(key) > 1 or key in (assignment.partition("=")[0].strip().lower() for assignment in shared):
            raise InputError(f"--vary {key}: this key is given twice; list all its values in one --vary")
    if prod(map(len, choices)) > MOST_RUNS:
        raise InputError(f"--vary: gives more than {MOST_RUNS} runs; take fewer values")
    return {str(number): run[::-1] for number, run in enumerate(product(*reversed(choices)))}


def array_ranges(tasks: list[int]) -> str:
    """Such as 0-3,7."""
    stretches = [[task for _, task in run] for _, run in groupby(enumerate(tasks), lambda item: item[1] - item[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in stretches)


def is_queued(job: str) -> bool:
    """Slurm fails on the number of a job that it has forgotten."""
    done = subprocess.run(["squeue", "--noheader", "--format=%i", f"--jobs={job}"], capture_output=True, text=True)
    if done.returncode != 0 and "Invalid job id" not in done.stderr:
        raise RunError(f"squeue cannot tell whether job {job} is still there: {done.stderr.strip()}")
    return bool(done.stdout.strip())


def submit(batch: Batch, runs: Runs, script: Path, sbatch_options: list[str]) -> None:
    """Submits the runs that have not finished as a job array, unless the last one is still in the queue."""
    if not shutil.which("sbatch"):
        raise InputError("--slurm: there is no sbatch on PATH; leave this out to run on this machine")
    is_new = not batch.folder.exists()
    batch.prepare(runs)
    tasks = [int(name) for name in runs if not batch.is_finished(name)]
    record = batch.folder / "job.txt"
    print(f"{len(runs) - len(tasks)} of {len(runs)} runs have finished", file=sys.stderr)
    if not tasks:
        return
    if record.exists() and is_queued(job := record.read_text().strip()):
        return print(f"Job {job} is still in the queue", file=sys.stderr)
    log = str(batch.folder).replace("%", "%%") + "/%a/slurm.log"
    done = subprocess.run(["sbatch", f"--array={array_ranges(tasks)}", f"--output={log}", *sbatch_options, script,
                           batch.copy, batch.folder, "--files", batch.case.resolve().parent],
                          stdout=subprocess.PIPE, text=True,
                          env=os.environ | ({"MENISCUS": batch.program} if batch.program else {}))
    if done.returncode != 0:
        if is_new:
            shutil.rmtree(batch.folder)
        raise InputError(f"{batch.folder}: Slurm refused the job. An array has at most MaxArraySize tasks, often 1001")
    print(done.stdout, end="", file=sys.stderr)
    if number := re.search(r"\d+", done.stdout):
        record.write_text(f"{number[0]}\n")


def gather(folder: Path) -> None:
    draft = folder / "sweep.partial"
    with open(draft, "w", encoding="utf-8", newline="") as file:
        write_table(file, [sweep_row(run) for run in run_folders(folder)])
    print(draft.replace(folder / "sweep.csv"))


def sweep(options: argparse.Namespace) -> None:
    runs, batch = combinations(options.vary, options.set), Batch(options)
    if options.slurm:
        if options.jobs or options.ranks > 1:
            raise InputError("--slurm: takes no --ranks or --jobs; give sbatch's options after --, such as --ntasks=4")
        submit(batch, runs, options.script or Path(__file__).with_name("run.sbatch"), options.after_dashes)
        return gather(batch.folder)
    if options.script or options.after_dashes:
        raise InputError("--script and the options after -- are for sbatch; add --slurm")
    try:
        failures = batch.run(runs)
    except Stopped:
        gather(batch.folder)
        raise
    gather(batch.folder)
    if failures:
        raise RunError(f"{len(failures)} of {len(runs)} runs failed: {', '.join(sorted(failures, key=int))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="With --slurm, the options after -- go to sbatch.")
    add_batch_arguments(parser)
    parser.add_argument("--vary", metavar=("KEY=A,B,C", ""), nargs="+", action="append", required=True,
                        help="a key and its values; also as the words KEY A B C")
    parser.add_argument("--slurm", action="store_true", help="submit a job array; the same command later gathers it")
    parser.add_argument("--script", metavar="FILE", type=Path, help="your copy of jobs/run.sbatch, for --slurm")
    words = sys.argv[1:]
    dashes = words.index("--") if "--" in words else len(words)
    parser.set_defaults(after_dashes=words[dashes + 1:])
    run_command(parser, sweep, words[:dashes])
