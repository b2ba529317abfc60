"""Which Chinese words the set has, and how common the word lists find each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import jieba
import wordfreq

from ..errors import PredictorError
from ..files.reading import read_lines
from ..text.hanzi import is_hanzi
from .recipe import UNKNOWN

_REACH = 4  # characters on either side that decide where a word ends
_WRITTEN_PER = 1e7  # words
_DEFAULT_SHARES = {"jieba": 0.3, "wordfreq": 0.7}
LEAST_FREQUENCY = 1e-9
_DICTIONARY_FREQUENCY = 3e-8  # of a word that a dictionary has, or that is a title twice over


class WrittenWord(NamedTuple):
    text: str
    frequency: float
    keys: str  # its reading, with apostrophes, if that is not the usual one


class ListedWord(NamedTuple):
    text: str
    reading: str  # with spaces; may be empty
    uses: float


def read_written(paths: Iterable[Path]) -> Iterator[WrittenWord]:
    """A line is a frequency, a tab, and words such as 破防 or 联调=lian'tiao."""
    for path in paths:
        for number, line in enumerate(read_lines(path), 1):
            if row := re.fullmatch(r"(\d+)\t(.*)", line):
                for text, _, keys in (entry.partition("=") for entry in row[2].split()):
                    yield WrittenWord(text, int(row[1]) / _WRITTEN_PER, keys)
            elif line.strip() and not line.startswith("#"):
                raise PredictorError(f"{path}, line {number}: give a frequency, a tab and words")


def list_rows(folder: Path, name: str) -> Iterator[list[str]]:
    """The columns of each line, padded to at least three."""
    if not (files := sorted(folder.glob(f"{name}.tsv*"))):
        raise PredictorError(f"the recipe names {name}, but {folder} has no {name}.tsv; add it")
    return ([*line.split("\t"), "", ""] for line in read_lines(files[0], "utf-8"))


def read_list(folder: Path, names: Iterable[str]) -> Iterator[ListedWord]:
    for name in names:
        for text, reading, count, *_ in list_rows(folder, name):
            yield ListedWord(text, reading, float(count or 1))


class MainlandForms:
    """Rewrites Taiwan's forms as the mainland's, and removes the words that only Taiwan has."""

    def __init__(self, paths: Iterable[Path]) -> None:
        rows = [line.split("\t") for path in paths for line in read_lines(path)]
        self.forms = {row[0]: "".join(row[1:]) or UNKNOWN for row in rows if is_hanzi(row[0])}
        self._pattern = re.compile("|".join(sorted(self.forms, key=len, reverse=True)) or "(?!)")

    def rewrite(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text)

    def _replacement(self, match: re.Match[str]) -> str:
        """Only where it stands as a word: 成立委员会 does not hold 立委."""
        start = max(0, match.start() - _REACH)
        around = jieba.cut(match.string[start : match.end() + _REACH], HMM=False)
        cuts = {*accumulate(map(len, around), initial=start)}
        return self.forms[match[0]] if cuts >= {*match.span()} else match[0]


def listed_frequencies(folder: Path, shares: Mapping[str, float] | None) -> dict[str, float]:
    """The lists' frequencies, averaged by their shares."""
    frequencies: defaultdict[str, float] = defaultdict(float)
    for name, share in (shares or _DEFAULT_SHARES).items():
        if name == "wordfreq":
            counts = wordfreq.get_frequency_dict("zh", "large")
        elif name == "jieba":
            with jieba.get_dict_file() as file:
                counts = {word: int(n) for word, n, _ in (line.decode().split() for line in file)}
        else:
            counts = defaultdict(float)
            for text, _, uses in read_list(folder, [name]):
                counts[text] += uses
        scale = share / sum(counts.values())
        for word, count in counts.items():
            frequencies[word] += count * scale
    return frequencies


def choose_words(
    frequencies: Mapping[str, float],
    attested: Iterable[Iterable[str]],
    written: Iterable[WrittenWord],
    standard: set[str],
    limit: int,
) -> dict[str, float]:
    """Every standard character, every written word, and the commonest of the others."""
    totals = defaultdict(float, frequencies)
    for words in attested:
        for word in words:
            totals[word] += _DICTIONARY_FREQUENCY
    typable = [word for word in totals if standard >= {*word}]
    typable.sort(key=lambda word: (-totals[word], word))
    chosen = {word: totals[word] + LEAST_FREQUENCY for word in (*typable[:limit], *standard)}
    for text, frequency, _ in written:
        # The lists have the last word on what they know well, since a written figure is a guess.
        chosen[text] = max(totals[text], min(frequency, max(frequency / 3, 10 * totals[text])))
    return dict(sorted(chosen.items()))
