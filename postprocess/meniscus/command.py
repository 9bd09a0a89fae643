"""What the commands share."""

import argparse
from collections.abc import Callable, Sequence

from .errors import InputError, RunError, Stopped
from .results import ResultsError


def run_command(parser: argparse.ArgumentParser, work: Callable[[argparse.Namespace], None],
                words: Sequence[str] | None = None) -> None:
    """Does the work with the command line's options. A fault ends in one line, and in the program's exit status."""
    try:
        work(parser.parse_args(words))
    except (InputError, ResultsError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except RunError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
    except (Stopped, KeyboardInterrupt) as reason:
        parser.exit(75, f"{parser.prog}: {str(reason) or 'stopped'}\n")
