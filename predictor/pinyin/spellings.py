"""Which syllables a few keys can stand for: in full, fuzzily or unfinished."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any

from .syllables import has_vowel, initial_and_final

# Costs are −log10 of the chance that a typist who means the syllable presses these keys.
_FUZZY_COST = 1.2  # two of them outweigh how much commoner 知识 is than 自私
_INITIAL_COST = 1.0
_UNFINISHED_COST = 0.5
_BORROWED_COST = 2.0  # in ABC, `ai` is the only way to type zhi, so it must beat 爱, which has `ol`
_VOWELLESS = ("ng", "hm", "hng")


class Kind(Enum):
    WHOLE = "whole"
    INITIAL = "initial"
    UNFINISHED = "unfinished"  # only as the last thing typed


@dataclass(frozen=True, slots=True, eq=False)
class Sound:
    """Syllables with one first letter that the same keys stand for. Equal only to itself."""

    letter: str
    syllables: range  # from the lowest number to the highest
    costs: (
        Mapping[int, float] | None
    )  # on top of `cost`; None if the whole range costs nothing more
    cost: float
    kind: Kind
    spelled: str  # what all its syllables start with; with an apostrophe if there is only one
    is_letter: bool  # whether it is every syllable with that first letter
    likeliest: int
    is_rare: bool  # whether only a rare character has it, such as biang

    def allows(self, syllable: int) -> bool:
        return syllable in (self.syllables if self.costs is None else self.costs)


class Speller:
    """One typist's way of spelling. `scheme` is a table of data/double-pinyin.toml."""

    def __init__(
        self,
        syllables: list[str],
        rare: Collection[str],
        fuzzy: Collection[str],
        scheme: Mapping[str, Any] | None,
    ) -> None:
        self._syllables = syllables  # sorted
        self._rare, self._scheme = rare, scheme
        self._pairs = [pair.split("/") for pair in fuzzy]
        self._pairs += [pair[::-1] for pair in self._pairs]
        self._whole: dict[str, dict[int, float]] = {}
        for number, syllable in enumerate(syllables):
            for keys, cost in self._spellings(syllable) if has_vowel(syllable) else ():
                self._whole.setdefault(keys, {}).setdefault(number, cost)
        if scheme and "ng" in syllables:  # 嗯, on keys that mostly mean neng
            self._whole.setdefault("ng", {})[syllables.index("ng")] = _BORROWED_COST
        self._begun: dict[str, list[str]] = {}
        for keys in self._whole:
            for length in range(1, len(keys)):
                self._begun.setdefault(keys[:length], []).append(keys)
        self.keys = frozenset("".join(self._whole))
        self.spellings = frozenset([*self._whole, *self._begun, *_VOWELLESS])  # and their starts
        self.sounds = cache(self._sounds)  # of one of those
        self.exactly = cache(self._exactly)

    def _spellings(self, syllable: str) -> Iterator[tuple[str, float]]:
        initial, final = initial_and_final(syllable)
        initials = {initial: 0.0} | {b: _FUZZY_COST for a, b in self._pairs if a == initial}
        finals = {final: 0.0}
        for a, b in self._pairs:
            if a[0] in "aeiu" and final.endswith(a):
                finals[final.removesuffix(a) + b] = _FUZZY_COST
        if initial in ("j", "q", "x", "y"):
            finals |= {"v" + f[1:]: cost for f, cost in finals.items() if f[0] == "u"}
        elif final == "ve":
            finals["ue"] = 0.0
        elif final == "v" and not self._scheme:  # lu and nu are syllables too, and come first
            finals["u"] = _FUZZY_COST
        for head, head_cost in initials.items():
            for tail, tail_cost in finals.items():
                ways = _double(self._scheme, head, tail) if self._scheme else [(head + tail, 0.0)]
                for keys, cost in ways:
                    yield keys, head_cost + tail_cost + cost

    def _sounds(self, keys: str) -> tuple[Sound, ...]:
        sounds = self._grouped([(self._whole.get(keys, {}), 0.0)], Kind.WHOLE)
        if keys in self._begun:
            begun = [self._whole[spelling] for spelling in self._begun[keys]]
            if len(keys) == 1 or keys in ("zh", "ch", "sh"):
                # Interjections such as 呣 (m) have no vowel, so they are typed as an initial.
                begun.append(
                    {n: 0.0 for n in self._starting(keys) if not has_vowel(self._syllables[n])}
                    if self._scheme
                    else dict.fromkeys(self._starting(keys), 0.0)
                )
                sounds += self._grouped([(costs, _INITIAL_COST) for costs in begun], Kind.INITIAL)
            elif not sounds:
                costed = [(costs, _UNFINISHED_COST) for costs in begun]
                sounds += self._grouped(costed, Kind.UNFINISHED)
        elif keys in _VOWELLESS and not self._scheme:
            bare = dict.fromkeys(self._starting(keys)[:1], 0.0)
            sounds += self._grouped([(bare, _INITIAL_COST)], Kind.INITIAL)
        if keys == "r" and not self._scheme:
            erhua = dict.fromkeys(self._starting("er"), 0.0)
            sounds += self._grouped([(erhua, _INITIAL_COST)], Kind.INITIAL)
        return sounds

    def _exactly(self, syllable: str) -> Sound:
        return self._grouped([({self._starting(syllable)[0]: 0.0}, 0.0)], Kind.WHOLE)[0]

    def _starting(self, letters: str) -> range:
        return range(*(bisect_left(self._syllables, letters + end) for end in ("", "~")))

    def _grouped(
        self, options: Iterable[tuple[Mapping[int, float], float]], kind: Kind
    ) -> tuple[Sound, ...]:
        by_letter: dict[str, dict[int, float]] = {}
        for costs, extra in options:
            for number, cost in costs.items():
                group = by_letter.setdefault(self._syllables[number][0], {})
                group[number] = min(cost + extra, group.get(number, cost + extra))
        sounds = []
        for letter, group in by_letter.items():
            span, least = range(min(group), max(group) + 1), min(group.values())
            even = len(group) == len(span) and max(group.values()) == least
            extras = None if even else {n: group[n] - least for n in sorted(group)}
            first, last = (self._syllables[number] + "'" for number in (span[0], span[-1]))
            shared = next(first[:n] for n in range(len(first), 0, -1) if last.startswith(first[:n]))
            is_letter = even and span == self._starting(letter)
            likeliest = min(group, key=group.__getitem__)
            is_rare = self._syllables[likeliest] in self._rare
            sounds.append(
                Sound(letter, span, extras, least, kind, shared, is_letter, likeliest, is_rare)
            )
        return tuple(sounds)


def _double(scheme: Mapping[str, Any], initial: str, final: str) -> list[tuple[str, float]]:
    """Each pair of keys for a syllable, with its cost."""
    tails = [key for key, finals in scheme["finals"].items() if final in finals]
    tails = tails or [final] * (len(final) == 1)
    if initial:
        return [(scheme["initials"].get(initial, initial) + tail, 0.0) for tail in tails]
    ways = [(lead.replace("*", final[0]) + tail, 0.0) for lead in scheme["leads"] for tail in tails]
    # In Jiajia, `er` already means en.
    is_taken = "*" in scheme["leads"] and any(
        other != final and other[0] == final[0] for other in scheme["finals"].get(final[1:], ())
    )
    if len(final) == 2 and not is_taken:
        ways.append((final, _BORROWED_COST * (final[0] in scheme["initials"].values())))
    return ways
