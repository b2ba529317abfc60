"""A compiled n-gram model: probabilities, counts and scores."""

import math
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import PredictorError
from ..files.atomic import PUBLIC, StrPath, permissions_of, replacing
from ..files.spooling import SpooledLine
from ..text import units
from ..text.casing import CASINGS, DEFAULT, TURKIC
from . import batching
from .container import Container
from .distribution import BackoffDistribution
from .header import check_header
from .shard import Shard, Successors
from .state import State
from .vocabulary import BOS, BOS_ID, EOS, FIRST_TEXT_ID, UNK_ID, Marker, Token, Vocabulary, code

if TYPE_CHECKING:
    from .bulk.index import Index

MAX_ORDER = 8
Text = str | bytes | Marker | Sequence[Token]  # a str is cut into tokens; a list holds them

_CACHED_STATES = 40  # more would make the garbage collector's pauses longer
_CHARACTERS_PER_TOKEN = 32  # how far back a query looks for each token of context
_START = code(BOS_ID)


@dataclass(frozen=True, slots=True)
class Factor:
    """Why a token has its probability: the n-gram that matched, and its counts if they are kept."""

    token: Token
    context: tuple[Token, ...]
    logprob: float
    count: int | None
    context_count: int | None

    @property
    def order(self) -> int:
        return len(self.context) + 1

    @property
    def prob(self) -> float:
        return float(10**self.logprob)

    @property
    def mle(self) -> float | None:
        if self.count is None or not self.context_count:
            return None
        return self.count / self.context_count


class Measure(NamedTuple):
    """Of one sentence."""

    logprob: float
    tokens: int  # with the end marker
    unknown: int

    @property
    def perplexity(self) -> float:
        return perplexity(self.logprob, self.tokens)


class Model:
    """An immutable, memory-mapped model, safe to share between threads."""

    def __init__(self, container: Container, permissions: int = PUBLIC) -> None:
        self._container = container
        self.path = container.path  # None if it is only in memory
        self.permissions = permissions  # a model discloses its text, so it is as private as that
        self.parsing = container.parsing
        with container.parsing():
            check_header(header := container.header)
            self.order: int = header["order"]
            self.unit: str = header["unit"]
            self.spaced = self.unit in units.SPACED_UNITS  # whether spaces separate its tokens
            self.casing = CASINGS[header.get("casing", DEFAULT.name)]
            self.smoothing = str(header["smoothing"])
            self.ngrams: tuple[int, ...] = tuple(map(int, header["ngrams"]))
            self.total_tokens = int(header["tokens"])
            self.counted_order = int(header["counted_order"])  # counts are kept up to this order
            self.compact = bool(header["compact"])
            self.about: dict[str, Any] = dict(header["about"])
            self.unseen_weight = float(header["unseen_weight"])
            self.vocabulary = Vocabulary(container.arrays(header["vocabulary"]))
            self.unigrams = Successors(container.arrays(header["unigrams"]))
            self.shards = [Shard(container.arrays(s["arrays"]), s) for s in header["shards"]]
            queries = header.get("queries", {})  # the optional list behind a search box
            self.query_arrays = {name: container.arrays(queries[name]) for name in queries}
            self.query_count = len(self.query_arrays["list"]["counts"]) if queries else None
            self._shard_codes = [code(shard["first"]) for shard in header["shards"][1:]]
            if self.unit not in units.UNITS or not self.shards:
                raise ValueError("no unit or no contexts")
            if type(self.order) is not int or not 1 <= self.order <= MAX_ORDER:
                raise ValueError("the order is out of range")
            if len(self.unigrams.costs) != len(self.vocabulary):
                raise ValueError("unigrams and vocabulary differ in size")
            if self.unit == "byte" and any(max(str(t)) > "\xff" for t in self.vocabulary):
                raise ValueError("a token is not a byte")
            counted = [self.unigrams] if self.counted_order else []
            counted += [shard.successors for shard in self.shards if self.counted_order > 1]
            if not all("counts" in table.arrays for table in counted):
                raise ValueError("the counts are missing")
        self.text_ids = range(FIRST_TEXT_ID, len(self.vocabulary))
        self.state = lru_cache(_CACHED_STATES)(
            self._state_without_fallback if self.smoothing == "laplace" else self._state
        )
        self.fold = lru_cache(1 << 12)(self._fold)

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        return cls(Container.open(path), permissions_of([path]))

    @classmethod
    def from_bytes(cls, data: bytes, permissions: int = PUBLIC) -> "Model":
        return cls(Container(data), permissions)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the model itself: its file may be gone by the time it is unpickled."""
        return Model.from_bytes, (bytes(self._container.data), self.permissions)

    def save(self, path: StrPath) -> None:
        with replacing(path, self.permissions) as file:
            file.write(self._container.data)

    @property
    def size(self) -> int:
        """The size of the model's file, in bytes."""
        return len(self._container.data)

    def __repr__(self) -> str:
        return f"<Model: {self.unit} {self.order}-gram, {sum(self.ngrams):,} n-grams>"

    def tokenize(self, text: Text) -> list[Token]:
        if isinstance(text, bytes):
            if self.unit == "byte":
                return list(text.decode("latin-1"))
            text = text.decode(errors="replace")
        if not isinstance(text, str):
            return [text] if isinstance(text, Marker) else list(text)
        if self.unit != "word":
            return [*units.split(units.normalise(text, self.unit), self.unit)]
        return [*self.folded(units.split(text, "word") if text.isascii() else self._words(text))]

    def folded(self, words: Iterable[str], shouted: bool = False) -> Iterator[str]:
        """Puts first words of sentences, and with `shouted` ALL-CAPS ones, in their usual case."""
        opening = True
        for word in words:
            if word in units.QUOTES_AND_BRACKETS:
                yield word
                continue
            folds = opening or (shouted and word.isupper() and self.vocabulary.id(word) == UNK_ID)
            yield self.fold(word) if folds else word
            opening = word in units.SENTENCE_ENDS

    def prob(self, token: Token, context: Text = ()) -> float:
        """P(token | context). No markers are added."""
        state = self.state(self.key(self.tokenize(context)))
        return float(10 ** state.logprob(self._token_id(token)))

    def count(self, ngram: Text) -> int:
        """How often the n-gram stood in the training text; 0 if never, or if it was pruned."""
        tokens = self.tokenize(ngram)
        if len(tokens) > self.order:
            raise PredictorError(
                f"a model of order {self.order} holds no count of {len(tokens)} tokens; "
                "ask for fewer, or train with a higher --order"
            )
        count = self._count(tokens)
        if count is None and not self.counted_order:
            raise PredictorError(
                "this model has no counts, because it comes from an ARPA file; "
                "train one on the text to get them"
            )
        if count is None:
            raise PredictorError(
                "this model has no counts above unigrams; train it without --compact, "
                "or with --keep-counts"
            )
        return count

    def score(self, sentence: Text) -> float:
        """log10 P of the sentence with its start and end markers."""
        return self.measure(sentence).logprob

    def measure(self, sentence: Text) -> Measure:
        total, tokens, unknown = 0.0, 0, 0
        for token_id, logprob in self.scored(sentence):
            total += logprob
            tokens += 1
            unknown += token_id == UNK_ID
        return Measure(total, tokens, unknown)

    def scored(self, sentence: Text) -> Iterator[tuple[int, float]]:
        """The id and log10 P of each token of the sentence, and of the end marker."""
        state, vocabulary, length = self.state, self.vocabulary, self.order - 1
        key = _START[:length]
        for token in self._sentence(sentence):
            token_id = vocabulary.id(token)
            yield token_id, state(key).logprob(token_id)
            key = (vocabulary.code(token) + key)[:length]

    def ids(self, sentence: Text) -> Iterator[int]:
        """The id of each token of the sentence, and of the end marker."""
        return map(self.vocabulary.id, self._sentence(sentence))

    def scores(self, sentences: Iterable[Text]) -> Iterator[float]:
        """The `score` of each sentence, in order. It reads ahead, and is far faster on many."""
        return chain.from_iterable(batch.logprobs for batch in self.batches(sentences))

    def measures(self, sentences: Iterable[Text]) -> Iterator[Measure]:
        """The `measure` of each sentence, in the manner of `scores`."""
        for batch in self.batches(sentences):
            yield from map(Measure, batch.logprobs, batch.tokens, batch.unknown)

    def batches(self, sentences: Iterable[Text | SpooledLine]) -> Iterator[batching.Batch]:
        """The sentences with their measures, a batch at a time."""
        return batching.measure(self, [sentences] if isinstance(sentences, str) else sentences)

    @cached_property
    def bulk_index(self) -> "Index":
        """Built for the first large input, and kept for the next."""
        from .bulk.pipeline import build_index

        return build_index(self)

    def perplexity(self, sentences: Iterable[Text]) -> float:
        """End markers are counted, start markers are not, and blank lines are dropped."""
        total, tokens = 0.0, 0
        for batch in self.batches(sentences):
            for logprob, length in zip(batch.logprobs, batch.tokens, strict=True):
                if length > 1:
                    total += logprob
                    tokens += length
        if not tokens:
            raise PredictorError("there is no text to measure; give at least one sentence")
        return perplexity(total, tokens)

    def factors(self, sentence: Text) -> list[Factor]:
        """The terms of `score`, one for each token and one for the end marker."""
        tokens = [BOS, *self._sentence(sentence)]
        return [
            self.explain(tokens[at], tokens[max(0, at - self.order + 1) : at])
            for at in range(1, len(tokens))
        ]

    def explain(self, token: Token, context: Text = ()) -> Factor:
        tokens = self.tokenize(context)
        key, token_id = self.key(tokens), self._token_id(token)
        state = self.state(key)
        logprob = state.logprob(token_id)
        # With no fallback, the whole context is the reason, even for a token never seen after it.
        whole = logprob == -math.inf or self.smoothing == "laplace"
        used = tokens[len(tokens) - (len(key) if whole else state.matched(token_id) - 1) :]
        if not whole and UNK_ID in map(self.vocabulary.id, used):  # it matched as the unknown token
            return Factor(token, tuple(used), logprob, None, None)
        return Factor(token, tuple(used), logprob, self._count([*used, token]), self._count(used))

    def first_token(self, text: str, context: Text = ()) -> Token:
        """The token behind a suggestion, which may be longer, or shown in another letter case."""
        if self.vocabulary.id(text) != UNK_ID and self.unit != "word":
            return text
        token = [*self.tokenize(text), text][0]
        if self.unit != "word" or not isinstance(token, str):
            return token
        return max(self._forms(token) or [token], key=lambda form: self.prob(form, context))

    def history(self, text: str) -> list[Token]:
        """The tokens that condition what follows `text`, whose last line starts a sentence."""
        reach = self.order * (_CHARACTERS_PER_TOKEN if self.spaced else 4)
        tail = text[-reach:]
        line_start = max(tail.rfind("\n"), tail.rfind("\r")) + 1
        if line_start or len(text) <= reach:
            tokens = [BOS, *self.tokenize(tail[line_start:].lstrip(units.edge_space(self.unit)))]
        else:
            tokens = self.tokenize(tail)[1:]  # the first may be cut in two
        return tokens[max(0, len(tokens) - self.order + 1) :]

    def following(self, context: list[Token], keys: str) -> BackoffDistribution:
        """The next token's distribution, over those whose spelling starts with `keys`."""
        ids = self.vocabulary.starting_with(keys) if keys and self.spaced else self.text_ids
        return BackoffDistribution(self.state(self.key(context)), self.vocabulary, ids)

    def sample(self) -> list[str]:
        """A few hundred tokens from all over the vocabulary, by which to judge its language."""
        return [*map(self.vocabulary.text, self.text_ids[:: len(self.text_ids) // 500 + 1])]

    def join(self, tokens: Iterable[str]) -> str:
        return (" " if self.spaced else "").join(tokens)

    def key(self, context: Sequence[Token]) -> str:
        """The trie key of a context: the codes of its last n−1 tokens, newest first."""
        return "".join(map(self.vocabulary.code, context[: -self.order : -1]))

    def advance(self, key: str, token_id: int) -> str:
        return (code(token_id) + key)[: self.order - 1]

    def _state(self, key: str) -> State:
        shard = self.shards[bisect_right(self._shard_codes, key)]
        return State(shard, self.unigrams, key, self.unseen_weight)

    def _state_without_fallback(self, key: str) -> State:
        """Laplace goes from the whole context straight to the uniform distribution."""
        state = self._state(key)
        if key:
            seen = state.levels and state.levels[0][3] == len(key)
            weights = [0.0, *(level[2] for level in state.levels[1:]), state.floor]
            state.levels = state.levels[:1] if seen else []
            state.floor, state.unigrams = weights[1 if seen else 0], self.uniform
        return state

    @cached_property
    def uniform(self) -> Successors:
        """What Laplace smoothing has in place of the unigrams."""
        size = len(self.vocabulary)
        costs = array("d", [math.log10(size - 1)]) * size
        costs[BOS_ID] = math.inf
        order = {"wide_at": [0], "best_at": [0, size - FIRST_TEXT_ID], "best": self.text_ids}
        return Successors({"costs": costs, **order})

    def _sentence(self, sentence: Text) -> Iterable[Token]:
        """One token at a time, since a list of a long line's would take thirty times its size."""
        if not isinstance(sentence, str):
            return [*self.tokenize(sentence), EOS]
        line = units.one_line(sentence).strip(units.edge_space(self.unit))
        if self.unit == "word":
            return chain(self.folded(self._words(line)), [EOS])
        return chain(units.iterate(units.normalise(line, self.unit), self.unit), [EOS])

    def _words(self, text: str) -> Iterator[str]:
        return units.known_words(units.normalise(text, "word"), self.vocabulary.knows)

    def _token_id(self, token: Token) -> int:
        token_id = self.vocabulary.id(token)
        if token_id == UNK_ID and isinstance(token, str):
            tokens = self.tokenize(token)
            if len(tokens) != 1:
                raise PredictorError(
                    f"{len(tokens)} {self.unit} tokens were given where one is expected; "
                    "pass the token first, then its context"
                )
            return self.vocabulary.id(tokens[0])
        return token_id

    def _count(self, tokens: Sequence[Token]) -> int | None:
        if max(1, len(tokens)) > self.counted_order:
            return None
        if not tokens:
            return self.total_tokens
        ids = [self.vocabulary.id(token) for token in tokens]
        if any(i == UNK_ID and isinstance(t, str) for i, t in zip(ids, tokens, strict=True)):
            return 0
        if len(ids) == 1:
            return self.unigrams.count(ids[0])
        state = self.state(self.key(tokens[:-1]))
        if state.matched(ids[-1]) < len(ids):
            return 0
        return state.successors.count(state.successors.find(ids[-1], *state.levels[0][:2]))

    def _fold(self, word: str) -> str:
        """The commonest form of a word in any letter case."""
        return self.commonest(self._forms(word) or [word])

    def commonest(self, forms: list[str]) -> str:
        number, unigrams = self.vocabulary.id, self.unigrams
        if len(forms) == 1:
            return forms[0]
        if self.counted_order:
            return max(forms, key=lambda form: (unigrams.count(number(form)), form))
        return min(forms, key=lambda form: unigrams.costs[number(form)])

    def _forms(self, word: str) -> list[str]:
        vocabulary, lower, keys = self.vocabulary, self.casing.lower, units.spelling(word)
        spellings = vocabulary.with_either_i(keys) if self.casing is TURKIC else [keys]
        alike = [vocabulary.text(index) for each in spellings for index in vocabulary.spelled(each)]
        return [form for form in alike if lower(form) == lower(word)]


def perplexity(logprob: float, tokens: int) -> float:
    exponent = -logprob / tokens
    return float(10**exponent) if exponent < 308 else math.inf
