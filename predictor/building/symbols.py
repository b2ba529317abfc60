"""Builds the table of emoji and symbols, from Unicode's CLDR names and a written list."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import wordfreq

from ..errors import PredictorError
from ..files.atomic import replacing
from ..files.reading import read_lines
from ..text.hanzi import is_hanzi
from .recipe import Section, Steps, credits
from .vocabulary import list_rows

# Shares of running text, set by reading the words on either side of each.
_COMMONEST_NAME = 2e-4  # 学校 and "family" are above it, 足球 and "door" below
_COMMONEST_KEYWORD = 2e-5  # above it, most keywords are topics, such as 交通 and 购物
_MOST_SYMBOLS = 3  # a keyword of more symbols than this is a category, such as 脸
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_SKIN_OR_HAIR = re.compile("[\U0001f3fb-\U0001f3ff\U0001f9b0-\U0001f9b3]")


class _Annotation(NamedTuple):
    symbol: str
    name: str
    keywords: list[str]


def build(steps: Steps, recipe: Section, output: Path) -> None:
    lists = steps.texts.parent / "lists"
    table: dict[str, list[str]] = {}
    for language, name in recipe["lists"].items():
        table |= _listed([*_annotations(list_rows(lists, name))], language)
    table |= _written(steps.home / name for name in recipe.get("written", ()))
    rows = [f"{word}\t{' '.join(symbols)}\n" for word, symbols in sorted(table.items()) if symbols]
    sources = "; ".join(credits(lists, recipe["lists"].values()))
    with replacing(output, steps.permissions) as file:
        file.write("".join([f"# Made by `predictor build`. {sources}\n", *rows]).encode())


def _annotations(rows: Iterable[list[str]]) -> Iterator[_Annotation]:
    """Without sequences, which old terminals draw as several pictures. A flag has no other form."""
    for symbol, name, keywords, *_ in rows:
        if _FLAG.fullmatch(symbol):
            yield _Annotation(symbol, name.partition(": ")[2].lower(), [])
        elif len(symbol) == 1 and not _SKIN_OR_HAIR.match(symbol):
            yield _Annotation(symbol, name.lower(), keywords.lower().split("|"))


def _listed(annotations: list[_Annotation], language: str) -> dict[str, list[str]]:
    frequencies = wordfreq.get_frequency_dict(language)
    table = defaultdict(list)
    by_keyword = defaultdict(list)
    for annotation in annotations:
        symbol, name, keywords = annotation
        if _FLAG.fullmatch(symbol) or frequencies.get(name, 0) < _COMMONEST_NAME:
            table[name.replace(" ", "", 1)].append(symbol)  # "thumbs up" is typed as one word
        for keyword in keywords:
            by_keyword[keyword].append(annotation)
    for keyword, found in by_keyword.items():
        # Without a frequency it is a phrase, which nobody would guess.
        if len(found) <= _MOST_SYMBOLS and 0 < frequencies.get(keyword, 0) < _COMMONEST_KEYWORD:
            table[keyword] += [a.symbol for a in found if _is_synonym(keyword, a.name)]
    return {word: [*dict.fromkeys(symbols)] for word, symbols in table.items() if _is_word(word)}


def _is_synonym(keyword: str, name: str) -> bool:
    """A Chinese noun ends with its kind: so 绵羊 may stand for 母羊, but not 果冻 for 水母."""
    return keyword[-1] == name[-1] if is_hanzi(keyword) else name == f"{keyword} face"


def _is_word(text: str) -> bool:
    """Lone hanzi are on almost every page, so only the written list gives them symbols."""
    return len(text) > 1 if is_hanzi(text) else re.fullmatch("[a-z]{3,}", text) is not None


def _written(paths: Iterable[Path]) -> dict[str, list[str]]:
    """A line is words, a tab and their symbols. Words alone on a line have none."""
    table: dict[str, list[str]] = {}
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            words, _, symbols = line.partition("\t")
            for word in () if line.startswith("#") else words.split():
                if word in table or not word.isalpha():
                    raise PredictorError(
                        f"{path}, line {number}: {word} is repeated or is not a word; "
                        "give new words, a tab and symbols"
                    )
                table[word] = symbols.split()
    return table
