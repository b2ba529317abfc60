"""The text around the cursor, which of it the user wrote, and the learning from that."""

import re
from dataclasses import replace
from typing import Literal

from ..predictor import Predictor
from ..text.commit import CONTEXT, Commit
from ..text.edits import difference
from ..text.hanzi import CLAUSE_ENDS, UNSPACED
from ..user.document import AFTER_CURSOR, BEFORE_CURSOR, Document
from ..user.journal import Journal

Learning = Literal["all", "picks", "nothing"]

_ANCHOR = 64  # characters by which one text is found in another
_LAST_WORD = re.compile(rf"[^\s{UNSPACED}]+\Z")
_BEGUN = re.compile(rf"[^\W\d_{UNSPACED}]+\Z")
_find_letter = re.compile(r"[^\W\d_]").search


class Field:
    def __init__(self) -> None:
        self.before = self.after = ""
        self.journal = Journal()
        self.learning: Learning = "all"
        self.own = 0  # characters before the cursor that the user wrote here
        self._unlearned = 0  # those of them that were typed since the last commit
        self._typed_with: Predictor | None = None
        self._sent = ""  # the last line of the previous message, which may mention a password
        self._documents: dict[Predictor, Document] = {}
        self._erased, self._written = 0, ""  # what the front end has yet to do

    def document(self, predictor: Predictor) -> Document:
        """The text without the word being typed, so that it is not counted again at each key."""
        begun = _BEGUN.search(self.before[-_ANCHOR:])
        before = self.before[: -len(begun[0])] if begun else self.before
        if (document := self._documents.get(predictor)) is None:
            document = self._documents[predictor] = predictor.document(before)
        if document.text != (text := before + self.after):
            edit = difference(document.text, text, len(before))
            document.edit(edit.start, edit.end, edit.inserted)
            document.edit(len(before), len(before), "")  # centres its window on the cursor
        return document

    def type(self, text: str, predictor: Predictor) -> None:
        """Typed text is learned a word at a time, when white space or a clause's end follows it."""
        if predictor is not self._typed_with:
            self.learn_typed()
        self._typed_with = predictor
        self._write(text)
        self._unlearned += len(text)
        if text[-1].isspace() or text[-1] in CLAUSE_ENDS:
            self.learn_typed()
        elif not _goes_on_spelling(self.before, len(text)):
            self.journal.review(self.before, self.after)

    def commit(self, commit: Commit, predictor: Predictor | None) -> None:
        """Without a predictor, it is written but not learned."""
        self.learn_typed()
        self._write(commit.text)
        if predictor and self.learning != "nothing":
            self._learn(commit, predictor)

    def erase(self, count: int) -> None:
        self._erased += max(0, count - len(self._written))
        self._written = self._written[: max(0, len(self._written) - count)]
        self._shorten(count)

    def retract(self, count: int) -> None:
        """Erase text that the keys never meant, and unlearn all of it."""
        self.journal.deleted(self.before, self.before[: len(self.before) - count], even_kept=True)
        self.erase(count)

    def take_edit(self) -> tuple[int, str]:
        """How many characters the front end must delete, and what it must insert."""
        edit, self._erased, self._written = (self._erased, self._written), 0, ""
        return edit

    def learn_typed(self) -> None:
        typed, self._unlearned = self.before[len(self.before) - self._unlearned :], 0
        if self._typed_with and self.learning == "all" and _find_letter(typed):
            self._learn(Commit(typed), self._typed_with)
        elif typed:
            self.journal.review(self.before, self.after)

    def holds(self, before: str, after: str | None) -> bool:
        if after is None:  # such a front end may give just the last few characters
            return self.before.endswith(before[-CONTEXT:]) and bool(before or not self.before)
        return after[:AFTER_CURSOR] == self.after and before[-CONTEXT:] == self.before[-CONTEXT:]

    def follow(self, before: str, after: str | None) -> bool:
        """Catch up with the front end. Gives whether it edited, and did not just move."""
        old = self.before
        erased, inserted = _excess(old, before), _excess(before, old)
        edited = after is not None and after[:AFTER_CURSOR] == self.after
        if edited and erased:
            self._shorten(erased)
        else:
            if not 0 < erased <= self._unlearned:  # else the cursor is back in an unfinished word
                self.learn_typed()
            # An editor may strip the spaces at the end of a line, which deletes no word.
            if edited and not inserted and _last_words(old) != _last_words(before):
                self.journal.deleted(old, before)
            self.before = (old + before[-inserted:] if inserted else before)[-2 * BEFORE_CURSOR :]
            self.after, self.own, self._unlearned = (after or "")[:AFTER_CURSOR], 0, 0
            if not (inserted and _goes_on_spelling(before, inserted)):
                self.journal.review(before, self.after)
        if not before and old.strip():
            self._sent = old[-CONTEXT:].rstrip().rpartition("\n")[2] + "\n"
        return edited

    def finish(self) -> None:
        if not self.after[:1].isalnum():
            self.learn_typed()
        self.journal.keep()

    def _write(self, text: str) -> None:
        self._written += text
        self.before += text
        self.own += len(text)
        if len(self.before) > 2 * BEFORE_CURSOR:
            self.before = self.before[-BEFORE_CURSOR:]
            self._unlearned = min(self._unlearned, BEFORE_CURSOR)

    def _shorten(self, count: int) -> None:
        old, self.before = self.before, self.before[: max(0, len(self.before) - count)]
        reopened = count > self._unlearned and self.journal.deleted(old, self.before)
        self.own, self._unlearned = max(0, self.own - count), max(0, self._unlearned - count)
        if reopened and (word := _LAST_WORD.search(self.before[-_ANCHOR:])):
            self._unlearned = min(self.own, len(word[0]))  # it is learned anew, once corrected

    def _learn(self, commit: Commit, predictor: Predictor) -> None:
        """The commit ends at the cursor."""
        if learner := predictor.profile.learner:
            length = len(commit.text)
            before = self._sent + self.before[-length - CONTEXT : -length]
            own = self.own - length if self.learning == "all" else 0  # is stored as context
            commit = replace(commit, before=before, own=own)
            self.journal.learn(learner, commit, self.after)


def _goes_on_spelling(text: str, added: int) -> bool:
    """More letters cannot make a word look secret, so nothing needs another look."""
    return text[-added - 1 :].lstrip().isalpha()


def _last_words(text: str) -> list[str]:
    return text[-CONTEXT:].split()[-3:]


def _excess(text: str, start: str) -> int:
    """How many characters `text` has after `start`, or 0 if it does not go on from that.

    Either may have been cut off at its beginning, so only the end of `start` is looked for.
    """
    anchor = start[-_ANCHOR:]
    at = text.rfind(anchor) if len(start) > _ANCHOR else 0 if text.startswith(start) else -1
    return len(text) - at - len(anchor) if at >= 0 else 0
