#!/usr/bin/python3
"""Run the convergence studies and experiments of the three models, and write their tables and plots into a page.
Studies that are not run keep theirs. The exit status is 1 if a study fails, or an error passes its limit."""

import sys
from functools import partial
from pathlib import Path

from studies import SOURCE, cellular, experiments, films, laboratory, lines, membrane, sph
from studies.command import Studies, make_parser, run_studies

STUDIES: Studies = {
    "membrane.sphere": membrane.sphere,
    "membrane.sinking": membrane.sinking,
    "membrane.sessile": membrane.sessile,
    "membrane.wave": membrane.wave,
    "membrane.drop": membrane.drop,
    "membrane.jet": membrane.jet,
    "membrane.bounce": partial(experiments.bounce, model="membrane", cells=10,
                               impacts=(experiments.SLOW, experiments.FAST)),
    "membrane.column": partial(experiments.column, model="membrane", sizes=(8, 16)),
    "membrane.spreading": lines.spreading,
    "membrane.rebound": lines.rebound,
    "membrane.bench": laboratory.experiments,
    "membrane.plates": laboratory.plates,
    "membrane.soap": films.soap_and_air,
    "sph.loads": sph.loads,
    "sph.wave": sph.wave,
    "sph.forces": sph.forces,
    "sph.sessile": sph.sessile,
    "sph.drop": sph.drop,
    "sph.bounce": partial(experiments.bounce, model="sph", cells=14, impacts=(experiments.SLOW, experiments.FAST)),
    "sph.column": partial(experiments.column, model="sph", sizes=(8, 16)),
    "cellular.dam": cellular.dam,
    "cellular.waves": cellular.waves,
    "cellular.flows": cellular.flows,
    "cellular.monai": cellular.monai,
}

if __name__ == "__main__":
    parser = make_parser(__doc__, STUDIES)
    parser.add_argument("--page", type=Path, default=SOURCE / "docs/validation.md", help="default: docs/validation.md")
    parser.add_argument("--ranks", type=int, default=1, help="of each run; default: 1")
    options = parser.parse_args()
    if options.ranks < 1:
        parser.error("--ranks must be 1 or more")
    sys.exit(run_studies(options, STUDIES, options.ranks))
