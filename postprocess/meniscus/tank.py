"""The tank of a run, from its case.yaml."""

from dataclasses import dataclass

import numpy as np
import yaml

from .frames import Array
from .results import ResultsError, Run


@dataclass(frozen=True)
class Tank:
    origin: Array
    size: Array
    spacing: float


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
    return Tank(origin, size, spacing)
