"""Whether the full stop after a word ends an abbreviation, and not a sentence.

As in Punkt (Kiss and Strunk 2006), the evidence is that a short word keeps company with a full
stop. The model supplies it, so the rule serves any language.
"""

from functools import lru_cache

from ..ngram.model import Model
from ..ngram.vocabulary import EOS
from ..text.units import spelling

_COMMON = frozenset(["mr", "mrs", "ms", "dr", "st", "vs", "etc", "cf"])  # whatever the model
_LONGEST = 6  # letters, as in approx
# These were set on the English model, where a full stop follows one word in twenty.
_STOP_PROB, _SURE_STOP_PROB = 0.12, 0.2
_RARITY = 20  # with weak evidence, the full form must be this many times commoner
_COMMON_FORM = 1e-6  # nobody shortens a word that is less likely than this
_ENDING_SLACK = 1.02  # lets a word pass that says nothing of where lines end
_LEAST_USES = 3  # fewer say nothing of a word's company
_FULL_FORMS = 20  # the commonest words that begin alike
_VOWELS = frozenset("aeiouy")


@lru_cache(1 << 10)
def is_abbreviation(word: str, model: Model) -> bool:
    keys = spelling(word)
    if len(word) == 1 or keys in _COMMON:
        return word.isalpha() and keys != "i"
    if len(word) > _LONGEST or not word.isalpha() or word.isupper():  # USA takes no full stop
        return False
    word = model.fold(word)
    if not model.vocabulary.knows(word):
        return _looks_shortened(keys, model, _COMMON_FORM)
    if model.counted_order and model.count([word]) < _LEAST_USES:
        return False
    stop, prob = model.prob(".", [word]), model.prob(word)
    # "Again" keeps the same company, but the line tends to end there.
    if stop < _STOP_PROB or model.prob(EOS, [word, "."]) > _ENDING_SLACK * model.prob(EOS, ["."]):
        return False
    if stop < _SURE_STOP_PROB:
        return _looks_shortened(keys, model, _RARITY * prob)
    return (keys.isascii() and _VOWELS.isdisjoint(keys)) or bool(_full_forms(keys, model, prob))


def _looks_shortened(keys: str, model: Model, least: float) -> bool:
    """Unlike tho, which ends in a vowel; naps, which may be a plural; and Steph, from a name."""
    return keys[-1] not in {*_VOWELS, "s"} and any(
        map(str.islower, _full_forms(keys, model, least))
    )


def _full_forms(keys: str, model: Model, least: float) -> list[str]:
    """Words likelier than `least` that start so, as with approx; or contract to it, as to govt."""

    def is_shortened(full: str) -> bool:
        letters = iter(full)
        contracted = full.endswith(keys[-1]) and all(key in letters for key in keys)
        return len(full) > len(keys) + 2 and (full.startswith(keys) or contracted)

    return [
        full
        for start in (keys, keys[:3])
        for prob, full in model.following([], start).best(_FULL_FORMS, bool)
        if prob >= least and is_shortened(spelling(full))
    ]
