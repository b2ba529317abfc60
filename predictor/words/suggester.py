"""`next`, `complete`, `phrases` and `ghost` over one blend, less what is filtered out."""

from collections.abc import Set

from ..ngram.distribution import Accept
from ..suggestion import Suggestion
from ..text import units
from ..text.filters import WordList, offensive
from .blend import Blend
from .completion import completions
from .cursor import Cursor
from .phrases import Continuer

_LOOK_BACK = 64  # characters; a listed word or phrase may have begun this far before the cursor
_LEAST_PHRASES = 3  # a narrower search may miss the best


class Suggester:
    """The suggestions at the end of one text."""

    def __init__(self, blend: Blend, text: str, blocked: WordList, unfit: Set[str]) -> None:
        self._unfit = unfit  # characters that make no sense here
        self._blend, self._text, self._blocked = blend, text, blocked
        self._spaced = blend.main.spaced
        self._begun = ""

    def next(self, k: int) -> list[Suggestion]:
        best = self._blend.best(
            self._blend.highest_order.history(self._text), "", k, self._filter("")
        )
        return [Suggestion(token, 0, prob) for prob, token in best]

    def complete(self, k: int) -> list[Suggestion]:
        blend, cursor = self._at_cursor()
        if cursor.needs_space:
            return []
        begun = cursor.begun
        ranked = completions(blend, cursor, k, self._accept_after(()))
        words = [Suggestion(cursor.cased(word), len(begun), prob) for prob, word in ranked]
        if blend.cache and begun:
            for phrase, position in blend.cache.shortcuts(begun.lower()).items():
                if not self._blocked.within(phrase):
                    above = words[: position - 1]
                    prob = above[-1].prob if above else 1.0
                    words.insert(len(above), Suggestion(phrase, len(begun), prob))
        return words[:k]

    def phrases(self, k: int) -> list[Suggestion]:
        blend, cursor = self._at_cursor()
        phrases = (
            []
            if cursor.needs_space
            else Continuer(blend, cursor, self._accept_after).phrases(max(k, _LEAST_PHRASES))[:k]
        )
        return [Suggestion(text, len(cursor.begun), prob) for prob, text in phrases if text]

    def ghost(self) -> Suggestion | None:
        blend, cursor = self._at_cursor()
        ghost = None if cursor.needs_space else Continuer(blend, cursor, self._accept_after).ghost()
        return Suggestion(ghost[1], len(cursor.begun), ghost[0]) if ghost else None

    def _at_cursor(self) -> tuple[Blend, Cursor]:
        blend = self._blend
        cursor = Cursor.at_end(self._text, blend.highest_order)
        self._begun = cursor.begun
        return blend, cursor

    def _accept_after(self, tokens: tuple[str, ...]) -> Accept:
        """A continuation starts with a word, and may go on with punctuation."""
        return self._filter(self._blend.main.join(tokens), words_only=not tokens)

    def _filter(self, added: str, words_only: bool = False) -> Accept:
        rude, blocked = offensive(), self._blocked
        if self._spaced:
            is_rude, typed = rude.has_word, units.spelling(self._begun)
            words_only = words_only and self._blend.main.unit == "word"

            def accept(word: str) -> bool:
                if words_only and not word[0].isalnum():
                    return False
                return not is_rude(word) or (not added and units.spelling(word) == typed)

            if not blocked:
                return accept
            before = self._text[-_LOOK_BACK:].removesuffix(self._begun)
            endings = blocked.completing_phrases(f"{before} {added}")
            return lambda word: (
                accept(word) and not blocked.has_word(word) and word.lower() not in endings
            )
        before = self._text[-_LOOK_BACK:] + added
        banned = rude.completing(before).union(
            self._unfit, blocked.completing(before) if blocked else ()
        )
        words_only = words_only and self._blend.main.unit == "char"
        return lambda token: token not in banned and (not words_only or token.isalnum())
