"""A folder of results."""

import csv
import json
from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from .frames import Array, Series
from .tables import all_rows, last_rows, plain

Table = dict[str, Array]


class ResultsError(Exception):
    """Results that are missing or damaged, or a request that they cannot meet."""


def holds_results(folder: Path) -> bool:
    """A run that failed while settling has a summary and a frame, but no tables."""
    return any((folder / name).is_file() for name in ("diagnostics.csv", "summary.json"))


class Run:
    """The results in a folder, also of a run that is still going. Each table is read once, when it is first used.

    With `last_only` the tables hold only their latest time, and cost nothing however long they are.
    """

    def __init__(self, folder: Path | str, last_only: bool = False) -> None:
        self.folder = Path(folder)
        self._read_rows = last_rows if last_only else all_rows
        if not holds_results(self.folder):
            raise ResultsError(f"{folder}: holds no results; name the output folder of a run")

    @cached_property
    def diagnostics(self) -> Table:
        """The columns of diagnostics.csv."""
        return self._numbers("diagnostics.csv", *self._rows("diagnostics.csv"))

    @cached_property
    def probes(self) -> Table:
        """`time` and a column for each probe; empty without probes."""
        return self._numbers("probes.csv", *self._rows("probes.csv"))

    @cached_property
    def bodies(self) -> dict[str, Table]:
        """For each body's name, its columns of bodies.csv."""
        header, rows = self._rows("bodies.csv")
        if not rows:
            return {}
        if "name" not in header:
            raise ResultsError(f"{self.folder / 'bodies.csv'}: has no column of names")
        name = header.index("name")
        del header[name]
        by_name: dict[str, list[list[str]]] = {}
        for row in rows:
            by_name.setdefault(plain(row.pop(name)), []).append(row)
        return {body: self._numbers("bodies.csv", header, rows) for body, rows in by_name.items()}

    @cached_property
    def summary(self) -> dict[str, Any]:
        """summary.json; empty until the run has ended."""
        path = self.folder / "summary.json"
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (ValueError, TypeError) as error:
            raise ResultsError(f"{path}: {error}") from error

    def series(self, name: str) -> Series:
        """The frames of `surface`, `particles`, `bodies`, `terrain` or `grid`."""
        path = self.folder / f"{name}.xdmf"
        if not path.exists():
            raise ResultsError(f"{path}: no such file; a run with `output.every: never` writes no frames")
        try:
            return Series(path)
        except ElementTree.ParseError as error:
            raise ResultsError(f"{path}: {error}") from error

    def _rows(self, name: str) -> tuple[list[str], list[list[str]]]:
        """The header and the rows."""
        path = self.folder / name
        try:
            rows = self._read_rows(path) if path.exists() else []
        except (csv.Error, ValueError) as error:
            raise ResultsError(f"{path}: is not a table of results ({error})") from error
        for number, row in enumerate(rows, start=1):
            if len(row) != len(rows[0]):
                line = f":{number}" if self._read_rows is all_rows else ""
                raise ResultsError(f"{path}{line}: {len(row)} values for {len(rows[0])} columns")
        return ([plain(column) for column in rows[0]], rows[1:]) if rows else ([], [])

    def _numbers(self, name: str, header: list[str], rows: list[list[str]]) -> Table:
        try:
            cells = [[cell or "nan" for cell in row] for row in rows]  # empty in rows older than their column
            return dict(zip(header, np.array(cells, dtype=float).reshape(len(rows), len(header)).T))
        except ValueError as error:
            raise ResultsError(f"{self.folder / name}: {error}") from error
