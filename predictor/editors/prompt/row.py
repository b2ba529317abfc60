"""A page of candidates or predictions, as one numbered row."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from prompt_toolkit.formatted_text import StyleAndTextTuples

from ...files.printable import printable
from ...input.captions import captions
from ...input.context import Update
from ...suggestion import Suggestion
from .adapters import percent
from .cells import cells, clipped

_ARROWS = 3  # cells
_MARGINS = 4  # cells around a candidate, with its number
_FOR_OTHERS = 34  # cells that a long first candidate leaves, or a half of a narrow row
_LIKELY = 0.05  # a prediction that is less likely is dimmed
_HINT = " Alt+"  # before the row, when digits are text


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
        room = self.width - _ARROWS - len(_HINT) * composing
        sizes = [cells("".join(parts)) for parts in self._items(suggestions, composing)]
        return sum(used <= room for used in accumulate(sizes))

    def fragments(self, update: Update) -> StyleAndTextTuples:
        composing = bool(update.preedit)
        look = _CANDIDATES if composing else _PREDICTIONS
        row: StyleAndTextTuples = (
            [(look.aside, _HINT)] if composing and not update.digits_pick else []
        )
        for at, (label, text, note) in enumerate(self._items(update.candidates, composing)):
            style, aside = (look.chosen,) * 2 if at == update.highlight else (look.item, look.aside)
            if not composing and at != update.highlight and update.candidates[at].prob < _LIKELY:
                style = f"{aside} class:predictor.prediction.unlikely"
            is_sentence = not (at or update.focus) and text == update.candidates[0].text
            marks = [("underline bold", word) for word in update.doubtful] if is_sentence else []
            row += [(aside, label), *marked(text, style, marks), (aside, note)]
        if composing and (update.has_previous or update.has_next):
            back, on = "‹" if update.has_previous else " ", "›" if update.has_next else " "
            row.append((_CANDIDATES.aside, f"{back}{on} "))
        return row

    def _items(self, page: Sequence[Suggestion], composing: bool) -> list[tuple[str, str, str]]:
        """Each one's label, text and note."""
        texts, items = [suggestion.text for suggestion in page], []
        if composing and texts:
            half = (self.width - _ARROWS - len(_HINT)) // 2 - _MARGINS
            room = max(self.width - _FOR_OTHERS, half, 2)
            texts = captions(page, room * len(texts[0]) // max(cells(texts[0]), 1))
        for number, (text, suggestion) in enumerate(zip(texts, page, strict=True), 1):
            label, note = f" {number} ", " " if composing else f" {percent(suggestion.prob)} "
            room = self.width - _ARROWS - len(label + note)
            items.append((label, clipped(printable(text) if text != " " else "␣", room), note))
        return items


def marked(text: str, style: str, marks: Sequence[tuple[str, range]]) -> StyleAndTextTuples:
    """The text in a style, to which each mark adds its own."""
    if not marks:
        return [(style, text)]
    styles = [" ".join([style, *(s for s, part in marks if at in part)]) for at in range(len(text))]
    runs = groupby(zip(styles, text, strict=True), lambda pair: pair[0])
    return [(added, "".join([character for _, character in run])) for added, run in runs]
