"""Running cases, and timing them."""

import json
import os
import platform
import resource
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from meniscus import Run

Case = dict[str, Any]

# Open MPI may then run as root, and with more ranks than there are cores.
ANY_MACHINE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMP_NUM_THREADS": "1",
}


class StudyError(Exception):
    """A study that could not be carried out."""


class TimedRun(Run):
    def __init__(self, folder: Path, cpu_seconds: float) -> None:
        super().__init__(folder)
        self.cpu_seconds = cpu_seconds


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next((line.partition(":")[2] for line in lines if line.startswith("model name")), platform.machine())
    kind = "virtual cores" if any(" hypervisor" in line for line in lines) else "cores"
    return f"{' '.join(name.replace('(R)', '').split())}, {os.cpu_count()} {kind}"


def cpu_seconds_of(command: Sequence[str], environment: Mapping[str, str]) -> float:
    """Runs a command to its end, and returns its user and system time, with that of its children."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True, errors="replace")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        raise StudyError(f"`{' '.join(command)}` ended with {done.returncode}. {done.stderr.strip()[-500:]}")
    return (after.ru_utime - before.ru_utime) + (after.ru_stime - before.ru_stime)


class Bench:
    """Where one study runs its cases: each in a numbered folder, which keeps its case and results."""

    def __init__(self, program: Path, folder: Path, ranks: int = 1, peer: str | None = None) -> None:
        self.program = program
        self.folder = folder
        self.ranks = ranks
        self.peer = peer
        self.cpu_seconds = 0.0
        self._runs = 0
        folder.mkdir(parents=True, exist_ok=True)

    def run(self, case: Case, ranks: int | None = None, variables: Mapping[str, str] = {}) -> TimedRun:
        self._runs += 1
        path, output = self.folder / f"{self._runs}.yaml", self.folder / str(self._runs)
        path.write_text(json.dumps({"output": {"every": "never"}} | case, indent=1))
        ranks = ranks or self.ranks
        command = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
        command += [str(self.program), "run", str(path), "--output", str(output), "--overwrite", "--quiet"]
        seconds = cpu_seconds_of(command, {**ANY_MACHINE, **os.environ, "OMP_NUM_THREADS": "1", **variables})
        shutil.rmtree(output / "checkpoints")
        self.cpu_seconds += seconds
        return TimedRun(output, seconds)

    def time_peer(self) -> float | None:
        """The CPU seconds of the peer's shell command, if there is one."""
        return cpu_seconds_of(["sh", "-c", self.peer], os.environ) if self.peer else None
