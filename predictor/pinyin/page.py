"""The candidates for some keys, in the order of the page: whole sentences, then first words."""

from collections.abc import Iterator
from heapq import merge
from itertools import chain, count
from operator import itemgetter
from typing import NamedTuple

from ..suggestion import Suggestion
from .cached import TermCache
from .candidates import Candidate, Presenter
from .decoder import Column, Decoder
from .extras import Extras, Places
from .path import Path, Word
from .ranking import Hypothesis, Ranker

_LONGEST_NAME = 6  # hanzi, of an emoji or a symbol
_STREAMS = 5
_LATIN_PLACE = 6
_SENTENCES = 12
_OTHER_LENGTH_RANKS = 3  # a word's own length gets so many places for each of another length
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
        ranker: Ranker,
        presenter: Presenter,
        cache: TermCache | None,
        extras: Extras,
    ) -> None:
        self.decoder, self.presenter, self._cache = decoder, presenter, cache
        self.ranker, self._extras = ranker, extras
        self.ranked: list[Hypothesis] = []  # the sentences behind the latest candidates
        self._streams: dict[int, _Stream] = {}

    def candidates(self, k: int, sentences: int, reranks: bool = True) -> list[Candidate]:
        decoder = self.decoder
        if k <= 0 or not decoder.keys:
            return []
        last = decoder.last_column()
        shortcuts = self._cache.shortcuts(decoder.keys) if self._cache else {}
        latin, place = self._latin(last), self._extras.place
        latin_place = max(2, min(_LATIN_PLACE, self._extras.page_size))
        size = max(k, latin_place if latin else 0) + len(shortcuts)  # each may move another text
        found = (self.ranker.ranked if reranks else self.ranker.decoded)(last, sentences - 1)
        self.ranked = found if reranks else self.ranked
        ranked = self._filled(self._whole(found, sentences), last, size)
        if numerals := self._extras.for_keys(decoder.keys):
            ranked = []
            self._insert(ranked, numerals, decoder.root, is_extra=True)
        elif k >= place:
            keys = len(decoder.keys)
            words = [
                path.text
                for shown, path, rival, _ in ranked[: place - 1]
                if shown.replaces == keys
                and not rival
                and (len(path.text) <= _LONGEST_NAME or path.text.isascii())
            ]
            if words and (extras := self._extras.for_words(words)):
                self._insert(ranked, extras, decoder.root, is_extra=True)
        if latin and latin.text not in [c.suggestion.text for c in ranked[:latin_place]]:
            self._insert(ranked, {latin.text: latin_place}, latin)
        if shortcuts:
            self._insert(ranked, shortcuts, decoder.root)
        return ranked[:k]

    def sentences(self, column: Column) -> list[Candidate]:
        """The likeliest sentences that end in a column."""
        return self._whole(self.ranker.ranked(column, _SENTENCES - 1), _SENTENCES)

    def first_words(self, length: int) -> Iterator[tuple[Word, float]]:
        """All of them, with those of so many keys the most often, and their probabilities."""
        decoder, presenter = self.decoder, self.presenter
        columns = [(len(decoder.keys), decoder.last_column()), *decoder.first_word_columns()]

        def ranked(end: int, column: Column) -> Iterator[tuple[int, Candidate]]:
            step = 1 if end == length else _OTHER_LENGTH_RANKS
            words = presenter.first_words(decoder.root, column, end)
            return zip(
                count(step, step),
                chain(words, presenter.rare_characters(decoder.root, column, end)),
                strict=False,
            )

        for _, (shown, path, *_) in merge(*[ranked(*each) for each in columns], key=itemgetter(0)):
            yield (
                presenter.words(path, None, shown.replaces)[0]._replace(text=shown.text),
                shown.prob,
            )

    def _filled(self, whole: list[Candidate], last: Column, size: int) -> list[Candidate]:
        page = {candidate.suggestion.text: candidate for candidate in whole}
        if guess := self._first_guess(last):
            page.setdefault(guess.suggestion.text, guess)
        end, columns = len(self.decoder.keys), []
        if not (last.first_spans and self._fill(page, size, end, last)):
            columns = self.decoder.first_word_columns()
            if any(span.sounds[0].is_rare for span in last.first_spans):  # biang is not bi + ang
                self._add_rare(page, end, last)
        if not any(self._fill(page, size, *column) for column in columns) and len(page) < size:
            for column in [(end, last), *columns]:
                self._add_rare(page, *column)
        return [*page.values()]

    def _add_rare(self, page: dict[str, Candidate], end: int, column: Column) -> None:
        for rare in self.presenter.rare_characters(self.decoder.root, column, end):
            page.setdefault(rare.suggestion.text, rare)

    def _insert(
        self, ranked: list[Candidate], places: Places, path: Path, is_extra: bool = False
    ) -> None:
        """Each text covers all the keys."""
        ranked[:] = [candidate for candidate in ranked if candidate.suggestion.text not in places]
        for text, place in places.items():
            text = self.presenter.script.word(text) if is_extra else text
            if not (self.presenter.blocked and self.presenter.blocked.within(text)):
                before = ranked[: place - 1]
                prob = before[-1].suggestion.prob if before else 1.0
                shown = Suggestion(text, len(self.decoder.keys), prob)
                ranked.insert(len(before), Candidate(shown, path, None, is_extra))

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

    def _whole(self, ranked: list[Hypothesis], sentences: int) -> list[Candidate]:
        """What covers all the keys. Of sentences pieced together, only the best few."""
        least = ranked[0].prob * _SECOND_SENTENCE_ODDS if sentences <= 2 else 0
        root, keys, whole = self.decoder.root, len(self.decoder.keys), []
        for prob, text, path, rival, _ in ranked:
            pieced = bool(rival) or path.previous is not root
            is_wanted = prob >= least if pieced or path.span.is_guess else True
            if is_wanted and (sentences > 0 or not pieced) and self.presenter.allows(text, path):
                sentences -= pieced
                shown = Suggestion(self.presenter.shown(text, path, rival), keys, prob)
                whole.append(Candidate(shown, path, rival))
        return whole

    def _fill(self, page: dict[str, Candidate], k: int, end: int, column: Column) -> bool:
        """Add the column's first words, and say whether the page is full."""
        stream = self._streams.get(end)
        if stream is None or stream.column is not column:
            words = self.presenter.first_words(self.decoder.root, column, end)
            stream = self._streams[end] = _Stream(column, [], words)
            if len(self._streams) > _STREAMS:  # many would set off the garbage collector
                del self._streams[next(iter(self._streams))]
        for candidate in stream.ready:
            if len(page) >= k:
                return True
            page.setdefault(candidate.suggestion.text, candidate)
        while len(page) < k and (more := next(stream.rest, None)):
            stream.ready.append(more)
            page.setdefault(more.suggestion.text, more)
        return len(page) >= k
