"""Which whole queries the user's blocks and the obscenity filter let through."""

from ..text import units
from ..text.filters import WordList, offensive
from ..text.hanzi import HANZI_RUN


def is_allowed(query: str, typed: str, blocked: WordList) -> bool:
    """An obscenity passes only if it was typed in full, and a blocked word never does."""
    words = _words(query)
    if blocked and (_listed(blocked, query, words) or _has_phrase(blocked, words)):
        return False
    rude = _listed(offensive(), query, words)
    return not rude or rude <= _listed(offensive(), typed, _words(typed))


def _words(text: str) -> list[str]:
    if text.isascii() and text.replace(" ", "").isalnum():  # most queries; this is much faster
        return text.split()
    return units.split(units.normalise(HANZI_RUN.sub(" ", text), "word"), "word")


def _listed(entries: WordList, text: str, words: list[str]) -> set[str]:
    found = set(map(units.spelling, filter(entries.has_word, words)))
    return found if text.isascii() else found.union(entries.hanzi.findall(text))


def _has_phrase(entries: WordList, words: list[str]) -> bool:
    return any(
        words[at].lower() in entries.completing_phrases(" ".join(words[:at]))
        for at in range(1, len(words))
    )
