"""The candidates for some keys, in the order of the page: whole sentences, then first words."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from ..suggestion import Suggestion
from ..user.facts import PICK, TERM, Memory
from ..user.shortcuts import expansions
from .candidates import Candidate, Presenter
from .decoder import Column, Decoder
from .learning import recall
from .path import Path

# The models' first choice is worth this many uses of exactly these keys. So it takes three picks
# to overrule it, or two mentions in the document.
_MODEL_USES = 2.7
_DOCUMENT_USE = 1.5
_MAX_USES = 3.0  # for all texts together, so that context still decides between habits
_DOUBT = 0.5  # of a spelling's cost
_SECOND_SENTENCE_ODDS = 0.03  # below this, the place is better spent on a word


class _Stream(NamedTuple):
    """A column's first words, worked out only as far as someone has paged."""

    column: Column
    ready: list[Candidate]
    rest: Iterator[Candidate]


class Page:
    def __init__(
        self,
        decoder: Decoder,
        presenter: Presenter,
        history: Memory | None,
        document: Memory | None,
    ) -> None:
        self.decoder, self.presenter = decoder, presenter
        self._history, self._document = history, document
        self._scorer, self._lexicon = decoder.scorer, decoder.scorer.lexicon
        self._streams: dict[int, _Stream] = {}

    def candidates(self, k: int, sentences: int) -> list[Candidate]:
        decoder = self.decoder
        if k <= 0 or not decoder.keys:
            return []
        last = decoder.last_column()
        shortcuts = self._shortcuts()
        size = k + len(shortcuts)  # each may take its text from another place
        page = {c.suggestion.text: c for c in self._whole(last, sentences)}
        if last.first_spans:
            self._fill(page, size, len(decoder.keys), last)
        if len(page) < size:
            for end, column in decoder.first_word_columns():
                if self._fill(page, size, end, column):
                    break
        ranked = [candidate for text, candidate in page.items() if text not in shortcuts]
        for phrase, position in shortcuts.items():
            before = ranked[: position - 1]
            prob = before[-1].suggestion.prob if before else 1.0
            suggestion = Suggestion(phrase, len(decoder.keys), prob)
            ranked.insert(len(before), Candidate(suggestion, phrase, decoder.root))
        return ranked[:k]

    def remembered(self, column: Column) -> list[tuple[float, Path]]:
        """What was picked for exactly these keys, or stands in the document with their reading."""
        found = []
        for span in column.first_spans:
            sources = [(self._history, PICK, 1.0)]
            if len(span.sounds) > 1:
                sources.append((self._document, TERM, _DOCUMENT_USE))
            for memory, kind, worth in sources:
                # An abbreviation may stand for much else, so its memories count for less.
                for uses, text, reading in (
                    recall(memory, kind, self._lexicon, span.sounds) if memory else ()
                ):
                    path = self._scorer.extend(self.decoder.root, span, text, reading, 0)
                    found.append((uses * worth * 10 ** (-span.cost * _DOUBT), path))
        return found

    def _shortcuts(self) -> dict[str, int]:
        """Each text that the keys expand to, and its position on the page."""
        found = expansions(self._history, self.decoder.keys) if self._history else ()
        return {text: at for at, text in found if not self.presenter.blocked.within(text)}

    def _whole(self, column: Column, sentences: int) -> list[Candidate]:
        """What covers all the keys. Of sentences pieced together, only the best few."""
        root, top, final_score = self.decoder.root, column.beam[0].score, self._scorer.final_score
        odds: dict[str, float] = {}
        sources: dict[str, tuple[Path, tuple[Path, int] | None]] = {}
        for path in column.beam:
            own = odds[path.text] = 10 ** (final_score(path) - top)
            sources[path.text] = (path, None)
            for gap, other, length in path.rivals[: sentences - 1]:
                if (text := other.text + path.text[length:]) not in odds:
                    odds[text], sources[text] = own * 10**-gap, (path, (other, length))
        if (self._history or self._document) and (remembered := self.remembered(column)):
            bound = min(1, _MAX_USES / sum(uses for uses, _ in remembered))
            worth = bound * max(odds.values()) / _MODEL_USES
            claims: dict[str, float] = {}
            for uses, path in remembered:
                claims[path.text] = claims.get(path.text, 0) + uses * worth
                sources[path.text] = (path, None)
            odds |= {text: max(claim, odds.get(text, 0)) for text, claim in claims.items()}

        ranked = sorted(odds.items(), key=itemgetter(1), reverse=True)
        least = ranked[0][1] * _SECOND_SENTENCE_ODDS if sentences <= 2 else 0
        total, keys, whole = sum(odds.values()), len(self.decoder.keys), []
        for text, share in ranked:
            path, rival = sources[text]
            pieced = bool(rival) or path.previous is not root
            if (not pieced or (sentences > 0 and share >= least)) and self.presenter.welcome(
                text, path
            ):
                sentences -= pieced
                suggestion = Suggestion(self.presenter.shown(text), keys, share / total)
                whole.append(Candidate(suggestion, text, path, rival))
        return whole

    def _fill(self, page: dict[str, Candidate], k: int, end: int, column: Column) -> bool:
        """Add the column's first words, and say whether the page is full."""
        stream = self._streams.get(end)
        if stream is None or stream.column is not column:
            words = self.presenter.first_words(self.decoder.root, column, end)
            stream = self._streams[end] = _Stream(column, [], words)
        for candidate in stream.ready:
            if len(page) >= k:
                return True
            page.setdefault(candidate.suggestion.text, candidate)
        while len(page) < k and (more := next(stream.rest, None)):
            stream.ready.append(more)
            page.setdefault(more.suggestion.text, more)
        return len(page) >= k
