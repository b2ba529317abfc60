"""A page of candidates or predictions, as one numbered row."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from prompt_toolkit.formatted_text import StyleAndTextTuples, fragment_list_width

from ...files.printable import printable
from ...input.context import Update
from ...suggestion import Suggestion
from .adapters import percent
from .cells import clipped

_ARROWS = 3  # cells


class _Look(NamedTuple):
    """Styles that need no style sheet, and suit light and dark terminals alike."""

    item: str
    chosen: str
    aside: str


_CANDIDATES = _Look(
    "bg:#e4e4e4 #1c1c1c class:predictor.candidate",
    "bg:#005fd7 #ffffff class:predictor.candidate.chosen",
    "bg:#e4e4e4 #626262 class:predictor.candidate.aside",
)
_PREDICTIONS = _Look(
    "class:predictor.prediction",
    "bg:#00875f #ffffff class:predictor.prediction.chosen",
    "#808080 class:predictor.prediction.aside",
)


class Row:
    def __init__(self) -> None:
        self.width = 80  # as last drawn

    def fit(self, suggestions: Sequence[Suggestion], composing: bool) -> int:
        sizes = [fragment_list_width(self._item(1, s, False, composing)) for s in suggestions]
        return sum(used <= self.width - _ARROWS for used in accumulate(sizes))

    def fragments(self, update: Update) -> StyleAndTextTuples:
        row: StyleAndTextTuples = []
        for at, suggestion in enumerate(update.candidates):
            row += self._item(at + 1, suggestion, at == update.highlight, bool(update.preedit))
        if update.preedit and (update.has_previous or update.has_next):
            back, on = "‹" if update.has_previous else " ", "›" if update.has_next else " "
            row.append((_CANDIDATES.aside, f"{back}{on} "))
        return row

    def _item(
        self, number: int, suggestion: Suggestion, chosen: bool, composing: bool
    ) -> StyleAndTextTuples:
        look = _CANDIDATES if composing else _PREDICTIONS
        style, aside = (look.chosen, look.chosen) if chosen else (look.item, look.aside)
        label, note = f" {number} ", " " if composing else f" {percent(suggestion.prob)} "
        text = printable(suggestion.text) if suggestion.text != " " else "␣"
        room = self.width - _ARROWS - len(label + note)
        return [(aside, label), (style, clipped(text, room)), (aside, note)]
