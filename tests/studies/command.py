"""What the two commands share: choosing studies, running them, and reporting."""

import argparse
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from . import SOURCE
from .bench import Bench, StudyError, hardware
from .findings import Findings
from .page import Page

Studies = Mapping[str, Callable[[Bench], Findings]]


def make_parser(description: str | None, studies: Studies) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog="Studies: " + ", ".join(studies))
    parser.add_argument("names", metavar="STUDY", nargs="*",
                        help="a study, or the word before or after the dot of several; default: all")
    parser.add_argument("--program", type=Path, default=os.environ.get("MENISCUS", SOURCE / "build/meniscus"),
                        help="default: $MENISCUS, or build/meniscus")
    parser.add_argument("--output", metavar="FOLDER", type=Path, default=SOURCE / "runs/studies",
                        help="for the cases and their results; default: runs/studies")
    return parser


def chosen(words: list[str], studies: Studies) -> list[str]:
    def names_it(word: str, name: str) -> bool:
        return word in (name, *name.split("."))

    for word in words:
        if not any(names_it(word, name) for name in studies):
            raise StudyError(f"{word} is no study; there are {', '.join(studies)}")
    return [name for name in studies if not words or any(names_it(word, name) for word in words)]


def carry_out(name: str, studies: Studies, bench: Bench, page: Page | None) -> list[str]:
    """Returns the study's faults. One that cannot finish leaves its block as it was."""
    print(name, flush=True)
    try:
        findings = studies[name](bench)
    except StudyError as error:
        return [str(error)]
    method = f"<sub>`{name}`: {bench.cpu_seconds:.0f} s of CPU on {hardware()}</sub>"
    text = "\n\n".join([findings.table(), *findings.remarks, method])
    print(text.replace("<sub>", "").replace("</sub>", ""), end="\n\n", flush=True)
    if page:
        page.write(name, findings, text)
    return findings.faults


def run_studies(options: argparse.Namespace, studies: Studies, ranks: int = 1, peers: Mapping[str, str] = {}) -> int:
    """Returns the exit status: 1 if a study failed or passed a limit, and 2 for bad usage."""
    page = Page(options.page) if options.page else None
    faults = []
    try:
        names = chosen(options.names, studies)
        if strays := [name for name in peers if name not in names]:
            raise StudyError(f"{strays[0]} has a peer, but is not among the studies that run")
        if not options.program.is_file():
            raise StudyError(f"{options.program}: no such program; build it, or give --program")
        for name in names:
            if page:
                page.block(name)
        for name in names:
            bench = Bench(options.program.resolve(), options.output / name, ranks, peers.get(name))
            faults += [f"{name}: {fault}" for fault in carry_out(name, studies, bench, page)]
    except (StudyError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    for fault in faults:
        print(f"FAILED {fault}", file=sys.stderr)
    return 1 if faults else 0
