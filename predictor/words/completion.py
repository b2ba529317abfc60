"""Whole words: the one begun, or the next."""

import re
from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase

from ..ngram.distribution import Accept, Ranked
from ..ngram.model import Model
from ..text.casing import TURKIC
from ..text.filters import keeping_accents, plain
from ..text.units import normalise, spelling
from .blend import Blend
from .cursor import Cursor
from .slips import corrections

_NAME_ODDS = 30.0  # a capital typed in mid-sentence makes words that have one so much likelier
_UNTYPED_CAPITAL = 3.0  # and a small letter makes them so much less likely
# Unicode's word rules suggest a break between an apostrophe and a vowel for French and Italian.
_ELISION = re.compile("((?:.|.*(?:qu|ll|st|un))')([aeiouhœæ][^']*)")
_ELISION_PROB = 0.05  # of a word joined to an article with which no model has seen it
_ELIDED_SHARE = 0.75  # of words with an apostrophe: most in French, half in Turkish, few in English
_DOTTED_FORMS = 8  # spellings tried for the i's of one Turkish word


def completions(blend: Blend, cursor: Cursor, k: int, accept: Accept) -> Ranked:
    """Words in the models' own letter case, each only in its likeliest form."""
    ranked = exact_completions(blend, cursor, k, accept)
    if cursor.begun.endswith(("'", "’")):  # the parents' is no slip for the parent's
        return ranked
    if cursor.has_apostrophe:
        accept = _keeping_article(cursor, accept)
    corrected = corrections(blend, cursor, ranked, k, accept)
    return _merged(ranked + corrected, cursor)[:k] if corrected else ranked


def exact_completions(blend: Blend, cursor: Cursor, k: int, accept: Accept) -> Ranked:
    """An accent need not be typed, but words that keep a typed one come first: würde, not wurde."""
    ranked = _without_slips(blend, cursor, k, accept)
    if cursor.begun.isascii() or not (keeps := keeping_accents(cursor.begun, cursor.casing.lower)):
        return ranked
    kept = _without_slips(blend, cursor, k, lambda word: keeps(word) and accept(word))
    kept = _merged([*kept, *(entry for entry in ranked if keeps(entry[1]))], cursor)
    ceiling = kept[-1][0] if kept else 1.0
    return [*kept, *((min(prob, ceiling), word) for prob, word in ranked if not keeps(word))][:k]


def _without_slips(blend: Blend, cursor: Cursor, k: int, accept: Accept) -> Ranked:
    if not cursor.has_apostrophe:
        return _matches(blend, cursor, k, accept)
    typed = plain(cursor.begun)  # whoever types the apostrophe means it
    ranked = _matches(blend, cursor, k, lambda word: accept(word) and plain(word).startswith(typed))
    if _ELISION.fullmatch(typed) and _elides(blend.main):
        ranked = _merged(ranked + _after_elision(blend, cursor, k, accept), cursor)
    return ranked[:k]


def _matches(blend: Blend, cursor: Cursor, k: int, accept: Accept) -> Ranked:
    if cursor.casing is not TURKIC:
        return _spelled(blend, cursor, cursor.keys, k, accept)
    # A plain i stands for either letter, as a letter without its accent does. I, ı and İ do not.
    begun = normalise(cursor.begun, "word")
    meant = [(at, TURKIC.lower(letter)) for at, letter in enumerate(begun) if letter in "Iıİ"]

    def fits(word: str) -> bool:
        return all(TURKIC.lower(word[at : at + 1]) == i for at, i in meant) and accept(word)

    spellings = [cursor.keys, spelling(TURKIC.lower(begun))]
    spellings += blend.main.vocabulary.with_either_i(cursor.keys)[:_DOTTED_FORMS]
    found = [word for keys in {*spellings} for word in _spelled(blend, cursor, keys, k, fits)]
    return _merged(found, cursor)[:k]


def _spelled(blend: Blend, cursor: Cursor, keys: str, k: int, accept: Accept) -> Ranked:
    """The best words whose spelling starts with the keys."""
    context, begun = cursor.context, cursor.begun
    shouting = cursor.after_capitals and begun[1:].isupper()
    hints_at_name = (
        begun[:1].isupper()
        and not (cursor.opens_sentence or shouting)
        and blend.main.unit == "word"
    )
    wanted = k + 1
    while True:
        ranked = blend.best(context, keys, wanted, accept)
        exhausted = len(ranked) < wanted
        if hints_at_name:
            names = blend.best(
                context, keys, wanted, lambda word: word[0].isupper() and accept(word)
            )
            ranked = names + [
                (prob / _NAME_ODDS, word) for prob, word in ranked if not word[0].isupper()
            ]
            ranked.sort(key=_best_first)
        unread = 0.0  # the most that a word which was not fetched can have
        if begun.islower() and not cursor.opens_sentence and blend.main.unit == "word" and ranked:
            unread = ranked[-1][0]
            ranked = [(p / _UNTYPED_CAPITAL if w[0].isupper() else p, w) for p, w in ranked]
            ranked.sort(key=_best_first)
        ranked = _distinct(ranked, cursor)
        if exhausted or (len(ranked) >= k and ranked[k - 1][0] >= unread):
            return ranked[:k]
        wanted *= 2


def _after_elision(blend: Blend, cursor: Cursor, k: int, accept: Accept) -> Ranked:
    """For l'écr: l'écran, from écran or from d'écran."""
    article, _, begun = cursor.begun.replace("’", "'").rpartition("'")
    ranked: Ranked = []
    for other in ("", *_articles(blend.main)):

        def fits(word: str, other: str = other) -> bool:
            return word.lower().startswith(other) and accept(word) and accept(word[len(other) :])

        rest = replace(cursor, begun=begun, keys=spelling(other + begun), opens_sentence=False)
        ranked += [
            (prob * _ELISION_PROB, f"{article}'{rest.cased(word[len(other) :])}")
            for prob, word in _matches(blend, rest, k, fits)
        ]
    return [(prob, word) for prob, word in ranked if accept(word)]


@lru_cache(4)
def _elides(model: Model) -> bool:
    """True unless the model's apostrophes are of another kind, as in don't."""
    words = [plain(word) for word in model.sample() if "'" in word[1:]]
    elided = [*filter(_ELISION.fullmatch, words)]
    return model.unit == "word" and len(elided) >= _ELIDED_SHARE * len(words)


@lru_cache(4)
def _articles(model: Model) -> list[str]:
    """The single letters that the model has before an apostrophe."""
    return model.vocabulary.begun(f"{letter}'" for letter in ascii_lowercase)


def _keeping_article(cursor: Cursor, accept: Accept) -> Accept:
    """A correction may move an apostrophe, as in does'nt, but drops nothing before it."""
    article = plain(cursor.begun).rpartition("'")[0] + "'"

    def keeps(word: str) -> bool:
        return plain(word).startswith(article) or ("'" in word and spelling(word) == cursor.keys)

    return lambda word: keeps(word) and accept(word)


def _best_first(entry: tuple[float, str]) -> tuple[float, str]:
    return -entry[0], entry[1]


def _merged(unordered: Ranked, cursor: Cursor) -> Ranked:
    return _distinct(sorted(unordered, key=_best_first), cursor)


def _distinct(ranked: Ranked, cursor: Cursor) -> Ranked:
    first: dict[str, tuple[float, str]] = {}
    lower = cursor.casing.lower
    for entry in ranked:
        first.setdefault(lower(entry[1]), entry)
    return [*first.values()]
