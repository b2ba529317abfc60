"""Traditional characters for the typist, Simplified ones for the models."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from ..text.hanzi import HANZI_RUN
from .lexicon import Lexicon
from .syllables import Reading

# OpenCC converts these, but Simplified text has them too. The first are also everyday Traditional
# forms (乾杯 and 於是, beside the names 王乾 and 於梨华); the others are mostly found in names.
_IN_BOTH_SCRIPTS = "乾於徵夥麽摺菸捱拚"
_IN_NAMES = "昇陞濛崑崙甯脩祕谿釐氾扞蒐吒剋劄榘薹袷醣麴逕勣璿淩"


@dataclass(frozen=True)
class Script:
    shown: Callable[[str], str] = str
    modelled: Callable[[str], str] = str


def traditional() -> Script:
    def converter(direction: str) -> Callable[[str], str]:
        convert = _opencc(direction)
        return lambda text: HANZI_RUN.sub(lambda run: convert(run[0]), text)

    return Script(converter("s2t"), converter("t2s"))


def simplified(word: str, lexicon: Lexicon, reading: Reading = ()) -> str:
    """A word of either script, in Simplified characters.

    A character that both scripts use changes only where that makes a word of the lexicon, with
    this reading: 乾杯 becomes 干杯, but 王乾 stays, and 陳乾 becomes 陈乾.
    """
    if not any(map(_has_simpler_form, word)):
        return word
    converted = _opencc("t2s")(word)
    changed = {old for old, new in zip(word, converted, strict=False) if old != new}
    shared = changed.intersection(_IN_BOTH_SCRIPTS + _IN_NAMES)
    if not shared or len(converted) != len(word):
        return converted
    pieces = [piece for piece, _ in lexicon.segment(converted)]
    is_listed = len(word) > 1 and len(lexicon.segment(word)) == 1  # as 萧乾 is
    if changed == shared and (is_listed or len(pieces) > 1 or not shared.isdisjoint(_IN_NAMES)):
        return word  # nothing shows it to be Traditional
    result = ""
    for piece in pieces:
        span = slice(len(result), len(result) + len(piece))
        is_word = len(piece) > 1 or piece == converted
        if is_word and not (reading and lexicon.misreads(piece, reading[span])):
            result += piece
        else:
            pairs = zip(word[span], piece, strict=True)
            result += "".join([old if old in shared else new for old, new in pairs])
    return result


@cache
def _has_simpler_form(character: str) -> bool:
    return _opencc("t2s")(character) != character


@cache
def _opencc(direction: str) -> Callable[[str], str]:
    from opencc import OpenCC  # most runs convert nothing

    convert: Callable[[str], str] = OpenCC(direction).convert
    return convert
