"""`next`, `complete`, `phrases` and `ghost` over one blend, less what is filtered out."""

from collections.abc import Set
from itertools import islice

from ..ngram.distribution import Accept, Ranked
from ..suggestion import Suggestion
from ..text import units
from ..text.filters import WordList, offensive
from ..text.unicode import graphemes, is_mark, is_word_part
from .blend import Blend
from .completion import completions
from .cursor import Cursor
from .letters import CharacterCache, missing_marks
from .phrases import Continuer

_LOOK_BACK = 64  # characters; a listed word or phrase may have begun this far before the cursor
_LONGEST_WORD = 4  # characters
_LEAST_PHRASES = 3  # a narrower search may miss the best


class Suggester:
    """The suggestions at the end of one text."""

    def __init__(self, blend: Blend, text: str, blocked: WordList, unfit: Set[str]) -> None:
        self._unfit = unfit  # characters that make no sense here
        if blend.cache and not blend.main.spaced:
            blend = blend._replace(cache=CharacterCache(blend.cache))
        self._blend, self._text, self._blocked = blend, text, blocked

    def next(self, k: int) -> list[Suggestion]:
        context = self._blend.highest_order.history(self._text)
        best = self._blend.best(context, "", k, self._filter("", ()))
        return [Suggestion(token, 0, prob) for prob, token in best]

    def sure_texts(self, first: str, least: float) -> list[str]:
        """A next character with ever more of what follows it, while that is so likely."""
        run = self._continuer(self._cursor()).sure_run(first, 1.0, least)
        return ["".join(tokens) for tokens, _ in islice(run, 1, _LONGEST_WORD)]

    def complete(self, k: int) -> list[Suggestion]:
        blend, cursor = self._blend, self._cursor()
        if cursor.needs_space:
            return []
        begun = cursor.begun
        ranked = completions(blend, cursor, k, self._filter(begun, (), words_only=True))
        words = [Suggestion(cursor.cased(word), len(begun), prob) for prob, word in ranked]
        if blend.cache and begun:
            for phrase, position in blend.cache.shortcuts(begun.lower()).items():
                if not self._blocked.within(phrase):
                    above = words[: position - 1]
                    prob = above[-1].prob if above else 1.0
                    words.insert(len(above), Suggestion(phrase, len(begun), prob))
        return words[:k]

    def phrases(self, k: int) -> list[Suggestion]:
        if (cursor := self._cursor()).needs_space:
            return []
        phrases = self._continuer(cursor).phrases(max(k, _LEAST_PHRASES))[:k]
        whole: dict[str, float] = {}
        for prob, text in phrases:
            whole.setdefault(text + self._missing_marks(text), prob)
        return [Suggestion(text, len(cursor.begun), prob) for text, prob in whole.items() if text]

    def ghost(self) -> Suggestion | None:
        if (cursor := self._cursor()).needs_space:
            return None
        ghost = self._continuer(cursor).ghost()
        if not ghost or not self._missing_marks(ghost.text):
            return ghost
        sure = "".join(graphemes(ghost.text)[:-1])  # the last letter's marks were too unsure
        return Suggestion(sure, ghost.replaces, ghost.prob) if sure else None

    def _missing_marks(self, added: str) -> str:
        """What a character model's continuation lacks, if it stops inside a grapheme."""
        blend = self._blend
        if blend.main.unit != "char" or not added:
            return ""

        def likeliest_after(marks: str) -> Ranked:
            context = blend.highest_order.history(self._text + added + marks)
            best = blend.best(context, "", 1, self._filter("", (*added, *marks)))
            return best if best and best[0][0] > blend.ending(context) else []

        return missing_marks(self._text[-_LOOK_BACK:] + added, likeliest_after)

    def _cursor(self) -> Cursor:
        return Cursor.at_end(self._text, self._blend.highest_order)

    def _continuer(self, cursor: Cursor) -> Continuer:
        """A continuation starts with a word, and may go on with punctuation."""
        return Continuer(
            self._blend, cursor, lambda tokens: self._filter(cursor.begun, tokens, not tokens)
        )

    def _filter(self, begun: str, tokens: tuple[str, ...], words_only: bool = False) -> Accept:
        """Which token may come next, once the `tokens` of a continuation replace `begun`."""
        main, rude, blocked = self._blend.main, offensive(), self._blocked
        added, words_only = main.join(tokens), words_only and main.unit in ("word", "char")
        if main.spaced:
            is_rude, typed = rude.has_word, units.spelling(begun)

            def accept(word: str) -> bool:
                if words_only and not word[0].isalnum():
                    return False
                return not is_rude(word) or (not added and units.spelling(word) == typed)

            if not blocked:
                return accept
            before = self._text[-_LOOK_BACK:].removesuffix(begun)
            endings = blocked.completing_phrases(f"{before} {added}")
            return lambda word: (
                accept(word) and not blocked.has_word(word) and word.lower() not in endings
            )
        before = self._text[-_LOOK_BACK:] + added
        banned = rude.completing(before).union(
            self._unfit, blocked.completing(before) if blocked else ()
        )
        takes_marks = bool(before) and is_word_part(before[-1])
        return lambda token: (
            token not in banned
            and (not words_only or token.isalnum() or (takes_marks and is_mark(token[0])))
        )
