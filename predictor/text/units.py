"""How text is cut into tokens. Training and queries share these rules."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from ..errors import PredictorError
from .unicode import WORD_CHARACTER, ZERO_WIDTH_SPACE, UnicodePattern

UNITS = ("char", "word", "token", "byte")
SPACED_UNITS = ("word", "token")
ASCII_SPACE = " \t\n\r\v\f"

# A word, or any other grapheme that is not a space.
_WORD = UnicodePattern(
    rf"[\p{{L}}\p{{N}}_]{WORD_CHARACTER}*(?:'{WORD_CHARACTER}+)*"
    rf"|(?![\s\x1c-\x1f{ZERO_WIDTH_SPACE}])\X",
    for_ascii=r"\w+(?:'\w+)*|\S",
)
TOKEN = re.compile(f"[^{ASCII_SPACE}]+")
# Unicode's block of diacritical marks. Files are sorted by `spelling`, so this cannot change.
_ACCENT_OR_APOSTROPHE = re.compile("[\u0300-\u036f'’]")

SENTENCE_ENDS = frozenset(".!?。！？")
# These may stand between a sentence's end and the next one's first word.
QUOTES_AND_BRACKETS = frozenset("\"'“”‘„«»()[]¿¡*#>")


def check_unit(unit: str) -> None:
    if unit not in UNITS:
        raise PredictorError(f"unknown unit {unit!r}; choose one of {', '.join(UNITS)}")


def edge_space(unit: str) -> str | None:
    """The argument to `str.strip` that drops the white space at a line's ends."""
    return None if unit in ("char", "word") else ASCII_SPACE


def normalise(text: str, unit: str) -> str:
    """The text as the unit sees it. A byte becomes the code point of the same number."""
    if unit == "token":
        return text
    if unit == "byte":
        return text.encode(errors="surrogatepass").decode("latin-1")
    text = unicodedata.normalize("NFC", text)
    return text.replace("’", "'") if unit == "word" else text


def split(normalised: str, unit: str) -> list[str]:
    if unit not in SPACED_UNITS:
        return list(normalised)
    if normalised.isalpha():  # most of what training asks about
        return [normalised]
    return (_WORD.suited_to(normalised) if unit == "word" else TOKEN).findall(normalised)


def iterate(normalised: str, unit: str) -> Iterable[str]:
    """The tokens of `split`, without holding them all."""
    if unit in SPACED_UNITS:
        pattern = _WORD.suited_to(normalised) if unit == "word" else TOKEN
        return (match[0] for match in pattern.finditer(normalised))
    return normalised


def known_words(normalised: str, knows: Callable[[str], bool]) -> Iterator[str]:
    """The words of `iterate`, cut further where a vocabulary shows that its own text was.

    Version 0.1 made a token of each zero-width space, and of each mark in some scripts.
    """
    for at, part in enumerate(normalised.split(ZERO_WIDTH_SPACE)):
        if at and knows(ZERO_WIDTH_SPACE):
            yield ZERO_WIDTH_SPACE
        for word in iterate(part, "word"):
            if word.isalpha() or knows(word):
                yield word
                continue
            marks = [c for c in word if not (c.isascii() or c.isalnum()) and knows(c)]
            yield from word.translate({ord(mark): f" {mark} " for mark in marks}).split()


def one_line(sentence: str) -> str:
    return sentence.replace("\r\n", " ").replace("\n", " ").replace("\r", " ")


def spelling(word: str) -> str:
    """What a hurried typist presses for a word: no capitals, accents or apostrophes."""
    if word.isascii():
        return word.lower().replace("'", "")
    return _ACCENT_OR_APOSTROPHE.sub("", unicodedata.normalize("NFD", word.casefold()))


def typing_order(tokens: list[str], unit: str) -> list[str]:
    """Sorted so that all the words which begin with the same keys are neighbours."""
    ordered = sorted(tokens)
    return sorted(ordered, key=spelling) if unit in SPACED_UNITS else ordered
