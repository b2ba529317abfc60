"""Learning, unlearning and blocking: everything that changes what a predictor knows of its user."""

import re
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import PredictorError
from .document import Document
from .erasing import erase
from .facts import MASK, TERM, Fact, Found, Lesson, Memory, holds, mentions, tokens_of
from .store import forking

if TYPE_CHECKING:
    from .store.history import History
    from .store.tables import Store

MAX_ENTRY = 1_000  # characters in a word or phrase to add, forget or block
ADDED_USES = 3.0  # as many as make a pick the first choice
_UNDO_DEPTH = 32
_CONTEXT = 200  # characters before a text that may show it to be secret
_INVALID = re.compile("[\0\ud800-\udfff]")

Study = Callable[[str, str], Lesson]  # from a text, and the text before it


@dataclass(slots=True)
class _Learned:
    text: str
    safe_text: str
    study: Study
    lesson: Lesson
    revived: frozenset[str]  # forgotten words that it wrote again


class Teacher:
    """Without a file it learns nothing, and forgets and blocks only for as long as it lives."""

    def __init__(self, path: Path | None, study: Study) -> None:
        self.history: History | None = None
        if path is not None:
            from .store import history

            self.history = history.History(path)
        self._study = study
        self._lock = threading.RLock()  # for changing the next group; queries never take it
        self._recent: deque[_Learned] = deque(maxlen=_UNDO_DEPTH)
        self._forgotten: frozenset[str] = frozenset()  # overrules documents, which still hold it
        self._blocked: frozenset[str] = frozenset()  # those not known to be in the store
        self._added = 0
        self._chores: list[threading.Thread] = []
        forking.watch(self)

    @property
    def blocked(self) -> frozenset[str]:
        pending = self._blocked  # first, as a word leaves this only once it is in the store
        stored = self.history.blocked if self.history else frozenset()
        return stored | pending if pending else stored

    def edition(self) -> object:
        """Changes whenever a word is blocked, forgotten or added."""
        return self.blocked, self._forgotten, self._added

    def memories(self, document: Document | None) -> tuple[Memory | None, Memory | None]:
        """The history and the document, as the rankings should see them now."""
        if self.history:
            self.history.refresh()
        history, forgotten = self.history, self._forgotten
        if not forgotten:
            return history, document
        return (
            history and _Without(history, forgotten, mentions),
            document and _Without(document, forgotten, _leads_to),
        )

    def document(self, text: str) -> Document:
        return Document(text, lambda clause: self._study(clause, ""))

    def learn(self, text: str, context: str, study: Study, converted: bool = True) -> None:
        """Learn a text that was `converted` from pinyin keys, or else written as it stands."""
        if not self.history:
            return
        from .privacy import is_garbled, without_secrets  # its patterns take a while to compile

        before = context[-_CONTEXT:]
        safe = without_secrets(before + text)
        safe_before, safe_text = safe[: len(before)], safe[len(before) :]
        if converted and is_garbled(text):
            safe_text = MASK * len(text)
        lesson = study(safe_text, safe_before)
        with self._lock:
            if MASK in safe_before:
                self._reconsider(self.history, before, safe_before)
            self.history.learn(lesson)
            revived = frozenset(w for w in self._forgotten if holds(tokens_of(text), tokens_of(w)))
            self._forgotten -= revived
            self._recent.append(_Learned(text, safe_text, study, lesson, revived))

    def undo(self) -> None:
        with self._lock:
            if self.history and self._recent:
                last = self._recent.pop()
                self.history.learn(last.lesson, -1)
                self._forgotten |= last.revived

    def pin(self, facts: list[Fact], text: str) -> None:
        self.keeping().edit(lambda store: store.merge((f, (0.0, ADDED_USES)) for f in facts))
        self._added += 1
        self.unblock(text)

    def forget(self, text: str, block: bool, wait: bool) -> None:
        from .privacy import without_secrets

        text = check_entry(text)
        with self._lock:
            self._forgotten |= {text}
            self._blocked |= {text} if block else set()
            self._recent.clear()

        def change(store: "Store") -> None:
            erase(store, text, self._study(without_secrets(text), ""), spare_added=block)
            if block:
                store.block(text)

        def carry_out(history: "History") -> None:
            history.edit(change, scrub=True)
            if block:
                with self._lock:  # from now on the store says it, to every process alike
                    self._blocked -= {text}
                    self._forgotten -= {text}
            elif history.set_aside_files():
                warnings.warn(
                    "a damaged store that was set aside may still hold the text; "
                    "delete that file, or run `predictor user clear`",
                    stacklevel=1,
                )

        if (history := self.history) and wait:
            carry_out(history)
        elif history:
            self._in_background(lambda: carry_out(history))

    def unblock(self, text: str) -> None:
        tokens = tokens_of(check_entry(text))

        def alike(words: Iterable[str]) -> set[str]:
            return {word for word in words if tokens_of(word) == tokens}

        def change(store: "Store") -> None:
            for word in alike(store.blocked()):
                store.unblock(word)

        if self.history:
            self.keeping().edit(change)
        with self._lock:
            self._blocked -= alike(self._blocked)
            self._forgotten -= alike(self._forgotten)

    def clear(self) -> None:
        if self.history:
            self.keeping().clear()
        with self._lock:
            self._recent.clear()
            self._blocked = self._forgotten = frozenset()

    def welcome_back(self) -> None:
        """After an import, which may hold what was forgotten."""
        with self._lock:
            self._forgotten = frozenset()

    def keeping(self) -> "History":
        """The history, once what was left to the background is done."""
        if not self.history:
            raise PredictorError("this predictor keeps nothing; load it with user=PATH")
        for chore in self._chores:
            chore.join()
        return self.history

    def close(self) -> None:
        if self.history:
            self.keeping().close()

    def before_fork(self) -> None:
        pass

    def after_fork(self, in_child: bool) -> None:
        if in_child:
            self._lock = threading.RLock()  # another of the parent's threads may have held it
            self._recent.clear()  # or both processes could take back the same lesson
            self._chores = []

    def _reconsider(self, history: "History", before: str, safe_before: str) -> None:
        """The start of a secret looks like a word, and may have been learned as one."""
        stop = len(before)
        for earlier in reversed(self._recent):
            if (stop := before.rfind(earlier.text, 0, stop)) < 0:
                return
            safe_text = safe_before[stop : stop + len(earlier.text)]
            if safe_text.count(MASK) > earlier.safe_text.count(MASK):
                history.learn(earlier.lesson, -1, wipe=True)
                earlier.safe_text = safe_text
                earlier.lesson = earlier.study(safe_text, safe_before[:stop])
                history.learn(earlier.lesson)

    def _in_background(self, work: Callable[[], None]) -> None:
        def work_or_warn() -> None:
            try:
                work()
            except PredictorError as error:
                warnings.warn(str(error), stacklevel=1)

        chore = threading.Thread(target=work_or_warn)
        with self._lock:
            chore.start()
            self._chores = [*filter(threading.Thread.is_alive, self._chores), chore]


def check_entry(text: str) -> str:
    text = text.strip()
    if not 0 < len(text) <= MAX_ENTRY or _INVALID.search(text):
        raise PredictorError(f"give a word or phrase of 1 to {MAX_ENTRY:,} valid characters")
    return text


def _leads_to(fact: Fact, text: str) -> bool:
    """A document keeps a forgotten name's characters, from which the decoder could build it."""
    is_piece = fact.topic.startswith(TERM) and fact.text in text
    return is_piece or mentions(fact, text)


class _Without:
    def __init__(
        self, memory: Memory, forgotten: frozenset[str], hides: Callable[[Fact, str], bool]
    ) -> None:
        self._memory, self._forgotten, self._hides = memory, forgotten, hides
        self.total = memory.total

    def find(self, topic: str, start: str) -> Found:
        return [
            (weight, detail, text)
            for weight, detail, text in self._memory.find(topic, start)
            if not any(self._hides(Fact(topic, detail, text), word) for word in self._forgotten)
        ]
