"""Drive Meniscus, and read its results as NumPy arrays, in SI units."""

from typing import TYPE_CHECKING

from .errors import CaseWarning, InputError, RunError
from .extrapolation import Estimate, extrapolate
from .frames import Grid, Mesh, Particles, Series
from .results import ResultsError, Run

if TYPE_CHECKING:
    from .simulation import Body as Body, Simulation as Simulation  # noqa: F401
else:
    def __getattr__(name: str) -> type:
        """The solver starts MPI, so it is loaded only when it is asked for."""
        if name not in ("Body", "Simulation"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import simulation
        return getattr(simulation, name)

__all__ = ["CaseWarning", "Estimate", "Grid", "InputError", "Mesh", "Particles", "ResultsError", "Run", "RunError",
           "Series", "extrapolate"]
