"""Unicode's character classes and graphemes, from the `regex` library."""

import re
import unicodedata
from functools import cached_property
from typing import cast

ZERO_WIDTH_SPACE = "\u200b"  # parts words unseen, as in Khmer
WORD_CHARACTER = r"[\w\p{N}]"  # with the marks and joiners that `re` leaves out of \w
SOUTHEAST_ASIAN = r"\p{Line_Break=Complex_Context}"  # Thai, Khmer and others with no word spaces


class UnicodePattern:
    """`regex` is slow to import, so it waits for the first text that is not ASCII.

    `for_ascii` says the same as `source` about ASCII text, in the syntax of `re`.
    """

    def __init__(self, source: str, for_ascii: str) -> None:
        self._source, self._ascii = source, re.compile(for_ascii)

    def suited_to(self, text: str) -> re.Pattern[str]:
        return self._ascii if text.isascii() else self._full

    @cached_property
    def _full(self) -> re.Pattern[str]:
        import regex

        return cast(re.Pattern[str], regex.compile(self._source))


_GRAPHEME = UnicodePattern(r"\X", r"(?s)\r\n|.")


def graphemes(text: str) -> list[str]:
    """What a reader takes for single characters, such as a letter with its marks."""
    return _GRAPHEME.suited_to(text).findall(text)


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def is_letter(character: str) -> bool:
    """A letter, or a mark that is written on one."""
    return character.isalpha() or is_mark(character)


def is_word_part(character: str) -> bool:
    return character.isalnum() or is_mark(character)
