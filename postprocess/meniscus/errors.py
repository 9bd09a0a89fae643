"""What the package raises, and warns of."""


class InputError(ValueError):
    """A bad case, option or table. The message names the place and the remedy."""


class RunError(RuntimeError):
    """A simulation cannot go on. The message says why."""


class Stopped(Exception):
    """A signal has stopped the runs of a study, each with a checkpoint."""


class CaseWarning(UserWarning):
    """What `meniscus check` would warn of."""
