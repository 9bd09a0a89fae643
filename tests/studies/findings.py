"""What a study finds: a table, perhaps a plot, and the errors that passed their limits."""

from collections.abc import Sequence
from math import log
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator


def percent(share: float, decimals: int = 1) -> str:
    text = f"{100 * share:+.{decimals}f}%"
    return text.replace("-", "−") if float(text[:-1]) else text[1:]


def order(sizes: Sequence[float], errors: Sequence[float]) -> float:
    """Of convergence, between the first size and the last."""
    return log(abs(errors[0] / errors[-1])) / log(sizes[-1] / sizes[0])


class Findings:
    def __init__(self, *columns: str) -> None:
        self.columns = columns
        self.rows: list[Sequence[object]] = []
        self.remarks: list[str] = []
        self.faults: list[str] = []
        self.figure: Any = None
        self.caption = ""

    def add_row(self, *cells: object) -> None:
        self.rows.append(cells)

    def require(self, what: str, error: float, limit: float) -> None:
        if not abs(error) <= limit:
            self.faults.append(f"{what} is off by {error:.3g}, and the limit is {limit:g}")

    def panels(self, caption: str, *labels: tuple[str, str]) -> list[Any]:
        """Starts the plot, with a panel for each pair of labels for x and y."""
        self.caption = caption
        self.figure = Figure(figsize=(1.2 + 3.9 * len(labels), 3.1), layout="constrained")
        panels = list(self.figure.subplots(1, len(labels), squeeze=False)[0])
        for panel, (x, y) in zip(panels, labels):
            panel.set(xlabel=x, ylabel=y)
            panel.grid(alpha=0.3)
        return panels

    def table(self) -> str:
        lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (self.columns, *self.rows)]
        return "\n".join([lines[0], "|---" * len(self.columns) + "|", *lines[1:]])


def plot_convergence(panel: Any, sizes: Sequence[int], errors: dict[str, list[float]], slope: int) -> None:
    """Each list of errors against the sizes, beside a line of the given order."""
    for label, values in errors.items():
        panel.loglog(sizes, [abs(value) for value in values], "o-", label=label)
    start = 1.5 * max(abs(values[0]) for values in errors.values())
    panel.loglog(sizes, [start * (sizes[0] / size) ** slope for size in sizes], "k:", label=f"order {slope}")
    panel.set_xticks(sizes, map(str, sizes))
    panel.xaxis.set_minor_locator(NullLocator())
