"""What is offered unasked: next words or characters, and ghost text."""

import re

from ..files.printable import printable
from ..predictor import Predictor
from ..suggestion import Suggestion
from ..text.hanzi import HANZI
from ..user.document import Document

_FIRST_WORD = re.compile(rf"\s*(?:[{HANZI}]|[\w'’]+|.)")


def predict(predictor: Predictor, text: str, k: int, document: Document | None) -> list[Suggestion]:
    query = predictor.next_words if predictor.model.unit == "char" else predictor.complete
    return as_shares(query(text, k, document))


def as_shares(found: list[Suggestion]) -> list[Suggestion]:
    """Once a word is begun, scale the probabilities of its completions to sum to 1."""
    if not found or not found[0].replaces:
        return found
    total = sum([suggestion.prob for suggestion in found])
    return [Suggestion(s.text, s.replaces, s.prob / total) for s in found]


def ghost_at(
    predictor: Predictor, before: str, after: str, document: Document | None
) -> Suggestion | None:
    """Only at the end of a line, where it pushes nothing aside."""
    ghost = predictor.ghost(before, document) if after[:1] in "\r\n" else None
    return ghost if ghost and printable(ghost.text) == ghost.text else None


def first_word(ghost: str) -> str:
    return word[0] if (word := _FIRST_WORD.match(ghost)) else ghost
