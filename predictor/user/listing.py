"""What a person would call their words, shortcuts and blocks, out of the store's facts."""

from collections.abc import Callable
from dataclasses import dataclass

from .facts import ADDED_USES, PICK, SHORTCUT, TERM, WORD, tokens_of
from .store.tables import Store

KINDS = ("added", "shortcut", "blocked", "learned", "imported")


@dataclass(frozen=True)
class Entry:
    kind: str  # one of KINDS
    text: str
    keys: str = ""  # the reading of hanzi, or what a shortcut is typed as
    uses: float = 0.0  # less what has faded


def list_entries(store: Store, everything: bool, is_common: Callable[[str], bool]) -> list[Entry]:
    """By kind, the most used first. Unless `everything`, only learned words that stand out."""
    entries = {(text, ""): Entry("blocked", text) for text in store.blocked()}
    blocked = {tokens_of(text) for text, _ in entries}
    shortcuts = [Entry("shortcut", fact.text, fact.detail) for fact, _ in store.facts(SHORTCUT)]
    for topic in (PICK, TERM, WORD):
        for (_, detail, text), (uses, pinned) in store.facts(topic):
            keys = "" if topic == WORD else detail.replace("'", " ").strip()
            kind = "added" if pinned >= ADDED_USES else "imported" if pinned else "learned"
            stands_out = pinned or topic == PICK or (topic == WORD and not is_common(text))
            if (everything or stands_out) and not (blocked and tokens_of(text) in blocked):
                entries.setdefault((text, keys), Entry(kind, text, keys, round(uses, 2)))
    return sorted(
        [*entries.values(), *shortcuts],
        key=lambda e: (KINDS.index(e.kind), -e.uses, e.keys, e.text),
    )
