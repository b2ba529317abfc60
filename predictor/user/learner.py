"""Learning a commit, with a receipt that takes back that commit alone."""

import os
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..text.commit import Commit
from ..text.units import spelling
from .counting import FactCounter
from .facts import WORD, Fact, context_of, find, spellings_in, total_fact
from .forgetting import Forgotten

if TYPE_CHECKING:
    from .store.history import History

_TYPINGS_TO_STORE = 3  # an unknown word may be a password, until it has been typed so often


@dataclass(slots=True)
class Receipt:
    history: "History"
    stored: dict[Fact, float]
    held: dict[Fact, float]  # in memory only
    forgotten: Forgotten
    revived: set[str]  # the forgotten texts that the commit wrote again
    process: int | None = field(default_factory=os.getpid)

    def undo(self) -> None:
        """It acts once, and not in a forked child, which would take the same uses back again."""
        if self.process == os.getpid():
            self.process = None
            self.history.learn(self.stored, self.held, -1)
            self.forgotten.add(self.revived)

    def undo_context(self) -> None:
        """Take back only what the commit says about the words before it."""
        if self.process == os.getpid():
            stored, held = (
                {fact: facts.pop(fact) for fact in [*filter(context_of, facts)]}
                for facts in (self.stored, self.held)
            )
            self.history.learn(stored, held, -1)


class Learner:
    def __init__(self, counter: FactCounter, history: "History", forgotten: Forgotten) -> None:
        self._counter, self._history, self._forgotten = counter, history, forgotten

    def learn(self, commit: Commit) -> Receipt:
        """The commit's secrets must be masked already, which a `Journal` does."""
        revived = self._forgotten.within(commit.text)
        self._forgotten.remove(revived)
        words = Counter(filter(self._is_wanted, self._counter.word_facts(commit)))
        unproven, proven = self._unknown_words(words, commit.picked)
        stored: dict[Fact, float] = dict(Counter(self._counter.hanzi_facts(commit)))
        held: dict[Fact, float] = {}
        for fact, times in words.items():
            (stored if unproven.isdisjoint(spellings_in(fact)) else held)[fact] = times
        for fact, times in Counter(self._counter.letter_facts(commit)).items():
            earlier = self._history.held(fact.topic, fact.detail).get(fact, 0)
            is_proven = earlier + times >= _TYPINGS_TO_STORE or self._uses(fact) > earlier
            for each in (fact, total_fact(fact.topic)):  # a total names the letters too
                table = stored if is_proven else held
                table[each] = table.get(each, 0) + times
                if is_proven and earlier:
                    proven[each] = proven.get(each, 0) + earlier
        for fact, uses in proven.items():
            stored[fact], held[fact] = stored.get(fact, 0) + uses, held.get(fact, 0) - uses
        if (picks := self._counter.pick_facts(commit)) and self._counts_as_pick(commit, picks[0]):
            stored |= dict.fromkeys(picks, 1)
        for fact, times in Counter(self._counter.mending_facts(commit)).items():
            stored[fact] = stored.get(fact, 0) + times
        self._history.learn(stored, held)
        return Receipt(self._history, stored, held, self._forgotten, revived)

    def _is_wanted(self, fact: Fact) -> bool:
        """A forgotten word may still stand in the field, and must not come back as context."""
        return not ((context := context_of(fact)) and self._forgotten.hides(total_fact(context)))

    def _unknown_words(
        self, words: Counter[Fact], picked: bool
    ) -> tuple[set[str], dict[Fact, float]]:
        """The spellings that must stay off the disk, as words and as the context of others; and
        the earlier uses of those that may now go there.
        """
        typed: Counter[str] = Counter()
        for fact, times in words.items():
            if fact.topic.startswith(WORD):
                typed[fact.text.casefold()] += times
        named = {keys for fact in words for keys in spellings_in(fact)}
        unproven = set()
        proven: dict[Fact, float] = {}
        # Of a word that is only context, the spelling is all that would be stored.
        for word in typed.keys() | (named - {*map(spelling, typed)}):
            if not (keys := spelling(word))[:1].isalpha() or self._counter.knows(word):
                continue
            topic, is_typed = f"{WORD} {keys[0]}", word in typed
            held = {
                fact: uses
                for fact, uses in self._history.held(topic, keys).items()
                if not is_typed or fact.text.casefold() == word
            }
            uses = sum(
                uses
                for uses, detail, text in find(self._history, topic, keys)
                if (text.casefold() if is_typed else detail) == word
            )
            is_stored = uses > sum(held.values())
            if is_typed and (is_stored or picked or uses + typed[word] >= _TYPINGS_TO_STORE):
                proven |= held
            elif not is_stored:
                unproven.add(keys)
        return unproven, proven

    def _uses(self, fact: Fact) -> float:
        """On disk and in memory together."""
        found = find(self._history, fact.topic, fact.detail)
        return sum(count.uses for count in found if count.text == fact.text)

    def _counts_as_pick(self, commit: Commit, pick: Fact) -> bool:
        """Taking the first candidate says nothing, unless earlier picks compete with it."""
        is_taught = commit.reading is None  # a word that was given to `learn` on its own
        return is_taught or commit.corrected or bool(find(self._history, pick.topic, pick.detail))
