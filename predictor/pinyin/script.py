"""Traditional characters for the typist, Simplified ones for the models."""

import math
from collections.abc import Callable
from functools import cache, cached_property, lru_cache

from ..text.hanzi import HANZI_RUN
from .lexicon import Lexicon
from .syllables import Reading

# OpenCC converts these, but Simplified text has them too. The first are also everyday Traditional
# forms (乾杯 and 於是, beside the names 王乾 and 於梨华); the others are mostly found in names.
_IN_BOTH_SCRIPTS = "乾於徵夥麽摺菸捱拚"
_IN_NAMES = "昇陞濛崑崙甯脩祕谿釐氾扞蒐吒剋劄榘薹袷醣麴逕勣璿淩"
_SURNAMES = "范余于沈涂郁岳朴姜谷干游曲"  # these stay, though the common word is written otherwise
_GIVEN_NAMES = frozenset("乾徵昇")  # kept after a surname, though 高干 and 李征 are words too
_SURNAME_COSTS = {2: 2.9, 3: 1.5}  # the highest, by a name's length; 應徵 and 牛肉乾 are above it
_REGIONS = {"tw": ("s2tw", "cp950"), "hk": ("s2hk", "big5hkscs")}  # conversion and character set

_seen_simple: set[str] = set()  # characters; in a large import, this check is the quicker


class Script:
    """`region` is "tw" or "hk", or None for Simplified, which changes nothing."""

    def __init__(self, region: str | None) -> None:
        self.region = region
        self.word = lru_cache(1 << 12)(self._word)

    def modelled(self, text: str) -> str:
        if not self.region:
            return text
        return HANZI_RUN.sub(lambda run: _opencc(f"{self.region}2s")(run[0]), text)

    def shown(self, text: str, lexicon: Lexicon) -> str:
        """Word by word: OpenCC's own cuts would find 髮 in 被发明."""
        if not self.region:
            return text
        return HANZI_RUN.sub(
            lambda run: "".join([self.word(w) for w, _ in lexicon.segment(run[0])]), text
        )

    def name(self, name: str) -> str:
        converted = self.word(name)
        return name[0] + converted[1:] if name[0] in _SURNAMES else converted

    def variants(self, character: str) -> list[str]:
        """Every character in use in the region that is simplified to this one."""
        assert self.region
        others = self._traditional.get(character, "").replace(character, "")
        # Big5 has some Simplified forms too, but not among its common characters.
        is_common = b"\xa4" <= character.encode("big5", "ignore") < b"\xc7"
        forms = self.word(character) + character * is_common + others
        return [f for f in dict.fromkeys(forms) if f.encode(_REGIONS[self.region][1], "ignore")]

    def _word(self, word: str) -> str:
        """A word that was added in Traditional characters is left as it is."""
        if not self.region or _is_traditional(word):
            return word
        return _opencc(_REGIONS[self.region][0])(word)

    @cached_property
    def _traditional(self) -> dict[str, str]:
        characters = [*map(chr, range(0x4E00, 0xA000))]
        simple = _opencc(f"{self.region}2s")(" ".join(characters)).split(" ")
        found: dict[str, str] = {}
        for old, new in zip(characters, simple, strict=True):
            found[new] = found.get(new, "") + old
        return found


def _is_traditional(word: str) -> bool:
    return any(_has_simpler_form(c) and c not in _IN_BOTH_SCRIPTS + _IN_NAMES for c in word)


def simplified(word: str, lexicon: Lexicon, reading: Reading = ()) -> str:
    """A word of either script, in Simplified characters.

    A character that both scripts use changes only where that makes a word of the lexicon, with
    this reading: 乾杯 becomes 干杯, but 王乾 stays, and 陳乾 becomes 陈乾. A likely name keeps it.
    """
    if _seen_simple.issuperset(word):
        return word
    if not any(map(_has_simpler_form, word)):
        _seen_simple.update(word)
        return word
    converted = _opencc("t2s")(word)
    changed = {old for old, new in zip(word, converted, strict=False) if old != new}
    shared = changed.intersection(_IN_BOTH_SCRIPTS + _IN_NAMES)
    if not shared or len(converted) != len(word):
        return converted
    if shared <= _GIVEN_NAMES and "gan" not in reading and _may_be_name(converted, lexicon):
        return _keeping(shared, word, converted)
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
            result += _keeping(shared, word[span], piece)
    return result


def _may_be_name(word: str, lexicon: Lexicon) -> bool:
    surnames = dict(lexicon.tables["surnames"].texts("".join(lexicon.read(word[0]))))
    return surnames.get(word[0], math.inf) < _SURNAME_COSTS.get(len(word), 0)


def _keeping(kept: set[str], word: str, converted: str) -> str:
    return "".join([old if old in kept else new for old, new in zip(word, converted, strict=True)])


@cache
def _has_simpler_form(character: str) -> bool:
    return _opencc("t2s")(character) != character


@cache
def _opencc(direction: str) -> Callable[[str], str]:
    from opencc import OpenCC  # most runs convert nothing

    convert: Callable[[str], str] = OpenCC(direction).convert
    return convert
