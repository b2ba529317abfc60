"""How good a word is after a sentence so far.

The word model proposes. The character model then scores the best proposals too,
and word classes judge the pairs that the word model has never seen.
"""

import math
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from ..ngram.model import Model
from ..ngram.vocabulary import FIRST_TEXT_ID, UNK_ID, code
from .context import last_line, word_ids, word_key
from .lexicon import CLASSES, CLUSTERINGS, COST_STEP, SPELLING_STEP, Lexicon
from .path import Path, Span
from .syllables import Reading

# A word's score is a weighted sum of log10 terms. The weights were fitted together, by logistic
# regression on the decoder's twenty best sentences; docs/models.md has the method.
WORD_WEIGHT = 0.66
CHARACTER_WEIGHT = 0.51
SPELLING_WEIGHT = -0.25  # both models know how common a word is, which must count only once
CLASS_WEIGHT = 0.98
ENDING_WEIGHT = 0.65
WORD_COST = 0.89
UNSEEN_PAIR_COST = 0.33

_UNKNOWN_COST = 2.0  # the unknown token's probability is shared by thousands of characters
_MISREADING_COST = 3.0
_PER_CONTEXT = 6  # successors taken from each context


class Word(NamedTuple):
    text: str
    code: str  # in the word model's keys
    characters: tuple[tuple[int, str], ...]  # the id and code of each in the character model
    bias: float  # the part of its score that needs no context
    rows: tuple[int, ...]  # of the class affinities, as the first of a pair
    columns: bytes  # and as the second


class Proposal(NamedTuple):
    estimate: float  # of the score, by the word model alone
    logprob: float  # in the word model
    seen: bool  # whether a context listed the word
    path: Path
    span: Span
    word_id: int
    entry: int


class Term(NamedTuple):
    """Any run of hanzi, as the models see it."""

    first_word: int
    last_word: int
    word_key: str
    character_key: str
    prob: float  # in the word model, with no context


class Scorer:
    def __init__(self, lexicon: Lexicon, characters: Model) -> None:
        self.lexicon, self.words, self.characters = lexicon, lexicon.words, characters
        self._word = lru_cache(1 << 13)(self._look_up_word)
        self._misreading = lru_cache(1 << 12)(self._misreading_cost)
        self.term = lru_cache(1 << 12)(self._look_up_term)

    def start(self, context: str) -> Path:
        line = last_line(context)
        ids = word_ids(self.lexicon, line)
        return Path(0.0, "", word_key(self.words, ids), self.characters.key(line), ids[-1])

    def final_score(self, path: Path) -> float:
        """With the chance that a clause ends there."""
        ending: int = self.lexicon.endings[path.word_id]
        return path.score - ending * (COST_STEP * ENDING_WEIGHT)

    def extend(self, path: Path, span: Span, text: str, reading: Reading, cost: float) -> Path:
        """With any hanzi as the next word, at a cost that the caller decides."""
        _, word_id, words, characters, _ = self.term(text)
        words = (words + path.word_key)[: self.words.order - 1]
        characters = (characters + path.character_key)[: self.characters.order - 1]
        return Path(
            path.score - cost, path.text + text, words, characters, word_id, path, span, -1, reading
        )

    def lift(self, path: Path, term: Term) -> float:
        """How much better the term's first word fits after this path than anywhere, in log10."""
        state, first = self.words.state(path.word_key), term.first_word
        lift: float = state.logprob(first) + self.words.unigrams.costs[first]
        if abs(lift - state.floor) < 1e-6:
            return WORD_WEIGHT * lift + self._unseen_pair(path.word_id, self._word(first).columns)
        return lift

    def propose(self, spans: list[tuple[Span, list[Path]]], margin: float) -> list[Proposal]:
        """The word model's likeliest ways to extend each beam by its span, best first."""
        word_state, reading_costs = self.words.state, self.lexicon.reading_costs
        proposals: list[Proposal] = []
        floor = -math.inf
        for span, beam in spans:
            match = span.match
            assert match is not None
            ids, fitting = match.ids, match.fitting
            for path in beam:
                base = path.score - span.cost
                if base < floor:
                    break
                state = word_state(path.word_key)
                listed = state.listed(ids, _PER_CONTEXT if fitting is None else len(ids))
                for word_id, logprob in listed.items():
                    estimate = base + logprob - reading_costs[word_id - FIRST_TEXT_ID] * COST_STEP
                    if fitting is not None:
                        estimate -= fitting.get(word_id, math.inf)
                    if estimate > floor:
                        proposals.append(Proposal(estimate, logprob, True, path, span, word_id, -1))
                        if estimate - margin > floor:
                            floor = estimate - margin
                for prior, cost, word_id, entry in match.commonest:
                    estimate = base + state.floor - prior
                    if estimate <= floor and entry < 0:
                        break
                    logprob = estimate - base + cost
                    if entry >= 0:  # outside `ids`, so a context may yet list it
                        logprob = state.logprob(word_id)
                        estimate = base + logprob - cost
                        seen = logprob > state.floor - prior + cost + 1e-6
                        proposals.append(
                            Proposal(estimate, logprob, seen, path, span, word_id, entry)
                        )
                    elif word_id not in listed:
                        proposals.append(
                            Proposal(estimate, logprob, False, path, span, word_id, -1)
                        )
                    if estimate - margin > floor:
                        floor = estimate - margin
        proposals.sort(key=itemgetter(0), reverse=True)
        return [proposal for proposal in proposals if proposal[0] > floor]

    def rescore(self, proposals: list[Proposal]) -> list[Path]:
        character_state, word_of = self.characters.state, self._word
        words_kept, characters_kept = self.words.order - 1, self.characters.order - 1
        polyphones = self.lexicon.second_readings
        paths = []
        for estimate, logprob, seen, path, span, word_id, entry in proposals:
            text, word_code, characters, bias, _, columns = word_of(word_id)
            key, spelled = path.character_key, 0.0
            for character_id, character_code in characters:
                spelled += character_state(key).logprob(character_id)
                key = (character_code + key)[:characters_kept]
            score = estimate + bias + (WORD_WEIGHT - 1) * logprob + CHARACTER_WEIGHT * spelled
            if not seen:
                score += self._unseen_pair(path.word_id, columns)
            if (word_id in polyphones or path.word_id in polyphones) and path.previous:
                score -= self._misreading(path.word_id, path.entry, word_id, entry)
            words = (word_code + path.word_key)[:words_kept]
            paths.append(Path(score, path.text + text, words, key, word_id, path, span, entry))
        return paths

    def _unseen_pair(self, word_id: int, columns: bytes) -> float:
        affinities, affinity = self.lexicon.affinities, 0
        for row, column in zip(self._word(word_id).rows, columns, strict=True):
            affinity += affinities[row + column]
        return affinity * (CLASS_WEIGHT * COST_STEP / CLUSTERINGS) - UNSEEN_PAIR_COST

    def _misreading_cost(self, first: int, first_entry: int, second: int, entry: int) -> float:
        """The character model takes 银 and 行 (xing) for 银行. Yet 都 (dou) 会 must be possible."""
        lexicon, text = self.lexicon, self._word(first).text + self._word(second).text
        if first == UNK_ID or lexicon.words.vocabulary.id(text) == UNK_ID:
            return 0.0
        reading = lexicon.reading(first, first_entry) + lexicon.reading(second, entry)
        return _MISREADING_COST * lexicon.misreads(text, reading)

    def _look_up_word(self, word_id: int) -> Word:
        text = self.words.vocabulary.text(word_id) if word_id >= FIRST_TEXT_ID else ""
        ids = [*map(self.characters.vocabulary.id, text)]
        spelling = -SPELLING_STEP * self.lexicon.spellings[word_id]
        at = 2 * CLUSTERINGS * word_id
        classes = bytes(self.lexicon.classes[at : at + 2 * CLUSTERINGS])
        return Word(
            text,
            code(word_id),
            tuple(map(_with_code, ids)),
            SPELLING_WEIGHT * spelling - WORD_COST - _UNKNOWN_COST * ids.count(UNK_ID),
            tuple([(n * CLASSES + leading) * CLASSES for n, leading in enumerate(classes[::2])]),
            classes[1::2],
        )

    def _look_up_term(self, text: str) -> Term:
        ids = word_ids(self.lexicon, text)
        key, logprob = "", 0.0
        for word_id in ids:
            logprob += self.words.state(key).logprob(word_id)
            key = self.words.advance(key, word_id)
        return Term(ids[0], ids[-1], key, self.characters.key(text), 10**logprob)


@cache
def _with_code(token_id: int) -> tuple[int, str]:
    return token_id, code(token_id)
