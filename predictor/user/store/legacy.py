"""Reads the weights of a store that has no `decay` table, without asking the clock.

In such a store a use added `growth(date)`, by whatever date the clock showed. A fact that was used
on one date only weighs a whole multiple of that, which gives the date away. Dates that lie close
together form a period, and each weight is read as of the last date of its period. There is more
than one period only if the clock was far off, or the store lay unused for months.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping

from .decay import FADED, HALF_LIFE_DAYS, growth

_GAP_DAYS = 2 * HALF_LIFE_DAYS  # any further apart, and the earlier uses would shrink fourfold
_MOST_DOUBLINGS = 10  # one fact is hardly used a thousand times as often as the next
_LEAST_USES = 5 * FADED  # so that nothing is dropped on the strength of an estimate
_BUSY_DATE = 20  # facts, which a few sentences give
_STEPS = 10**9  # to a day: coarser than rounding errors, and too fine to match by chance


class LegacyWeights:
    """Converts old weights to uses. `counts` says how many facts have each weight."""

    def __init__(self, counts: Mapping[float, int]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for date in _dates(counts) or [0]:
            if self._ends and date - self._ends[-1] <= _GAP_DAYS:
                self._ends[-1] = date
            else:
                self._starts.append(date)
                self._ends.append(date)
        self.has_gaps = len(self._ends) > 1

    def uses(self, weight: float) -> float:
        if not 0 < weight < math.inf:
            return float(weight > 0)
        period = max(0, bisect_right(self._starts, _days(weight) + 0.5) - 1)
        return max(_LEAST_USES, weight / growth(self._ends[period]))


def _dates(counts: Mapping[float, int]) -> list[int]:
    """The dates on which something was learned, as far as the weights show them, in order."""
    odd_uses = {_fraction(uses): uses for uses in range(1, 256, 2)}
    facts: Counter[int] = Counter()
    dates: set[int] = set()
    lighter = 0.0
    for weight in sorted(w for w in counts if 0 < w < math.inf):
        if uses := odd_uses.get(_fraction(weight)):
            facts[round(_days(weight / uses))] += counts[weight]
        elif weight > lighter * 2**_MOST_DOUBLINGS:  # no date shows, but a period starts here
            dates.add(math.floor(_days(weight)))
        lighter = weight
    for date in sorted(facts):
        # Two uses weigh the same as one use a half-life later, but fewer facts have two.
        earlier = [date - n * HALF_LIFE_DAYS for n in range(1, _MOST_DOUBLINGS + 1)]
        if all(facts[date] > max(facts[d], _BUSY_DATE) for d in earlier if d in dates):
            dates.add(date)
    return sorted(dates)


def _days(weight: float) -> float:
    """The inverse of `growth`."""
    return HALF_LIFE_DAYS * math.log2(weight)


def _fraction(weight: float) -> int:
    """The fractional part of `_days`. It depends on the number of uses, not on their date."""
    return round(_days(weight) % 1 * _STEPS) % _STEPS
