"""How good a word is after a sentence so far: its features, and their weighted sum.

The word model alone proposes the likeliest words. Only those get all their features.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from operator import add, itemgetter, mul
from typing import NamedTuple

from ..ngram.model import Model
from ..ngram.vocabulary import FIRST_TEXT_ID, UNK_ID, code
from .context import RECENT, collapsed, last_line, word_ids, word_key
from .features import Features
from .lexicon import CLASSES, COST_STEP, SPELLING_STEP, TOPIC_BITS, Lexicon
from .path import Path, Span
from .syllables import Reading

_TOPIC_WORDS = 8
_HALF_BITS = TOPIC_BITS / 2  # two unrelated words differ in so many
_FIRST_OWN_FEATURE = Features._fields.index("spelling")
_RARE = -6.0
_MID_CLAUSE = 0.02  # people also stop in mid-clause; this gains 0.4 points there, and costs none
# A sentence that trails is extended only if it would keep up with a word of log probability
# _LIKELY, or with one that gains _CONTEXT_GAIN from its context. This costs under 0.1 points.
_LIKELY, _CONTEXT_GAIN = -1.5, 1.5
_PER_CONTEXT = 6  # successors taken from each context
_ESTIMATE = itemgetter(0)
_code = cache(code)


# A word's text; its code in the word model's keys; the character model's id of each character; the
# weighted sum of the features that need no context; its topic vector; and its classes as the first
# of a pair, and as the second. A plain tuple, like `Homophone`.
WordFacts = tuple[str, str, tuple[int, ...], float, int, Sequence[int], bytes]

# An estimate of the score, by the word model alone; the word's log probability in that model;
# whether a context listed it; the path and the span; the word's id; and its second reading, or −1.
Proposal = tuple[float, float, bool, Path, Span, int, int]


class Term(NamedTuple):
    """Any text, as the models see it."""

    first_word: int
    last_word: int
    word_key: str
    character_key: str
    topics: tuple[int, ...]
    prob: float  # in the word model, with no context


class Scorer:
    def __init__(self, lexicon: Lexicon, characters: Model, weights: Features) -> None:
        self.lexicon, self.words, self.characters = lexicon, lexicon.words, characters
        self.weights, self._own_weights = weights, weights[_FIRST_OWN_FEATURE:]
        self.keeps_features = False  # only fitting and reranking need them once they are summed
        self._marks = [*map(characters.vocabulary.id, "，。？")]
        self._affinity_step = COST_STEP / lexicon.clusterings
        self._affinity_at = lexicon.affinities.__getitem__
        self._word = lru_cache(1 << 13)(self._look_up_word)
        self._misreads = lru_cache(1 << 12)(self._is_misread)
        self.term = lru_cache(1 << 12)(self._look_up_term)

    def start(self, context: str) -> Path:
        line = last_line(context)
        ids = word_ids(self.lexicon, line)
        keys = word_key(self.words, ids), self.characters.key(collapsed(line))
        topics = self._topics(word_ids(self.lexicon, context[-RECENT:]))
        return Path(0.0, "", *keys, ids[-1], topics=topics)

    def score(self, features: Sequence[float]) -> float:
        return sum(map(mul, self.weights, features))  # type: ignore[no-any-return]

    def endings(self, path: Path) -> tuple[float, float]:
        """The features `ending` and `character_ending`."""
        logprob, (comma, stop, question) = (
            self.characters.state(path.character_key).logprob,
            self._marks,
        )
        prob = 10 ** logprob(comma) + 10 ** logprob(stop) + 10 ** logprob(question)
        return -COST_STEP * self.lexicon.endings[path.word_id], math.log10(prob + _MID_CLAUSE)

    def final_score(self, path: Path) -> float:
        by_word, by_characters = self.endings(path)
        weights = self.weights
        return path.score + weights.ending * by_word + weights.character_ending * by_characters

    def extend(
        self, path: Path, span: Span, text: str, reading: Reading, features: Features
    ) -> Path:
        """With any text as the next word, which is how candidate sources add theirs."""
        _, word_id, words, characters, topics, _ = self.term(text)
        words = (words + path.word_key)[: self.words.order - 1]
        characters = (characters + path.character_key)[: self.characters.order - 1]
        score = path.score + self.score(features)
        return Path(
            score,
            path.text + text,
            words,
            characters,
            word_id,
            path,
            span,
            features,
            (topics + path.topics)[:_TOPIC_WORDS],
            -1,
            reading,
        )

    def context_gain(self, path: Path, term: Term) -> float:
        """How much better the term's first word fits after this path than anywhere, in log10."""
        state, first = self.words.state(path.word_key), term.first_word
        gain: float = state.logprob(first) + self.words.unigrams.costs[first]
        if abs(gain - state.floor) < 1e-6:
            return gain + self._affinity(path.word_id, self._word(first)[-1])
        return gain

    def fit(self, path: Path, word_id: int) -> float:
        """What the word's classes and topic add to its score after the path."""
        *_, topic, _, columns = self._word(word_id)
        distances = [(topic ^ other).bit_count() for other in path.topics] if topic else []
        nearest = 1 - min(distances, default=_HALF_BITS) / _HALF_BITS
        affinity = self._affinity(path.word_id, columns)
        return self.weights.affinity * affinity + self.weights.nearest_topic * nearest

    def character_gain(self, path: Path, text: str) -> float:
        """How much likelier the character model finds a text here than its characters alone."""
        model, key, gain = self.characters, path.character_key, 0.0
        for character_id in map(model.vocabulary.id, text):
            gain += model.state(key).logprob(character_id) + model.unigrams.costs[character_id]
            key = model.advance(key, character_id)
        return gain

    def propose(
        self,
        spans: list[tuple[Span, Sequence[Path]]],
        margin: float,
        limit: int,
        floor: float = -math.inf,
    ) -> list[Proposal]:
        """The word model's likeliest ways to extend each beam by its span, best first."""
        word_state, reading_costs = self.words.state, self.lexicon.reading_costs
        proposals: list[Proposal] = []
        for span, beam in spans:
            match = span.match
            assert match is not None
            ids, fitting, commonest = match.ids, match.fitting, match.commonest
            hope = 0 if span.slip else min(_CONTEXT_GAIN - match.prior, _LIKELY) - span.cost
            per_context = _PER_CONTEXT if fitting is None else len(ids)
            for path in beam:
                if path.score + hope < floor:
                    break
                base, state = path.score - span.cost, word_state(path.word_key)
                listed = state.listed(ids, per_context)
                for word_id, logprob in listed.items():
                    estimate = base + logprob - reading_costs[word_id - FIRST_TEXT_ID] * COST_STEP
                    if fitting is not None:
                        estimate -= fitting.get(word_id, math.inf)
                    if estimate > floor:
                        proposals.append((estimate, logprob, True, path, span, word_id, -1))
                for prior, cost, word_id, entry in commonest:
                    estimate = base + state.floor - prior
                    if entry >= 0:  # outside `ids`, so a context may yet list it
                        logprob = state.logprob(word_id)
                        seen = logprob > state.floor - prior + cost + 1e-6
                        estimate = base + logprob - cost
                        proposals.append((estimate, logprob, seen, path, span, word_id, entry))
                    elif estimate <= floor:
                        break
                    elif word_id not in listed:
                        logprob = estimate - base + cost
                        proposals.append((estimate, logprob, False, path, span, word_id, -1))
                        floor = max(floor, estimate - margin)
                if proposals:
                    proposals.sort(key=_ESTIMATE, reverse=True)
                    if len(proposals) > limit:
                        floor = max(floor, proposals[limit][0])
                        del proposals[limit:]
                    floor = max(floor, proposals[0][0] - margin)
        return [each for each in proposals if each[0] >= floor]

    def rescore(self, proposals: list[Proposal], recent: dict[str, float]) -> list[Path]:
        """`recent` has the characters before the cursor, and their pairs."""
        character_state, word_of, weights = self.characters.state, self._word, self.weights
        words_kept, characters_kept = self.words.order - 1, self.characters.order - 1
        polyphones = self.lexicon.second_readings
        paths = []
        for estimate, logprob, seen, path, span, word_id, entry in proposals:
            text, word_code, characters, bias, topic, _, columns = word_of(word_id)
            key, spelled = path.character_key, 0.0
            for character_id in characters:
                spelled += character_state(key).logprob(character_id)
                key = (_code(character_id) + key)[:characters_kept]
            repeats = repeated_pairs = 0.0
            last = path.text[-1:]
            for character in text:
                if character in recent:
                    repeats += recent[character]
                    repeated_pairs += bool(last) and last + character in recent
                last = character
            topics, nearest, likeness = path.topics, 0.0, 0.0
            if topic:
                if distances := [(topic ^ other).bit_count() for other in topics]:
                    nearest = 1 - min(distances) / _HALF_BITS
                    likeness = len(topics) - sum(distances) / _HALF_BITS
                topics = (topic, *topics[: _TOPIC_WORDS - 1])
            misread = (word_id in polyphones or path.word_id in polyphones) and path.previous
            features = (
                logprob,
                spelled,
                not seen,
                0 if seen else self._affinity(path.word_id, columns),
                repeats,
                repeated_pairs,
                nearest,
                likeness,
                nearest != 0,
                estimate - logprob - path.score + span.cost,
                -span.cost,
                -span.slip,
                span.slip > 0,
                self._misreads(path.word_id, path.entry, word_id, entry) if misread else 0,
            )
            score = path.score + bias + sum(map(mul, weights, features))
            words = (word_code + path.word_key)[:words_kept]
            kept = features + self._own(word_id, characters) if self.keeps_features else ()
            paths.append(
                Path(
                    score,
                    path.text + text,
                    words,
                    key,
                    word_id,
                    path,
                    span,
                    kept,
                    topics,
                    entry,
                )
            )
        return paths

    def _affinity(self, word_id: int, columns: bytes) -> float:
        places = map(add, self._word(word_id)[-2], columns)
        return self._affinity_step * sum(map(self._affinity_at, places))

    def _is_misread(self, first: int, first_entry: int, second: int, entry: int) -> bool:
        """The character model takes 银 and 行 (xing) for 银行. Yet 都 (dou) 会 must be possible."""
        lexicon, text = self.lexicon, self._word(first)[0] + self._word(second)[0]
        if first == UNK_ID or lexicon.words.vocabulary.id(text) == UNK_ID:
            return False
        reading = lexicon.reading(first, first_entry) + lexicon.reading(second, entry)
        return lexicon.misreads(text, reading)

    def _own(self, word_id: int, characters: tuple[int, ...]) -> tuple[float, ...]:
        """The features that need no context."""
        spelling = -SPELLING_STEP * self.lexicon.spellings[word_id]
        frequency = -SPELLING_STEP * self.lexicon.frequencies[word_id]
        unigram = -self.words.unigrams.costs[word_id]
        first = -self.characters.unigrams.costs[characters[0] if characters else UNK_ID]
        rarity = max(0, _RARE - unigram)
        return spelling, frequency, unigram, rarity, first, 1, characters.count(UNK_ID)

    def _look_up_word(self, word_id: int) -> WordFacts:
        lexicon, width = self.lexicon, 2 * self.lexicon.clusterings
        text = self.words.vocabulary.text(word_id) if word_id >= FIRST_TEXT_ID else ""
        characters = tuple(map(self.characters.vocabulary.id, text))
        bias = sum(map(mul, self._own_weights, self._own(word_id, characters)))
        classes = bytes(lexicon.classes[width * word_id : width * (word_id + 1)])
        rows = tuple([(n * CLASSES + row) * CLASSES for n, row in enumerate(classes[::2])])
        return text, code(word_id), characters, bias, lexicon.topic(word_id), rows, classes[1::2]

    def _look_up_term(self, text: str) -> Term:
        ids = word_ids(self.lexicon, text)
        key, logprob = "", 0.0
        for word_id in ids:
            logprob += self.words.state(key).logprob(word_id)
            key = self.words.advance(key, word_id)
        return Term(
            ids[0],
            ids[-1],
            key,
            self.characters.key(collapsed(text)),
            self._topics(ids),
            10**logprob,
        )

    def _topics(self, ids: list[int]) -> tuple[int, ...]:
        return tuple(filter(None, map(self.lexicon.topic, reversed(ids))))[:_TOPIC_WORDS]
