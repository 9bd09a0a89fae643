"""What a rank sends in a step, as the ranks and the case grow together.

Open MPI's monitoring counts every message, those of PETSc and those inside collective calls too. A shorter run is
subtracted from a longer one, which leaves the steps between their ends."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import log2

from .bench import Bench, Case, StudyError
from .cases import MM, plan, tank
from .exact import WATER
from .findings import Findings

TILES = ((2, 2), (4, 4), (8, 4))  # a tile for each rank
ESTIMATED_RANKS = 1000


@dataclass
class Sent:
    """By one rank. The counters' keys are a kind and a receiver: E is a direct message, and I part of a collective."""

    messages: Counter[tuple[str, int]]
    sizes: Counter[tuple[str, int]]

    @staticmethod
    def parse(text: str) -> "Sent":
        sent = Sent(Counter(), Counter())
        for line in text.splitlines():
            if line.startswith(("E\t", "I\t")):
                kind, _, receiver, size, _, messages = line.split()[:6]
                sent.sizes[kind, int(receiver)] += int(size)
                sent.messages[kind, int(receiver)] += int(messages)
        return sent

    def since(self, earlier: "Sent") -> "Sent":
        return Sent(self.messages - earlier.messages, self.sizes - earlier.sizes)

    def figures(self, steps: int) -> list[float]:
        def per_step(counts: Counter[tuple[str, int]], kind: str) -> float:
            return sum(count for key, count in counts.items() if key[0] == kind) / steps

        return [sum(kind == "E" for kind, _ in self.messages),
                per_step(self.messages, "E"), per_step(self.sizes, "E") / 1024,
                per_step(self.messages, "I"), per_step(self.sizes, "I") / 1024]


def count(bench: Bench, case: Case, ranks: int, steps: int) -> list[Sent]:
    stem = bench.folder.resolve() / f"sent_{ranks}_{steps}"
    paths = [stem.with_suffix(f".{rank}.prof") for rank in range(ranks)]
    for path in paths:
        path.unlink(missing_ok=True)
    monitoring = {"OMPI_MCA_pml": "ob1,monitoring", "OMPI_MCA_pml_monitoring_enable": "2",
                  "OMPI_MCA_pml_monitoring_enable_output": "3", "OMPI_MCA_pml_monitoring_filename": str(stem)}
    step = case["time"]["step"]
    run = bench.run(case | {"time": {"step": step, "end": steps * step}}, ranks, monitoring)
    if run.summary["steps"] != steps or not all(path.exists() for path in paths):
        raise StudyError("the messages were not counted; that needs Open MPI's monitoring, and steps that do not fail")
    return [Sent.parse(path.read_text()) for path in paths]


def busiest(bench: Bench, case: Case, ranks: int, first: int, last: int) -> list[float]:
    """The most of each figure that any rank has, in the steps after `first` and up to `last`."""
    pairs = zip(count(bench, case, ranks, first), count(bench, case, ranks, last))
    return [max(column) for column in zip(*(late.since(early).figures(last - first) for early, late in pairs))]


def weak_scaling(bench: Bench, make: Callable[[int, int], Case], first: int, last: int) -> Findings:
    findings = Findings("ranks", "partners", "direct messages", "their KiB", "messages in collectives", "their KiB")
    rows = {x * y: busiest(bench, make(x, y), x * y, first, last) for x, y in TILES}
    for ranks, figures in rows.items():
        findings.add_row(ranks, *(f"{figure:,.0f}" for figure in figures))
    (few, before), (many, after) = list(rows.items())[-2:]
    doublings = log2(ESTIMATED_RANKS / many) / log2(many / few)
    findings.add_row(f"*{ESTIMATED_RANKS:,}, an estimate*",
                     *(f"*{float(f'{b + doublings * max(b - a, 0):.2g}'):,.0f}*" for a, b in zip(before, after)))
    return findings


def rippled_pool(level: float, x: int, y: int) -> Case:
    return {"pool": {"level": level, "wave": {"amplitude": level / 20, "mode": [x, y]}}}


def membrane(bench: Bench) -> Findings:
    def make(x: int, y: int) -> Case:
        case = tank("membrane", WATER, [12 * MM * x, 12 * MM * y, 6 * MM], MM / 2, rippled_pool(4.1 * MM, x, y))
        return case | {"time": {"step": 1e-3}}

    return weak_scaling(bench, make, 2, 6)


def sph(bench: Bench) -> Findings:
    def make(x: int, y: int) -> Case:
        case = tank("sph", replace(WATER, viscosity=0.01), [16 * MM * x, 16 * MM * y, 12 * MM], MM,
                    rippled_pool(8 * MM, x, y))
        return case | {"time": {"step": 5e-4}}

    return weak_scaling(bench, make, 2, 6)


def cellular(bench: Bench) -> Findings:
    def make(x: int, y: int) -> Case:
        case = plan({"rules": "shallow_water"}, [1024 * x, 256 * y], 1, 0, rippled_pool(1, x, y))
        return case | {"time": {"step": 0.1}}

    return weak_scaling(bench, make, 1, 17)
