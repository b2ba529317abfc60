"""Turns the decoder's paths into what a typist may be shown."""

from collections.abc import Iterator
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ..suggestion import Suggestion
from ..text.filters import WordList, offensive
from .decoder import Column
from .lexicon import Lexicon
from .path import Path, Rival
from .script import Script
from .spellings import Kind
from .syllables import Reading


class Candidate(NamedTuple):
    suggestion: Suggestion
    path: Path
    rival: Rival | None = None


class Presenter:
    def __init__(self, lexicon: Lexicon, script: Script, blocked: WordList, context: str) -> None:
        self._before = context[-2:]  # an obscenity may be put together from two picks
        self._lexicon, self.shown, self.blocked = lexicon, script.shown, blocked
        self._find_blocked = blocked.hanzi.search if blocked else None
        self._rude = offensive().hanzi

    def allows(self, text: str, path: Path) -> bool:
        """An obscenity is shown only to someone who spelled it out."""
        if not text or (self._find_blocked and self._find_blocked(text)):
            return False
        if not self._rude.search(text := self._before + text):
            return True
        spelled = [True] * len(self._before) + [kind is Kind.WHOLE for kind in path.kinds()]
        return all(all(spelled[slice(*hit.span())]) for hit in self._rude.finditer(text))

    def first_words(self, root: Path, column: Column, end: int) -> Iterator[Candidate]:
        """Those that the decoder scored in context, then all the rest by how common they are."""
        scored = sorted(column.first_words, key=attrgetter("score"), reverse=True)
        top = scored[0].score if scored else 0.0
        total = sum([10 ** (path.score - top) for path in scored]) or 1.0
        prob, seen = 1.0, set()
        for path in chain(scored, self._unscored(root, column)):
            if (text := path.text) not in seen and self.allows(text, path):
                seen.add(text)
                prob = min(prob, 10 ** min(path.score - top, 0) / total)
                yield Candidate(Suggestion(self.shown(text), end, prob), path)

    def reading(self, candidate: Candidate) -> Reading:
        """A syllable for each character, or an empty string for a key that was kept."""
        reading = self._reading(candidate.path)
        if candidate.rival:
            _, rival, length = candidate.rival
            return self._reading(rival) + reading[length:]
        return reading

    def _unscored(self, root: Path, column: Column) -> Iterator[Path]:
        """The commonest come first, because they are at hand: few people page past them."""
        text = self._lexicon.words.vocabulary.text
        spans = [(span, span.match) for span in column.first_spans if span.match]
        for words in (attrgetter("commonest"), self._lexicon.everything):
            ranked = [
                (span.cost + prior, word_id, entry, span)
                for span, match in spans
                for prior, _, word_id, entry in words(match)
            ]
            ranked.sort(key=itemgetter(0))
            for cost, word_id, entry, span in ranked:
                yield Path(-cost, text(word_id), "", "", word_id, root, span, entry)

    def _reading(self, last: Path) -> Reading:
        reading: Reading = ()
        for path in last.steps():
            own = path.reading or self._lexicon.reading(path.word_id, path.entry)
            reading += own or ("",) * (len(path.text) - len(reading))
        return reading
