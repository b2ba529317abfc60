"""Mutated files through each of our parsers. The first fault ends the run, and shows its input."""

from contextlib import closing
from time import monotonic

from fuzzing import TARGETS, fuzz


def tables(seconds, scratch):
    rows = []
    for target in TARGETS:
        (folder := scratch / target.__name__).mkdir()
        deadline, cases, taken = monotonic() + seconds, 0, 0
        with closing(fuzz(target, folder, seed=1)) as outcomes:
            while monotonic() < deadline:
                cases, taken = cases + 1, taken + next(outcomes)
        rows.append({"parser": target.__name__, "cases": f"{cases:,}", "accepted": f"{taken:,}"})
    yield f"Fuzzing, for {seconds} s each", rows
