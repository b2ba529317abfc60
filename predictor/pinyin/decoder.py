"""Beam search over the words that the keys can spell.

Each key position has a column with a beam: the best few sentences that end there. A new key
extends the beams a word's length behind it, so its cost does not depend on how much was typed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import NamedTuple

from .context import recent_text
from .features import Features
from .lexicon import MAX_SYLLABLES, Sounds
from .path import NO_SPAN, Path, Rival, Span, Word
from .scoring import Scorer
from .spellings import Speller
from .splitting import START, Edge, Position, WordEdge, next_position
from .syllables import LONGEST_SYLLABLE


class Effort(NamedTuple):
    beam: int  # sentences kept at a position
    rescored: int  # proposals that get all their features
    margin: float  # how far below the best, in log10, either may be
    ending: int = 7  # sentences that end in the same so many characters are recombined


FULL_EFFORT = Effort(5, 10, 2.6)  # five times as much gains 0.3 points
WIDE = Effort(10, 20, 3.5)  # for the reranker, and for a page of many sentences
ABBREVIATED = Effort(7, 16, 2.3)  # initials fit so many words that more must be tried
MID_SYLLABLE = Effort(2, 2, 1.5)  # the next key will overrule the result

# A span outside the lexicon grows past this stem only if the user has a term that does. That spares
# half of all spans; a shorter stem begins too many terms to search.
STEM_SYLLABLES = 4

_RIVALS = 6
_RIVAL_ENDING = 2  # characters
_OPEN_SPANS = 24  # fuzzy pairs multiply; this bounds them
_FIRST_WORD_KEYS = 32
_STRAY_KEY = Features(keys=-4.0)
_SCORE = attrgetter("score")


@dataclass(slots=True, eq=False)
class Column:
    """Its sequences are tuples, which unlike lists do not set off the garbage collector."""

    beam: Sequence[Path]
    open_spans: Sequence[Span] = ()  # those that may go on into a longer word
    unlisted: Sequence[Span] = ()  # those that only a candidate source could know
    first_spans: Sequence[Span] = ()  # those that cover all the keys up to here
    first_words: Sequence[Path] = ()  # their words that were scored, in the beam or not


class Site(NamedTuple):
    """A column in the making, as candidate sources see it."""

    decoder: "Decoder"
    end: int
    edges: tuple[Edge, ...]
    spans: list[Span]
    paths: list[Path]  # those found so far
    floor: float  # a path that scores less is of no use


CandidateSource = Callable[[Site], list[Path]]
FindWords = Callable[[str, int], list[WordEdge]]  # that end after so many of the keys


class Sources(NamedTuple):
    """What the decoder draws on besides the lexicon."""

    candidates: Sequence[CandidateSource] = ()
    word_edges: Sequence[FindWords] = ()
    # Whether a term of the user's may go on from a stem. Without it, no span is unlisted.
    has_longer: Callable[[Sounds], bool] | None = None
    veto: Callable[[Path], bool] | None = None


class Decoder:
    """Decodes one string of keys, keeping all that an edit leaves valid."""

    def __init__(self, scorer: Scorer, speller: Speller, context: str, sources: Sources) -> None:
        self.scorer, self._speller, self._sources = scorer, speller, sources
        self.root, self.recent = scorer.start(context), recent_text(context, scorer.characters)
        self.full_effort = FULL_EFFORT
        self.effort: Effort | None = None  # to use everywhere, in place of the usual ones
        self.keys = ""
        self.positions: list[Position] = [START]
        self.columns = {0: Column([self.root])}
        self.pins: dict[int, Word] = {}  # by their start
        self._last: Column | None = None

    def set_keys(self, keys: str, pins: Sequence[Word] = ()) -> None:
        """A pinned word's keys are replaced by ones that spell nothing, so no word crosses them."""
        if pins or self.pins:
            for pin in pins:
                keys = keys[: pin.start] + "#".ljust(pin.stop - pin.start, "'") + keys[pin.stop :]
            self.pins = {pin.start: pin for pin in pins}
        if keys == self.keys:
            return
        same, positions = len(self.keys), self.positions
        while not keys.startswith(self.keys[:same]):
            self.columns.pop(same, None)
            same -= 1
        del positions[same + 1 :]
        self.keys, self._last = keys, None
        for end in range(len(positions), len(keys) + 1):
            words = [edge for find in self._sources.word_edges for edge in find(keys, end)]
            positions.append(next_position(self._speller, keys, positions, words))

    def last_column(self) -> Column:
        """The column after all the keys, where a syllable may be unfinished."""
        if self._last is None:
            end, position = len(self.keys), self.positions[-1]
            same = position.last_edges == position.edges
            self._last = self.column(end) if same else self._extend(position.last_edges, end)
        return self._last

    def first_word_columns(self) -> list[tuple[int, Column]]:
        """Where a first word can end and leave keys that split well, the furthest first."""
        positions, horizon = self.positions, _FIRST_WORD_KEYS + 2 * LONGEST_SYLLABLE
        # Keys beyond the horizon cannot change how the start is split.
        edges = positions[horizon].edges if len(self.keys) > horizon else positions[-1].last_edges
        reachable, found = 0, []
        for edge in edges:
            reachable |= positions[edge.start].starts | 1 << edge.start
        while (end := reachable.bit_length() - 1) > 0:
            reachable ^= 1 << end
            column = self.columns.get(end) or self.column(end)
            if column.first_spans:
                found.append((end, column))
        return found

    def column(self, end: int) -> Column:
        """Built on demand: most positions are in mid-syllable, and nothing ever starts there."""
        columns, wanted = self.columns, [end]
        while wanted:
            edges = self.positions[at := wanted[-1]].edges
            if at in columns:
                wanted.pop()
            elif missing := [start for start, _, _ in edges if start not in columns]:
                wanted += missing
            else:
                columns[at] = self._extend(edges, at)
        return columns[end]

    def _extend(self, edges: tuple[Edge, ...], end: int) -> Column:
        position, scorer, columns = self.positions[end], self.scorer, self.columns
        for start, _, _ in edges:
            if start not in columns:
                self.column(start)
        if self.keys[end - 1] == "'":  # it only separates
            return columns[end - 1]
        if pin := self.pins.get(end - 1):
            return Column(_beam(self._pinned(pin), FULL_EFFORT))
        usual = ABBREVIATED if position.abbreviating else self.full_effort
        effort = self.effort or (MID_SYLLABLE if position.mid_syllable else usual)
        spans, unlisted = self._spans(edges, position.mid_syllable)
        extendable = [(span, columns[span.cuts[0]].beam) for span in spans if span.match]
        proposals = scorer.propose(extendable, effort.margin, effort.rescored)
        paths = scorer.rescore(proposals, self.recent)
        if edges[0].sound is None and not "A" <= self.keys[end - 1] <= "Z":
            paths += self._kept(end - 1, end)
        floor = max(map(_SCORE, paths), default=-math.inf) - effort.margin
        every_span = spans + unlisted
        asked = [s for s in every_span if not s.cuts[0]] if position.mid_syllable else every_span
        site = Site(self, end, edges, asked, paths, floor)
        for source in self._sources.candidates:
            paths += source(site)
        if veto := self._sources.veto:
            paths = [path for path in paths if not veto(path)]
        beam = _beam(paths or self._kept(edges[0].start, end), effort)
        column = Column(beam, _likeliest(spans), _likeliest(unlisted))
        if end <= _FIRST_WORD_KEYS:
            column.first_spans = tuple([s for s in every_span if columns[s.cuts[0]] is columns[0]])
            column.first_words = tuple([path for path in paths if path.previous is self.root])
        return column

    def _spans(self, edges: tuple[Edge, ...], mid_syllable: bool) -> tuple[list[Span], list[Span]]:
        """The spans that end in these edges: those that the lexicon may know, and the others."""
        spans, unlisted = [], []
        look_up, has_longer = self.scorer.lexicon.look_up, self._sources.has_longer
        for start, sound, sound_cost in edges:
            if sound is None:
                continue
            before = self.columns[start]
            unknown = [*before.unlisted]
            for earlier in (*before.open_spans, NO_SPAN):
                match, may_go_on = look_up(sounds := (*earlier.sounds, sound))
                if may_go_on:
                    spans.append(
                        Span((*earlier.cuts, start), sounds, earlier.cost + sound_cost, match)
                    )
                elif has_longer and earlier.cuts:
                    unknown.append(earlier)
            for earlier in unknown:
                cuts, cost = earlier.cuts, earlier.cost + sound_cost
                # In mid-input, the user's own terms are looked for only if spelled in full.
                if len(cuts) == MAX_SYLLABLES or (cuts[0] and (mid_syllable or cost)):
                    continue
                stem = earlier.sounds[:STEM_SYLLABLES]
                if len(stem) < STEM_SYLLABLES or (has_longer and has_longer(stem)):
                    unlisted.append(Span((*cuts, start), (*earlier.sounds, sound), cost, None))
        return spans, unlisted

    def _pinned(self, pin: Word) -> list[Path]:
        """How well it follows each sentence so far decides between those."""
        scorer, text, paths = self.scorer, pin.modelled, []
        span = Span((pin.start,), (), 0.0, None, is_guess=True, pinned=pin.text)
        for path in self.columns[pin.start].beam:
            features = Features(
                word=scorer.context_gain(path, scorer.term(text)),
                characters=scorer.character_gain(path, text),
            )
            paths.append(scorer.extend(path, span, text, pin.reading, features))
        return paths

    def _kept(self, start: int, end: int) -> list[Path]:
        """Keys that spell nothing stay as typed."""
        keys, span = self.keys[start:end], Span((start,), (), 0.0, None, is_guess=True)
        features = _STRAY_KEY if keys.islower() else Features()
        return [
            self.scorer.extend(path, span, keys, (), features) for path in self.columns[start].beam
        ]


def _likeliest(spans: list[Span]) -> Sequence[Span]:
    if len(spans) <= _OPEN_SPANS:
        return tuple(spans)
    return sorted(spans, key=lambda span: (span.cost, len(span.cuts)))[:_OPEN_SPANS]


def _beam(paths: list[Path], effort: Effort) -> Sequence[Path]:
    """The best paths. The probabilities of two cuts of one text add up.

    Paths with the same last few characters are recombined: the worse becomes the better's rival.
    So does one that the beam has no room for, if it ends at all like one that stays.
    """
    paths.sort(key=_SCORE, reverse=True)
    by_text: dict[str, Path] = {}
    for path in paths:
        same = by_text.setdefault(path.text, path)
        if same is not path:
            same.score += math.log10(1 + 10 ** (path.score - same.score))
    if len(by_text) < len(paths):
        paths = sorted(by_text.values(), key=_SCORE, reverse=True)
    floor = paths[0].score - effort.margin
    by_ending: dict[str, Path] = {}
    by_short_ending: dict[str, Path] = {}
    for path in paths:
        if path.score < floor:
            break
        assert path.previous is not None
        ending = path.text[-effort.ending :]
        if len(by_ending) < effort.beam and ending not in by_ending:
            by_ending[ending], path.rivals = path, path.previous.rivals
            by_short_ending.setdefault(ending[-_RIVAL_ENDING:], path)
        elif better := by_ending.get(ending) or by_short_ending.get(ending[-_RIVAL_ENDING:]):
            rival = Rival(better.score - path.score, path, len(better.text))
            better.rivals = tuple(sorted((*better.rivals, rival), key=itemgetter(0))[:_RIVALS])
    return tuple(by_ending.values())
