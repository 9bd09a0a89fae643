"""Read the results of Meniscus as NumPy arrays, in SI units."""

from .frames import Grid, Mesh, Particles, Series
from .results import ResultsError, Run

__all__ = ["Grid", "Mesh", "Particles", "ResultsError", "Run", "Series"]
