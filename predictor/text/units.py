"""How text is cut into tokens. Training and queries share these rules."""

import re
import unicodedata
from collections.abc import Iterable

from ..errors import PredictorError

UNITS = ("char", "word", "token", "byte")
SPACED_UNITS = ("word", "token")
ASCII_SPACE = " \t\n\r\v\f"

# \w leaves out combining marks, which many scripts write inside words.
LETTER = (
    r"[\w\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf\u05c1\u05c2\u0610-\u061a\u064b-\u065f"
    r"\u0670\u0900-\u0963\u0966-\u0df3\u0e31-\u0e3a\u0e47-\u0e4e\u200c]"
)
_WORD = re.compile(rf"{LETTER}+(?:'{LETTER}+)*|\S")
TOKEN = re.compile(f"[^{ASCII_SPACE}]+")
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
    if unit in SPACED_UNITS:
        return (_WORD if unit == "word" else TOKEN).findall(normalised)
    return list(normalised)


def iterate(normalised: str, unit: str) -> Iterable[str]:
    """The tokens of `split`, without holding them all."""
    if unit in SPACED_UNITS:
        return (match[0] for match in (_WORD if unit == "word" else TOKEN).finditer(normalised))
    return normalised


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
