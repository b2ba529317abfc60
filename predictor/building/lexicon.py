"""Writes the lexicon file that `pinyin.lexicon` reads."""

import math
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

import numpy as np

from ..files.atomic import replacing
from ..ngram.container import Section, Writer
from ..ngram.model import Model
from ..ngram.vocabulary import Token
from ..pinyin.lexicon import COST_STEP, SPELLING_STEP, initials
from ..pinyin.syllables import Reading
from ..text.hanzi import CLAUSE_ENDS
from ..training.packing import build_trie, section
from .classes import Clustering
from .readings import Shares
from .vocabulary import LEAST_FREQUENCY

Entry = tuple[Reading, str, float]


def word_order(words: Mapping[str, Shares]) -> list[str]:
    """By length, initials and reading: whatever has been typed then matches a range of ids."""
    return [word for _, word, _ in _entries(words)[0]]


def write_lexicon(
    words: Mapping[str, Shares],
    frequencies: Mapping[str, float],
    clusterings: list[Clustering],
    tables: Mapping[str, Mapping[str, Section]],
    folder: Path,
) -> None:
    """The folder has both models, and the word model numbers its first tokens in `word_order`."""
    model, characters = Model.load(folder / "words.trie"), Model.load(folder / "characters.trie")
    first, others = _entries(words)
    syllables = sorted({syllable for reading, _, _ in first + others for syllable in reading})
    common = {
        s
        for reading, word, _ in first + others
        for s in reading
        if frequencies[word] > LEAST_FREQUENCY
    }
    ends = [model.vocabulary.id(mark) for mark in CLAUSE_ENDS]
    states = (model.state(model.advance("", index)) for index in range(len(model.vocabulary)))
    endings = [sum(10 ** state.logprob(mark) for mark in ends) for state in states]
    spellings = [_spelling_prob(characters, word) for word in model.vocabulary]
    classes = [column for c in clusterings for column in (c.leading, c.following)]
    affinities = np.stack([clustering.affinity for clustering in clusterings]) / COST_STEP
    by_word = {
        "endings": _costs(endings),
        "spellings": _costs(spellings, SPELLING_STEP),
        "frequencies": _costs(
            [frequencies.get(str(w), 1.0) for w in model.vocabulary], SPELLING_STEP
        ),
        "classes": section(np.stack(classes, axis=1).astype(np.uint8)),
        "affinities": section(np.rint(affinities).clip(-127, 127).astype(np.int8)),
    }
    ids = np.array([model.vocabulary.id(word) for _, word, _ in others], np.uint32)
    with replacing(folder / "readings.lexicon", model.permissions) as file:
        writer = Writer(file)
        writer.finish(
            {
                "syllables": syllables,
                "rare_syllables": sorted({*syllables} - common),
                "first": writer.add(_index(first, syllables)),
                "others": writer.add(_index(others, syllables) | {"ids": section(ids)}),
                "words": writer.add(by_word),
                "tables": {name: writer.add(sections) for name, sections in tables.items()},
            }
        )


def _spelling_prob(characters: Model, word: Token) -> float:
    tokens = characters.tokenize(word)
    return (
        math.prod([characters.prob(token, tokens[:at]) for at, token in enumerate(tokens)]) or 1.0
    )


def _entries(words: Mapping[str, Shares]) -> tuple[list[Entry], list[Entry]]:
    """Each word under its commonest reading, and under its others."""
    first, others = [], []
    for word, shares in words.items():
        best, *rest = sorted(shares, key=lambda reading: -shares[reading])
        first.append((best, word, shares[best]))
        others += [(reading, word, shares[reading]) for reading in rest]
    for entries in (first, others):
        entries.sort(key=lambda entry: (len(entry[0]), initials(entry[0]), entry))
    return first, others


def _index(entries: list[Entry], syllables: list[str]) -> dict[str, Section]:
    numbers = {syllable: number for number, syllable in enumerate(syllables)}
    readings = [reading for reading, _, _ in entries]
    groups = {key: len([*run]) for key, run in groupby(readings, initials)}
    trie, places = build_trie([*groups])
    sizes = np.array([*groups.values()])
    bounds = np.zeros((len(groups), 2), np.uint32)
    bounds[places] = np.stack([np.cumsum(sizes) - sizes, np.cumsum(sizes)], axis=1)
    sections = {
        "trie": trie,
        "bounds": section(bounds.ravel()),
        "costs": _costs([share for _, _, share in entries]),
    }
    for column in range(len(readings[-1])):
        values = [numbers[reading[column]] for reading in readings if len(reading) > column]
        sections[f"column{column}"] = section(np.array(values, np.uint16))
    return sections


def _costs(probs: list[float], step: float = COST_STEP) -> Section:
    return section(np.rint(-np.log10(probs) / step).clip(0, 255).astype(np.uint8))
