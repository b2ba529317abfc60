"""The best conversion word by word: which words are doubtful, and what else they might be.

A word's doubt is the share of the probability that falls on sentences which differ from it there.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, groupby

from .candidates import Candidate
from .decoder import Column
from .page import Page
from .path import Path, Rival, Word, steps_of

DOUBTFUL = 0.25  # the least doubt that is marked; about half of such words are wrong
_MARKING_SENTENCES = 3  # marks are drawn at every key, so they weigh only the likeliest
_LEAST_RIVAL = 0.002  # a stretch that is less likely would only clutter the page


class Sentence:
    """It is worked out on first use, and later keys do not change it."""

    def __init__(self, page: Page, column: Column, keys: int) -> None:
        self._page, self._column, self._keys = page, column, keys
        self._ranked = page.ranked

    @cached_property
    def words(self) -> list[Word]:
        return self._words_of(self._sentences[0]) if self._sentences else []

    @property
    def text(self) -> str:
        return self._sentences[0].suggestion.text if self._sentences else ""

    def place(self, index: int) -> range:
        """Where a word stands in the sentence's text."""
        start = sum([len(word.text) for word in self.words[:index]])
        return range(start, start + len(self.words[index].text))

    def doubtful(self) -> list[range]:
        found = [(each.suggestion.prob, each.path, each.rival) for each in self._sentences]
        return _doubtful(found)

    def doubtful_in(self, first: str) -> list[range]:
        """In the page's first candidate. Drawn at every key, so it reuses the page's ranking."""
        found = [
            (each.prob, each.path, each.rival) for each in self._ranked[: 1 + _MARKING_SENTENCES]
        ]
        is_shown = found and first == self._page.presenter.shown(
            self._ranked[0].text, *found[0][1:]
        )
        return _doubtful(found) if is_shown else []

    def by_doubt(self) -> list[int]:
        """The words' indexes, the most doubtful first.

        A word loses the doubt of those rivals that an earlier word's page has shown.
        """
        unseen, order = dict(self._stretches), []
        while unseen:
            doubts = [
                sum([prob for stretch, prob in unseen.items() if _overlap(stretch, word)])
                for word in self.words
            ]
            order.append(worst := doubts.index(max(doubts)))
            unseen = {s: prob for s, prob in unseen.items() if not _overlap(s, self.words[worst])}
        rest = [at for at in range(len(self.words)) if at not in order]
        return order + sorted(rest, key=lambda at: len(self.words[at].text))

    def rivals(self, index: int) -> list[tuple[Word, float]]:
        """The word itself, and what other likely sentences have in its place."""
        word = self.words[index]
        others = [(s, prob) for s, prob in self._stretches.items() if _overlap(s, word)]
        others = [(stretch, prob) for stretch, prob in others if prob >= _LEAST_RIVAL]
        own = max(0.0, 1 - sum([prob for _, prob in others]))
        return [(word, own), *sorted(others, key=lambda other: -other[1])]

    def _words_of(self, sentence: Candidate) -> list[Word]:
        return self._page.presenter.words(sentence.path, sentence.rival, self._keys)

    @cached_property
    def _sentences(self) -> list[Candidate]:
        return self._page.sentences(self._column)

    @cached_property
    def _stretches(self) -> dict[Word, float]:
        """Each run of words by which another sentence differs, and its probability."""
        found: defaultdict[Word, float] = defaultdict(float)
        letters = {letter for word in self.words for letter in word.letters}
        for other in self._sentences[1:]:
            for stretch in _differing(self._words_of(other), letters):
                found[stretch] += other.suggestion.prob
        return found


def _doubtful(sentences: list[tuple[float, Path, Rival | None]]) -> list[range]:
    """The first one's doubtful words. Only words that the sentences do not share are compared."""
    if not sentences:
        return []
    doubts = dict.fromkeys(steps := steps_of(*sentences[0][1:]), 0.0)
    for prob, path, rival in sentences[1 : 1 + _MARKING_SENTENCES]:
        own = {*steps_of(path, rival)}
        letters = {letter for step in own.difference(steps) for letter in step.letters()}
        for step in doubts.keys() - own:
            doubts[step] += prob * (not letters.issuperset(step.letters()))
    stops = accumulate([len(step.last_word) for step in steps])
    return [
        range(stop - len(step.last_word), stop)
        for step, stop in zip(steps, stops, strict=True)
        if doubts[step] >= DOUBTFUL
    ]


def _differing(words: list[Word], letters: set[tuple[int, str]]) -> Iterator[Word]:
    for is_same, run in groupby(words, lambda word: letters.issuperset(word.letters)):
        if not is_same:
            yield Word.joined([*run])


def _overlap(one: Word, other: Word) -> bool:
    return one.start < other.stop and other.start < one.stop
