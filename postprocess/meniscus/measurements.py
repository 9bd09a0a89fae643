"""A user's own table of measurements, as a spreadsheet or a logger saves it."""

import codecs
import csv
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .errors import InputError
from .frames import Array

PREFIXES = {"": 1.0, "k": 1e3, "d": 0.1, "c": 0.01, "m": 1e-3, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "n": 1e-9, "p": 1e-12}
BASES = {"m": 1.0, "s": 1.0, "g": 1e-3, "N": 1.0, "J": 1.0, "Pa": 1.0, "Hz": 1.0, "L": 1e-3, "l": 1e-3, "rad": 1.0}
UNITS = {prefix + base: scale * size for prefix, scale in PREFIXES.items() for base, size in BASES.items()}
UNITS |= {"min": 60, "h": 3600, "in": 0.0254, "ft": 0.3048, "dyn": 1e-5, "erg": 1e-7, "bar": 1e5, "mbar": 100,
          "deg": math.pi / 180, "°": math.pi / 180, "1": 1, "-": 1}

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # and not a spreadsheet's error
_PLAIN = str.maketrans("²³⁻¹−·*", "23-1-  ", "^")


@dataclass(frozen=True)
class Measurements:
    """In SI."""

    label: str
    x: Array
    y: Array
    error: Array | None


def unit_size(unit: str) -> float | None:
    """Of such as mm, mN/m or cm3. Whatever follows a slash is below the line."""
    size = 1.0
    for below, part in enumerate(unit.translate(_PLAIN).split("/")):
        for word in part.split() or [""]:
            name, power = re.fullmatch(r"(.+?|)(-?\d)?", word).groups("1")  # type: ignore[union-attr]
            if name not in UNITS:
                return None
            size *= UNITS[name] ** (-int(power) if below else int(power))
    return size


class _Table:
    """The rows from the first that has two numbers, and the titles above them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        data = path.read_bytes()
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
        lines = unicodedata.normalize("NFKC", text).translate({0: None}).splitlines()
        found = ((number, separator) for number, line in enumerate(lines) for separator in "\t;, "
                 if not _COMMENT.match(line) and sum(map(self._is_number, self._cells(line, separator))) >= 2)
        first, self.separator = next(found, (0, ""))
        if not self.separator:
            raise InputError(f"{path}: found no row of two numbers; save the table as CSV, with no units in its cells")
        rows = [(number, self._cells(line, self.separator)) for number, line in enumerate(lines, start=1)]
        self.rows = [(number, row) for number, row in rows[first:] if any(row) and not _COMMENT.match(row[0])]
        self.width = len(self.rows[0][1])
        above = [(number, self._cells(lines[number - 1].lstrip("# "), self.separator)) for number, _ in rows[:first]]
        self.titles = [row for _, row in reversed(above) if len(row) == self.width and any(row)]
        for number, row in above[-1:]:
            if len(row) == self.width and any(map(self._is_number, row)) and not _COMMENT.match(lines[number - 1]):
                raise InputError(f"{path}:{number}: is neither all titles nor all values; mend it, or start it with #")

    @staticmethod
    def _cells(line: str, separator: str) -> list[str]:
        if separator == " ":  # a unit in brackets belongs to the word before it
            return re.findall(r"\S+(?:\s*[(\[][^)\]]*[)\]])?", line)
        return [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))]

    @staticmethod
    def _is_number(cell: str) -> bool:
        return bool(_NUMBER.fullmatch(cell.replace("−", "-")))

    def column(self, name: str) -> int:
        for column in range(self.width):
            titles = [row[column].casefold() for row in self.titles]
            if name.casefold() in (str(column + 1), *titles, *(re.split(r"\s*[(\[]", title)[0] for title in titles)):
                return column
        raise InputError(f'{self.path}: no column has the title "{name}"; give one, or a number from 1 to {self.width}')

    def unit(self, column: int) -> float | None:
        """That in such as "force (mN)", "force_mN", "force / mN" or a row of units."""
        for title in (row[column] for row in self.titles):
            if bracketed := re.search(r"[(\[]([^)\]]*)[)\]]", title):
                if (size := unit_size(bracketed[1])) is None:
                    raise InputError(f'{self.path}: the unit in "{title}" is unknown; give the units with --units')
                return size
            ends = [title[mark.end():] for mark in re.finditer(r"[ _/]+", title)] + [title] * (len(self.titles) > 1)
            for end in ends:
                if (size := unit_size(end.replace("_", "/"))) is not None and end not in ("1", "-", "in"):
                    return size
        return None

    def values(self, columns: Sequence[int]) -> Array:
        """A row that lacks one of the values is left out."""
        found, marks = [], set()
        for number, row in self.rows:
            if any(map(self._is_number, row[self.width:])):
                raise InputError(f"{self.path}:{number}: has more numbers than the first row; use a decimal point")
            cells = [row[column] if column < len(row) else "" for column in columns]
            if not all(cells):
                continue
            for cell in cells:
                marks |= {mark for mark in ".," if mark in cell}
                if not self._is_number(cell) or len(marks) > 1 or (self.separator == "," and "," in cell):
                    raise InputError(f'{self.path}:{number}: expected a number, but found "{cell[:40]}"; use one kind '
                                     "of decimal mark, and do not group thousands")
            found.append([float(cell.replace(",", ".").replace("−", "-")) for cell in cells])
        if not found:
            raise InputError(f"{self.path}: no row has a value in each of these columns")
        return np.array(found).T


def read_measurements(path: Path, columns: Sequence[str] = (), units: Sequence[str] = ()) -> Measurements:
    """`columns` are the titles or numbers of x, y and perhaps y's error. `units` are those of x and y."""
    table = _Table(path)
    if not columns and sum(map(bool, table.rows[0][1])) > 2:
        raise InputError(f"{path}: has more than two columns; name those of x and y with --columns")
    filled = [column for column, cell in enumerate(table.rows[0][1]) if cell]
    places = [table.column(name) for name in columns] or filled
    sizes = [unit_size(unit) for unit in units] or [table.unit(place) for place in places]
    if units and None in sizes:
        raise InputError(f'--units: "{units[sizes.index(None)]}" is unknown; give such as mm, mN or uL, or 1 for SI')
    x_unit, y_unit, error_unit = (*sizes, None)[:3]
    scales = x_unit or 1.0, y_unit or 1.0, error_unit or y_unit or 1.0
    x, y, *error = (scale * values for scale, values in zip(scales, table.values(places)))
    pairs = [(row[places[1]], row[places[0]]) for row in table.titles]
    titled = [": " + " against ".join(pair) for pair in pairs if all(pair)]
    return Measurements(path.stem + "".join(titled[-1:]), x, y, np.abs(error[0]) if error else None)
