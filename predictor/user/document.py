"""The text being edited, as a short-lived model that exists only in memory."""

import re
from collections import Counter
from collections.abc import Sequence

from ..errors import PredictorError
from ..text.commit import Commit
from .counting import FactCounter
from .facts import Count, Fact, FactTable, Query, heaviest

BEFORE_CURSOR, AFTER_CURSOR = 16_384, 4_096  # characters around the last edit that count
_WINDOW_STEP = 2_048  # the window moves in steps, so that most edits leave its ends alone
_CATCH_UP = 150  # characters read per edit after a jump, so that no key takes long
_OPENING = 6_000  # and at first
_PASTE = 2_000  # and after a paste; later edits read the rest
_CLAUSE = re.compile(r"[^\r\n.!?。！？，；]{1,160}[a-zA-Z]{0,32}")


class Document:
    """Made by `Predictor.document`. Use it from one thread at a time."""

    def __init__(self, text: str, counter: FactCounter) -> None:
        self._text, self._counter = text, counter
        self._focus = len(text)
        self._table = FactTable()
        self._facts: dict[str, Counter[Fact]] = {}
        self._clauses: Counter[str] = Counter()  # those in the table
        self._allowance = _OPENING
        self._stale = True
        self._catch_up()

    @property
    def text(self) -> str:
        return self._text

    def edit(self, start: int, end: int, text: str) -> None:
        """Replace the characters from `start` to `end`."""
        if not 0 <= start <= end <= len(self._text):
            raise PredictorError(
                f"cannot edit {start}..{end} of a document of {len(self._text)} characters; "
                "give offsets in characters, with start <= end"
            )
        self._text = f"{self._text[:start]}{text}{self._text[end:]}"
        self._focus = start + len(text)
        self._allowance = min(self._allowance + len(text), _PASTE)
        self._stale = True

    def is_empty(self) -> bool:
        self._catch_up()
        return not self._table

    def find_all(self, queries: Sequence[Query]) -> Sequence[Sequence[Count]]:
        self._catch_up()
        matching = self._table.matching
        return [heaviest(found) if (found := matching(*query)) else () for query in queries]

    def has(self, topic: str) -> bool:
        self._catch_up()
        return topic in self._table

    def has_longer(self, initials: str, start: str) -> bool:
        self._catch_up()
        return self._table.has_longer(initials)

    def total(self, topic: str) -> float:
        self._catch_up()
        return self._table.total(topic)

    def _catch_up(self) -> None:
        """Bring the table in line with the clauses in the window, the nearest first."""
        if not self._stale:
            return
        anchor = self._focus - self._focus % _WINDOW_STEP
        start, stop = max(0, anchor - BEFORE_CURSOR), anchor + _WINDOW_STEP + AFTER_CURSOR
        clauses = _CLAUSE.findall(self._text, start, stop)
        wanted = Counter(clauses)
        gone = self._clauses.items() - wanted.items()
        if 2 * len(gone) > len(self._clauses) > 64:  # a jump: starting afresh is quicker
            self._table, self._facts, self._clauses, gone = FactTable(), {}, Counter(), set()
        for clause, _ in gone:
            self._set(clause, wanted[clause])
        new = [clause for clause, _ in wanted.items() - self._clauses.items()]
        allowance, self._allowance, self._stale = self._allowance + _CATCH_UP, 0, False
        if sum(map(len, new)) > allowance:
            here = len(_CLAUSE.findall(self._text, start, self._focus))
            distance = {clause: abs(at - here) for at, clause in enumerate(clauses)}
            new.sort(key=lambda clause: (distance[clause], clause))
        for clause in new:
            if allowance <= 0:
                break  # the next edit goes on from here
            allowance -= len(clause)
            self._facts[clause] = self._counter.all_facts(Commit(clause))
            self._set(clause, wanted[clause])

    def _set(self, clause: str, times: int) -> None:
        self._table.add(self._facts[clause], times - self._clauses[clause])
        self._clauses[clause] = times
        if not times:
            del self._clauses[clause], self._facts[clause]
