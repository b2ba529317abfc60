"""Lists of words that are filtered out of suggestions: the user's blocks, and obscenities."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache

from ..files.shipped import data_folder
from .hanzi import UNSPACED, find_unspaced
from .units import normalise, spelling, split

_LAST_WORD = re.compile(rf"[^\W\d{UNSPACED}]*\Z")


class WordList:
    """Hanzi entries match anywhere in a text; the others match whole words, in any case.

    With `wildcards`, a * at either end of a word stands for any letters, and accents and a
    possessive make no difference.
    """

    def __init__(self, entries: Iterable[str], wildcards: bool = False) -> None:
        entries = sorted(entries)
        self._hanzi = [entry for entry in entries if find_unspaced(entry)]
        words = [normalise(e, "word").lower() for e in entries if not find_unspaced(e)]
        self._whole = frozenset(words)
        self._wildcards = wildcards
        self._phrases = [parts for word in words if len(parts := split(word, "word")) > 1]
        wild = [word for word in words if wildcards and "*" in word]
        self._starts = tuple(word[:-1] for word in wild if word[0] != "*")
        self._ends = tuple(word[1:] for word in wild if word[-1] != "*")
        self._insides = tuple(word[1:-1] for word in wild if word[0] == word[-1] == "*")
        self._last_characters: dict[str, set[str]] = {}
        for entry in (*self._hanzi, *(word.strip("*") for word in words if len(word) > 3)):
            self._last_characters.setdefault(entry[:-1], set()).add(entry[-1])
        self._lengths = sorted({len(entry) - 1 for entry in self._hanzi})
        self.has_word = lru_cache(1 << 13)(self._has_word)

    def __bool__(self) -> bool:
        return bool(self._hanzi or self._whole)

    @cached_property
    def hanzi(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, self._hanzi)) or "(?!)")

    def completing(self, text: str) -> set[str]:
        """The characters that would make the text end in an entry."""
        endings = [text[max(0, len(text) - length) :] for length in self._lengths]
        if text[-1:].isascii() and (word := _LAST_WORD.search(text[-16:])):
            endings.append(word[0].lower())
        return {last for ending in endings for last in self._last_characters.get(ending, ())}

    def completing_phrases(self, text: str) -> set[str]:
        """The words, in lower case, that would make the text end in an entry."""
        before = split(normalise(text, "word").lower(), "word")
        return {last for *start, last in self._phrases if before[-len(start) :] == start}

    def within(self, text: str) -> bool:
        return bool(self.hanzi.search(text)) or any(map(self.has_word, [text, *text.split()]))

    def _has_word(self, word: str) -> bool:
        word = plain(word).removesuffix("'s") if self._wildcards else word.lower()
        return (
            word in self._whole
            or word.startswith(self._starts)
            or word.endswith(self._ends)
            or any(inside in word for inside in self._insides)
            or (not word.isascii() and bool(self.hanzi.search(word)))
        )


def plain(word: str) -> str:
    """A word's spelling with its apostrophes left in, so that we'll is not well."""
    if word.isascii():
        return word.lower()
    return "'".join(map(spelling, word.replace("’", "'").split("'")))


def keeping_accents(
    typed: str, lower: Callable[[str], str] = str.lower
) -> Callable[[str], bool] | None:
    """A test of whether a text has each typed accent in its place. None if there is no accent."""
    letters = enumerate(lower(normalise(typed, "word")))
    accented = [(at, c) for at, c in letters if c.isalpha() and spelling(c) != c.casefold()]
    if not accented:
        return None
    return lambda text: all(lower(text[at : at + 1]) == letter for at, letter in accented)


@cache
def offensive() -> WordList:
    lines = (data_folder() / "unwelcome.txt").read_text("utf-8").split("\n")
    return WordList([line for line in lines if line and line[0] != "#"], wildcards=True)


@lru_cache(4)
def blocked_list(entries: frozenset[str]) -> WordList:
    return WordList(entries)
