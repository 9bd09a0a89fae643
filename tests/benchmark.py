#!/usr/bin/python3
"""Measure the three models: CPU time to a stated accuracy (speed) and on common cases (everyday), the gain from a
second rank (scaling), and the messages of a step on up to 32 ranks (traffic). Times need an idle machine."""

import sys
from pathlib import Path

from studies import everyday, scaling, speed, traffic
from studies.command import Studies, make_parser, run_studies

STUDIES: Studies = {
    "speed.wave": speed.wave,
    "speed.flat_wave": speed.flat_wave,
    "speed.drop": speed.drop,
    "speed.dam": speed.dam,
    "speed.flood": speed.flood,
    "everyday.paperclip": everyday.paperclip,
    "everyday.splash": everyday.splash,
    "everyday.syrup": everyday.syrup,
    "everyday.bath": everyday.bath,
    "scaling.membrane": scaling.membrane,
    "scaling.sph": scaling.sph,
    "scaling.cellular": scaling.cellular,
    "traffic.membrane": traffic.membrane,
    "traffic.sph": traffic.sph,
    "traffic.cellular": traffic.cellular,
}

if __name__ == "__main__":
    parser = make_parser(__doc__, STUDIES)
    parser.add_argument("--peer", nargs=2, metavar=("CASE", "COMMAND"), action="append", default=[],
                        help="also time this shell command, in which another code solves a case such as wave")
    parser.add_argument("--page", type=Path, help="write the tables into this page, such as docs/performance.md")
    options = parser.parse_args()
    timed = {name.partition(".")[2]: name for name in STUDIES if name.startswith(("speed.", "everyday."))}
    peers = {timed.get(case, case): command for case, command in options.peer}
    sys.exit(run_studies(options, STUDIES, peers=peers))
