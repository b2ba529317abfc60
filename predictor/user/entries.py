"""Words and shortcuts that a user adds, checked and turned into facts."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..errors import PredictorError
from ..ngram.vocabulary import UNK_ID
from ..pinyin.lexicon import MAX_SYLLABLES, Lexicon
from ..pinyin.script import simplified
from ..pinyin.syllables import Reading, parse_reading, toneless
from ..text import units
from ..text.hanzi import HANZI_RUN, is_hanzi
from .facts import (
    FORM,
    PICK,
    SHORTCUT,
    TERM,
    WORD,
    Fact,
    check_entry,
    reading_fact,
    total_fact,
    word_fact,
)

_KEYS = re.compile("[a-zA-Z]+")
_NOT_PINYIN = re.compile(r"[^\w\s'’:\u0300-\u036f-]|^\S*\d\S*$")
_toneless = lru_cache(1 << 12)(toneless)  # of one syllable


@dataclass(frozen=True)
class EntryReader:
    """Without a lexicon it takes only words that are not Chinese, and shortcuts."""

    lexicon: Lexicon | None
    traditional: bool  # whether the typist writes Traditional characters

    def added(self, text: str, reading: str | None, shortcut: str | None) -> list[Fact]:
        """An added Chinese word also counts as picked, which makes it the first choice."""
        if shortcut is not None:
            if reading is not None:
                raise PredictorError("give a reading or a shortcut, not both")
            return [self.shortcut(text, shortcut)]
        fact = self._fact(text, reading, simplify=self.traditional)
        if fact.topic == SHORTCUT:
            return [fact]
        if fact.topic.startswith(WORD):
            return [fact, total_fact(WORD)]  # a topic with no total is not consulted
        forms = [Fact(FORM, fact.text, text.strip())] if self.traditional else []
        return [fact, *self.picks(fact), *forms]

    def imported(self, text: str, code: str) -> Fact:
        """A word, in Simplified characters; or a shortcut, if the code is keys and no reading."""
        if not is_hanzi(text):
            # Keys such as /date or a1 cannot be typed, and must not pass as date or a.
            is_keys = bool(_NOT_PINYIN.search(code)) and code.lower() != text.lower()
        else:
            is_keys = bool(_KEYS.fullmatch(code)) and not self._spells(code, text)
        if is_keys:
            return self.shortcut(text, code)
        return self._fact(text, code or None, simplify=True)

    def term(self, hanzi: str, reading: str) -> Fact | None:
        """What `imported` gives, if the reading has a syllable for each hanzi between spaces."""
        lexicon = self.lexicon
        if (
            lexicon
            and len(hanzi) <= MAX_SYLLABLES
            and (syllables := _spaced(reading, len(hanzi), lexicon))
        ):
            return reading_fact(TERM, simplified(hanzi, lexicon, syllables), syllables)
        return None

    def picks(self, fact: Fact) -> list[Fact]:
        return [reading_fact(PICK, fact.text, fact.detail.split("'")[:-1])]

    def shortcut(self, text: str, keys: str) -> Fact:
        if not re.fullmatch("[a-z]{1,256}", keys := keys.strip().lower()):
            raise PredictorError("a shortcut is 1 to 256 letters from a to z, such as brb")
        return Fact(SHORTCUT, keys, check_entry(text))

    def knows(self, fact: Fact) -> bool:
        """Whether this is a word of the lexicon, with its usual reading."""
        if not self.lexicon or not fact.topic.startswith(TERM):
            return False
        word_id = self.lexicon.words.vocabulary.id(fact.text)
        return word_id != UNK_ID and fact.detail == "'".join([*self.lexicon.reading(word_id), ""])

    def is_pinyin(self, keys: str) -> bool:
        lengths, lexicon = range(1, len(keys) + 1), self.lexicon
        return lexicon is not None and any(_parse(keys, length, lexicon) for length in lengths)

    def mixed_keys(self, text: str) -> str:
        """What types a word of letters and hanzi: azhan for A站. Empty for any other text."""
        if not (lexicon := self.lexicon) or is_hanzi(text) or not HANZI_RUN.search(text):
            return ""
        keys = HANZI_RUN.sub(
            lambda run: "".join(lexicon.read(simplified(run[0], lexicon))) or run[0],
            units.spelling(text),
        )
        return keys if _KEYS.fullmatch(keys) else ""

    def _fact(self, text: str, reading: str | None, simplify: bool) -> Fact:
        if is_hanzi(text := check_entry(text)):
            return self._chinese(text, reading, simplify)
        word, keys = units.normalise(text, "word"), re.sub("[^a-z]", "", toneless(reading or ""))
        spaced = word[0].isalpha() and not HANZI_RUN.search(word)
        if spaced and units.split(word, "word") == [word] and keys in ("", units.spelling(word)):
            return word_fact(word)
        if not (keys := keys or self.mixed_keys(text)):
            raise PredictorError("that is not one word; give it a shortcut to type it by")
        return self.shortcut(text, keys)

    def _spells(self, keys: str, hanzi: str) -> bool:
        """Whether the keys are the reading: xian is that of 西安, but hao is not that of 好的."""
        if (lexicon := self.lexicon) is None:
            return True
        reading = _parse(keys, len(hanzi), lexicon, hanzi)
        forms = zip(hanzi, simplified(hanzi, lexicon, reading), reading, strict=False)
        return bool(reading) and not any(
            lexicon.misreads(old, (syllable,)) and lexicon.misreads(new, (syllable,))
            for old, new, syllable in forms
        )

    def _chinese(self, text: str, reading: str | None, simplify: bool) -> Fact:
        if (lexicon := self.lexicon) is None:
            raise PredictorError('a Chinese word needs a Chinese model; load "zh"')
        syllables = () if reading is None else _parse(reading, len(text), lexicon, text)
        if simplify:
            text = simplified(text, lexicon, syllables)
        if reading is None:
            syllables = lexicon.read(text)
        if not syllables:
            raise PredictorError(
                f"give a reading of {len(text)} pinyin syllable(s), one for each character, "
                "such as 'li chong'"
            )
        if len(text) > MAX_SYLLABLES:  # longer than any word that the decoder looks for
            return Fact(SHORTCUT, "".join(syllables), text)
        return reading_fact(TERM, text, syllables)


def _spaced(reading: str, length: int, lexicon: Lexicon) -> Reading:
    """A reading as dictionaries have it, with its syllables set apart; or nothing."""
    syllables, is_syllable = reading.replace("'", " ").split(), lexicon.numbers.__contains__
    if len(syllables) != length:
        return ()
    if all(map(is_syllable, syllables)):
        return tuple(syllables)
    bare = tuple(map(_toneless, syllables))
    return bare if all(map(is_syllable, bare)) else ()


def _parse(reading: str, length: int, lexicon: Lexicon, text: str = "") -> Reading:
    if spaced := _spaced(reading, length, lexicon):
        return spaced
    if text and "".join(usual := lexicon.read(text)) == reading.lower():
        return usual  # fangan is fang an in 方案, and fan gan in 反感
    return parse_reading(reading, length, lexicon.numbers)
