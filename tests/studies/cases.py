"""Cases that several studies use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import pi

from meniscus import Run

from . import exact
from .bench import Case
from .exact import WATER, Liquid
from .fitting import fitted_rate, rate_errors

MM = 1e-3
WEIGHTLESS = replace(WATER, gravity=0.0)


def tank(model: str, liquid: Liquid, size: Sequence[float], spacing: float, *initial: Case, **sides: Case) -> Case:
    """The floor and the walls slip, as the exact solutions and the peers' cases have them, unless `sides` says not."""
    sides = {side: {"slip": True} | sides.get(side, {}) for side in ("walls", "floor")}
    return {"model": model, "gravity": liquid.gravity, "initial": initial,
            "liquid": {"density": liquid.density, "viscosity": liquid.viscosity,
                       "surface_tension": liquid.surface_tension},
            "domain": {"size": size, "spacing": spacing, **sides}}


def plan(rules: Case, size: Sequence[float], spacing: float, end: float, *initial: Case, **floor: str) -> Case:
    """A case of the cellular model."""
    return {"model": "cellular", "cellular": rules, "initial": initial, "time": {"end": end},
            "domain": {"size": size, "spacing": spacing, "floor": floor}}


def volume_drift(run: Run) -> float:
    volume = run.diagnostics["volume"]
    return float(abs(volume / volume[0] - 1).max())


@dataclass(frozen=True)
class Oscillation:
    """A case whose probe `top` swings at a known rate."""

    case: Case
    rate: complex

    @property
    def period(self) -> float:
        return 2 * pi / self.rate.imag

    def three_periods(self, steps: int | None = None) -> Case:
        """With so many steps in each, or with automatic ones."""
        return self.case | {"time": {"end": 3 * self.period, "step": self.period / steps if steps else "auto"}}

    def errors(self, run: Run) -> tuple[float, float]:
        return rate_errors(fitted_rate(run.probes["time"], run.probes["top"], self.rate.imag), self.rate)


def standing_wave(cells: int, amplitude: float = 0.05 * MM) -> Oscillation:
    """Half a wavelength in a cube of 10 mm that is half full of water."""
    side = 10 * MM
    case = tank("membrane", WATER, [side] * 3, side / cells,
                {"pool": {"level": side / 2, "wave": {"amplitude": amplitude, "mode": [1, 0]}}})
    return Oscillation(case | {"probes": [{"name": "top", "height": [0.4 * MM, 0.4 * MM]}]},
                       exact.wave_rate(WATER, pi / side, side / 2))


def swinging_drop(model: str, cells: int, amplitude: float) -> Oscillation:
    """A weightless water drop of 1 mm radius, which is so many cells. Its centre is off the grid's lines."""
    centre = [2 * MM + shift * MM / cells for shift in (0.37, 0.26, 0.15)]
    case = tank(model, WEIGHTLESS, [4 * MM] * 3, MM / cells,
                {"drop": {"center": centre, "radius": MM, "wave": {"amplitude": amplitude, "mode": 2}}})
    return Oscillation(case | {"probes": [{"name": "top", "height": centre[:2]}]}, exact.drop_rate(WATER, MM))


def sessile_drop(model: str, liquid: Liquid, cells: int, degrees: float) -> Case:
    """Half a sphere of 1.5 mm radius on a floor with this contact angle."""
    radius = 1.5 * MM
    return tank(model, liquid, [5 * radius, 5 * radius, 2 * radius], radius / cells,
                {"drop": {"center": [2.52 * radius, 2.5 * radius, 0], "radius": radius}},
                floor={"contact_angle": degrees})


def channel(cells: int, width: float, tail: float = 0.0) -> Case:
    """Six seconds after a dam breaks that held 1 m of water in the west half of 100 m."""
    reservoir = {"box": {"min": [0, 0, 0], "max": [50, width, 1]}}
    beyond = [{"pool": {"level": tail}}] if tail else []
    return plan({"rules": "shallow_water"}, [100, width], 100 / cells, 6, reservoir, *beyond)
