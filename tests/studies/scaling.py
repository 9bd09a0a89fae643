"""How time and memory grow with the case, and divide among ranks."""

from . import cases
from .bench import Bench, Case
from .findings import Findings
from .speed import breaking_block


def compare(bench: Bench, unit: str, small: tuple[Case, int], large: tuple[Case, int]) -> Findings:
    """Each case comes with its number of unknowns. The times are of whole runs, to the end of the last checkpoint."""
    findings = Findings(unit, "ranks", "wall seconds", "of them in steps", "in the checkpoint",
                        "ns of a core for each in a step", "MiB on a rank")
    walls, stepping = [], []
    for (case, count), ranks in ((small, 1), (large, 1), (large, 2)):
        summary = bench.run(case, ranks).summary
        walls.append(summary["wall_seconds"])
        stepping.append(sum(seconds for phase, seconds in summary["timers"].items()
                            if phase not in ("start", "checkpoints")))
        cost = 1e9 * ranks * stepping[-1] / count / summary["steps"]
        findings.add_row(f"{count:,}", ranks, f"{walls[-1]:.1f}", f"{stepping[-1]:.1f}",
                         f"{summary['timers']['checkpoints']:.1f}", f"{float(f'{cost:.2g}'):,g}",
                         max(summary["peak_memory_bytes"]) >> 20)
    findings.remarks.append(f"Two ranks are {walls[1] / walls[2]:.2f} times as fast as one, and "
                            f"{stepping[1] / stepping[2]:.2f} times in the steps alone.")
    return findings


def membrane(bench: Bench) -> Findings:
    def wave(cells: int) -> tuple[Case, int]:
        return cases.standing_wave(cells).case | {"time": {"step": 1e-3, "end": 1e-2}}, cells**3 // 2

    return compare(bench, "liquid cells", wave(48), wave(104))


def sph(bench: Bench) -> Findings:
    return compare(bench, "particles", (breaking_block(0.02, 30), 100_000), (breaking_block(0.01, 30), 800_000))


def cellular(bench: Bench) -> Findings:
    def ripples(cells: int) -> tuple[Case, int]:
        pool = {"pool": {"level": 1, "wave": {"amplitude": 0.1, "mode": [9, 7]}}}
        return cases.plan({"rules": "local"}, [cells, cells], 1, 200, pool), cells**2

    return compare(bench, "cells", ripples(1280), ripples(4096))
