"""The words of a query that holds hanzi, and their pinyin, from the shipped lexicon."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...ngram.catalog import locate
from ...ngram.model import Model
from ...pinyin.lexicon import Lexicon, initials
from ...pinyin.script import simplified
from ...text.hanzi import HANZI_RUN

_CACHED_WORDS = 1 << 17


class Word(NamedTuple):
    text: str
    pinyin: str
    initials: str


class Reader:
    def __init__(self) -> None:
        self._read = lru_cache(_CACHED_WORDS)(lambda word: self._lexicon.read(word))

    def words(self, key: str) -> Iterator[Word]:
        """They add up to the key. What has no reading, such as a Latin word, stands for itself."""
        at = 0
        for run in HANZI_RUN.finditer(key):
            yield from _unread(key[at : run.start()])
            at = run.start()
            simple = simplified(run[0], self._lexicon)
            for word, _ in self._lexicon.segment(simple if len(simple) == len(run[0]) else run[0]):
                text, at = key[at : at + len(word)], at + len(word)
                reading = self._read(word)
                yield Word(text, "".join(reading) or text, initials(reading) or text)
        yield from _unread(key[at:])

    @cached_property
    def _lexicon(self) -> Lexicon:
        files = locate("zh")
        assert files.lexicon and files.words
        return Lexicon(files.lexicon, Model.load(files.words))


def _unread(text: str) -> Iterator[Word]:
    if text:
        unspaced = text.replace(" ", "")
        yield Word(text, unspaced, unspaced)
