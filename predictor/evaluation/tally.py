"""What a simulated typist counted, and the figures that follow from it."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import median
from typing import Any

Figures = dict[str, Any]

LIST_LENGTH = 10
_QUICK_REPAIR = 4  # keys


@dataclass
class Tally:
    """Only sums and histograms, so that the parts of a text can be typed apart and added up."""

    plain_keys: int = 0
    pressed_keys: int = 0
    ghost_chances: int = 0
    ghosts: int = 0
    right_ghosts: int = 0
    ghost_keys: int = 0
    text_keys: int = 0
    clauses: int = 0
    first: int = 0
    in_five: int = 0
    pinyin_keys: int = 0
    hanzi: int = 0
    ranks: Counter[int] = field(default_factory=Counter)  # a miss has the rank LIST_LENGTH
    repairs: Counter[int] = field(default_factory=Counter)  # keys, for one wrong word in a clause
    query_micros: Counter[float] = field(default_factory=Counter)
    key_micros: Counter[float] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            if isinstance(value, Counter):
                getattr(self, name).update(value)
            else:
                setattr(self, name, getattr(self, name) + value)

    def figures(self) -> Figures:
        ranks = [self.ranks[rank] for rank in range(LIST_LENGTH)]
        hits = [percent(n, self.ranks.total()) for n in accumulate(ranks)]
        figures = {
            "first": hits[0],
            "first_five": hits[4],
            "hit_rates": hits,
            "keystrokes_saved": percent(self.plain_keys - self.pressed_keys, self.plain_keys),
            **_percentiles("", self.query_micros),
            "ghost_shown": percent(self.ghosts, self.ghost_chances),
            "ghost_right": percent(self.right_ghosts, self.ghosts),
            "ghost_saved": percent(self.ghost_keys, self.text_keys),
        }
        if self.clauses:
            figures |= {
                "pinyin_clauses": self.clauses,
                "pinyin_first": percent(self.first, self.clauses),
                "pinyin_first_five": percent(self.in_five, self.clauses),
                **_percentiles("pinyin_", self.key_micros),
            }
        if self.hanzi:
            figures["keys_per_character"] = self.pinyin_keys / self.hanzi
        if repairs := [*self.repairs.elements()]:
            quick = sum([keys <= _QUICK_REPAIR for keys in repairs])
            figures |= {
                "repairs": len(repairs),
                "repair_median": median(repairs),
                "repair_within_four": percent(quick, len(repairs)),
            }
        return figures


def percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def _percentiles(prefix: str, micros: Counter[float]) -> Figures:
    times, counts = zip(*sorted(micros.items()) or [(0.0, 1)], strict=True)
    below = [*accumulate(counts)]
    return {
        f"{prefix}p{p}_us": times[bisect_right(below, below[-1] * p // 100)] for p in (50, 90, 99)
    }
