"""Builds the Chinese set: a character model, a word model and the lexicon."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import jieba
import numpy as np
import wordfreq

from ..ngram.vocabulary import FIRST_TEXT_ID
from ..pinyin.lexicon import CLUSTERINGS, MAX_SYLLABLES
from ..text.hanzi import FULL_WIDTH, HANZI, PUNCTUATION, is_hanzi
from ..training.arpa.reader import read_arpa
from ..training.table import Table
from .classes import cluster
from .lexicon import word_order, write_lexicon
from .readings import Readings
from .recipe import UNKNOWN, Section, Steps, finish, mixed, unigram_table

_MARKS = PUNCTUATION + "《》（）·—%"
_FOREIGN = re.compile(f"[^{HANZI}{_MARKS}0-9]+")
_NUMBER = re.compile(r"[0-9.]+(?=[0-9])")
_MARK_AFTER_HANZI = re.compile(f"(?<=[{HANZI}])[,.?!;:] *")
_PIECE = re.compile(f"([{HANZI}]+)|([{PUNCTUATION}])|[^{HANZI}{PUNCTUATION}]+")
_NONSTANDARD_COST = 2.5  # log10
_JIEBA_SHARE, _WORDFREQ_SHARE = 0.3, 0.7  # wordfreq draws on more kinds of text
_LEAST_FREQUENCY = 1e-9
_DICTIONARY_FREQUENCY = 3e-8  # of a dictionary word that no frequency list has


def build(steps: Steps, recipe: Section, about: dict[str, Any], output: Path) -> None:
    open_gram = steps.texts.parent / "open-gram"
    readings = Readings(open_gram / "lexicon.txt.xz")
    build_characters(steps, recipe["characters"], readings, about, output)
    build_words(steps, recipe["words"], readings, about, output)


def build_characters(
    steps: Steps, settings: Section, readings: Readings, about: dict[str, Any], output: Path
) -> None:
    texts = steps.rewritten("char", _MARKS, _for_characters)
    vocabulary = {*readings.standard_characters, *_MARKS, *"0123456789"}
    parts = steps.trained(texts, "char", vocabulary, settings)
    finish(steps, mixed(parts, settings["weights"]), settings, about, output / "characters.trie")


def build_words(
    steps: Steps, settings: Section, readings: Readings, about: dict[str, Any], output: Path
) -> None:
    web = _open_gram(
        steps.texts.parent / "open-gram" / "words.arpa.xz", readings.standard_characters
    )
    listed = _listed_words(readings, settings["listed_words"])
    web_frequencies = dict(zip(web.tokens, 10 ** web.logprobs[0][FIRST_TEXT_ID:], strict=True))
    words = {word: readings.of(word) for word in sorted({*listed, *web.tokens})}
    words = {
        word: shares for word, shares in words.items() if shares and len(word) <= MAX_SYLLABLES
    }

    # The corpus is cut as open-gram's text was, so that the two models' n-grams meet.
    counts = {w: round(1e9 * (3 * web_frequencies.get(w, 0) + listed.get(w, 0))) + 1 for w in words}
    entries = "".join(f"{word} {count}\n" for word, count in counts.items())
    dictionary = steps.step("dictionary", entries, lambda path: path.write_text(entries, "utf-8"))
    segmenter = jieba.Tokenizer(str(dictionary))
    segmenter.tmp_dir = str(steps.cache)

    def segment(line: str) -> str:
        pieces = _PIECE.findall(_full_width(line))
        cut = (" ".join(segmenter.cut(run, HMM=False)) or mark or UNKNOWN for run, mark in pieces)
        return "。 " + " ".join(cut)  # open-gram has no start marker, only the last full stop

    texts = steps.rewritten("token", dictionary, segment)
    parts: dict[str, Path | Table] = {
        **steps.trained(texts, "token", {*words, *PUNCTUATION}, settings),
        "open-gram": web,
        "lists": unigram_table(
            {word: listed.get(word, _LEAST_FREQUENCY) for word in words}, "token"
        ),
    }
    order = [*word_order(words), *sorted({*PUNCTUATION, *web.tokens} - words.keys())]
    table = mixed(parts, settings["weights"]).reordered(order)
    finish(steps, table, settings, about, output / "words.trie")
    write_lexicon(words, cluster(table, range(CLUSTERINGS)), output)


def _full_width(line: str) -> str:
    return _MARK_AFTER_HANZI.sub(lambda match: match[0][0].translate(FULL_WIDTH), line)


def _for_characters(line: str) -> str:
    """No bytes are spent on spelling foreign words or numbers: each shrinks to one token."""
    return _FOREIGN.sub(UNKNOWN, _NUMBER.sub("", _full_width(line)))


def _open_gram(path: Path, standard: set[str]) -> Table:
    """Its web text was partly Traditional. Such words stay typable, as the rarest of all."""
    table = read_arpa(path, "token", unknown="<unknown>")
    odd = [is_hanzi(word) and not standard >= {*word} for word in table.tokens]
    is_odd = np.array([False] * FIRST_TEXT_ID + odd)
    table.logprobs[0][is_odd] -= _NONSTANDARD_COST
    keep: list[Any] = [
        ~is_odd[level.grams].any(axis=0) | (k == 0) for k, level in enumerate(table.links)
    ]
    return table.subset(keep).normalised()


def _listed_words(readings: Readings, limit: int) -> dict[str, float]:
    """Every standard character, and the commonest words of the frequency lists."""
    frequencies: dict[str, float] = defaultdict(float)
    with jieba.get_dict_file() as file:
        counted = {word: int(n) for word, n, _ in (line.decode().split() for line in file)}
    total = sum(counted.values())
    for listed in (
        {word: _JIEBA_SHARE * count / total for word, count in counted.items()},
        {w: _WORDFREQ_SHARE * f for w, f in wordfreq.get_frequency_dict("zh", "large").items()},
        dict.fromkeys(readings.dictionary_words, _DICTIONARY_FREQUENCY),
        dict.fromkeys(readings.standard_characters, _LEAST_FREQUENCY),
    ):
        for word, frequency in listed.items():
            frequencies[word] += frequency
    typable = [
        word
        for word, _ in sorted(frequencies.items(), key=lambda item: (-item[1], item[0]))
        if is_hanzi(word) and readings.standard_characters >= {*word}
    ]
    chosen = {*typable[:limit], *readings.standard_characters}
    return {word: frequencies[word] for word in sorted(chosen)}
