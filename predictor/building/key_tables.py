"""The lexicon's tables of what the word model does not spell: slips, names and rare characters."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

import numpy as np

from ..arrays.sorting import narrow
from ..ngram.container import Section
from ..ngram.model import Model
from ..pinyin.key_table import COST_STEP
from ..pinyin.syllables import Reading, has_vowel
from ..text.filters import offensive
from ..text.keyboard import mishit, swapped
from ..training.packing import build_trie, section
from .readings import Readings, Shares

Entries = Mapping[str, list[tuple[str, float]]] | Mapping[str, list[tuple[int, float]]]

# Of one slip of each kind: half of all slips are swaps, and a syllable allows two of those, three
# omissions and six neighbouring keys.
_SWAP, _OMISSION, _NEIGHBOUR = 0.25, 0.08, 0.04
_SLIP_READINGS = 18_000  # the commonest; a rarer word is pieced together from characters
_SLIP_SYLLABLES = 4
_READINGS_PER_SLIP = 6
_NAMES_PER_READING = 3
_SECOND_READING = 0.1
_GIVEN_NAMES = 60_000
_LISTED_NAME_SHARE = 0.5  # the rest goes to pairs of characters that names have in those places
_ONE_CHARACTER_SHARE = 0.25


def pack(entries: Entries) -> dict[str, Section]:
    """Each entry has a text or a number, and its probability."""
    keys, places = build_trie([key[::-1] for key in entries])
    listed = [*entries.values()]
    groups = [listed[at] for at in np.argsort(places)]
    values = [value for group in groups for value, _ in group]
    texts, text_ids = build_trie([value for value in values if isinstance(value, str)])
    probs = np.array([prob for group in groups for _, prob in group], float)
    return {
        "keys": keys,
        "texts": texts,
        "starts": section(narrow(np.cumsum([0, *map(len, groups)]))),
        "values": section(narrow(text_ids if len(text_ids) else np.array(values, np.int64))),
        "costs": section(np.rint(-np.log10(probs) / COST_STEP).clip(0, 255).astype(np.uint8)),
    }


def slips(words: Mapping[str, Shares], model: Model) -> dict[str, list[tuple[int, float]]]:
    """For keys one slip from a common reading: its commonest word, and the slip's chance."""
    commonest: dict[Reading, tuple[float, int]] = {}
    for word, shares in words.items():
        reading, word_id = max(shares, key=shares.__getitem__), model.vocabulary.id(word)
        if len(word) <= _SLIP_SYLLABLES and all(map(has_vowel, reading)):
            entry = (model.unigrams.costs[word_id], word_id)
            commonest[reading] = min(entry, commonest.get(reading, entry))
    found: defaultdict[str, list[tuple[float, int, float]]] = defaultdict(list)
    for reading in sorted(commonest, key=commonest.__getitem__)[:_SLIP_READINGS]:
        cost, word_id = commonest[reading]
        if not offensive().within(model.vocabulary.text(word_id)):
            for keys, prob in dict(_mistyped(reading)).items():
                found[keys].append((cost - math.log10(prob), word_id, prob))
    return {
        keys: [(word_id, prob) for _, word_id, prob in sorted(meant)[:_READINGS_PER_SLIP]]
        for keys, meant in found.items()
    }


def _mistyped(reading: Reading) -> Iterator[tuple[str, float]]:
    for at, syllable in enumerate(reading):
        omitted = [syllable[:n] + syllable[n + 1 :] for n in range(len(syllable))]
        before, after = "".join(reading[:at]), "".join(reading[at + 1 :])
        kinds = [(mishit(syllable), _NEIGHBOUR), (omitted, _OMISSION), (swapped(syllable), _SWAP)]
        for spellings, prob in kinds:
            for keys in spellings:
                # A lone initial is an abbreviation, which the decoder knows without a table.
                if len(before + keys + after) > 1 and keys not in ("", "zh", "ch", "sh", syllable):
                    yield before + keys + after, prob


def given_names(
    people: Iterable[tuple[str, float]], written: Mapping[str, float], surnames: Mapping[str, float]
) -> dict[str, float]:
    """P(given name), from the names that lists have and from the characters in them."""
    known = Counter(name[1:] for name, _ in people if name[0] in surnames and len(name) in (2, 3))
    probs: defaultdict[str, float] = defaultdict(float)
    places: list[defaultdict[str, float]] = [defaultdict(float), defaultdict(float)]
    sources: list[Mapping[str, float]] = [known, written]
    for names, (length, share) in product(
        sources, [(1, _ONE_CHARACTER_SHARE), (2, 1 - _ONE_CHARACTER_SHARE)]
    ):
        fitting = {name: count for name, count in names.items() if len(name) == length}
        total = sum(fitting.values()) * len(sources)
        for name, count in fitting.items():
            probs[name] += share * count / total * (_LISTED_NAME_SHARE if length == 2 else 1)
            for place, character in zip(places, name * (length == 2), strict=False):
                place[character] += count / total
    unlisted = (1 - _ONE_CHARACTER_SHARE) * (1 - _LISTED_NAME_SHARE)
    firsts, seconds = (Counter(place).most_common(500) for place in places)
    for (first, first_prob), (second, second_prob) in product(firsts, seconds):
        probs[first + second] += unlisted * first_prob * second_prob
    return dict(Counter(probs).most_common(_GIVEN_NAMES))


def by_reading(probs: Mapping[str, float], readings: Mapping[str, Reading]) -> Entries:
    """The likeliest few texts of each reading, whose syllables are joined by apostrophes."""
    found: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    for text, prob in sorted(probs.items(), key=lambda item: (-item[1], item[0])):
        if readings[text] and len(alike := found["'".join(readings[text])]) < _NAMES_PER_READING:
            alike.append((text, prob))
    return found


def rare_characters(readings: Readings, words: Mapping[str, Shares]) -> Entries:
    """Every reading of every character that the word model does not have so, commonest first."""
    found: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    seen: set[str] = set()
    for character, syllable in readings.of_characters:
        if (syllable,) not in words.get(character, ()):
            found[syllable].append((character, _SECOND_READING if character in seen else 1.0))
        seen.add(character)
    return found
