"""The limit of a quantity as the cells or the steps shrink, and its error."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .frames import Array

# Values that approach their limit more slowly than this are not taken to converge.
LEAST_ORDER = 0.25
# Below this they are taken for terms of the first and second order that nearly cancel.
LEAST_PLAIN_ORDER = 0.5
# No model is of a higher order. A better fit is chance, and would understate the error.
GREATEST_ORDER = 2.0
# Roache's factors, for a study that shows its order and for one that does not.
SAFETY, DOUBTFUL_SAFETY = 1.25, 3.0
# Values that agree to this share are the same, as far as the solvers can tell.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Estimate:
    """The limit lies within `error` of `value`. If the values do not converge there is no error, and `value` is the
    finest. There is an `order` only if they follow a power of the size."""

    value: float
    error: float | None
    order: float | None
    spread: float  # of the three finest values

    def __str__(self) -> str:
        if self.error is None:
            return f"does not converge: the finest value is {self.value:.6g}, and the last three span {self.spread:.2g}"
        digits = int(np.clip(np.log10(abs(self.value) / self.error) + 2, 2, 12)) if self.value and self.error else 12
        order = "" if self.order is None else f", of order {self.order:.1f}"
        return f"{self.value:.{digits}g} +- {self.error:.2g}{order}"


def extrapolate(sizes: ArrayLike, values: ArrayLike) -> Estimate:
    """Richardson's extrapolation to size 0, by least squares, from the values at three or more spacings or steps.

    The error is 1.25 times the way from the finest value to the limit, plus the largest misfit. Values that swing
    about their limit ever less give the finest, with 1.25 times the span of the last three as its error.
    """
    return _estimate(*_coarsest_first(np.asarray(sizes, dtype=float), np.asarray(values, dtype=float)))


def _coarsest_first(sizes: Array, values: Array) -> tuple[Array, Array]:
    """With the sizes in units of the finest."""
    if sizes.ndim != 1 or sizes.shape != values.shape or not 3 <= len(set(sizes)) == len(sizes) or sizes.min() <= 0:
        raise InputError("extrapolation needs a value at each of three or more different, positive sizes")
    if not np.isfinite(values).all():
        raise InputError(f"extrapolation needs finite values, but got {values}")
    order = np.argsort(-sizes)
    return sizes[order] / sizes.min(), values[order]


def _estimate(sizes: Array, values: Array) -> Estimate:
    finest, spread = float(values[-1]), float(np.ptp(values[-3:]))
    if spread <= ROUNDING * abs(finest):
        return Estimate(finest, spread, None, spread)

    order = float(min(np.linspace(0.05, 6, 596), key=lambda order: np.linalg.norm(_fit(sizes, values, order)[1])))
    changes = np.diff(values)
    is_steady = (changes > 0).all() or (changes < 0).all()
    if is_steady and order >= LEAST_PLAIN_ORDER:
        fitted = slice(None) if order <= GREATEST_ORDER else slice(-3, None)
        limit, misfits = _fit(sizes[fitted], values[fitted], min(order, GREATEST_ORDER))
        return Estimate(limit, SAFETY * abs(finest - limit) + float(np.abs(misfits).max()), order, spread)
    if is_steady and order >= LEAST_ORDER:
        way = float(np.polyfit(sizes[-3:], values[-3:] - finest, 2)[-1])
        return Estimate(finest + way, DOUBTFUL_SAFETY * abs(way), order, spread)
    # The swings must shrink at least as fast as plainly converging changes would.
    swings = np.abs(changes / np.diff(sizes**LEAST_PLAIN_ORDER))
    if not is_steady and len(swings) >= 3 and swings[-2:].max() < swings[:-2].max():
        return Estimate(finest, SAFETY * spread, None, spread)
    return Estimate(finest, None, None, spread)


def _fit(sizes: Array, values: Array, order: float) -> tuple[float, Array]:
    """The limit of value = limit + a size^order, and the misfits. Finer sizes weigh more."""
    slope, limit = np.polyfit(sizes**order, values - values[-1], 1, w=1 / sizes)
    return float(limit + values[-1]), values - values[-1] - limit - slope * sizes**order
