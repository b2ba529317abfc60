"""Suggestions in pages, with a highlight."""

from collections.abc import Callable, Sequence

from ..suggestion import Suggestion

# How many of some suggestions a front end has room for, given whether they are pinyin candidates.
Fit = Callable[[Sequence[Suggestion], bool], int]


class Menu:
    """Fetches only as many suggestions as the page with the highlight needs."""

    def __init__(
        self, fetch: Callable[[int], list[Suggestion]], size: int, fit: Fit | None, composing: bool
    ) -> None:
        self._fetch, self._size, self._fit, self._composing = fetch, size, fit, composing
        self.was_browsed = False  # whether the highlight was moved, or the page turned
        self._dropped: set[str] = set()
        self._asked = self._size + 1  # one more than a page shows whether there is another
        self.entries = fetch(self._asked)
        self.highlight = 0

    @property
    def chosen(self) -> Suggestion | None:
        return self.entries[self.highlight] if self.entries else None

    def page(self) -> range:
        start = 0
        while start < len(self.entries):
            shown = self.entries[start : start + self._size]
            room = max(1, self._fit(shown, self._composing)) if self._fit else len(shown)
            stop = start + min(room, len(shown))
            if self.highlight < stop:
                return range(start, stop)
            start = stop
        return range(0)

    def move_to(self, index: int) -> None:
        self.was_browsed = True
        if (wanted := index + len(self._dropped) + self._size + 1) > self._asked:
            self._asked = wanted
            self.entries = [s for s in self._fetch(wanted) if s.text not in self._dropped]
        self.highlight = max(0, min(index, len(self.entries) - 1))

    def move(self, offset: int) -> None:
        self.move_to(self.highlight + offset)

    def cycle(self) -> None:
        self.move_to((self.highlight + 1) % len(self.entries))

    def next_page(self) -> None:
        if (stop := self.page().stop) < len(self.entries):
            self.move_to(stop)

    def previous_page(self) -> None:
        self.move_to(self.page().start - 1)
        self.move_to(self.page().start)

    def drop(self, text: str) -> None:
        self._dropped.add(text)
        self._asked = 0
        self.move_to(self.highlight)
