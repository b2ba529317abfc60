"""The Latin words that may stand in Chinese text, each with its usual capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np

from ..ngram.container import Section
from ..ngram.model import Model
from ..pinyin.key_table import COST_STEP
from ..pinyin.latin import LETTERS, letter_index
from ..text.filters import offensive
from ..text.hanzi import HANZI
from ..training.packing import section
from .vocabulary import WrittenWord

_IN_CHINESE = re.compile(f"(?<![^{HANZI}，。、]) ?([A-Za-z]{{2,20}}) ?(?=[{HANZI}，。、？])")
_CORPUS_SHARE, _WRITTEN_SHARE, _ENGLISH_SHARE = 0.4, 0.4, 0.2
_LEAST_USES = 3
_ENGLISH_WORDS = 40_000
_SHORT_ENGLISH_WORDS = 3_000  # a rarer word of three letters or fewer is mostly an abbreviation
_OTHER_FORM_SHARE = 0.15  # of the usual form, for a second way of capitalising to be kept


def used_in_chinese(groups: Iterable[Iterable[str]]) -> Counter[str]:
    """Each group of texts counts by the root of its size, so that manuals do not drown chat."""
    used: Counter[str] = Counter()
    for lines in groups:
        counts = Counter(word for line in lines for word in _IN_CHINESE.findall(line))
        scale = 1_000 / counts.total() ** 0.5 if counts else 0
        used.update({word: round(n * scale) for word, n in counts.items() if n >= _LEAST_USES})
    return used


def latin_words(
    used: Mapping[str, int], written: Iterable[WrittenWord], english: Model
) -> dict[str, list[tuple[str, float]]]:
    """By their keys: the forms, and the probability of each among all that is not Chinese."""
    ids = sorted(english.text_ids, key=lambda index: -english.unigrams.count(index))
    vocabulary = {
        word: english.unigrams.count(index) ** 0.75  # Chinese borrows few function words
        for rank, index in enumerate(ids[:_ENGLISH_WORDS])
        if re.fullmatch("[A-Za-z]{2,}", word := english.vocabulary.text(index))
        and (len(word) > 3 or rank < _SHORT_ENGLISH_WORDS)
    }
    forms: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for share, entries in (
        (_CORPUS_SHARE, [(word.lower(), word, count) for word, count in used.items()]),
        (_WRITTEN_SHARE, [(w.keys or w.text.lower(), w.text, w.frequency) for w in written]),
        (_ENGLISH_SHARE, [(word.lower(), word, count) for word, count in vocabulary.items()]),
    ):
        total = sum(count for _, _, count in entries)
        for keys, word, count in entries:
            if count and re.fullmatch("[a-z]{2,}", keys) and not offensive().within(word):
                forms[keys][word] += share * count / total
    table = {}
    for keys, probs in forms.items():
        (usual, most), *others = sorted(probs.items(), key=lambda item: (-item[1], item[0]))
        kept = [(word, prob) for word, prob in others[:1] if prob > _OTHER_FORM_SHARE * most]
        table[keys] = [(usual, sum(probs.values()) - sum(prob for _, prob in kept)), *kept]
    return table


def letter_costs(words: Iterable[str]) -> Section:
    """A trigram model of letters, with additive smoothing towards the bigrams."""
    counts = np.zeros((LETTERS,) * 3)
    for word in words:
        letters = [0, 0, *map(letter_index, word), 0]
        for first, (second, third) in zip(letters, pairwise(letters[1:]), strict=False):
            counts[first, second, third] += 1
    bigrams = counts.sum(axis=0) + 0.1
    counts += 10 * bigrams / bigrams.sum(axis=1, keepdims=True)
    costs = -np.log10(counts / counts.sum(axis=2, keepdims=True)) / COST_STEP
    return section(np.rint(costs).clip(0, 255).astype(np.uint8).ravel())
