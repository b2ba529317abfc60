"""Whether some letters are pinyin or English, by Bayes' rule.

The text before them gives the prior. Each language's model then says how likely it is that someone
writing that language would press just these keys. All figures are log10.
"""

import math
import re
from typing import NamedTuple

from ..pinyin.composition import Composition
from ..predictor import Predictor
from ..suggestion import Suggestion
from ..text.hanzi import HANZI, PUNCTUATION, is_hanzi
from ..user.document import Document
from .predictions import as_shares

# The odds on Chinese, set so that running text in either language is almost never misjudged.
_AFTER_CHINESE = 2.5
_AFTER_A_BORROWED_WORD = 1.0  # 我用 Python …
_WITH_NO_CLUE = 1.2  # English would open with a capital
_AFTER_ENGLISH = -3.5

_CAPITAL_COST = 5.0  # in pinyin
_UNLISTED_WORD_COST = 2.0  # in English, before the cost of its letters
_LETTER_COST = 1.15  # about one in fourteen
_CLOSE_ODDS = 4.0  # within these, the other language's best is offered too
_RUNNER_UP_PLACE = 2

_WORDS = 9  # English ones that are weighed
_LOOK_BACK = 200
_LONGEST_WORD = 24  # with more letters than this, no English word is looked for
_BORROWED_WORDS = 2  # more English words in a row than this make an English sentence
_WORD = re.compile(f"([{HANZI}，。？！；：、])|(?:[^\\W\\d_{HANZI}]['’]?)+")  # finds "" for English
_FOREIGN_STEM = re.compile(f"(?:[^\\W\\da-zA-Z_{HANZI}]|[a-zA-Z]’)\\Z")  # naï|ve, don’|t
_NOT_CHINESE = re.compile(f"[^{HANZI}{PUNCTUATION}]")


class Guess(NamedTuple):
    odds: float  # that the letters are pinyin
    words: list[Suggestion]  # the English words that begin with the letters
    composition: Composition

    @property
    def is_pinyin(self) -> bool:
        return self.odds > 0

    def ranked(self, k: int) -> list[Suggestion]:
        """The likelier language first. In a close call, the other's best comes third."""
        is_close, keys = abs(self.odds) < _CLOSE_ODDS, self.composition.keys
        if not self.is_pinyin and not (self.words and (is_close or k > _WORDS)):
            return self.words[:k]
        first, second = self.words, self.composition.candidates(k)
        if self.is_pinyin:
            first, second = second, sorted(first, key=lambda word: word.text.lower() != keys)
        place, runner_up = _RUNNER_UP_PLACE, second[:is_close]
        return [*first[:place], *runner_up, *first[place:], *second[len(runner_up) :]][:k]


def guess(
    chinese: Predictor, english: Predictor, before: str, pinyin: Composition, document: Document
) -> Guess:
    keys, before = pinyin.keys, before[-_LOOK_BACK:]
    words = english.complete(before + keys, _WORDS, document) if len(keys) < _LONGEST_WORD else []
    odds = prior(before) + _as_pinyin(chinese, before, pinyin) - _as_english(keys, words)
    return Guess(odds, as_shares(words), pinyin)


def prior(before: str) -> float:
    """The odds that what follows this text is Chinese. The last line with a word in it decides."""
    lines = before[-_LOOK_BACK:].splitlines()
    words = next(filter(None, map(_WORD.findall, reversed(lines))), [])
    if not words:
        return _WITH_NO_CLUE
    if words[-1]:
        return _AFTER_CHINESE
    if _FOREIGN_STEM.search(before[-2:]):
        return -math.inf
    return _AFTER_A_BORROWED_WORD if any(words[-_BORROWED_WORDS - 1 :]) else _AFTER_ENGLISH


def _as_pinyin(chinese: Predictor, before: str, pinyin: Composition) -> float:
    """P(keys) = P(text) P(keys | text) / P(text | keys), taken at the best candidate."""
    model, best = chinese.model, pinyin.candidates(1)[0]
    logprob = -_log(best.prob) - pinyin.spelling_cost
    context = model.history(_NOT_CHINESE.split(before[-model.order :])[-1])
    for character in best.text:
        if is_hanzi(character):
            logprob += _log(model.prob(character, context))
            context.append(character)
        else:
            logprob -= _LETTER_COST + (_CAPITAL_COST if character.isupper() else 0)
    return logprob


def _as_english(letters: str, words: list[Suggestion]) -> float:
    """The chance of the words that these letters begin, or of one that no model lists."""
    unlisted = -_UNLISTED_WORD_COST - _LETTER_COST * len(letters)
    listed = sum([word.prob for word in words])
    return max(unlisted, _log(listed)) if listed else unlisted


def _log(prob: float) -> float:
    return math.log10(max(prob, 1e-12))
