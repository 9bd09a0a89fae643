"""Many runs of one case, each with its own overrides, in the folders of a study."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from .errors import InputError, Stopped
from .results import ResultsError, Run

Overrides = Sequence[str]
Runs = Mapping[str, Overrides]


def positive_integer(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def add_batch_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("case", metavar="CASE", type=Path, help="a case file")
    parser.add_argument("--output", metavar="FOLDER", type=Path, required=True,
                        help="a new folder; or one of the same study, which then goes on")
    parser.add_argument("--set", metavar="KEY=VALUE", action="append", default=[], help="overrides a key in every run")
    parser.add_argument("--program",
                        help="default: $MENISCUS, or the meniscus beside this command, on PATH or in build/")
    parser.add_argument("--ranks", type=positive_integer, default=1, help="for each run, under mpirun; default: 1")
    parser.add_argument("--jobs", type=positive_integer, help="runs at a time; default: as many as the cores hold")


def find_program(given: str | None) -> str | None:
    if named := given or os.environ.get("MENISCUS"):
        if not (found := shutil.which(named)):
            raise InputError(f"{named}: no such program; give the path of meniscus with --program")
        return os.path.abspath(found)
    beside, built = Path(sys.argv[0]).absolute().parent, Path(__file__).resolve().parents[2] / "build"
    return shutil.which("meniscus", path=os.pathsep.join([str(beside), *os.get_exec_path(), str(built)]))


def _lines(overrides: Overrides) -> str:
    return "".join(f"{assignment}\n" for assignment in overrides)


class Batch:
    """Run NAME is in FOLDER/NAME, with its overrides in overrides.txt there. All read a copy of the case."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.case: Path = options.case
        self.folder: Path = options.output
        self.copy = self.folder / "submitted.yaml"
        self.program = find_program(options.program)
        self._shared: list[str] = options.set
        self._launcher = ["mpirun", "-n", str(options.ranks)] if options.ranks > 1 else []
        self._jobs: int = options.jobs or max(len(os.sched_getaffinity(0)) // options.ranks, 1)
        # Open MPI would bind every job to the same first cores.
        self._environment = {"OMP_NUM_THREADS": "1", "OMPI_MCA_hwloc_base_binding_policy": "none", **os.environ}
        if not self.case.is_file():
            raise InputError(f"{self.case}: no such case file")

    def check(self, overrides: Overrides = ()) -> subprocess.CompletedProcess[str]:
        """What `meniscus check` says: the case in SI, and its warnings. Raises InputError for a bad case."""
        done = subprocess.run(self._command("check", self.case.absolute(), overrides), env=self._environment,
                              capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL)
        if done.returncode != 0:
            cause = done.stderr.strip().removeprefix("meniscus: ") or f"{self.program} ended with {done.returncode}"
            raise InputError(cause + (f" (in the run with {', '.join(overrides)})" if overrides else ""))
        return done

    def prepare(self, runs: Runs) -> None:
        """Checks the runs, and then makes their folders. It changes nothing that an earlier start has written."""
        texts = {self.folder / name / "overrides.txt": _lines([*self._shared, *run]) for name, run in runs.items()}
        for assignment in (assignment for run in (self._shared, *runs.values()) for assignment in run):
            if "\n" in assignment or "\r" in assignment:
                raise InputError(f"{assignment.partition('=')[0]}: a value must fit on one line")
        if self.folder.exists() and not self.copy.exists() and any(self.folder.iterdir()):
            raise InputError(f"{self.folder}: holds other files; name a new folder")
        files = {self.copy: self.case.read_bytes()} | {path: os.fsencode(text) for path, text in texts.items()}
        for path, contents in files.items():
            if path.exists() and path.read_bytes() != contents:
                raise InputError(f"{path}: is of a study with another case or other values; name a new folder")
        for name, run in runs.items():
            if self.program and not (self.folder / name).exists():
                self.check(run)
        for path, contents in files.items():
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                draft = path.with_suffix(".partial")
                draft.write_bytes(contents)
                draft.rename(path)

    def is_finished(self, name: str) -> bool:
        try:
            return Run(self.folder / name).summary.get("status") == "finished"
        except ResultsError:
            return False

    def run(self, runs: Runs) -> dict[str, str]:
        """Runs those that have not finished, on this machine. Returns why each failure failed; raises Stopped."""
        self._command("run", self.copy, [])  # raises if there is no program
        self.prepare(runs)
        waiting = [name for name in runs if not self.is_finished(name)]
        running: dict[str, tuple[subprocess.Popen[bytes], float]] = {}
        failures: dict[str, str] = {}
        is_stopping = False

        def stop(*_: object) -> None:
            """The first signal asks for checkpoints, and a second ends the runs at once."""
            nonlocal is_stopping
            for process, _start in running.values():
                process.send_signal(signal.SIGUSR1 if not is_stopping else signal.SIGTERM if self._launcher else 9)
            is_stopping = True

        heeded = [kind for kind in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
                  if signal.getsignal(kind) != signal.SIG_IGN]
        handlers = {kind: signal.signal(kind, stop) for kind in heeded}
        try:
            while running or (waiting and not is_stopping):
                while waiting and len(running) < self._jobs and not is_stopping:
                    name = waiting.pop(0)
                    running[name] = self._start(name, runs[name]), time.monotonic()
                time.sleep(0.02)
                for name in [name for name, (process, _) in running.items() if process.poll() is not None]:
                    process, start = running.pop(name)
                    outcome = "finished" if process.returncode == 0 else "stopped" if is_stopping else "failed"
                    if outcome == "failed":
                        failures[name] = self._last_words(name) or f"the program ended with {process.returncode}"
                    print(f"[{len(runs) - len(waiting) - len(running)}/{len(runs)}] {self.folder / name}: {outcome} "
                          f"after {time.monotonic() - start:.1f} s", *([f"({failures[name]})"] if name in failures
                                                                       else []), file=sys.stderr, flush=True)
        finally:
            stop()
            for kind, handler in handlers.items():
                signal.signal(kind, handler)
        if not all(name in failures or self.is_finished(name) for name in runs):
            raise Stopped("stopped; the same command goes on")
        return failures

    def _command(self, verb: str, case: Path, overrides: Overrides) -> list[str]:
        if not self.program:
            raise InputError("found no meniscus on PATH or in build/; give its path with --program")
        settings = [f"--set={assignment}" for assignment in (*self._shared, *overrides)]
        return [self.program, verb, str(case), "--files", str(self.case.absolute().parent), *settings]

    def _start(self, name: str, overrides: Overrides) -> subprocess.Popen[bytes]:
        """In a session of its own, since Ctrl-C would make mpirun kill its ranks before they have a checkpoint."""
        command = self._command("run", self.copy.absolute(), overrides)
        with open(self.folder / name / "run.log", "ab") as log:
            return subprocess.Popen([*self._launcher, *command, "--restart", f"--output={self.folder / name}"],
                                    stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self._environment,
                                    start_new_session=True)

    def _last_words(self, name: str) -> str:
        try:
            return str(Run(self.folder / name).summary["reason"])
        except (ResultsError, KeyError):
            return f"see {self.folder / name / 'run.log'}"
