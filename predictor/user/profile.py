"""What one predictor knows of its user, and how to add, forget and block."""

import threading
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import PredictorError
from ..text.commit import Commit
from ..text.filters import WordList, blocked_list
from .cache import CacheModel
from .counting import FactCounter
from .document import Document
from .erasing import erase
from .facts import ADDED_USES, Fact, check_entry, mentions, tokens_of
from .forgetting import Forgotten
from .store import forking

if TYPE_CHECKING:
    from .learner import Learner
    from .store.history import History
    from .store.tables import Store


class Profile:
    """Without a file it learns nothing, and forgets and blocks only for as long as it lives."""

    def __init__(self, path: Path | None, counter: FactCounter) -> None:
        self._counter = counter
        self._forgotten = Forgotten()  # hidden in documents
        self._erasing = Forgotten()  # hidden in the history, until they are erased from the store
        self._blocking: frozenset[str] = frozenset()  # blocked, but perhaps not yet in the store
        self._changes = 0
        self._lock = threading.RLock()  # for changing the above; queries never take it
        self._erasers: list[threading.Thread] = []
        self._history: History | None = None
        self.learner: Learner | None = None
        if path is not None:
            # SQLite and the patterns of secrets take a while to load.
            from . import journal, learner
            from .store import history

            self._history = history.History(path)
            self.learner = learner.Learner(counter, self._history, self._forgotten)
            self._journal = journal.Journal()  # of the commits that belong to no `InputContext`
        forking.watch(self)

    @property
    def blocked(self) -> WordList:
        pending = self._blocking  # first, as a word leaves this only once it is in the store
        stored = self._history.blocked if self._history else frozenset()
        return blocked_list(stored | pending if stored and pending else stored or pending)

    def version(self) -> object:
        """Changes whenever a word is blocked, forgotten or added."""
        return self._changes, self._history and self._history.blocked

    def cache(self, document: Document | None) -> CacheModel | None:
        history = self._history
        if history:
            history.refresh()
        elif document is None or document.is_empty():
            return None
        return CacheModel(
            history and self._erasing.filtered(history),
            document and self._forgotten.filtered(document),
        )

    def learn(self, commit: Commit) -> None:
        if self.learner:
            with self._lock:
                self._journal.learn(self.learner, commit)

    def undo(self) -> None:
        if self.learner:
            with self._lock:
                self._journal.undo()

    def add(self, facts: list[Fact]) -> None:
        self.history().edit(lambda store: store.merge((f, (0.0, ADDED_USES)) for f in facts))
        self.unblock(facts[0].text)

    def forget(self, text: str, block: bool, wait: bool) -> None:
        text = check_entry(text)
        with self._lock:
            self._forgotten.add([text])
            self._erasing.add([text])
            self._blocking |= {text} if block else set()
            if self.learner:
                self._journal.clear()
            self._changes += 1
        if self._history and wait:
            self._erase(self._history, text, block)
        elif self._history:
            eraser = threading.Thread(target=self._erase_or_warn, args=(self._history, text, block))
            with self._lock:
                eraser.start()
                self._erasers = [*filter(threading.Thread.is_alive, self._erasers), eraser]

    def unblock(self, text: str) -> None:
        tokens = tokens_of(check_entry(text))

        def alike(words: Iterable[str]) -> set[str]:
            return {word for word in words if tokens_of(word) == tokens}

        if self._history:
            self.history().edit(lambda store: [*map(store.unblock, alike(store.blocked()))])
        with self._lock:
            self._blocking -= alike(self._blocking)
            for hidden in (self._forgotten, self._erasing):  # the latter, if erasing failed
                hidden.remove(alike(hidden.within(text)))
            self._changes += 1

    def clear(self) -> None:
        if self._history:
            self.history().clear()
            self._journal.clear()
        with self._lock:
            self._blocking = frozenset()
            self.reveal_forgotten()

    def reveal_forgotten(self) -> None:
        """Stop hiding forgotten texts: an import may have brought them back on purpose."""
        self._forgotten.clear()
        self._erasing.clear()
        self._changes += 1

    def history(self) -> "History":
        """Waits for every `forget` that is running in the background."""
        if not self._history:
            raise PredictorError("this predictor keeps nothing; load it with user=PATH")
        for eraser in self._erasers:
            eraser.join()
        return self._history

    def close(self) -> None:
        if self._history:
            self.history().close()

    def before_fork(self) -> None:
        pass

    def after_fork(self, in_child: bool) -> None:
        if in_child:
            self._lock = threading.RLock()  # another of the parent's threads may have held it
            self._erasers = []

    def _erase(self, history: "History", text: str, block: bool) -> None:
        def change(store: "Store") -> None:
            erase(store, text, self._counter.all_facts(Commit(text)))
            if block:
                store.block(text)

        history.release(lambda fact: self._erasing.hides(fact) or mentions(fact, f"{text}'s"))
        history.edit(change, scrub=True)
        with self._lock:  # the store now records the change, for every process
            self._erasing.remove([text])
            if block:
                self._blocking -= {text}
                self._forgotten.remove([text])
        if not block and history.set_aside_files():
            warnings.warn(
                "a damaged store that was set aside may still hold the text; "
                "delete that file, or run `predictor user clear`",
                stacklevel=1,
            )

    def _erase_or_warn(self, history: "History", text: str, block: bool) -> None:
        try:
            self._erase(history, text, block)
        except PredictorError as error:
            warnings.warn(str(error), stacklevel=1)
