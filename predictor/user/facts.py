"""What is learned: weighted facts, found by a topic and the start of a detail.

| Topic             | Detail        | Text    | Says                                         |
|-------------------|---------------|---------|----------------------------------------------|
| `term lc`         | `li'chong'`   | 李翀    | these hanzi were written, with this reading  |
| `pick lc`         | `li'chong'`   | 李翀    | they were chosen for exactly these keys      |
| `word z`          | `zoe`         | Zoë     | this word was written                        |
| `after thank you` | `zoe`         | Zoë     | it followed these words, or characters       |
| `after z⁀ o⁀`     | `e`           | ë       | it followed these letters within a word      |
| `total`           | another topic |         | how much was counted there                   |
| `form`            | 范晓峰        | 范曉峰  | it was added or picked in these characters   |
| `shortcut`        | `brb`         | a text  | these keys expand to the text                |
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from ..errors import PredictorError
from ..pinyin.decoder import STEM_SYLLABLES
from ..text.hanzi import UNSPACED
from ..text.units import spelling
from ..words.letters import TIE

TERM, PICK, WORD, AFTER, TOTAL, SHORTCUT = "term", "pick", "word", "after", "total", "shortcut"
FORM = "form"
_TOKEN = re.compile(rf"[^\W{UNSPACED}]+|\S")
MASK = "|"  # stands for each secret character, so that the words around do not become neighbours
FOUND_LIMIT = 12
MAX_ENTRY = 1_000  # characters in a word or phrase to add, forget or block
ADDED_USES = 3.0  # as many as make a pick the first choice
_LAST_POSITION = 100  # further down, rounded weights would no longer tell shortcuts apart
_INVALID = re.compile("[\0\ud800-\udfff]")


class Fact(NamedTuple):
    topic: str
    detail: str
    text: str


class Count(NamedTuple):
    uses: float
    detail: str
    text: str


Query = tuple[str, str]  # a topic, and the start of a detail


class Counts(Protocol):
    """What the cache model asks of a document and of the history."""

    def find_all(self, queries: Sequence[Query]) -> Sequence[Sequence[Count]]:
        """For each query, the most used facts that match it, in that order."""

    def has(self, topic: str) -> bool:
        """False only if the topic has no facts."""

    def has_longer(self, initials: str, start: str) -> bool:
        """False only if no term or pick goes on from these `STEM_SYLLABLES` initials with a
        reading that starts so.
        """

    def total(self, topic: str) -> float: ...


def find(counts: Counts, topic: str, start: str) -> Sequence[Count]:
    return counts.find_all([(topic, start)])[0]


def check_entry(text: str) -> str:
    text = text.strip()
    if not 0 < len(text) <= MAX_ENTRY or _INVALID.search(text):
        raise PredictorError(f"give a word or phrase of 1 to {MAX_ENTRY:,} valid characters")
    return text


def shortcut_weight(position: int) -> float:
    """The store keeps a shortcut's position among the candidates, from 1, as its weight."""
    return ADDED_USES / min(position, _LAST_POSITION)


def shortcut_position(weight: float) -> int:
    return round(ADDED_USES / weight)


def reading_fact(kind: str, text: str, reading: Sequence[str]) -> Fact:
    letters = "".join([syllable[0] for syllable in reading])
    return Fact(f"{kind} {letters}", "'".join(reading) + "'", text)


def word_fact(word: str) -> Fact:
    keys = spelling(word)
    return Fact(f"{WORD} {keys[:1]}", keys, word)


def after(context: Sequence[str]) -> str:
    return " ".join([AFTER, *map(spelling, context)])


def total_fact(topic: str) -> Fact:
    return Fact(TOTAL, topic, "")


def sequence_facts(tokens: Sequence[str], first: int = 0) -> list[Fact]:
    """Each token from `first` on, after the one and the two before it."""
    facts = []
    for at in range(max(first, 1), len(tokens)):
        for start in range(max(0, at - 2), at):
            topic = after(tokens[start:at])
            facts += [Fact(topic, spelling(tokens[at]), tokens[at]), total_fact(topic)]
    return facts


@lru_cache(1 << 12)
def tokens_of(text: str) -> tuple[str, ...]:
    """Each hanzi, word and mark, spelled as it is typed."""
    return tuple(_TOKEN.findall(spelling(text)))


def wording(fact: Fact) -> tuple[str, ...]:
    """The tokens that the fact shows to have been written."""
    if fact.topic == FORM:
        return tokens_of(fact.detail)
    return tokens_of(context_of(fact).removeprefix(AFTER)) + tokens_of(fact.text)


def context_of(fact: Fact) -> str:
    """The `after` topic that the fact belongs to or totals, if any."""
    topic = fact.detail if fact.topic == TOTAL else fact.topic
    return topic if topic.startswith(AFTER) else ""


def spellings_in(fact: Fact) -> list[str]:
    """Of a fact about words: each one that it names, its context included."""
    context = context_of(fact).split(" ")[1:]
    return context if fact.topic == TOTAL else [*context, fact.detail]


def holds(tokens: tuple[str, ...], part: tuple[str, ...]) -> bool:
    return any(tokens[at : at + len(part)] == part for at in range(len(tokens) - len(part) + 1))


def is_exactly(fact: Fact, tokens: tuple[str, ...]) -> bool:
    return wording(fact) == tokens or (fact.topic == SHORTCUT and tokens == (fact.detail,))


def mentions(fact: Fact, text: str) -> bool:
    """Whether the fact gives the text away. A word does not give away one of its characters."""
    tokens = tokens_of(text)
    if fact.topic == SHORTCUT:
        return is_exactly(fact, tokens)
    if TIE in (context := context_of(fact)):
        chain = "".join(spellings_in(fact)).replace(TIE, "")
        is_piece = fact.topic == context and chain in spelling(text)
        return is_piece or (bool(tokens) and spelling(text) in chain)
    if len(text) == 1 and not fact.topic.startswith((AFTER, TOTAL)):
        return wording(fact) == tokens
    return bool(tokens) and holds(wording(fact), tokens)


def heaviest(weights: Mapping[tuple[str, str], float]) -> Sequence[Count]:
    found = [(weight, *key) for key, weight in weights.items() if weight > 0]
    found.sort(reverse=True)
    return tuple(map(Count._make, found[:FOUND_LIMIT]))


class FactTable:
    """Facts in memory."""

    def __init__(self) -> None:
        self._topics: dict[str, dict[tuple[str, str], float]] = {}
        self._stems: dict[str, int] = {}  # how many topics of longer terms start with each

    def __len__(self) -> int:
        return len(self._topics)

    def __contains__(self, topic: str) -> bool:
        return topic in self._topics

    def add(self, facts: Mapping[Fact, float], times: float = 1) -> None:
        for (topic, detail, text), weight in facts.items():
            if (entries := self._topics.get(topic)) is None:
                entries = self._topics[topic] = {}
                self._count_stem(topic, 1)
            entries[detail, text] = total = entries.get((detail, text), 0) + weight * times
            if abs(total) < 1e-9:
                del entries[detail, text]
                if not entries:
                    del self._topics[topic]
                    self._count_stem(topic, -1)

    def has_longer(self, initials: str) -> bool:
        return initials in self._stems

    def matching(self, topic: str, start: str) -> dict[tuple[str, str], float]:
        entries = self._topics.get(topic)
        if not entries:
            return {}
        return {key: weight for key, weight in entries.items() if key[0].startswith(start)}

    def total(self, topic: str) -> float:
        return self._topics.get(TOTAL, {}).get((topic, ""), 0)

    def facts(self) -> dict[Fact, float]:
        return {
            Fact(topic, *key): weight
            for topic, entries in self._topics.items()
            for key, weight in entries.items()
        }

    def _count_stem(self, topic: str, change: int) -> None:
        kind, _, initials = topic.partition(" ")
        if len(initials) > STEM_SYLLABLES and kind in (TERM, PICK):
            stem = initials[:STEM_SYLLABLES]
            if count := self._stems.pop(stem, 0) + change:
                self._stems[stem] = count
