"""Builds the Chinese set: a character model, a word model and the lexicon."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import jieba
import numpy as np

from ..files.atomic import PRIVATE, replacing
from ..files.reading import read_lines
from ..ngram.catalog import WEIGHTS, locate
from ..ngram.container import Section as Packed
from ..ngram.model import Model
from ..ngram.vocabulary import FIRST_TEXT_ID
from ..pinyin.context import LEADING_DIGITS
from ..pinyin.lexicon import MAX_SYLLABLES
from ..text.hanzi import FULL_WIDTH, HANZI, PUNCTUATION, is_hanzi
from ..training.arpa.reader import read_arpa
from ..training.packing import section
from ..training.smoothing import log10
from ..training.table import Table
from . import key_tables, latin
from .classes import cluster
from .fitting import TuningSet, fit_set
from .lexicon import word_order, write_lexicon
from .readings import Readings, Shares
from .recipe import UNKNOWN, Section, Steps, finish, mixed, unigram_table
from .topics import topic_vectors
from .vocabulary import (
    LEAST_FREQUENCY,
    MainlandForms,
    choose_words,
    listed_frequencies,
    read_list,
    read_written,
)

_MARKS = PUNCTUATION + "《》（）·—%"
_FOREIGN = re.compile(f"[^{HANZI}{_MARKS}0-9]+")
_MARK_AFTER_HANZI = re.compile(f"(?<=[{HANZI}])[,.?!;:] *")
_PIECE = re.compile(f"([{HANZI}]+)|([{PUNCTUATION}])|([^{HANZI}{PUNCTUATION}]+)")
_NONSTANDARD_COST = 2.5  # log10
_CLUSTERINGS = 3
_LATIN_TOKENS = 400  # the commonest Latin words, which have contexts of their own


def build(steps: Steps, recipe: Section, about: dict[str, Any], output: Path) -> None:
    builder = _Builder(steps, recipe, about, output)
    builder.build_characters(recipe["characters"])
    builder.build_words(recipe["words"])
    (output / WEIGHTS).unlink(missing_ok=True)  # they were fitted to other models
    if rows := recipe.get("tuning", {}).get("sets"):
        corpus = steps.texts.parent
        sets = [
            TuningSet(
                corpus / r["file"],
                r.get("weight", 1),
                r.get("lower_case", False),
                r.get("folds", 1),
            )
            for r in rows
        ]
        fit_set(output, sets, steps.report)


class _Builder:
    def __init__(self, steps: Steps, recipe: Section, about: dict[str, Any], output: Path) -> None:
        self._steps, self._recipe, self._about, self._output = steps, recipe, about, output
        self._open_gram, self._lists = (steps.texts.parent / n for n in ("open-gram", "lists"))
        self._mainland = MainlandForms(self._own_files("mainland"))
        self._written = [*read_written(self._own_files("words"))]
        self._readings = Readings(
            self._open_gram / "lexicon.txt.xz",
            self._listed("characters"),
            self._listed("readings"),
            self._written,
        )

    def build_characters(self, settings: Section) -> None:
        def rewrite(line: str) -> str:
            """No bytes go on spelling foreign words or numbers: each shrinks to one token."""
            return _FOREIGN.sub(UNKNOWN, LEADING_DIGITS.sub("", self._clean(line)))

        steps = self._steps
        texts = steps.rewritten("char", [_MARKS, self._mainland.forms], rewrite)
        vocabulary = {*self._readings.standard_characters, *_MARKS, *"0123456789"}
        parts = steps.trained(texts, "char", vocabulary, settings)
        table = mixed(parts, settings, self._tuning_text(rewrite))
        finish(steps, table, settings, self._about, self._output / "characters.trie")

    def build_words(self, settings: Section) -> None:
        steps, readings, web = self._steps, self._readings, self._web_model()
        listed = self._frequencies(settings["listed_words"])
        words = {word: readings.of(word) for word in sorted({*listed, *web.tokens})}
        words = {word: how for word, how in words.items() if how and len(word) <= MAX_SYLLABLES}
        words |= readings.for_other_syllables(words)
        frequencies = {word: listed.get(word, LEAST_FREQUENCY) for word in words}
        tokens = {*Counter(self._latin_uses).most_common(_LATIN_TOKENS)}
        latin_tokens = sorted({word.lower() for word, _ in tokens})

        # The corpus is cut as open-gram's text was, so that the two models' n-grams meet.
        web_probs = dict(zip(web.tokens, 10 ** web.logprobs[0][FIRST_TEXT_ID:], strict=True))
        counts = {w: round(1e9 * (3 * web_probs.get(w, 0) + frequencies[w])) for w in words}
        entries = "".join(f"{word} {count}\n" for word, count in counts.items())
        dictionary = steps.step("dictionary", entries, lambda p: p.write_text(entries, "utf-8"))
        segment = self._segmenter(dictionary, set(latin_tokens))
        texts = steps.rewritten("token", [dictionary, self._mainland.forms, latin_tokens], segment)
        parts: dict[str, Path | Table] = {
            **steps.trained(texts, "token", {*words, *PUNCTUATION, *latin_tokens}, settings),
            "open-gram": web,
            "lists": unigram_table(frequencies, "token"),
        }
        table = mixed(parts, settings, self._tuning_text(segment))
        table = table.reordered([*word_order(words), *sorted({*table.tokens} - words.keys())])
        table = _with_listed_unigrams(table, frequencies, settings.get("listed_unigrams", 0))
        finish(steps, table, settings, self._about, self._output / "words.trie")
        clusterings = cluster(table, range(_CLUSTERINGS))
        tables = self._tables(words) | {
            "topics": self._topics([*texts.values()], word_order(words))
        }
        write_lexicon(words, frequencies, clusterings, tables, self._output)

    def _topics(self, texts: list[Path], words: list[str]) -> dict[str, Packed]:
        def make(path: Path) -> None:
            with replacing(path, PRIVATE) as file:
                np.savez(file, *topic_vectors(texts, words))

        with np.load(self._steps.step("topics", [texts, words], make)) as saved:
            places, vectors = saved.values()
        ids = (places + FIRST_TEXT_ID).astype(np.uint32)
        return {"ids": section(ids), "vectors": section(vectors.ravel())}

    def _own_files(self, kind: str) -> list[Path]:
        return [self._steps.home / name for name in self._recipe.get("written", {}).get(kind, ())]

    def _listed(self, kind: str) -> list[Any]:
        return [*read_list(self._lists, self._recipe.get("lists", {}).get(kind, ()))]

    def _clean(self, line: str) -> str:
        line = _MARK_AFTER_HANZI.sub(lambda match: match[0][0].translate(FULL_WIDTH), line)
        return self._mainland.rewrite(line)

    def _tuning_text(self, rewrite: Callable[[str], str]) -> list[str]:
        lines = (line for file in self._own_files("tuning") for line in read_lines(file))
        return [rewrite(line) for line in lines if not line.startswith("#")]

    def _segmenter(self, dictionary: Path, latin_tokens: set[str]) -> Callable[[str], str]:
        tokenizer = jieba.Tokenizer(str(dictionary))
        tokenizer.tmp_dir = str(self._steps.cache)

        def cut(hanzi: str, mark: str, other: str) -> str:
            foreign = word if (word := other.strip().lower()) in latin_tokens else UNKNOWN
            return " ".join(tokenizer.cut(hanzi, HMM=False)) if hanzi else mark or foreign

        # open-gram has no start marker, only the last full stop.
        return lambda line: " ".join(["。", *(cut(*p) for p in _PIECE.findall(self._clean(line)))])

    def _web_model(self) -> Table:
        """Its text was partly Traditional. Such words stay typable, as the rarest of all."""
        table = read_arpa(self._open_gram / "words.arpa.xz", "token", unknown="<unknown>")
        standard, forms = self._readings.standard_characters, self._mainland.forms
        odd = [word in forms or (is_hanzi(word) and {*word} - standard) for word in table.tokens]
        is_odd = np.array([False] * FIRST_TEXT_ID + [*map(bool, odd)])
        table.logprobs[0][is_odd] -= _NONSTANDARD_COST
        keep: list[Any] = [
            ~is_odd[level.grams].any(axis=0) | (k == 0) for k, level in enumerate(table.links)
        ]
        return table.subset(keep).normalised()

    def _frequencies(self, limit: int) -> dict[str, float]:
        lists = self._recipe.get("lists", {})
        frequencies = listed_frequencies(self._lists, lists.get("frequencies"))
        titles = [{w.text for w in read_list(self._lists, [n])} for n in lists.get("titles", ())]
        # Most titles are things that nobody types, unless another list has them too.
        vouched = [
            [t for t in own if t in frequencies or all(t in other for other in titles)]
            for own in titles
        ]
        words = choose_words(
            frequencies,
            [self._readings.dictionary_words, *vouched],
            self._written,
            self._readings.standard_characters,
            limit,
        )
        return words | dict.fromkeys(self._mainland.forms.keys() & words, LEAST_FREQUENCY)

    @cached_property
    def _latin_uses(self) -> Counter[str]:
        steps = self._steps

        def count(path: Path) -> None:
            uses = latin.used_in_chinese(map(steps.lines, steps.groups))
            path.write_text("".join(f"{word} {n}\n" for word, n in uses.items()), "utf-8")

        counted = steps.step("latin", [*map(steps.files, steps.groups)], count)
        return Counter({word: int(n) for word, n in map(str.split, read_lines(counted))})

    def _tables(self, words: dict[str, Shares]) -> dict[str, dict[str, Packed]]:
        readings, english = self._readings, Model.load(locate("en").main)
        written = read_written(self._own_files("latin"))
        latin_words = latin.latin_words(self._latin_uses, written, english)
        counts = {w.text: w.uses for w in self._listed("surnames") if len(w.text) == 1}
        surnames = {name: count / sum(counts.values()) for name, count in counts.items()}
        people = self._listed("people")
        common = {word.text: word.frequency for word in read_written(self._own_files("names"))}
        given = key_tables.given_names([(w.text, w.uses) for w in people], common, surnames)
        as_surnames = readings.as_surnames(surnames, people)
        entries: dict[str, key_tables.Entries] = {
            "latin": latin_words,
            "slips": key_tables.slips(words, Model.load(self._output / "words.trie")),
            "surnames": key_tables.by_reading(surnames, as_surnames),
            "given_names": key_tables.by_reading(given, {n: readings.usual(n) for n in given}),
            "rare": key_tables.rare_characters(readings, words),
        }
        tables = {name: key_tables.pack(table) for name, table in entries.items()}
        return tables | {"letters": {"costs": latin.letter_costs(latin_words)}}


def _with_listed_unigrams(table: Table, frequencies: dict[str, float], share: float) -> Table:
    """A list has no contexts, so all its weight belongs to the unigrams, and little of the others'.

    Plain mixing misses that, and would leave a word that only the lists have far too rare.
    """
    listed = np.array([0] * FIRST_TEXT_ID + [frequencies.get(word, 0) for word in table.tokens])
    unigrams = (1 - share) * 10 ** table.logprobs[0] + share * listed / listed.sum()
    return replace(table, logprobs=[log10(unigrams), *table.logprobs[1:]]).normalised()
