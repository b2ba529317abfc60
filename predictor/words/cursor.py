"""What stands before the cursor, and how a word is written to suit it."""

import re
from dataclasses import dataclass

from ..ngram.model import Model
from ..ngram.vocabulary import BOS, Token
from ..text import units
from ..text.hanzi import find_unspaced

MAX_WORD = 64
_BEGUN_WORD = re.compile(rf"['’]?{units.LETTER}+(?:['’]{units.LETTER}+)*")  # matched backwards
_ABBREVIATIONS = frozenset(["mr", "mrs", "ms", "dr", "st", "vs", "etc", "cf"])  # and lone letters
_WORD_MAY_FOLLOW = re.compile(r"""(?:^|[\s(\[{<“‘„«¿¡/@#*&=+—–-]|[^\w.,!?]["'])\Z|^["']\Z""")
CLOSING_MARKS = frozenset(".,!?;:)]}%…”")


@dataclass(slots=True)
class Cursor:
    context: list[Token]
    begun: str  # the part of a word that is typed
    keys: str  # its spelling
    opens_sentence: bool = False
    needs_space: bool = False  # straight after a comma or the like, where no word can start
    after_capitals: bool = False  # the word before is in capitals, so one more says little

    @classmethod
    def at_end(cls, text: str, model: Model) -> "Cursor":
        if not model.spaced:
            return cls(model.history(text), "", "")
        tail = text[-MAX_WORD * (model.order + 1) :]
        backwards = tail[: -MAX_WORD - 1 : -1]
        prose = model.unit == "word"
        match = (_BEGUN_WORD if prose else units.TOKEN).match(backwards)
        length = match.end() if match else 0
        if prose and (script := find_unspaced(backwards, 0, length)):
            length = script.start() or length  # letters typed straight after hanzi are a word
        before, begun = tail[: len(tail) - length], tail[len(tail) - length :]
        context, keys = model.history(before), units.spelling(begun)
        if not prose:
            return cls(context, begun, keys)
        opens, last = _opens(model, before, context), before[-8:].rstrip()[-2:]
        if shouting := last.isalpha() and last.isupper() and len(last) == 2:
            _, *words = model.folded(map(str, ("", *context)), shouted=True)
            context = [
                new if isinstance(old, str) else old
                for old, new in zip(context, words, strict=True)
            ]
        closed = not begun and not _WORD_MAY_FOLLOW.search(before[-2:])
        return cls(context, begun, keys, opens, closed, shouting)

    def cased(self, word: str) -> str:
        """Capitals that the typist pressed are kept, and so are the word's own."""
        begun = self.begun
        if begun[1:2].isupper() and begun.isupper():
            return word.upper()
        if begun[:1].isupper() or (self.opens_sentence and word.islower()):
            word = word[:1].title() + word[1:]
        return word.replace("'", "’") if "’" in begun else word


def _opens(model: Model, before: str, context: list[Token]) -> bool:
    if len(context) < 2 and BOS not in context:  # the model's order is too low to tell
        context = [BOS, *model.tokenize(before[-MAX_WORD:].rpartition("\n")[2])]
    for at in reversed(range(len(context))):
        if (token := context[at]) not in units.QUOTES_AND_BRACKETS:
            word = str(context[at - 1]).lower() if at else ""
            abbreviated = token == "." and (
                word in _ABBREVIATIONS or (len(word) == 1 and word.isalpha() and word != "i")
            )
            spaced = not before.endswith(".")  # not example.com
            return token is BOS or (token in units.SENTENCE_ENDS and spaced and not abbreviated)
    return False
