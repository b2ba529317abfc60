"""The ways to split keys into syllables.

Any consonant can be an initial and any letters a slip, so nearly every split is possible. Those
worth decoding have the least penalty: `xian` is xi + an or xian, but not x + i + a + n.
"""

import re
from operator import itemgetter
from typing import NamedTuple

from .spellings import Kind, Sound, Speller
from .syllables import LONGEST_SYLLABLE

_UNFINISHED_PENALTY = 0.4  # at the end of the input, where the rest is probably on its way
_LATIN_PENALTY = 0.7  # letters after a capital stay Latin unless they spell well: Python, but Upan
_INITIAL_PENALTY = 1.0
_SLIP_PENALTY = 1.5
_STRAY_KEY_PENALTY = 2.0
_SLACK = 0.5  # how much more than the best split's a penalty may be
_ABBREVIATING_SLACK = 1.0  # just after an initial, when ba may well be b + a
_LATIN_WORD = re.compile(r"(?<![A-Z])[A-Z]([a-z]+)\Z")
_LATIN_KEYS = 24
_ONE_KEY_REBATE = 0.9  # log10; whoever typed one initial is likely to type another
_LONGER_SURCHARGE = 0.3


class Edge(NamedTuple):
    """The keys from `start` to the position that holds the edge. Without a sound they stay keys."""

    start: int
    sound: Sound | None
    cost: float


class Position(NamedTuple):
    edges: tuple[Edge, ...]  # when more keys follow
    last_edges: tuple[Edge, ...]  # when it is the end of the input
    penalty: float  # of the best split up to here
    abbreviating: bool  # whether that split ends in an initial
    mid_syllable: bool  # whether the typist is in mid-syllable, having typed the one before in full


START = Position((), (), 0.0, False, False)
Option = tuple[float, Edge]  # with the penalty of the best split that ends in it
_PENALTY = itemgetter(0)


def next_position(speller: Speller, keys: str, before: list[Position]) -> Position:
    """The position after `keys[len(before) - 1]`, given all the positions before that key."""
    end = len(before)
    kept = Edge(end - 1, None, 0.0)
    if keys[end - 1] not in speller.keys:  # an apostrophe, a capital, a digit
        abbreviating = before[-1].abbreviating and keys[end - 1] == "'"
        return Position((kept,), (kept,), before[-1].penalty, abbreviating, False)

    starts = range(max(0, end - LONGEST_SYLLABLE), end)
    options: list[Option] = [(before[-1].penalty + _STRAY_KEY_PENALTY, kept)]
    unfinished: list[Option] = []
    for start in starts:
        for sound in speller.sounds(keys[start:end]):
            _, _, penalty, abbreviating, _ = before[start]
            cost = sound.cost
            if abbreviating:
                one_key = end - start == 1 and sound.kind is Kind.INITIAL
                cost += -_ONE_KEY_REBATE if one_key else _LONGER_SURCHARGE
            edge = Edge(start, sound, cost)
            if sound.kind is Kind.WHOLE:
                # A vowel belongs to the Latin word before it: Java is not Jav and 啊.
                torn = keys[start] in "aeo" and _ends_latin_word(keys, start, before)
                options.append((penalty + torn * _INITIAL_PENALTY, edge))
                continue
            if sound.kind is Kind.INITIAL:
                options.append((penalty + _INITIAL_PENALTY, edge))
            unfinished.append((penalty + _UNFINISHED_PENALTY, edge))
    if not keys.islower() and (latin := _LATIN_WORD.search(keys, max(0, end - _LATIN_KEYS), end)):
        penalty = before[latin.start(1)].penalty + _LATIN_PENALTY + 0.01 * len(latin[1])
        options.append((penalty, Edge(latin.start(1), None, 0.0)))
    least, best = min(options, key=_PENALTY)
    for start in starts[:-1]:
        if (penalty := before[start].penalty + _SLIP_PENALTY) <= least + _SLACK:
            options += [(penalty, Edge(start, s, s.cost)) for s in speller.slips(keys[start:end])]

    edges = last_edges = _least_penalised(options, keys, before)
    abbreviating = best.sound is not None and best.sound.kind is Kind.INITIAL
    # The letters that end whole syllables do not also begin the next: n is not split off xian.
    begun = [
        (penalty, edge)
        for penalty, edge in unfinished
        if penalty < least or not edge.start or keys[edge.start] not in "ngraeo"
    ]
    mid_syllable = False
    if begun:
        last_edges = _least_penalised(options + begun, keys, before)
        penalty, edge = min(begun, key=_PENALTY)
        mid_syllable = penalty < least and edge.start > 0 and not before[edge.start].abbreviating
    return Position(edges, last_edges, min(options, key=_PENALTY)[0], abbreviating, mid_syllable)


def _ends_latin_word(keys: str, at: int, before: list[Position]) -> bool:
    return at > 0 and keys[at - 1].isalpha() and before[at].edges[0].sound is None


def _least_penalised(options: list[Option], keys: str, before: list[Position]) -> tuple[Edge, ...]:
    least, best = min(options, key=_PENALTY)
    # zh, ch and sh are as often two initials as one.
    two_initials = keys[best.start : len(before)] in ("zh", "ch", "sh")
    loose = two_initials or before[best.start].abbreviating
    limit = least + (_ABBREVIATING_SLACK if loose else _SLACK) + 1e-9
    if best.sound is None:
        return (best,)
    kept = [edge for penalty, edge in options if penalty <= limit and edge.sound]
    return tuple(dict.fromkeys(kept))
