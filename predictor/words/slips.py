"""The words that may have been meant, by a noisy channel: P(word | context) × P(slip)."""

from functools import lru_cache
from string import ascii_lowercase

from ..ngram.distribution import Accept, Ranked
from ..ngram.model import Model
from ..text.hanzi import find_unspaced
from ..text.keyboard import one_edit, swapped
from ..text.unicode import is_letter
from ..text.units import spelling
from .blend import Blend
from .cursor import Cursor

# About one word in fifty is mistyped. A word has few swaps and omissions to share that between,
# and hundreds of ways to gain a wrong letter.
_SLIP_PROB = 0.02
_SWAP_PROB, _OMISSION_PROB, _WRONG_LETTER_PROB = 3e-3, 1e-3, 1e-4
_UNFINISHED = 0.01  # for a longer word, so that teh is the and not then in almost any context
_FEW_MATCHES = 3  # with fewer than these, any slip is suspected
_RARE_MATCH = 1e-5  # if no match is likelier, a common word with a swap may beat them all
_SLIP_LETTERS = range(3, 24)
_SLIPS_TRIED = 8  # each is a query of its own, and this keeps the slowest call short


def corrections(blend: Blend, cursor: Cursor, exact: Ranked, k: int, accept: Accept) -> Ranked:
    """In no order. Empty unless the `exact` matches give cause to suspect a slip."""
    model, keys, k = blend.main, cursor.keys, min(k, _FEW_MATCHES)
    if len(keys) not in _SLIP_LETTERS or (len(exact) >= k and exact[0][0] > _RARE_MATCH):
        return []
    if not all(map(is_letter, keys)) or find_unspaced(keys):  # hanzi and kana are not keys
        return []
    is_word = not cursor.has_apostrophe and model.vocabulary.spelled(keys)  # does'nt is none
    if is_word or any(spelling(word) == keys for _, word in exact):
        return []
    swaps = [*swapped(keys)]
    edits = _edits(model, keys) if len(exact) < k else swaps
    meant = model.vocabulary.begun(edits) or model.vocabulary.begun(map(str.capitalize, edits))
    found: list[tuple[float, float, str]] = []
    for other in [*dict.fromkeys(map(spelling, meant))][:_SLIPS_TRIED]:
        slip = _OMISSION_PROB if len(other) > len(keys) else _WRONG_LETTER_PROB
        slip = _SWAP_PROB if other in swaps else slip
        whole = {model.vocabulary.text(index) for index in model.vocabulary.spelled(other)}
        best = blend.best(cursor.context, other, k, accept)
        if other in swaps and any(map(accept, whole)) and whole.isdisjoint(w for _, w in best):
            best += blend.best(cursor.context, other, 1, {*filter(accept, whole)}.__contains__)
        found += [(slip * (1 if w in whole else _UNFINISHED), prob, w) for prob, w in best]
    # If nothing matches, the slip was made, and its kinds only share out the chance of one.
    scale = _SLIP_PROB / max(found)[0] if found and not exact else 1
    return [(scale * slip * prob, word) for slip, prob, word in found]


def _edits(model: Model, keys: str) -> list[str]:
    # The slip cannot lie beyond the longest start that some word has.
    matched = next(
        n
        for n in range(len(keys) + 1)
        if n == len(keys) or not model.vocabulary.starting_with(keys[: n + 1])
    )
    return one_edit(keys, ascii_lowercase if keys.isascii() else _alphabet(model), matched + 1)


@lru_cache(4)
def _alphabet(model: Model) -> str:
    """The letters of a sample of the model's words."""
    letters = {letter for word in model.sample() for letter in spelling(word)}
    return "".join(sorted(filter(is_letter, letters))[:64])
