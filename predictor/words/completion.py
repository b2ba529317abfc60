"""Whole words: the one begun, or the next."""

from functools import lru_cache
from string import ascii_lowercase

from ..ngram.distribution import Accept, Ranked
from ..ngram.model import Model
from ..text.filters import plain
from ..text.keyboard import one_edit
from ..text.units import spelling
from .blend import Blend
from .cursor import Cursor

_NAME_ODDS = 30.0  # a capital typed in mid-sentence makes words that have one so much likelier
_FEW_MATCHES = 3  # with fewer than these, a slip is suspected
_SLIP_LETTERS = range(3, 24)
_SLIP_PROB = 0.02  # about one word in fifty is mistyped
_SLIPS_TRIED = 8  # each is a query of its own, and this keeps the slowest call short


def completions(blend: Blend, cursor: Cursor, k: int, accept: Accept) -> Ranked:
    """Words in the models' own letter case, each only in its likeliest form."""
    ranked, keys = exact_completions(blend, cursor, k, accept), cursor.keys
    few = len(ranked) < min(k, _FEW_MATCHES) and len(keys) in _SLIP_LETTERS
    if few and keys.isalpha() and not any(spelling(word) == keys for _, word in ranked):
        ceiling = ranked[-1][0] if ranked else 1.0
        corrected = _after_a_slip(blend, cursor, k, accept)
        ranked = _distinct(ranked + [(min(prob * _SLIP_PROB, ceiling), w) for prob, w in corrected])
    return ranked[:k]


def exact_completions(blend: Blend, cursor: Cursor, k: int, accept: Accept) -> Ranked:
    context, keys, begun = cursor.context, cursor.keys, cursor.begun
    if "'" in begun or "’" in begun:  # whoever types the apostrophe means it
        typed, plainly = plain(begun), accept

        def accept(word: str) -> bool:
            return plainly(word) and plain(word).startswith(typed)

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
        ranked = _distinct(ranked)
        if len(ranked) >= k or exhausted:
            return ranked[:k]
        wanted *= 2


def _after_a_slip(blend: Blend, cursor: Cursor, k: int, accept: Accept) -> Ranked:
    model, keys = blend.main, cursor.keys
    # The slip cannot lie beyond the longest start that some word has.
    matched = next(
        n
        for n in range(len(keys) + 1)
        if n == len(keys) or not model.vocabulary.starting_with(keys[: n + 1])
    )
    edits = one_edit(keys, ascii_lowercase if keys.isascii() else _alphabet(model), matched + 1)
    meant = model.vocabulary.begun(edits) or model.vocabulary.begun(map(str.capitalize, edits))
    ranked: Ranked = []
    for other in [*dict.fromkeys(meant)][:_SLIPS_TRIED]:
        ranked += blend.best(cursor.context, other.lower(), min(k, _FEW_MATCHES), accept)
    return sorted(ranked, key=_best_first)


@lru_cache(4)
def _alphabet(model: Model) -> str:
    """The letters of a sample of the model's words."""
    sample = model.text_ids[:: len(model.text_ids) // 500 + 1]
    letters = {letter for index in sample for letter in spelling(model.vocabulary.text(index))}
    return "".join(sorted(filter(str.isalpha, letters))[:64])


def _best_first(entry: tuple[float, str]) -> tuple[float, str]:
    return -entry[0], entry[1]


def _distinct(ranked: Ranked) -> Ranked:
    first: dict[str, tuple[float, str]] = {}
    for entry in ranked:
        first.setdefault(entry[1].lower(), entry)
    return [*first.values()]
