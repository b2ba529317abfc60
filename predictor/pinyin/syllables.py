"""Pinyin as dictionaries write it: with tones or without, separated or run together."""

import re
import unicodedata
from collections.abc import Container

Reading = tuple[str, ...]

LONGEST_SYLLABLE = 6  # zhuang
_PARTS = re.compile("([zcs]h|[^aeo]?)(.*)")


def has_vowel(syllable: str) -> bool:
    return any(letter in "aeiouv" for letter in syllable)


def initial_and_final(syllable: str) -> tuple[str, str]:
    match = _PARTS.match(syllable)
    assert match
    return match[1], match[2]


def toneless(pinyin: str) -> str:
    """In lower case and without tone marks, with v for ü."""
    letters = (
        unicodedata.normalize("NFD", pinyin.lower()).replace("u\u0308", "v").replace("u:", "v")
    )
    return re.sub(r"(?<![a-z])([ln])ue(?![a-z])", r"\1ve", re.sub("[\u0300-\u036f]", "", letters))


def parse_reading(pinyin: str, length: int, syllables: Container[str]) -> Reading:
    """So many syllables, or none if the pinyin does not come to that."""
    splits: dict[int, Reading] = {0: ()}  # by their number of syllables
    for part in re.findall("[a-z]+", toneless(pinyin)):
        ends = {0: splits}
        for stop in range(1, len(part) + 1):
            ends[stop] = {
                count + 1: (*before, part[start:stop])
                for start in range(max(0, stop - LONGEST_SYLLABLE), stop)
                if part[start:stop] in syllables
                # The interjections n, ng and m stand alone, or zhang could be zha ng.
                if stop - start == len(part) or has_vowel(part[start:stop])
                for count, before in ends[start].items()
                if count < length
            }
        splits = ends[len(part)]
    return splits.get(length, ())
