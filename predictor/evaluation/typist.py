"""Measures a predictor on a text, as if someone were typing it. See docs/commands.md."""

import re
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter_ns
from typing import NamedTuple, TypeVar

from ..errors import PredictorError
from ..ngram.model import perplexity
from ..pinyin.script import Script
from ..predictor import Predictor
from ..text import units
from ..text.hanzi import HANZI_RUN
from .clauses import Clause, parse_row, readable_clauses
from .parallel import map_in_order
from .repairs import repair
from .tally import LIST_LENGTH, Figures, Tally, percent

T = TypeVar("T")

_WORD_SLOTS, _CHARACTER_SLOTS = 3, 5
_LONG_CLAUSE = 8  # characters
_CONTEXT = 400  # characters passed to a query, so that a long line costs no more per key
CLAUSE = re.compile(r".+?(?:[，。！？；]|[,.!?;](?=\s)|$)")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")


class _Passage(NamedTuple):
    text: str
    start: int  # what comes before is its context
    row: Clause | None = None  # if a test set gives its syllables


def evaluate(predictor: Predictor, lines: Sequence[str], all_cores: bool = False) -> Figures:
    """Rates are percentages. A predictor that learns is taught each clause once it is scored.

    Lines of the form `context<TAB>syllables<TAB>clause` are typed with the syllables given.
    """
    lines = [line for line in lines if line.strip()]
    if not lines:
        raise PredictorError("there is no text to measure; give at least one line")
    rows = [parse_row(line) for line in lines]
    if predictor.types_pinyin and all(rows):
        lines = [row.context + row.text for row in rows if row]
        passages = (_Passage(row.context + row.text, len(row.context), row) for row in rows if row)
    else:
        passages = (passage for line in lines for passage in _passages(line.strip()))
    tally = Tally()
    if all_cores:
        parts: Iterator[Tally] = map_in_order(_type, predictor, passages)
    else:
        parts = (_type(predictor, passage) for passage in passages)
    for part in parts:
        tally.add(part)
    if predictor.types_pinyin:  # the model reads a Traditional typist's text as Simplified
        lines = [*map(Script(predictor.settings.region).modelled, lines)]
    logprob, tokens, unknown = map(sum, zip(*map(predictor.model.measure, lines), strict=True))
    return {
        "perplexity": perplexity(logprob, tokens),
        "unknown": percent(unknown, tokens - len(lines)),
        **tally.figures(),
    }


def _passages(line: str) -> Iterator[_Passage]:
    for match in CLAUSE.finditer(line):
        shown = line[max(0, match.start() - _CONTEXT) : match.end()]
        yield _Passage(shown, len(shown) - len(match[0]))


def _type(predictor: Predictor, passage: _Passage) -> Tally:
    typist, (text, start, row) = _Typist(predictor), passage
    for clause in [row] if row else readable_clauses(predictor, text, start):
        typist.type_pinyin(clause)
    typist.type_text(text, start)
    return typist.tally


class _Typist:
    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self.tally = Tally()

    def type_pinyin(self, clause: Clause) -> None:
        composition = self._predictor.compose(clause.context)
        for key in clause.keys:
            start = perf_counter_ns()
            composition.type(key)
            composition.candidates(LIST_LENGTH)
            self.tally.key_micros[_micros_since(start)] += 1
        self.tally.clauses += 1
        self.tally.first += composition.candidates(1)[0].text == clause.text
        wide = self._predictor.compose(clause.context)
        wide.type(clause.keys)
        self.tally.in_five += clause.text in [each.text for each in wide.candidates(5, sentences=5)]
        if len(clause.syllables) == len(clause.text):
            keys, wrong_words = repair(composition, clause, self._predictor.settings.page_size)
            self.tally.pinyin_keys += len(clause.keys) + keys + 1
            self.tally.hanzi += len(clause.text)
            if wrong_words == 1 and len(clause.text) >= _LONG_CLAUSE:
                self.tally.repairs[keys] += 1

    def type_text(self, text: str, start: int) -> None:
        unit = self._predictor.model.unit
        if unit in units.SPACED_UNITS:
            for match in (_WORD if unit == "word" else units.TOKEN).finditer(text, start):
                self._type_word(text[max(0, match.start() - _CONTEXT) : match.start()], match[0])
        else:
            for at in range(start, len(text)):
                self._type_character(text[max(0, at - _CONTEXT) : at], text[at])
        self._watch_ghosts(text, start)
        self._predictor.learn(text[start:], text[:start])

    def _type_word(self, before: str, word: str) -> None:
        """A word costs its letters and a space; picking it, in any letter case, costs one key."""
        cost = len(word) + 1
        for typed in range(min(len(word), _CONTEXT)):
            page = self._timed(self._predictor.complete, before + word[:typed])
            rank = _rank([suggestion.text.lower() for suggestion in page], word.lower())
            self.tally.ranks[rank] += typed == 0
            if rank < _WORD_SLOTS:
                cost = typed + 1
                break
        self.tally.plain_keys += len(word) + 1
        self.tally.pressed_keys += cost

    def _type_character(self, before: str, character: str) -> None:
        """A hanzi costs the letters of its pinyin; any other character, or a pick, one key."""
        page = self._timed(self._predictor.next, before)
        token = units.normalise(character, self._predictor.model.unit)[0]
        self.tally.ranks[rank := _rank([suggestion.text for suggestion in page], token)] += 1
        cost = self._keys(character)
        self.tally.plain_keys += cost
        self.tally.pressed_keys += 1 if rank < _CHARACTER_SLOTS else cost

    def _watch_ghosts(self, text: str, at: int) -> None:
        """Type each character, unless the ghost text is exactly right: one key takes that."""
        self.tally.text_keys += self._keys(text[at:])
        spaced = self._predictor.model.spaced
        while at < len(text):
            ghost = self._predictor.ghost(text[max(0, at - _CONTEXT) : at])
            added = ghost.text[ghost.replaces :] if ghost else ""
            end = at + len(added)
            right = bool(added) and text.startswith(added, at)
            right = right and not (spaced and added[-1].isalnum() and text[end : end + 1].isalnum())
            self.tally.ghost_chances += 1
            self.tally.ghosts += bool(added)
            self.tally.right_ghosts += right
            self.tally.ghost_keys += self._keys(added) - 1 if right else 0
            at = end if right else at + 1

    def _keys(self, text: str) -> int:
        """A hanzi takes the letters of its pinyin."""
        runs = HANZI_RUN.findall(text) if self._predictor.types_pinyin else []
        spelled = [len("".join(self._predictor.read(run))) or len(run) for run in runs]
        return len(text) + sum(spelled) - sum(map(len, runs))

    def _timed(self, query: Callable[[str, int], T], text: str) -> T:
        start = perf_counter_ns()
        result = query(text, LIST_LENGTH)
        self.tally.query_micros[_micros_since(start)] += 1
        return result


def _rank(page: list[str], wanted: str) -> int:
    return page.index(wanted) if wanted in page else LIST_LENGTH


def _micros_since(start: int) -> float:
    return (perf_counter_ns() - start) // 100 / 10  # in tenths, so that a histogram stays small
