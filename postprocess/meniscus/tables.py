"""The rows of a run's CSV tables, as text."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

Row = list[str]

_FORMULA = re.compile("[' ]*[-=+@]")


def inert(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would take it for a formula, as the program writes names."""
    return "'" + text if _FORMULA.match(text) else text


def plain(cell: str) -> str:
    """The name that `inert` was given."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def all_rows(path: Path) -> list[Row]:
    """The header and the rows, without a last line that is still being written."""
    with open(path, "rb") as file:
        return list(_rows(line for line in file if line.endswith(b"\n")))


def last_rows(path: Path) -> list[Row]:
    """The header and the rows of the latest time. What lies between is not read."""
    with open(path, "rb") as file:
        header = next(_rows([file.readline()]))
        earlier = _rows(_lines_backwards(file))
        last = next(earlier, None)
        if last is None:
            return [header]
        time = slice(header.index("time"), header.index("time") + 1)
        latest = last[time]
        return [header, *reversed(list(takewhile(lambda row: row[time] == latest, earlier))), last]


def _rows(lines: Iterable[bytes]) -> Iterator[Row]:
    return csv.reader(line.decode("utf-8-sig", errors="replace") for line in lines)


def _lines_backwards(file: BinaryIO, block: int = 1 << 16) -> Iterator[bytes]:
    """The whole lines after the file's present position, the last first."""
    first, end = file.tell(), file.seek(0, os.SEEK_END)
    rest = b""
    while end > first:
        start = file.seek(max(first, end - block))
        lines = (file.read(end - start) + rest).splitlines(keepends=True)
        end, rest = start, lines.pop(0) if start > first else b""
        yield from (line for line in reversed(lines) if line.endswith(b"\n"))
