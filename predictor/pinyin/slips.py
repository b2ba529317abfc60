"""A candidate source for words that were typed with one slip.

The lexicon lists the keys that are one slip from each common reading. Such a word competes by its
score, even where the keys also spell something else.
"""

from functools import lru_cache

from .decoder import Site
from .lexicon import Match, Sounds
from .path import Path, Span
from .scoring import Scorer
from .spellings import Speller
from .splitting import WordEdge

_LONGEST = 24
_CONTEXT_GAIN = 0.5  # log10; a word is looked at if so much help from its context would do
_ABOVE_FLOOR = 0.8  # a slip that is further behind seldom catches up
_READINGS, _BEAM_PATHS, _WORDS = 4, 4, 3


class SlipSource:
    def __init__(self, scorer: Scorer, speller: Speller) -> None:
        self._scorer, self._speller, self._table = scorer, speller, scorer.lexicon.tables["slips"]
        self._meant = lru_cache(1 << 12)(self._look_up)
        self._reading = lru_cache(1 << 9)(self._look_up_reading)
        self._cost = -scorer.weights.slips

    def find(self, keys: str, end: int) -> list[WordEdge]:
        typed = keys[max(0, end - _LONGEST) : end]
        found = self._table.ending(typed[::-1]) if typed.isascii() else ()
        return [(end - len(slipped), self, entry) for slipped, entry in found]

    def extend(self, site: Site) -> list[Path]:
        decoder, scorer = site.decoder, self._scorer
        floor, hopeful = site.floor + _ABOVE_FLOOR, []
        for start, source, entry in decoder.positions[site.end].words:
            if source is self:
                beam = decoder.column(start).beam
                for prior, word_id, slip in self._meant(entry):
                    if (hope := beam[0].score - prior + _CONTEXT_GAIN) < floor:
                        break
                    hopeful.append((hope, start, word_id, slip))
        paths = []
        for _, start, word_id, slip in sorted(hopeful, reverse=True)[:_READINGS]:
            sounds, match = self._reading(word_id)
            span = Span((start,), sounds, 0.0, match, slip, is_guess=True)
            least = floor + self._cost + slip * scorer.weights.slip
            beam = decoder.columns[start].beam[:_BEAM_PATHS]
            if proposals := scorer.propose([(span, beam)], 1.0, _WORDS, least):
                paths += scorer.rescore(proposals, decoder.recent)
        return [path for path in paths if path.score > floor]

    def _look_up(self, entry: int) -> tuple[tuple[float, int, float], ...]:
        """Each reading's commonest word, with its cost in all and that of the slip alone."""
        unigrams, weight = self._scorer.words.unigrams.costs, self._scorer.weights.slip
        meant = self._table.values(entry)
        return tuple(
            sorted([(unigrams[w] + self._cost + weight * slip, w, slip) for w, slip in meant])
        )

    def _look_up_reading(self, word_id: int) -> tuple[Sounds, Match | None]:
        lexicon = self._scorer.lexicon
        sounds = tuple(map(self._speller.exactly, lexicon.reading(word_id)))
        return sounds, lexicon.look_up(sounds)[0]
