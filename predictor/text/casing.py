"""Letter case: Unicode's default rules, and its tailoring for Turkish and Azerbaijani."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

_TURKIC_SHARE = 0.05  # of the words; about a third of Turkish ones have a dotless i


class Casing(NamedTuple):
    name: str
    lower: Callable[[str], str]
    upper: Callable[[str], str]
    title: Callable[[str], str]

    def capitalised(self, word: str) -> str:
        return self.title(word[:1]) + word[1:]


DEFAULT = Casing("default", str.lower, str.upper, str.title)
TURKIC = Casing(
    "turkic",
    lambda text: text.replace("İ", "i").replace("I", "ı").lower(),
    lambda text: text.replace("i", "İ").upper(),
    lambda text: text.replace("i", "İ").title(),
)
CASINGS = {casing.name: casing for casing in (DEFAULT, TURKIC)}


def is_turkic(word: str) -> bool:
    return "ı" in word or "İ" in word


def casing_of(words: Sequence[str]) -> Casing:
    """The rules that a vocabulary's language follows."""
    turkic = sum(map(is_turkic, words))
    return TURKIC if turkic > _TURKIC_SHARE * len(words) else DEFAULT
