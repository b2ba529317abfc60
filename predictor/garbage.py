"""Keeps Python's garbage collector from stalling keys."""

import gc

_OLD_DEFAULT = 700  # new objects between collections, up to Python 3.12; one key in fifty met one
_NEW_OBJECTS = 5_000


def collect_less_often() -> None:
    """A threshold that the program has set for itself is left alone."""
    if gc.get_threshold()[0] == _OLD_DEFAULT:
        gc.set_threshold(_NEW_OBJECTS)
