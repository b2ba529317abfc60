"""One field's latest commits, which may yet turn out to be secret or unwanted."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from ..text.commit import CONTEXT, Commit
from .facts import MASK
from .learner import Learner, Receipt
from .privacy import is_garbled, without_foreign_words, without_secrets

_LENGTH = 100  # commits; more than the words of a long sentence
_LEAD = 8  # characters before a commit that tell it from another with the same text
_AHEAD = 200  # characters after the cursor that may show a commit to be secret


@dataclass(slots=True, eq=False)
class _Entry:
    lead: str
    text: str
    masked: Commit  # as it was learned
    learner: Learner
    receipt: Receipt
    kept: bool = False  # whether it stays learned even if it is deleted


class Journal:
    """Commits are found again by their text, so no front end has to track their offsets."""

    def __init__(self) -> None:
        self._entries: deque[_Entry] = deque(maxlen=_LENGTH)

    def __bool__(self) -> bool:
        return bool(self._entries)

    def learn(self, learner: Learner, commit: Commit, after: str = "") -> None:
        before = commit.before[-CONTEXT:]
        start, end = len(before), len(before) + len(commit.text)
        text = before + commit.text + _rest_of_line(after)
        masked = without_secrets(text)
        self._mask(text, masked, start, end)
        masked = without_foreign_words(masked[:end], start - commit.own)
        if commit.is_private or (commit.reading is not None and is_garbled(text, start, end)):
            masked = masked[:start] + MASK * len(commit.text)
        safe = replace(commit, text=masked[start:], before=masked[:start])
        if self._entries and self._entries[-1].masked.picked:
            self._entries[-1].kept = True  # whoever goes on writing meant the pick
        lead = before[-_LEAD:].rpartition("\n")[2]
        self._entries.append(_Entry(lead, commit.text, safe, learner, learner.learn(safe)))

    def review(self, before: str, after: str = "") -> None:
        """Take back what this text shows to be part of a secret: ann, once it is ann@example."""
        if self._entries:
            cursor = len(before := before[-CONTEXT:])
            text = before + _rest_of_line(after)
            self._mask(text, without_secrets(text), cursor, cursor)

    def deleted(self, old: str, new: str, even_kept: bool = False) -> bool:
        """Take back the commits that an edit removed. Gives whether there were any."""
        remaining = {entry for entry, _ in self._located(new, len(new))}
        located = self._located(old[-CONTEXT:], CONTEXT)
        gone = [e for e, _ in located if e not in remaining and (even_kept or not e.kept)]
        for entry in gone:
            self._take_back(entry)
            self._entries.remove(entry)
        return bool(gone)

    def keep(self) -> None:
        """The text was sent or saved, so deleting it no longer means that it was a mistake."""
        for entry in self._entries:
            entry.kept = True

    def clear(self) -> None:
        self._entries.clear()

    def undo(self) -> None:
        if self._entries:
            self._entries.pop().receipt.undo()

    def _mask(self, text: str, masked: str, stop: int, cursor: int) -> None:
        """Learn again, without its secrets, each commit in which `masked` hides something new."""
        located = dict(self._located(text, stop, str.rstrip))  # the space may have moved
        if rest := text[cursor:]:  # an insertion parts the commits behind it from their leads
            for entry in self._entries:
                if entry not in located and (at := _find_word(rest, entry.text.strip())) >= 0:
                    located[entry] = cursor + at - len(entry.text) + len(entry.text.lstrip())
        for entry, start in located.items():
            end = start + len(entry.text.rstrip())
            garbled = entry.masked.reading is not None and is_garbled(text, start, end)
            now = MASK * (end - start) if garbled else masked[start:end]
            pairs = zip_longest(entry.masked.text, now)
            both = "".join([MASK if new == MASK else old for old, new in pairs])
            if both != entry.masked.text:
                self._take_back(entry)
                entry.masked = replace(entry.masked, text=both)
                entry.receipt = entry.learner.learn(entry.masked)

    def _take_back(self, entry: _Entry) -> None:
        """The next two words had it as their context."""
        entry.receipt.undo()
        at = self._entries.index(entry)
        for later in islice(self._entries, at + 1, at + 3):
            if later.masked.reading is None:
                later.receipt.undo_context()
                later.masked = replace(later.masked, before=f"{MASK} ")

    def _located(
        self, text: str, stop: int, trim: Callable[[str], str] = str
    ) -> Iterator[tuple[_Entry, int]]:
        """Each commit that still stands before `stop`, and where it starts; the latest first."""
        for entry in reversed(self._entries):
            if (at := text.rfind(entry.lead + trim(entry.text), 0, stop)) >= 0:
                yield entry, (stop := at + len(entry.lead))


def _rest_of_line(after: str) -> str:
    return after[:_AHEAD].partition("\n")[0]


def _find_word(text: str, word: str) -> int:
    found = word in text and re.search(f"(?<![a-zA-Z]){re.escape(word)}(?![a-zA-Z])", text)
    return found.start() if found else -1
