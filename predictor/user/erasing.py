"""Finds all that a text left in the store, which keeps no record of where a fact came from."""

from collections import Counter
from typing import TYPE_CHECKING

from .facts import (
    AFTER,
    PICK,
    SHORTCUT,
    TERM,
    TOTAL,
    Fact,
    holds,
    is_exactly,
    mentions,
    tokens_of,
    total_fact,
    wording,
)

if TYPE_CHECKING:
    from .store.tables import Store

Tokens = tuple[str, ...]


def erase(store: "Store", text: str, facts: Counter[Fact]) -> None:
    """Delete what mentions the text, and take its uses back from its pieces and its overlaps.

    `facts` has the text's own facts. What the user added stays, unless it is exactly the text.
    """
    if not (tokens := tokens_of(text)):
        return
    known = dict(store.containing({tokens[0], tokens[-1]})) | dict(store.look_up(facts))
    uses = {fact: fading for fact, (fading, _) in known.items()}
    forms = {text, *(fact.text for fact in known if fact.text.lower() == f"{text.lower()}'s")}
    doomed = {
        fact
        for fact, (_, pinned) in known.items()
        if any(mentions(fact, form) for form in forms) and (not pinned or is_exactly(fact, tokens))
    }
    taken = _shares(tokens, facts, uses) | {fact: uses[fact] for fact in doomed}
    change: dict[Fact, float] = {}
    for fact, share in taken.items():
        if fact.topic != TOTAL and share:
            change[fact] = -share
            if _kind(fact) != PICK:
                total = total_fact(fact.topic if _kind(fact) == AFTER else _kind(fact))
                change[total] = change.get(total, 0) - share
    change.pop(total_fact(TERM), None)  # it counts words, of which terms are overlapping runs
    store.add(change)
    store.delete(doomed)


def _shares(tokens: Tokens, facts: Counter[Fact], uses: dict[Fact, float]) -> dict[Fact, float]:
    """How many of each fact's uses came from the text, though it holds only a part of it."""
    pieces: Counter[tuple[str, Tokens]] = Counter()
    for fact, times in facts.items():
        if fact.topic != TOTAL and holds(tokens, wording(fact)):
            pieces[_kind(fact), wording(fact)] += times
    runs: dict[Tokens, float] = {}
    for fact, weight in uses.items():
        if _kind(fact) == AFTER:
            runs[wording(fact)] = runs.get(wording(fact), 0) + weight
    # The text was written at most as often as its rarest run of tokens.
    written = min(
        (runs.get(run, 0) / times for (kind, run), times in pieces.items() if kind == AFTER),
        default=0,
    )
    before = {run[0]: n for run, n in runs.items() if run[1:] == tokens[:2]}
    behind = {run[-1]: n for run, n in runs.items() if run[:-1] == tokens[-2:]}

    def share(fact: Fact) -> float:
        words = wording(fact)
        if times := pieces[_kind(fact), words]:
            return written * times
        overlaps = [0.0]
        for cut in range(1, len(words)):
            if words[:cut] == tokens[-cut:]:
                overlaps.append(behind.get(words[cut], 0))
            if words[-cut:] == tokens[:cut]:
                overlaps.append(before.get(words[-cut - 1], 0))
        return min(written, max(overlaps))

    counted = [fact for fact in uses if _kind(fact) not in (PICK, SHORTCUT, TOTAL)]
    return {fact: min(uses[fact], share(fact)) for fact in counted} if written else {}


def _kind(fact: Fact) -> str:
    return fact.topic.partition(" ")[0]
