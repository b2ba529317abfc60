"""The edit between two versions of a text, for front ends that report only the result."""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    removed: str
    inserted: str

    @property
    def end(self) -> int:
        """Where the removed text ended."""
        return self.start + len(self.removed)


def difference(old: str, new: str, cursor: int = 0) -> Edit:
    """One edit from `old` to `new`. Of those that would do, the one that ends at the cursor."""
    shorter = min(len(old), len(new))
    tail = _longest(min(shorter, len(new) - cursor), lambda n: old.endswith(new[len(new) - n :]))
    head = _longest(shorter - tail, lambda n: old.startswith(new[:n]))
    return Edit(head, old[head : len(old) - tail], new[head : len(new) - tail])


def _longest(limit: int, shared: Callable[[int], bool]) -> int:
    if shared(limit):
        return limit
    return bisect_left(range(limit), True, key=lambda n: not shared(n)) - 1
