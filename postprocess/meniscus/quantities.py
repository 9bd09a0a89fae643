"""The columns of a run by name: diagnostics.COLUMN, bodies.NAME.COLUMN and probes.NAME."""

from collections.abc import Callable
from difflib import get_close_matches

import numpy as np

from .frames import Array
from .results import ResultsError, Run, Table


def course(run: Run, name: str) -> tuple[Array, Array]:
    """The times and the values of a column. A column of diagnostics.csv, such as `time`, needs no prefix."""
    tables: dict[str, Table] = {"diagnostics.": run.diagnostics, "": run.diagnostics}
    tables |= {"probes.": run.probes} | {f"bodies.{body}.": table for body, table in run.bodies.items()}
    courses = {prefix + column: (table["time"], table[column]) for prefix, table in tables.items() for column in table}
    if name in courses:
        return courses[name]
    hint = "".join(f' (did you mean "{near}"?)' for near in get_close_matches(name, courses, n=1))
    raise ResultsError(f'{run.folder}: has no column "{name}"{hint}; '
                       "the forms are diagnostics.COLUMN, bodies.NAME.COLUMN and probes.NAME")


def peak(times: Array, values: Array) -> float:
    """The greatest value; between steps, that of the parabola through the three highest."""
    top = int(np.argmax(values))
    if not 0 < top < len(values) - 1:
        return float(values[top])
    bend, slope, _ = np.polyfit((times[top - 1:top + 2] - times[top]) / np.ptp(times[top - 1:top + 2]),
                                values[top - 1:top + 2] - values[top], 2)
    return float(values[top] - (slope**2 / (4 * bend) if bend < 0 else 0))


def frequency(times: Array, values: Array) -> float:
    """In Hz, of the strongest of the damped sines that make up the course, by the method of the matrix pencil."""
    most_samples, most_modes = 1200, 16
    if len(times) < 8 or not np.ptp(values):
        raise ResultsError("it does not swing, so it has no frequency")
    even, step = np.linspace(times[0], times[-1], min(len(times), most_samples), retstep=True)
    signal = np.interp(even, times, values - values.mean())
    windows = np.lib.stride_tricks.sliding_window_view(signal, len(signal) // 3 + 2)
    _, strengths, shapes = np.linalg.svd(windows, full_matrices=False)
    basis = shapes[:min(np.sum(strengths > 1e-4 * strengths[0]), most_modes, len(strengths) - 1)].T
    factors = np.linalg.eigvals(np.linalg.lstsq(basis[:-1], basis[1:], rcond=None)[0]).astype(complex)
    # A mode that grows is scaled to end at 1, and not to start there.
    modes = factors ** (np.arange(len(signal))[:, None] - (len(signal) - 1) * (np.abs(factors) > 1))
    sizes = np.linalg.norm(modes * np.linalg.lstsq(modes, signal, rcond=None)[0], axis=0)
    hertz = np.angle(factors) / (2 * np.pi * step)
    sizes[hertz * np.ptp(times) < 0.75] = 0
    if sizes.max() < 0.01 * np.linalg.norm(signal):
        raise ResultsError("it does not swing for a whole period, so it has no frequency; give a later time.end")
    return float(hertz[np.argmax(sizes)])


MEASURES: dict[str, Callable[[Array, Array], float]] = {
    "max": peak, "min": lambda times, values: -peak(times, -values), "frequency": frequency}


def measure(run: Run, quantity: str) -> float:
    """The last value of a column; or with :max, :min or :frequency after its name, that of its course."""
    name, _, how = quantity.rpartition(":")
    if how not in MEASURES:
        return float(course(run, quantity)[1][-1])
    times, values = course(run, name)
    try:
        return MEASURES[how](times, values)
    except ResultsError as error:
        raise ResultsError(f"{run.folder}: {name}: {error}") from None
