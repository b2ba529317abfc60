"""What a character model needs in scripts other than hanzi."""

from collections.abc import Callable
from typing import NamedTuple

from ..ngram.distribution import Distribution, Ranked
from ..ngram.vocabulary import Token
from ..text.hanzi import is_hanzi
from ..text.unicode import graphemes
from .blend import WordCache

TIE = "⁀"
_LONGEST_GRAPHEME = 8  # characters


def tied(character: str) -> str:
    """A character as the cache's context. The tie tells the letter a from the word a."""
    return character if is_hanzi(character) else character + TIE


class CharacterCache(NamedTuple):
    """The cache as a character model sees it. One store serves word models too."""

    cache: WordCache

    def following(self, context: list[Token], keys: str) -> Distribution:
        return self.cache.following([tied(str(token)) for token in context[-2:]], keys)

    def shortcuts(self, keys: str) -> dict[str, int]:
        return self.cache.shortcuts(keys)


def missing_marks(text: str, likeliest_after: Callable[[str], Ranked]) -> str:
    """The rest of the text's last grapheme, as far as each character is the likeliest next."""
    marks = ""
    if text[-1:].isascii() or is_hanzi(text[-1]):
        return marks
    while len(marks) < _LONGEST_GRAPHEME and (best := likeliest_after(marks)):
        if len(graphemes(text[-_LONGEST_GRAPHEME:] + marks + best[0][1])[-1]) == 1:
            break
        marks += best[0][1]
    return marks
