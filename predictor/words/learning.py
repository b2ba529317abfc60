"""What a text of words teaches."""

from collections import Counter

from ..ngram.model import Model
from ..text import units
from ..user.facts import MASK, WORD, Lesson, sequence_facts, total_fact, word_fact
from .cursor import MAX_WORD


def study(model: Model, text: str, before: str) -> Lesson:
    """Each word, alone and after the two tokens before it. A line starts as a sentence does."""
    facts = []
    for line in text.splitlines():
        known = len(_tokens(model, before := before.rpartition("\n")[2]))
        tokens = _tokens(model, before + line)
        # A word that the context began is learned whole.
        first = known - (before[-1:].isalnum() and line[:1].isalnum())
        for at in range(first, len(tokens)):
            if _is_word(tokens[at]):
                facts += [word_fact(tokens[at]), total_fact(WORD)]
                facts += sequence_facts(tokens[max(0, at - 2) : at + 1], min(at, 2))
        before = ""
    return Counter(facts)


def _tokens(model: Model, line: str) -> list[str]:
    tokens = units.split(units.normalise(line, model.unit), model.unit)
    if model.unit == "word":  # neither a sentence's capital nor shouting says anything of a word
        tokens = [*model.folded(tokens, shouted=True)]
    return [".", *(MASK if MASK in t or units.find_unspaced(t) else t for t in tokens)]


def _is_word(token: str) -> bool:
    return token[0].isalpha() and len(token) < MAX_WORD
