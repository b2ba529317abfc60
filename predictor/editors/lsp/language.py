"""Whether the letters before the cursor are pinyin or English, by Bayes' rule.

The text before them gives the prior. Each language's model then says how likely it is that someone
writing that language would press just these keys. All figures are log10.
"""

import math
import re
from collections.abc import Sequence

from ...predictor import Predictor
from ...suggestion import Suggestion
from ...text.hanzi import HANZI, HANZI_RUN, PUNCTUATION

# The odds on Chinese, set so that running text in either language is almost never misjudged.
_AFTER_CHINESE = 2.5
_AFTER_A_BORROWED_WORD = 1.0  # 我用 Python …
_WITH_NO_CLUE = 1.2  # English would open with a capital
_AFTER_ENGLISH = -3.5

_CAPITAL_COST = 5.0  # in pinyin
_INITIAL_COST = 1.0  # of a consonant in the place of a syllable
_SLIP_COST = 2.5  # of anything else in its place
_UNLISTED_WORD_COST = 2.0  # in English, before the cost of its letters
_LETTER_COST = 1.15  # about one in fourteen

_LOOK_BACK = 200
_BORROWED_WORDS = 2  # more English words in a row than this make an English sentence
_WORD = re.compile(f"([{HANZI}，。？！；：、])|(?:[^\\W\\d_{HANZI}]['’]?)+")  # finds "" for English
_FOREIGN_STEM = re.compile(
    f"(?:[^\\W\\da-zA-Z_{HANZI}]|[a-zA-Z]’)\\Z"
)  # naï of naïve, don’ of don’t
_NOT_CHINESE = re.compile(f"[^{HANZI}{PUNCTUATION}]")
_INITIAL = re.compile("[zcs]h|[b-df-hj-np-tw-z]")
_SYLLABLE = re.compile(  # near enough: it lets a few through that no character has
    """(?: [bpmdtnljqxy] i (?: a[on]? | [ao]?ng | [enu] )?  |  (?: [zcs]h? | r ) i
         | [jqxynl] [uv] (?: e | a?n )?  |  [bpmfw] u
         | (?: [zcs]h? | [dtnlgkhr] ) u (?: ang | a[in]? | [ino] )?
         | (?: [zcs]h? | [bpmfdtnlgkhrwy] )? (?: [aeo](?:ng)? | [ae][in] | ao | ou )
       ) r?""",
    re.VERBOSE,
)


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


def as_pinyin(chinese: Predictor, before: str, preedit: str, best: Suggestion) -> float:
    """P(keys) = P(text) P(keys | text) / P(text | keys), taken at the best candidate."""
    model, logprob = chinese.model, -_log(best.prob)
    context = model.history(_NOT_CHINESE.split(before[-model.order :])[-1])
    for character in best.text:
        if HANZI_RUN.match(character):
            logprob += _log(model.prob(character, context))
            context.append(character)
        else:
            logprob -= _LETTER_COST + (_CAPITAL_COST if character.isupper() else 0)
    for keys in preedit.replace("'", " ").split():
        whole = len(keys) == 2 if chinese.settings.double_pinyin else _SYLLABLE.fullmatch(keys)
        if not whole:
            logprob -= _INITIAL_COST if _INITIAL.fullmatch(keys) else _SLIP_COST
    return logprob


def as_english(letters: str, words: Sequence[Suggestion]) -> float:
    """The chance of the words that these letters begin, or of one that no model lists."""
    unlisted = -_UNLISTED_WORD_COST - _LETTER_COST * len(letters)
    listed = sum([word.prob for word in words])
    return max(unlisted, _log(listed)) if listed else unlisted


def _log(prob: float) -> float:
    return math.log10(max(prob, 1e-12))
