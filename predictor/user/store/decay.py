"""Exponential decay, counted in days of use so that a wrong clock can do no harm.

A stored weight is its uses times the store's `unit`. The unit grows with each day of use, so old
uses fade without being rewritten.
"""

import time
from typing import NamedTuple

HALF_LIFE_DAYS = 120
FADED = 0.01  # a fact with fewer uses is dropped; one use fades to this in 800 days
_EPOCH = 20_454  # 2026-01-01, in days since 1970
_LONGEST_STEP = 7  # days; a date further ahead may come from a wrong clock
_DATES_KEPT = 32  # so that clocks that disagree, or jump back, count no date twice
_LATEST_START = 36_500  # leaves a float room for two centuries of growth


class Decay(NamedTuple):
    unit: float  # the weight of one new use
    dates: tuple[int, ...] = ()  # the last ones on which something was learned

    def after_use_on(self, date: int) -> "Decay":
        """A new date counts as one day if it closely follows a known one, and else as none."""
        if date in self.dates:
            return self
        follows = any(0 < date - known <= _LONGEST_STEP for known in self.dates)
        return Decay(self.unit * growth(follows), (*self.dates, date)[-_DATES_KEPT:])


def today() -> int:
    return int(time.time() // 86_400) - _EPOCH


def growth(days: float) -> float:
    return float(2 ** (days / HALF_LIFE_DAYS))


def first_unit() -> float:
    """Any number would do. This one agrees with an older release that may still be running."""
    return growth(min(max(today(), 0), _LATEST_START))
