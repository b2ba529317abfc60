"""Builds the English model, with a vocabulary cleaned of the corpus's typos and odd capitals."""

from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path
from typing import Any

import wordfreq

from ..ngram.model import Model
from ..text import units
from ..text.keyboard import one_edit, swapped
from ..training.table import Table
from ..training.trainer import train
from .classes import cluster
from .filling import filled
from .recipe import UNKNOWN, Section, Steps, finish, mixed, unigram_table

_CLUSTERINGS = 8
_PUNCTUATION = ".,?!:;-\"'()/$%&"
_SECOND_FORM_SHARE = 0.2  # keeps May beside may and US beside us, but not The beside the
_SECOND_FORM_COUNT = 500
_EDITED_WEIGHT = 10  # edited prose has the last word on capitals
_CORPUS_WEIGHT = 0.1  # beside the frequency list, in choosing the commonest words
_VOUCHERS, _VOUCHED_SHARE = 4, 0.3  # uses in edited prose: at least, and of those expected
_SWAP_RATIO = 1500  # even edited prose has taht and adn
_TYPO_RATIO = 30  # a word this much rarer than its neighbour needs edited prose to vouch for it
_APOSTROPHE_RATIO = 12  # dont yields to don't; well and were stand beside we'll and we're


def build(steps: Steps, recipe: Section, about: dict[str, Any], output: Path) -> None:
    settings = recipe["words"]
    edited, everything = (
        _word_counts(steps, groups) for groups in (settings["edited"], [*steps.groups])
    )
    listed = wordfreq.get_frequency_dict("en", "large")
    forms = _vocabulary(edited, everything, listed, settings["vocabulary"])

    @lru_cache(1 << 20)
    def clean(chunk: str) -> str:
        words = []
        for word in units.split(chunk, "word"):
            known = forms.get(word.lower(), [UNKNOWN])
            words.append(word if word in known else known[0])
        return " ".join(words)

    texts = steps.rewritten(
        "word", forms, lambda line: " ".join(map(clean, units.normalise(line, "word").split()))
    )
    selected = {
        name: steps.selected(name, texts, **how)
        for name, how in settings.get("selected", {}).items()
    }
    vocabulary = {form for known in forms.values() for form in known}
    frequencies = {known[0]: listed.get(known[0].lower(), 1e-8) for known in forms.values()}
    parts: dict[str, Path | Table] = {
        **steps.trained(texts, "word", vocabulary, settings),
        **steps.trained(selected, "word", vocabulary, settings | {"weights": [*selected]}),
        "lists": unigram_table(frequencies, "word"),
    }
    table = mixed(parts, settings)
    finish(
        steps,
        filled(table, cluster(table, range(_CLUSTERINGS))),
        settings,
        about,
        output / "words.trie",
    )


def _word_counts(steps: Steps, groups: list[str]) -> Counter[str]:
    files = [file for group in groups for file in steps.files(group)]
    model = Model.load(
        steps.step(
            "counts", files, lambda path: train(files, 1, "word", queries=False, output=path)
        )
    )
    return Counter({model.vocabulary.text(i): model.unigrams.count(i) for i in model.text_ids})


def _vocabulary(
    edited: Counter[str], everything: Counter[str], listed: dict[str, float], size: int
) -> dict[str, list[str]]:
    """For each lower-case word, the forms that it may take, the commonest first."""
    variants: dict[str, Counter[str]] = defaultdict(Counter)
    vouched: Counter[str] = Counter()
    for word, count in everything.items():
        variants[word.lower()][word] = count + _EDITED_WEIGHT * edited[word]
        vouched[word.lower()] += edited[word]
    total, edited_total = everything.total(), edited.total()

    def commonness(word: str) -> float:
        return listed[word] + _CORPUS_WEIGHT * variants[word].total() / total

    def is_typo(word: str) -> bool:
        # The frequency list is of web text, and has the web's typos.
        if (
            len(word) > 2
            and variants[word].most_common(1)[0][0].islower()
            and any(listed.get(other, 0) > _SWAP_RATIO * listed[word] for other in swapped(word))
        ):
            return True
        if vouched[word] >= max(_VOUCHERS, _VOUCHED_SHARE * listed[word] * edited_total):
            return False
        limit = _TYPO_RATIO * listed[word]
        return len(word) > 2 and any(listed.get(other, 0) > limit for other in one_edit(word))

    forms = {mark: [mark] for mark in _PUNCTUATION}
    forms |= {str(number): [str(number)] for number in range(32)}
    candidates = [w for w in variants if w in listed and units.spelling(w).isalpha()]
    contractions = {}
    for word in sorted(candidates, key=lambda word: (commonness(word), word)):
        if "'" in word:
            contractions[word.replace("'", "")] = word
    room = size - len(forms)
    for word in sorted(candidates, key=lambda word: (-commonness(word), word)):
        full = contractions.get(word, word)
        if full in forms and vouched[full] > _APOSTROPHE_RATIO * vouched[word]:
            forms[word] = forms[full]
        elif units.spelling(word).isascii() and not is_typo(word):
            least = _SECOND_FORM_SHARE * variants[word].total()
            ranked = variants[word].most_common(2)
            forms[word] = [
                ranked[0][0],
                *(form for form, n in ranked[1:] if n >= max(least, _SECOND_FORM_COUNT)),
            ]
            if (room := room - len(forms[word])) < 2:
                break
    return forms
