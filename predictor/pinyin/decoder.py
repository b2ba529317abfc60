"""Beam search over the words that the keys can spell.

Each key position has a column with a beam: the best few sentences that end there. A new key
extends the beams a word's length behind it, so its cost does not depend on how much was typed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ..ngram.vocabulary import UNK_ID, code
from .lexicon import MAX_SYLLABLES
from .path import NO_SPAN, Path, Rival, Span
from .scoring import Scorer
from .spellings import Speller
from .splitting import START, Edge, next_position
from .syllables import LONGEST_SYLLABLE


class Effort(NamedTuple):
    beam: int  # sentences kept at a position
    rescored: int  # proposals that the character model scores too
    margin: float  # how far below the best, in log10, either may be


FULL_EFFORT = Effort(6, 12, 3.0)  # five times as much gains 0.3 points
ABBREVIATED = Effort(9, 26, 2.5)  # initials fit so many words that more must be tried
MID_SYLLABLE = Effort(3, 5, 2.0)  # the next key will overrule the result

_ENDING = 3  # sentences that end in the same so many characters have the same future
_RIVALS = 5
_OPEN_SPANS = 24  # slips and fuzzy pairs multiply; this bounds them
_FIRST_WORD_KEYS = 32
_STRAY_KEY_COST = 4.0
_UNKNOWN = code(UNK_ID)
_SCORE = attrgetter("score")


@dataclass(slots=True, eq=False)
class Column:
    beam: list[Path]
    open_spans: Sequence[Span] = ()  # those that may go on into a longer word
    unlisted: Sequence[Span] = ()  # those that only a candidate source could know
    first_spans: Sequence[Span] = ()  # those that cover all the keys up to here
    first_words: Sequence[Path] = ()  # their words that were scored, in the beam or not


# Extends each beam over its span with words of its own, given the paths that are scored already.
CandidateSource = Callable[[list[tuple[Span, list[Path]]], list[Path]], list[Path]]
Veto = Callable[[Path], bool]


class Decoder:
    """Decodes one string of keys, keeping all that an edit leaves valid."""

    def __init__(
        self,
        scorer: Scorer,
        speller: Speller,
        context: str,
        sources: Sequence[CandidateSource] = (),
        veto: Veto | None = None,
    ) -> None:
        self.scorer, self._speller, self._sources, self._veto = scorer, speller, sources, veto
        self.root = scorer.start(context)
        self.keys = ""
        self._positions = [START]
        self._columns = {0: Column([self.root])}
        self._last: Column | None = None

    def set_keys(self, keys: str) -> None:
        same = len(self.keys)
        while not keys.startswith(self.keys[:same]):
            self._columns.pop(same, None)
            same -= 1
        del self._positions[same + 1 :]
        self.keys, self._last = keys, None
        while len(self._positions) <= len(keys):
            self._positions.append(next_position(self._speller, keys, self._positions))

    def last_column(self) -> Column:
        """The column after all the keys, where a syllable may be unfinished."""
        if self._last is None:
            end, position = len(self.keys), self._positions[-1]
            same = position.last_edges == position.edges
            self._last = self._column(end) if same else self._extend(position.last_edges, end)
        return self._last

    def first_word_columns(self) -> list[tuple[int, Column]]:
        """Where a first word can end and leave keys that split well, the furthest first."""
        positions, horizon = self._positions, _FIRST_WORD_KEYS + 2 * LONGEST_SYLLABLE
        # Keys beyond the horizon cannot change how the start is split.
        edges = positions[horizon].edges if len(self.keys) > horizon else positions[-1].last_edges
        reachable, found = {start for start, _, _ in edges}, []
        while end := max(reachable):
            reachable.remove(end)
            for start, _, _ in positions[end].edges:
                reachable.add(start)
            if (column := self._columns.get(end) or self._column(end)).first_spans:
                found.append((end, column))
        return found

    def _column(self, end: int) -> Column:
        """Built on demand: most positions are in mid-syllable, and nothing ever starts there."""
        columns, wanted = self._columns, [end]
        while wanted:
            edges = self._positions[at := wanted[-1]].edges
            if at in columns:
                wanted.pop()
            elif missing := [start for start, _, _ in edges if start not in columns]:
                wanted += missing
            else:
                columns[at] = self._extend(edges, at)
        return columns[end]

    def _extend(self, edges: tuple[Edge, ...], end: int) -> Column:
        for start, sound, _ in edges:
            if start not in self._columns:
                self._column(start)
            if sound is None:
                return self._keep_keys(start, end)
        position, scorer, columns = self._positions[end], self.scorer, self._columns
        effort = (
            MID_SYLLABLE
            if position.mid_syllable
            else ABBREVIATED
            if position.abbreviating
            else FULL_EFFORT
        )
        spans, unlisted = self._spans(edges, position.mid_syllable)
        extendable = [(span, columns[span.cuts[0]].beam) for span in spans if span.match]
        paths = scorer.rescore(scorer.propose(extendable, effort.margin)[: effort.rescored])
        if self._sources:
            asked = [s for s in (*spans, *unlisted) if not (position.mid_syllable and s.cuts[0])]
            for source in self._sources:
                paths += source([(span, columns[span.cuts[0]].beam) for span in asked], paths)
        if self._veto:
            paths = [path for path in paths if not self._veto(path)]
        beam = _beam(paths, effort) if paths else self._keep_keys(edges[0].start, end).beam
        column = Column(beam, _likeliest(spans), _likeliest(unlisted))
        if end <= _FIRST_WORD_KEYS:
            column.first_spans = [
                s for s in (*spans, *unlisted) if columns[s.cuts[0]] is columns[0]
            ]
            column.first_words = [path for path in paths if path.previous is self.root]
        return column

    def _spans(self, edges: tuple[Edge, ...], mid_syllable: bool) -> tuple[list[Span], list[Span]]:
        """The spans that end in these edges: those that the lexicon may know, and the others."""
        spans, unlisted = [], []
        look_up = self.scorer.lexicon.look_up
        for start, sound, sound_cost in edges:
            assert sound is not None
            before = self._columns[start]
            unknown = [*before.unlisted]
            for earlier in (*before.open_spans, NO_SPAN):
                cuts, sounds, cost, _ = earlier
                match, may_go_on = look_up(sounds := (*sounds, sound))
                if may_go_on:
                    spans.append(Span((*cuts, start), sounds, cost + sound_cost, match))
                elif self._sources and cuts:
                    unknown.append(earlier)
            for cuts, sounds, cost, _ in unknown:
                # In mid-input, the user's own terms are looked for only if spelled in full.
                if len(cuts) < MAX_SYLLABLES and not (
                    cuts[0] and (mid_syllable or cost + sound_cost)
                ):
                    unlisted.append(Span((*cuts, start), (*sounds, sound), cost + sound_cost, None))
        return spans, unlisted

    def _keep_keys(self, start: int, end: int) -> Column:
        """Keys that spell nothing stay as typed. An apostrophe only separates."""
        keys, before = self.keys[start:end], self._columns[start]
        if keys == "'":
            return before
        span = Span((start,), (), _STRAY_KEY_COST if keys.islower() else 0.0, None)
        beam = []
        for path in before.beam:
            kept = Path(
                path.score - span.cost, path.text + keys, _UNKNOWN, _UNKNOWN, UNK_ID, path, span
            )
            kept.rivals = path.rivals
            beam.append(kept)
        return Column(beam)


def _likeliest(spans: list[Span]) -> list[Span]:
    if len(spans) <= _OPEN_SPANS:
        return spans
    return sorted(spans, key=lambda span: (span.cost, len(span.cuts)))[:_OPEN_SPANS]


def _beam(paths: list[Path], effort: Effort) -> list[Path]:
    """The best paths. The probabilities of two cuts of one text add up.

    Paths with the same last three characters are recombined: the worse becomes the better's rival.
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
    for path in paths:
        if path.score < floor or len(by_ending) == effort.beam:
            break
        assert path.previous is not None
        better = by_ending.setdefault(path.text[-_ENDING:], path)
        if better is path:
            path.rivals = path.previous.rivals
        else:
            rival = Rival(better.score - path.score, path, len(better.text))
            better.rivals = tuple(sorted((*better.rivals, rival), key=itemgetter(0))[:_RIVALS])
    return [*by_ending.values()]
