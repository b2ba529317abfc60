"""Choosing another word within a converted sentence."""

from itertools import chain, cycle

from ..pinyin.composition import Composition
from ..pinyin.path import Word
from ..suggestion import Suggestion


class Mending:
    """One word has the focus, and its rivals are the candidates. A pick ends the mending."""

    def __init__(self, composition: Composition) -> None:
        self._composition = composition
        self.sentence = composition.sentence()
        self.at: int | None = None
        pinned = {pin.start for pin in composition.pins}
        words, order = self.sentence.words, self.sentence.by_doubt()
        self._by_doubt = cycle(sorted(order, key=lambda at: words[at].start in pinned))
        self._shown: dict[str, tuple[Word, float]] = {}

    @property
    def focus(self) -> range:
        assert self.at is not None
        return self.sentence.place(self.at)

    def move(self, offset: int | None) -> None:
        """By so many words, round the ends; or with None, to the next most doubtful word."""
        if offset is not None:
            start = self.at if self.at is not None else 0 if offset < 0 else -1
            at = (start + offset) % len(self.sentence.words)
        elif (at := next(self._by_doubt)) == self.at:
            at = next(self._by_doubt)
        self.at, self._shown = at, {}
        words = self.sentence.words
        after = "".join([word.modelled for word in words[at + 1 :]])
        others = self._composition.words_at(
            words[at], self.sentence.text[: self.focus.start], after
        )
        self._rivals = chain(self.sentence.rivals(at), ((word, 0.0) for word in others))

    def rivals(self, k: int) -> list[Suggestion]:
        """The word itself comes first."""
        while len(self._shown) < k and (found := next(self._rivals, None)):
            self._shown.setdefault(found[0].text, found)
        return [
            Suggestion(text, word.stop - word.start, prob)
            for text, (word, prob) in self._shown.items()
        ][:k]

    def word(self, rival: Suggestion) -> Word:
        return self._shown[rival.text][0]
