"""The text before the cursor, as the shipped models see it."""

import re
from operator import add

from ..ngram.model import Model
from ..ngram.vocabulary import UNK_ID, code
from ..text.hanzi import FULL_WIDTH, HANZI
from .lexicon import Lexicon

_CHARACTERS = 8
RECENT = 30  # characters
COMMON_COST = 2.0  # a character as common as this is no likelier for having been written
_LATIN_WORD = re.compile("[A-Za-z]+")
_PIECE = re.compile(f"(?s)([{HANZI}]+)|([A-Za-z]+|.)")
_PAIRS = (("“", "”"), ("《", "》"), ("（", "）"))
LEADING_DIGITS = re.compile(r"[0-9.]+(?=[0-9])")


def as_trained(context: str) -> str:
    """With its last marks full-width and no space after them, as in the shipped models' text."""
    text = context.rstrip(" \t\u3000")
    return text[:-_CHARACTERS] + text[-_CHARACTERS:].translate(FULL_WIDTH)


def last_line(context: str) -> str:
    """The last few characters, as the models' text had them. A line starts as a sentence does."""
    line = as_trained(context[-_CHARACTERS:]).replace("\r", "\n").rpartition("\n")[2].lstrip()
    return "。" * (len(line) < _CHARACTERS) + line


def collapsed(text: str) -> str:
    """The character model's text had one unknown token for each Latin word."""
    return _LATIN_WORD.sub("a", text)


def as_modelled(context: str) -> str:
    """All that the character model's text had done to it: a number was only its last digit, too."""
    text = as_trained(context)
    return text[: -2 * RECENT] + LEADING_DIGITS.sub("", collapsed(text[-2 * RECENT :]))


def recent_text(context: str, characters: Model) -> dict[str, float]:
    """The characters just before the cursor, each weighing more if it is rare; and their pairs."""
    text, costs, number = context[-RECENT:], characters.unigrams.costs, characters.vocabulary.id
    recent = {character: costs[number(character)] - COMMON_COST for character in text}
    return recent | dict.fromkeys(map(add, text, text[1:]), 1.0)


def word_ids(lexicon: Lexicon, text: str) -> list[int]:
    ids: list[int] = []
    for hanzi, other in _PIECE.findall(text):
        if hanzi:
            ids += [word_id for _, word_id in lexicon.segment(hanzi)]
        elif (known := lexicon.words.vocabulary.id(other.lower())) != UNK_ID or ids[-1:] != [
            UNK_ID
        ]:
            ids.append(known)
    return ids


def word_key(words: Model, ids: list[int]) -> str:
    return "".join(map(code, ids[: -words.order : -1]))


def unopened(context: str) -> set[str]:
    """The closing marks that would close nothing. An n-gram model cannot see that far back."""
    return {close for start, close in _PAIRS if context.rfind(start) <= context.rfind(close)}
