"""The studies of tests/validate.py and tests/benchmark.py. They run the program as a user does."""

import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(SOURCE / "postprocess"))
