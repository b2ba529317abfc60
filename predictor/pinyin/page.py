"""The candidates for some keys, in the order of the page: whole sentences, then first words."""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from ..suggestion import Suggestion
from .cached import TermCache
from .candidates import Candidate, Presenter
from .decoder import Column, Decoder
from .path import Path, Rival

_LATIN_PLACE = 6
_SECOND_SENTENCE_ODDS = 0.03  # below this, the place is better spent on a word


class _Stream(NamedTuple):
    """A column's first words, worked out only as far as someone has paged."""

    column: Column
    ready: list[Candidate]
    rest: Iterator[Candidate]


class Page:
    def __init__(self, decoder: Decoder, presenter: Presenter, cache: TermCache | None) -> None:
        self.decoder, self.presenter, self._cache = decoder, presenter, cache
        self._scorer = decoder.scorer
        self._streams: dict[int, _Stream] = {}

    def candidates(self, k: int, sentences: int) -> list[Candidate]:
        decoder = self.decoder
        if k <= 0 or not decoder.keys:
            return []
        last = decoder.last_column()
        shortcuts, latin = self._shortcuts(), self._latin(last)
        size = max(k, _LATIN_PLACE if latin else 0) + len(shortcuts)  # each may move another text
        page = {c.suggestion.text: c for c in self._whole(last, sentences)}
        if guess := self._first_guess(last):
            page.setdefault(guess.suggestion.text, guess)
        end, columns = len(decoder.keys), []
        if not (last.first_spans and self._fill(page, size, end, last)):
            columns = decoder.first_word_columns()
            if any(span.sounds[0].is_rare for span in last.first_spans):  # biang is not bi + ang
                self._add_rare(page, end, last)
        if not any(self._fill(page, size, *column) for column in columns) and len(page) < size:
            for column in [(end, last), *columns]:
                self._add_rare(page, *column)
        ranked = [candidate for text, candidate in page.items() if text not in shortcuts]
        if latin and latin.text not in [*page][:_LATIN_PLACE]:
            ranked = [candidate for candidate in ranked if candidate.suggestion.text != latin.text]
            self._insert(ranked, _LATIN_PLACE, latin.text, latin)
        for phrase, position in shortcuts.items():
            self._insert(ranked, position, phrase, decoder.root)
        return ranked[:k]

    def _add_rare(self, page: dict[str, Candidate], end: int, column: Column) -> None:
        for rare in self.presenter.rare_characters(self.decoder.root, column, end):
            page.setdefault(rare.suggestion.text, rare)

    def _insert(self, ranked: list[Candidate], position: int, text: str, path: Path) -> None:
        before = ranked[: position - 1]
        prob = before[-1].suggestion.prob if before else 1.0
        ranked.insert(len(before), Candidate(Suggestion(text, len(self.decoder.keys), prob), path))

    def _latin(self, column: Column) -> Path | None:
        """A common English word stays on the first page, even if it is good pinyin: women."""
        return next((path for path in column.first_words if path.span.is_common_latin), None)

    def _first_guess(self, column: Column) -> Candidate | None:
        """A Latin word, name or mended word is offered alone only if the best sentence opens so."""
        first, *rest = column.beam[0].steps() or [self.decoder.root]
        if not (rest and first.span.is_guess and self.presenter.allows(first.text, first)):
            return None
        text = self.presenter.shown(first.text, first)
        return Candidate(Suggestion(text, rest[0].span.cuts[0], 1.0), first)

    def _shortcuts(self) -> dict[str, int]:
        """Each text that the keys expand to, and its position on the page."""
        found = self._cache.shortcuts(self.decoder.keys) if self._cache else {}
        return {text: at for text, at in found.items() if not self.presenter.blocked.within(text)}

    def _whole(self, column: Column, sentences: int) -> list[Candidate]:
        """What covers all the keys. Of sentences pieced together, only the best few."""
        root, top, final_score = self.decoder.root, column.beam[0].score, self._scorer.final_score
        odds: dict[str, float] = {}
        sources: dict[str, tuple[Path, Rival | None]] = {}
        for path in column.beam:
            own = odds[path.text] = 10 ** (final_score(path) - top)
            sources[path.text] = (path, None)
            for rival in path.rivals[: sentences - 1]:
                if (text := rival.path.text + path.text[rival.length :]) not in odds:
                    odds[text], sources[text] = own * 10**-rival.gap, (path, rival)

        ranked = sorted(odds.items(), key=itemgetter(1), reverse=True)
        least = ranked[0][1] * _SECOND_SENTENCE_ODDS if sentences <= 2 else 0
        total, keys, whole = sum(odds.values()), len(self.decoder.keys), []
        for text, share in ranked:
            path, variant = sources[text]
            pieced = bool(variant) or path.previous is not root
            is_wanted = share >= least if pieced or path.span.is_guess else True
            if is_wanted and (sentences > 0 or not pieced) and self.presenter.allows(text, path):
                sentences -= pieced
                suggestion = Suggestion(
                    self.presenter.shown(text, path, variant), keys, share / total
                )
                whole.append(Candidate(suggestion, path, variant))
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
