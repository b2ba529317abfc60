"""A numbered row of suggestions, in pages that fit the screen."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from prompt_toolkit.formatted_text import StyleAndTextTuples, fragment_list_width

from ...files.printable import printable
from ...suggestion import Suggestion
from .adapters import percent
from .cells import clipped

PAGE = 9  # one for each digit
_ARROWS = 3  # cells


class Look(NamedTuple):
    """Styles that need no style sheet, and suit light and dark terminals alike."""

    item: str
    chosen: str
    aside: str
    probabilities: bool


CANDIDATES = Look(
    "bg:#e4e4e4 #1c1c1c class:predictor.candidate",
    "bg:#005fd7 #ffffff class:predictor.candidate.chosen",
    "bg:#e4e4e4 #626262 class:predictor.candidate.aside",
    probabilities=False,
)
PREDICTIONS = Look(
    "class:predictor.prediction",
    "bg:#00875f #ffffff class:predictor.prediction.chosen",
    "#808080 class:predictor.prediction.aside",
    probabilities=True,
)


@dataclass
class Menu:
    """Fetches only as many suggestions as the page with the highlight needs."""

    fetch: Callable[[int], list[Suggestion]]
    look: Look
    highlight: int = 0
    _fetched: list[Suggestion] = field(default_factory=list)
    _asked: int = 0
    _dropped: set[str] = field(default_factory=set)

    @property
    def entries(self) -> list[tuple[int, Suggestion]]:
        """What is on offer, each with its place among the fetched."""
        if (wanted := self.highlight + len(self._dropped) + PAGE + 1) > self._asked:
            self._fetched, self._asked = self.fetch(wanted), wanted
        return [entry for entry in enumerate(self._fetched) if entry[1].text not in self._dropped]

    @property
    def chosen(self) -> Suggestion | None:
        entries = self.entries
        return entries[self.highlight][1] if entries else None

    def move_to(self, index: int) -> None:
        self.highlight = max(0, min(index, len(self.entries) - 1))

    def drop(self, text: str) -> None:
        self._dropped.add(text)
        self.move_to(self.highlight)

    def page(self, width: int) -> range:
        start = used = 0
        entries = self.entries
        for at, (_, suggestion) in enumerate(entries):
            cells = fragment_list_width(self._item(1, suggestion, False, width))
            if at > start and (at - start == PAGE or used + cells > width - _ARROWS):
                if at > self.highlight:
                    return range(start, at)
                start, used = at, 0
            used += cells
        return range(start, len(entries))

    def turn(self, forward: bool, width: int) -> None:
        page = self.page(width)
        if not forward:
            self.move_to(page.start - 1)
            self.move_to(self.page(width).start)
        elif page.stop < len(self.entries):
            self.move_to(page.stop)

    def point_at(self, number: int, width: int) -> bool:
        """Highlight what the page shows under a number, if it shows anything."""
        page = self.page(width)
        if shown := 1 <= number <= len(page):
            self.move_to(page[number - 1])
        return shown

    def fragments(self, width: int) -> StyleAndTextTuples:
        page, entries = self.page(width), self.entries
        row: StyleAndTextTuples = []
        for number, at in enumerate(page, 1):
            row += self._item(number, entries[at][1], at == self.highlight, width)
        if self.look is CANDIDATES and len(page) < len(entries):
            back, on = "‹" if page.start else " ", "›" if page.stop < len(entries) else " "
            row.append((self.look.aside, f"{back}{on} "))
        return row

    def _item(
        self, number: int, suggestion: Suggestion, chosen: bool, width: int
    ) -> StyleAndTextTuples:
        look = self.look
        style, aside = (look.chosen, look.chosen) if chosen else (look.item, look.aside)
        label, note = f" {number} ", f" {percent(suggestion.prob)} " if look.probabilities else " "
        text = printable(suggestion.text) if suggestion.text != " " else "␣"
        room = width - _ARROWS - len(label + note)
        return [(aside, label), (style, clipped(text, room)), (aside, note)]
