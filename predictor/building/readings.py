"""How Chinese words are read, from open-gram's lexicon and the public dictionaries."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from pypinyin.phrases_dict import phrases_dict as pypinyin_phrases
from pypinyin.pinyin_dict import pinyin_dict as unihan
from pypinyin_dict.phrase_pinyin_data.cc_cedict import phrases_dict as cedict_phrases
from pypinyin_dict.pinyin_data.ktghz2013 import pinyin_dict as standard_table

from ..files.reading import read_lines
from ..pinyin.syllables import Reading, has_vowel, toneless
from ..text.hanzi import is_hanzi
from .vocabulary import ListedWord, WrittenWord

Shares = dict[Reading, float]  # P(reading | word)

_RARE_SHARE = 0.002  # of a reading that only a dictionary attests
_SPOKEN_SHARE = 0.05  # of an interjection without a vowel, such as ng


class Readings:
    def __init__(
        self,
        open_gram_lexicon: Path,
        characters: Iterable[ListedWord],
        words: Iterable[ListedWord],
        written: Iterable[WrittenWord],
    ) -> None:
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
        given = [(word.text, word.keys.split("'")) for word in written]
        for word, syllables in given + [(word.text, word.reading.split()) for word in words]:
            if word not in self._shares and len(word) > 1:  # lists tolerate some mistakes
                self._add(word, [tuple(map(toneless, syllables))])
        pairs = [(c.text, c.reading) for c in sorted(characters, key=lambda c: -c.uses)]
        known = self._syllables | {syllable for _, syllable in pairs}
        pairs += [(chr(p), toneless(s)) for p, listed in unihan.items() for s in listed.split(",")]
        # Every character with each of its readings, the commonest first.
        self.of_characters = [p for p in dict.fromkeys(pairs) if p[1] in known and is_hanzi(p[0])]

    def usual(self, word: str) -> Reading:
        shares = self.of(word)
        return max(shares, key=shares.__getitem__, default=())

    def as_surnames(self, names: Iterable[str], people: Iterable[ListedWord]) -> dict[str, Reading]:
        """单 is dan, but shan as a surname."""
        uses = Counter((p.text[0], p.reading.split()[0]) for p in people if p.reading)
        found = {name: (syllable,) for (name, syllable), _ in reversed(uses.most_common())}
        return {name: found.get(name) or self.usual(name) for name in names}

    def for_other_syllables(self, words: Mapping[str, Shares]) -> dict[str, Shares]:
        """The characters of each syllable that no word has, such as 𰻝 for biang."""
        used = {s for shares in words.values() for reading in shares for s in reading}
        return {c: {(s,): 1.0} for c, s in self.of_characters if s not in used and c not in words}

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
