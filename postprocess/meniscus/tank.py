"""The tank of a run, from its case.yaml."""

from dataclasses import dataclass, replace

import numpy as np
import yaml

from .frames import Array
from .results import ResultsError, Run

SIDES = ("x_min", "x_max", "y_min", "y_max", "floor", "lid")


@dataclass(frozen=True)
class Tank:
    origin: Array
    size: Array
    spacing: float
    mirrors: tuple[int, ...] = ()  # the numbers of those sides, from 0 for x_min; at most one across each axis

    def plane(self, side: int) -> float:
        return float(self.origin[side // 2] + side % 2 * self.size[side // 2])

    def whole(self) -> "Tank":
        """With its images in the mirrors."""
        origin, size = self.origin.copy(), self.size.copy()
        for side in self.mirrors:
            origin[side // 2] -= (1 - side % 2) * size[side // 2]
            size[side // 2] *= 2
        return replace(self, origin=origin, size=size, mirrors=())


def read_tank(run: Run) -> Tank:
    path = run.folder / "case.yaml"
    try:
        domain = yaml.load(path.read_bytes(), yaml.BaseLoader)["domain"]
        origin, size = (np.array(domain[key], dtype=float) for key in ("origin", "size"))
        spacing = float(domain["spacing"])
    except (OSError, yaml.YAMLError, KeyError, TypeError, ValueError) as error:
        raise ResultsError(f"{path}: does not give the domain ({error})") from error
    if len(size) != 3:
        raise ResultsError(f"{run.folder}: a cellular run has no tank; draw it with meniscus-map")
    sides = {name.lower(): keys for name, keys in (domain.get("sides") or {}).items()} | {"floor": domain.get("floor")}
    mirrors = [side for side, name in enumerate(SIDES) if (sides.get(name) or {}).get("kind", "").lower() == "mirror"]
    return Tank(origin, size, spacing, tuple(side for side in mirrors if side % 2 == 0 or side - 1 not in mirrors))
