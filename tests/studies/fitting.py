"""Roots, and rates from signals."""

from collections.abc import Callable

import numpy as np

from meniscus.frames import Array

from .bench import StudyError


def bisect(rising: Callable[[float], float], low: float, high: float, halvings: int = 50) -> float:
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (low, middle) if rising(middle) > 0 else (middle, high)
    return (low + high) / 2


def root_near(function: Callable[[complex], complex], guess: complex) -> complex:
    """By Newton's method, with the slope from a difference."""
    for _ in range(30):
        nudge = 1e-6 * abs(guess)
        guess -= function(guess) * 2 * nudge / (function(guess + nudge) - function(guess - nudge))
    return guess


def fitted_rate(time: Array, signal: Array, frequency: float) -> complex:
    """The s of the least-squares fit c + Re(a exp(s t)), whose Im s is within 40% of the angular `frequency`."""
    def misfit(rate: complex) -> Array:
        mode = np.exp(rate * time)
        basis = np.column_stack([mode.real, mode.imag, np.ones_like(time)])
        return np.asarray(signal - basis @ np.linalg.lstsq(basis, signal, rcond=None)[0])

    rate = min((1j * frequency * share / 100 for share in range(60, 141)), key=lambda s: float(misfit(s).std()))
    nudge = 1e-6 * frequency
    for _ in range(30):  # Gauss-Newton
        slopes = np.column_stack([misfit(rate + way * nudge) - misfit(rate - way * nudge) for way in (1, 1j)])
        rate -= 2 * nudge * complex(*np.linalg.lstsq(slopes, misfit(rate), rcond=None)[0])
    if not misfit(rate).std() < 0.5 * signal.std():
        raise StudyError("the signal is no damped oscillation")
    return rate


def rate_errors(found: complex, exact: complex) -> tuple[float, float]:
    """The relative error of the frequency, and the share of the amplitude that a period loses in excess."""
    return found.imag / exact.imag - 1, (exact.real - found.real) * 2 * np.pi / exact.imag
