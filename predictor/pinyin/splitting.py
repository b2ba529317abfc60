"""The ways to split keys into syllables.

Any consonant can be an initial, so nearly every split is possible. Those worth decoding have the
least penalty: `xian` is xi + an or xian, but not x + i + a + n. Latin words and slips are found
as whole words. They open more splits, and close none.
"""

from operator import itemgetter
from typing import NamedTuple

from .spellings import Kind, Sound, Speller
from .syllables import LONGEST_SYLLABLE

_UNFINISHED_PENALTY = 0.4  # at the end of the input, where the rest is probably on its way
_INITIAL_PENALTY = 1.0
_WORD_PENALTY = 1.0  # of a Latin word or a slip
_STRAY_KEY_PENALTY = 2.0
_SLACK = 0.5  # how much more than the best split's a penalty may be
_ABBREVIATING_SLACK = 1.0  # just after an initial, when ba may well be b + a
_ONE_KEY_REBATE = 0.9  # log10; whoever typed one initial is likely to type another
_LONGER_SURCHARGE = 0.3
_SWITCHING_SURCHARGE = 1.2  # an initial after a whole syllable, in mid-input, is as often a slip


class Edge(NamedTuple):
    """The keys from `start` to the position that holds the edge. Without a sound they stay keys."""

    start: int
    sound: Sound | None
    cost: float


# Keys that a candidate source knows as a whole word: their start, that source, and the entry in
# its table. Every key makes a few, and plain tuples do not set off the garbage collector.
WordEdge = tuple[int, object, int]


class Position(NamedTuple):
    edges: tuple[Edge, ...]  # when more keys follow
    last_edges: tuple[Edge, ...]  # when it is the end of the input
    words: tuple[WordEdge, ...]
    starts: int  # a bit for each position that the edges lead back through
    penalty: float  # of the best split into syllables up to here
    word_penalty: float  # of the best that may also have Latin words and slips
    abbreviating: bool  # whether the best split ends in an initial
    lone_initial: bool  # and whether that follows a whole syllable
    mid_syllable: bool  # whether the typist is in a syllable, having typed the one before in full


START = Position((), (), (), 0, 0.0, 0.0, False, False, False)
Option = tuple[float, Edge]  # with the penalty of the best split that ends in it
_PENALTY = itemgetter(0)


def next_position(
    speller: Speller, keys: str, before: list[Position], words: list[WordEdge]
) -> Position:
    """The position after `keys[len(before) - 1]`, given all the positions before that key."""
    end, previous = len(before), before[-1]
    is_letter = keys[end - 1] in speller.keys  # and not an apostrophe, a capital or a digit
    options = [(previous.penalty + is_letter * _STRAY_KEY_PENALTY, Edge(end - 1, None, 0.0))]
    unfinished: list[Option] = []
    for start in range(max(0, end - LONGEST_SYLLABLE), end):
        if (typed := keys[start:end]) not in speller.spellings:
            continue
        for sound in speller.sounds(typed):
            penalty, cost = before[start].penalty, sound.cost
            if before[start].abbreviating:
                one_key = end - start == 1 and sound.kind is Kind.INITIAL
                cost += -_ONE_KEY_REBATE if one_key else _LONGER_SURCHARGE
                cost += _SWITCHING_SURCHARGE * before[start].lone_initial
            edge = Edge(start, sound, cost)
            if sound.kind is Kind.WHOLE:
                options.append((penalty + sound.is_rare * _SLACK, edge))
                continue
            if sound.kind is Kind.INITIAL:
                options.append((penalty + _INITIAL_PENALTY, edge))
            unfinished.append((penalty + _UNFINISHED_PENALTY, edge))

    least, best = min(options, key=_PENALTY)
    edges = last_edges = (best,) if len(options) < 3 else _least_penalised(options, keys, before)
    word_penalty = least
    if least or previous.penalty:
        for start, _, _ in words:
            word_penalty = min(word_penalty, before[start].word_penalty + _WORD_PENALTY)
        # Again, less what words saved before each edge's start.
        saved = [
            (p - before[e.start].penalty + before[e.start].word_penalty, e) for p, e in options
        ]
        word_penalty = min(word_penalty, min(saved, key=_PENALTY)[0])
        opened = [e for p, e in saved if p <= word_penalty + _SLACK and e.sound and e not in edges]
        edges = last_edges = (*edges, *opened)
    starts = 0
    for edge in edges:
        starts |= before[edge.start].starts | 1 << edge.start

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
    abbreviating = best.sound is not None and best.sound.kind is Kind.INITIAL
    abbreviating |= previous.abbreviating and keys[end - 1] == "'"
    lone_initial = abbreviating and best.start > 0 and not before[best.start].abbreviating
    # No syllable begins with i, u or v, so no split shows where a word such as iPad or v2 does.
    reachable = tuple(
        [
            word
            for word in words
            if starts >> (start := word[0]) & 1
            or (keys[start] in "iuv" and (end - start > 3 or not is_letter))
        ]
    )
    return Position(
        edges,
        last_edges,
        reachable,
        starts,
        least,
        word_penalty,
        abbreviating,
        lone_initial,
        mid_syllable,
    )


def _least_penalised(options: list[Option], keys: str, before: list[Position]) -> tuple[Edge, ...]:
    least, best = min(options, key=_PENALTY)
    if best.sound is None:
        return (best,)
    # zh, ch and sh are as often two initials as one.
    two_initials = keys[best.start : len(before)] in ("zh", "ch", "sh")
    # A first key of a, e or o may be an initial too.
    loose = two_initials or before[best.start].abbreviating or len(before) == 1
    limit = least + (_ABBREVIATING_SLACK if loose else _SLACK) + 1e-9
    return tuple(
        dict.fromkeys([edge for penalty, edge in options if penalty <= limit and edge.sound])
    )
