"""Whether some letters are pinyin or English, by Bayes' rule.

The text before them gives the prior. Each language's model then says how likely it is that someone
writing that language would press just these keys. All figures are log10.
"""

import math
import re
from typing import NamedTuple

from ..pinyin.composition import Composition
from ..pinyin.extras import NUMBER
from ..predictor import Predictor
from ..suggestion import Suggestion
from ..text.hanzi import HANZI, HANZI_RUN, PUNCTUATION
from ..user.document import Document
from .clues import LOOK_BACK, prior
from .predictions import as_shares

# These are set like the odds in `clues`.
_BORROWING_COST = 1.5  # of Latin letters among pinyin
_CAPITAL_COST = 1.0  # at the start of pinyin
_JOINT_COST = 2.0  # within an English word: a capital, or a letter after a digit
_WHOLE_WORD_COST = 2.0  # of converting an English word after English, or as initials: by, 不要
_STRAY_KEY_COST = 3.5  # what `spelling_cost` charges for a key that spells nothing
_UNLISTED_WORD_COST = 2.0  # in English, before the cost of its letters
_LETTER_COST = 1.15  # about one in fourteen
_CLOSE_ODDS = 4.0  # within these, the other language's best is offered too
_RUNNER_UP_PLACE = 2

_WORDS = 9  # English ones that are weighed
_LONGEST_WORD = 24  # with more letters than this, no English word is looked for
_JOINT = re.compile("[a-z][A-Z]|[0-9][a-z]")
_CAPITAL_OR_DIGIT = re.compile("[A-Z0-9]")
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
    keys, before = pinyin.keys, before[-LOOK_BACK:]
    odds = prior(before)
    if NUMBER.fullmatch(keys):
        return Guess(odds, [], pinyin)
    may_be_word = len(keys) < _LONGEST_WORD and keys.replace("'", "").isalpha()
    words = english.complete(before + keys, _WORDS, document) if may_be_word else []
    is_word = len(keys) > 1 and keys.lower() in [word.text.lower() for word in words]
    if is_word and (odds < 0 or pinyin.spelling_cost):
        odds -= _WHOLE_WORD_COST
    odds += _as_pinyin(chinese, before, pinyin) - _as_english(keys, words)
    if pinyin.likeliest.text.isascii():
        odds = min(odds, 0)  # there is nothing to convert
    return Guess(odds, as_shares(words), pinyin)


def _as_pinyin(chinese: Predictor, before: str, pinyin: Composition) -> float:
    """P(keys) = P(text) P(keys | text) / P(text | keys), taken at the best candidate."""
    model, best = chinese.model, pinyin.likeliest
    borrowed = [*filter(None, HANZI_RUN.split(best.text))]
    # A name such as K8s is typed on purpose, and its keys are no slips.
    names = "".join([w for w in borrowed if _CAPITAL_OR_DIGIT.search(w) and w in pinyin.keys])
    logprob = -_log(best.prob) - max(0, pinyin.spelling_cost - _STRAY_KEY_COST * len(names))
    logprob -= _CAPITAL_COST * pinyin.keys[0].isupper()
    context = model.history(_NOT_CHINESE.split(before[-model.order :])[-1])
    for character in "".join(HANZI_RUN.findall(best.text)):
        logprob += _log(model.prob(character, context))
        context.append(character)
    return logprob - sum([_BORROWING_COST + _LETTER_COST * len(word) for word in borrowed])


def _as_english(letters: str, words: list[Suggestion]) -> float:
    """The chance of the words that these letters begin, or of one that no model lists."""
    unlisted = -_UNLISTED_WORD_COST - _LETTER_COST * len(letters)
    unlisted -= _JOINT_COST * len(_JOINT.findall(letters))
    listed = sum([word.prob for word in words])
    return max(unlisted, _log(listed)) if listed else unlisted


def _log(prob: float) -> float:
    return math.log10(max(prob, 1e-12))
