"""How Chinese words are read, from open-gram's lexicon and the public dictionaries."""

import re
from collections.abc import Iterable
from pathlib import Path

from pypinyin.phrases_dict import phrases_dict as pypinyin_phrases
from pypinyin_dict.phrase_pinyin_data.cc_cedict import phrases_dict as cedict_phrases
from pypinyin_dict.pinyin_data.ktghz2013 import pinyin_dict as standard_table

from ..files.reading import read_lines
from ..pinyin.syllables import Reading, has_vowel, toneless
from ..text.hanzi import is_hanzi

Shares = dict[Reading, float]  # P(reading | word)

_RARE_SHARE = 0.002  # of a reading that only a dictionary attests
_SPOKEN_SHARE = 0.05  # of an interjection without a vowel, such as ng


class Readings:
    def __init__(self, open_gram_lexicon: Path) -> None:
        self._shares: dict[str, Shares] = {}
        for line in read_lines(open_gram_lexicon):
            word, _, *fields = line.split()
            if fields and is_hanzi(word) and (shares := _open_gram_shares(word, fields)):
                self._shares[word] = shares
        self.standard_characters = set(map(chr, standard_table))
        for point, listed in standard_table.items():
            self._add(chr(point), [(toneless(syllable),) for syllable in listed.split(",")])
        self._syllables = {s for shares in self._shares.values() for r in shares for s in r}
        for phrases in (cedict_phrases, pypinyin_phrases):
            for word, choices in phrases.items():
                reading = tuple(toneless(syllables[0]) for syllables in choices)
                self._add(word, [tuple("er" if s == "r" else s for s in reading)])
        self.dictionary_words = {word for word in self._shares if len(word) > 1}

    def of(self, word: str) -> Shares:
        """A word that no dictionary has is read as its longest known pieces are."""
        if word in self._shares:
            return self._shares[word]
        reading: Reading = ()
        while rest := word[len(reading) :]:
            pieces = (rest[:length] for length in range(len(rest), 0, -1))
            if not (piece := next((piece for piece in pieces if piece in self._shares), None)):
                return {}
            reading += max(self._shares[piece], key=self._shares[piece].__getitem__)
        return {reading: 1.0}

    def _add(self, word: str, readings: Iterable[Reading]) -> None:
        for reading in readings:
            fits = len(reading) == len(word) and (len(word) == 1 or self._syllables >= {*reading})
            if fits and is_hanzi(word):
                shares = self._shares.setdefault(word, {reading: 1.0})
                shares.setdefault(reading, _RARE_SHARE if len(word) == 1 else 0.2)


def _open_gram_shares(word: str, fields: list[str]) -> Shares:
    shares: Shares = {}
    for field in fields:
        spelled, _, percent = field.partition(":")
        reading = tuple("er" if s == "r" else toneless(s) for s in spelled.split("'"))
        if len(reading) == len(word) and re.fullmatch("[a-z]+", "".join(reading)):
            share = float(percent.rstrip("%")) / 100 if percent else 1.0
            shares[reading] = max(share, 1e-5) if all(map(has_vowel, reading)) else _SPOKEN_SHARE
    return shares
