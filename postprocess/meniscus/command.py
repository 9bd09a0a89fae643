"""What the commands share."""

import argparse
from collections.abc import Callable

from .results import ResultsError


def run_command(parser: argparse.ArgumentParser, work: Callable[[argparse.Namespace], None]) -> None:
    """Does the work with the command line's options. Bad input ends in one line of explanation and exit status 2."""
    try:
        work(parser.parse_args())
    except (ResultsError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
