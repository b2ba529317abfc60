"""What stands before the cursor, and how a word is written to suit it."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from ..ngram.model import Model
from ..ngram.vocabulary import BOS, Token
from ..text import units
from ..text.casing import DEFAULT, TURKIC, Casing, is_turkic
from ..text.hanzi import UNSPACED
from ..text.unicode import SOUTHEAST_ASIAN, WORD_CHARACTER, ZERO_WIDTH_SPACE, UnicodePattern
from .abbreviations import is_abbreviation

MAX_WORD = 64
_UNSPACED = f"[{UNSPACED}{SOUTHEAST_ASIAN}]"
# Matched backwards. Letters typed straight after hanzi or Thai are a word of their own, and a
# mark belongs to the word only if its base does.
_SPACED_PART = rf"(?:(?!{_UNSPACED}){WORD_CHARACTER})+"
_BEGUN_WORD = UnicodePattern(
    rf"(?:['’]?{_SPACED_PART}(?:['’]{_SPACED_PART})*|{WORD_CHARACTER}+)(?<=[\p{{L}}\p{{N}}_])",
    for_ascii=r"'?\w+(?:'\w+)*",
)
_WORD_MAY_FOLLOW = re.compile(
    rf"""(?:^|[\s{ZERO_WIDTH_SPACE}(\[{{<“‘„«¿¡/@#*&=+—–-]|[^\w.,!?]["'])\Z|^["']\Z"""
)
CLOSING_MARKS = frozenset(".,!?;:)]}%…”।॥،؛؟")


@dataclass(slots=True)
class Cursor:
    context: list[Token]
    begun: str  # the part of a word that is typed
    keys: str  # its spelling
    opens_sentence: bool = False
    needs_space: bool = False  # straight after a comma or the like, where no word can start
    after_capitals: bool = False  # the word before is in capitals, so one more says little
    casing: Casing = DEFAULT
    separator: str = " "  # what this line puts between words

    @classmethod
    def at_end(cls, text: str, model: Model) -> "Cursor":
        if not model.spaced:
            return cls(model.history(text), "", "")
        tail = text[-MAX_WORD * (model.order + 1) :]
        backwards = tail[: -MAX_WORD - 1 : -1]
        prose = model.unit == "word"
        match = (_BEGUN_WORD.suited_to(backwards) if prose else units.TOKEN).match(backwards)
        length = match.end() if match else 0
        if prose and not (word := tail[len(tail) - length :]).isascii():
            length = _last_piece(word, model)
        before, begun = tail[: len(tail) - length], tail[len(tail) - length :]
        context, keys = model.history(before), units.spelling(begun)
        casing = TURKIC if is_turkic(begun) else model.casing
        if not prose:
            return cls(context, begun, keys, casing=casing)
        opens, last = _opens(model, before, context), before[-8:].rstrip()[-2:]
        if shouting := last.isalpha() and last.isupper() and len(last) == 2:
            _, *words = model.folded(map(str, ("", *context)), shouted=True)
            context = [
                new if isinstance(old, str) else old
                for old, new in zip(context, words, strict=True)
            ]
        closed = not begun and not _WORD_MAY_FOLLOW.search(before[-2:])
        separator = ZERO_WIDTH_SPACE if ZERO_WIDTH_SPACE in before[-MAX_WORD:] else " "
        return cls(context, begun, keys, opens, closed, shouting, casing, separator)

    @property
    def has_apostrophe(self) -> bool:
        return "'" in self.begun or "’" in self.begun

    def cased(self, word: str) -> str:
        """Capitals that the typist pressed are kept, and so are the word's own."""
        begun = self.begun
        if begun[1:2].isupper() and begun.isupper():
            word = self.casing.upper(word)
        elif begun[:1].isupper() or (self.opens_sentence and word.islower()):
            word = self.casing.capitalised(word)
        if not begun[1:].islower() and word.lower().startswith(begun.lower()):  # LaTe
            word = "".join(
                [a if a.isupper() else b for a, b in zip_longest(begun, word, fillvalue="")]
            )
        return word.replace("'", "’") if "’" in begun else word


def _last_piece(word: str, model: Model) -> int:
    """How much of the word's end the model takes for a word: all, unless it was cut at marks."""
    if "'" in word or "’" in word or model.vocabulary.starting_with(units.spelling(word)):
        return len(word)
    *others, last = units.known_words(word, model.vocabulary.knows)
    if not others:
        return len(word)
    return len(last) if last[0].isalnum() else 0


def _opens(model: Model, before: str, context: list[Token]) -> bool:
    if len(context) < 2 and BOS not in context:  # the model's order is too low to tell
        context = [BOS, *model.tokenize(before[-MAX_WORD:].rpartition("\n")[2])]
    for at in reversed(range(len(context))):
        if (token := context[at]) not in units.QUOTES_AND_BRACKETS:
            if token not in units.SENTENCE_ENDS or before.endswith("."):  # not example.com
                return token is BOS
            word = context[at - 1] if at and token == "." else None
            return not (isinstance(word, str) and is_abbreviation(word, model))
    return False
