"""Words by their readings.

The word model numbers its words by length, then initials, then reading. Whatever has been typed
therefore matches one range of ids, and the best words after a context come from one slice of its
successors. Second readings, such as 行 as hang, stand in a small index of their own.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter
from pathlib import Path

import marisa_trie

from ..ngram.container import Array, Container
from ..ngram.model import Model
from ..ngram.vocabulary import FIRST_TEXT_ID, UNK_ID
from .key_table import KeyTable
from .spellings import Sound
from .syllables import Reading

MAX_SYLLABLES = 8
COST_STEP = 1 / 32  # a stored byte times this is −log10 P
SPELLING_STEP = 1 / 12
CLASSES = 256
TOPIC_BITS = 256
_TABLES = ("latin", "slips", "surnames", "given_names", "rare")
_COMMONEST = 10  # words of a reading that are tried where the context lists nothing
_SECOND_READINGS = 3
_SECOND_READING_MARGIN = 2.5  # log10 below the commonest word; rarer ones are only on the page
_UNKNOWN_CHARACTER_COST = 100.0
_CACHED = 1 << 12
_LETTER = attrgetter("letter")

Sounds = tuple[Sound, ...]
Group = tuple[int, int]
Run = tuple[int, int, float]  # of entries: their start, their stop and their cost of fuzziness


def initials(reading: Iterable[str]) -> str:
    return "".join([syllable[0] for syllable in reading])


# A word's unigram cost plus its cost; its cost, −log10 P(the sounds | the word); its id; and its
# entry among the second readings, or −1. Thousands are cached, and the garbage collector skips
# only plain tuples: with named ones, its pauses double the time of the slowest keys.
Homophone = tuple[float, float, int, int]


@dataclass(slots=True, eq=False)
class Match:
    """The words that some sounds can be."""

    ids: range  # holds every word whose first reading fits
    fitting: dict[int, float] | None  # if not all of `ids` fit: those that do, and their fuzziness
    seconds: tuple[Homophone, ...]  # the words whose second reading fits, commonest first
    commonest: tuple[Homophone, ...]  # a few of those, then a few of the others
    prior: float  # the least unigram cost among them all, with that of its reading


class _Index:
    """Entries sorted by length, initials and reading; a column holds one syllable of each."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays
        self.trie = marisa_trie.Trie().map(arrays["trie"])
        self.bounds, self.costs = arrays["bounds"], arrays["costs"]
        columns = [
            arrays[name] for name in map("column{}".format, range(MAX_SYLLABLES)) if name in arrays
        ]
        # Entries too short for a column come first, so it starts that many entries in.
        self.columns = [(column, len(self.costs) - len(column)) for column in columns]

    def group(self, letters: str) -> Group | None:
        """The start and stop of the entries with these initials."""
        group = self.trie.get(letters)
        return None if group is None else (self.bounds[2 * group], self.bounds[2 * group + 1])

    def find(self, group: Group, sounds: Sounds) -> list[Run]:
        """The runs of a group's entries that fit."""
        spelled = len(sounds)  # after these come only initials, which the whole group has
        while spelled and sounds[spelled - 1].is_letter and len(sounds[spelled - 1].syllables) > 1:
            spelled -= 1
        runs = [(*group, 0.0)]
        for place in range(spelled):
            (column, skipped), sound = self.columns[place], sounds[place]
            first, last, costs = sound.syllables.start, sound.syllables.stop, sound.costs
            whole_run = costs is None and (place + 1 == spelled or last - first == 1)
            narrowed = []
            for start, stop, cost in runs:
                low = bisect_left(column, first, start - skipped, stop - skipped)
                high = bisect_left(column, last, low, stop - skipped)
                while low < high:
                    syllable = column[low]
                    end = high if whole_run else bisect_left(column, syllable + 1, low, high)
                    if costs is None or syllable in costs:
                        extra = costs[syllable] if costs else 0.0
                        narrowed.append((low + skipped, end + skipped, cost + extra))
                    low = end
            if not (runs := narrowed):
                break
        return runs

    def begins(self, letters: str) -> bool:
        return next(self.trie.iterkeys(letters), None) is not None

    def reading(self, entry: int) -> list[int]:
        return [column[entry - skipped] for column, skipped in self.columns if entry >= skipped]


class Lexicon:
    def __init__(self, path: Path, words: Model) -> None:
        container = Container.open(path)
        with container.parsing():
            header = container.header
            self.syllables: list[str] = [str(syllable) for syllable in header["syllables"]]
            self._first = _Index(container.arrays(header["first"]))
            self._others = _Index(container.arrays(header["others"]))
            self._other_ids = self._others.arrays["ids"]
            by_word = container.arrays(header["words"])
            self.endings = by_word["endings"]  # the cost of a clause ending after it
            self.spellings = by_word["spellings"]  # its cost in the character model, on its own
            self.classes, self.affinities = by_word["classes"], by_word["affinities"]
            self.clusterings = len(self.affinities) // CLASSES**2
            # A set that release 0.1.0 built has none of the rest.
            self.frequencies = by_word.get("frequencies") or bytes(len(self.endings))
            self.rare_syllables = frozenset(header.get("rare_syllables", ()))
            tables = {name: container.arrays(t) for name, t in header.get("tables", {}).items()}
            self.tables = {name: KeyTable(tables.get(name, {})) for name in _TABLES}
            self.letter_costs = tables.get("letters", {}).get("costs")
            self._topics = tables.get("topics", {"ids": ()})
            if len(self.endings) != len(words.vocabulary):
                raise ValueError("it was built with another word model")
        self.words = words
        self.reading_costs = self._first.costs  # by word id less FIRST_TEXT_ID
        self.numbers = {syllable: number for number, syllable in enumerate(self.syllables)}
        self.second_readings: dict[int, list[int]] = {}  # the entries of each word that has any
        for entry, word_id in enumerate(self._other_ids):
            self.second_readings.setdefault(word_id, []).append(entry)
        self._groups = lru_cache(_CACHED)(self._look_up_groups)
        self.look_up = lru_cache(_CACHED // 2)(self._look_up)
        self._match = lru_cache(_CACHED)(self._look_up_match)
        self.reading = lru_cache(_CACHED // 8)(self._reading)
        self.segment = lru_cache(_CACHED // 8)(self._segment)

    def _reading(self, word_id: int, entry: int = -1) -> Reading:
        """A word's first reading, or the second that `entry` names; empty if it has none."""
        if entry >= 0:
            numbers = self._others.reading(entry)
        elif 0 <= word_id - FIRST_TEXT_ID < len(self.reading_costs):
            numbers = self._first.reading(word_id - FIRST_TEXT_ID)
        else:
            numbers = []
        return tuple([self.syllables[number] for number in numbers])

    def read(self, hanzi: str) -> Reading:
        """The likeliest reading of a run of hanzi; empty if one of them is not in the lexicon."""
        readings = [
            self.reading(i) or self._rare_readings.get(w, ()) for w, i in self.segment(hanzi)
        ]
        return sum(readings, ()) if all(readings) else ()

    @cached_property
    def _rare_readings(self) -> dict[str, Reading]:
        rare = self.tables["rare"]
        ranked = [(cost, text, keys) for keys in rare for text, cost in rare.texts(keys)]
        return {text: (keys,) for _, text, keys in sorted(ranked, reverse=True)}

    def topic(self, word_id: int) -> int:
        """The bits of a word's topic vector; 0 for a function word, or one that is too rare."""
        ids, size = self._topics["ids"], TOPIC_BITS // 8
        if (at := bisect_left(ids, word_id)) == len(ids) or ids[at] != word_id:
            return 0
        return int.from_bytes(self._topics["vectors"][at * size : (at + 1) * size])

    def misreads(self, text: str, reading: Reading) -> bool:
        """Whether the text is a word that is never read so."""
        word_id = self.words.vocabulary.id(text)
        entries = [-1, *self.second_readings.get(word_id, ())]
        return word_id != UNK_ID and all(self.reading(word_id, at) != reading for at in entries)

    def fits(self, reading: Iterable[str], sounds: Sounds) -> bool:
        numbers = (self.numbers.get(syllable, -1) for syllable in reading)
        return all(map(Sound.allows, sounds, numbers))

    def fuzziness(self, reading: Reading, sounds: Sounds) -> float:
        """What a reading that fits costs beyond the sounds' likeliest."""
        pairs = zip(reading, sounds, strict=True)
        return sum(
            [sound.costs[self.numbers[syllable]] for syllable, sound in pairs if sound.costs]
        )

    def _look_up(self, sounds: Sounds) -> tuple[Match | None, bool]:
        """The words that these sounds are, and whether any word may be or begin so."""
        first, others, may_go_on = self._groups("".join(map(_LETTER, sounds)))
        runs = self._first.find(first, sounds) if first else ()
        other_runs = self._others.find(others, sounds) if others else ()
        match = self._match(tuple(runs), tuple(other_runs)) if runs or other_runs else None
        return match, may_go_on

    def everything(self, match: Match) -> list[Homophone]:
        return [*match.seconds, *self._homophones(match.fitting or match.ids, match.fitting)]

    def _homophones(self, ids: Iterable[int], fitting: dict[int, float] | None) -> list[Homophone]:
        unigrams, costs, homophones = self.words.unigrams.costs, self.reading_costs, []
        for word_id in ids:
            cost = costs[word_id - FIRST_TEXT_ID] * COST_STEP + (fitting[word_id] if fitting else 0)
            homophones.append((unigrams[word_id] + cost, cost, word_id, -1))
        homophones.sort()
        return homophones

    def _look_up_groups(self, letters: str) -> tuple[Group | None, Group | None, bool]:
        first, others = self._first, self._others
        groups = first.group(letters), others.group(letters)
        return *groups, any(groups) or first.begins(letters) or others.begins(letters)

    def _look_up_match(self, runs: tuple[Run, ...], other_runs: tuple[Run, ...]) -> Match:
        unigrams = self.words.unigrams.costs
        ids, fitting, commonest, seconds = range(0), None, [], []
        if runs:
            ids = range(runs[0][0] + FIRST_TEXT_ID, runs[-1][1] + FIRST_TEXT_ID)
            if len(runs) > 1 or runs[0][2]:
                fitting = {
                    at + FIRST_TEXT_ID: cost for low, high, cost in runs for at in range(low, high)
                }
            likeliest: Iterable[int] = fitting or ids
            if len(ids) > _COMMONEST:
                likeliest = sorted(likeliest, key=unigrams.__getitem__)[:_COMMONEST]
            commonest = self._homophones(likeliest, fitting)
        if other_runs:
            for low, high, fuzziness in other_runs:
                for entry in range(low, high):
                    word_id, cost = (
                        self._other_ids[entry],
                        self._others.costs[entry] * COST_STEP + fuzziness,
                    )
                    seconds.append((unigrams[word_id] + cost, cost, word_id, entry))
            seconds.sort()
            limit = (commonest or seconds)[0][0] + _SECOND_READING_MARGIN
            commonest[:0] = [word for word in seconds[:_SECOND_READINGS] if word[0] < limit]
        return Match(ids, fitting, tuple(seconds), tuple(commonest), min(commonest)[0])

    def _segment(self, hanzi: str) -> list[tuple[str, int]]:
        """The likeliest words, with their ids, by unigram probabilities."""
        unigrams, prefixes = self.words.unigrams.costs, self.words.vocabulary.prefixes
        best = [(0.0, 0, UNK_ID)] * (len(hanzi) + 1)  # from here on: cost, first word's length, id
        for at in reversed(range(len(hanzi))):
            choice = (best[at + 1][0] + _UNKNOWN_CHARACTER_COST, 1, UNK_ID)
            for length, word_id in prefixes(hanzi[at : at + MAX_SYLLABLES]):
                cost = best[at + length][0] + unigrams[word_id]
                if cost < choice[0]:
                    choice = (cost, length, word_id)
            best[at] = choice
        words, at = [], 0
        while at < len(hanzi):
            _, length, word_id = best[at]
            words.append((hanzi[at : at + length], word_id))
            at += length
        return words
