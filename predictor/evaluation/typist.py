"""Measures a predictor on a text, as if someone were typing it. See docs/commands.md."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from statistics import median
from time import perf_counter_ns
from typing import Any, TypeVar

from ..errors import PredictorError
from ..ngram.model import perplexity
from ..pinyin.script import Script
from ..predictor import Predictor
from ..text import units
from ..text.hanzi import HANZI_RUN
from .clauses import Clause, parse_row, readable_clauses
from .repairs import repair

T = TypeVar("T")
Figures = dict[str, Any]

LIST_LENGTH = 10
_WORD_SLOTS, _CHARACTER_SLOTS = 3, 5
_LONG_CLAUSE, _QUICK_REPAIR = 8, 4  # characters; keys
_CONTEXT = 400  # characters passed to a query, so that a long line costs no more per key
CLAUSE = re.compile(r".+?(?:[，。！？；]|[,.!?;](?=\s)|$)")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")


def evaluate(predictor: Predictor, lines: Sequence[str]) -> Figures:
    """Rates are percentages. A predictor that learns is taught each clause once it is scored.

    Lines of the form `context<TAB>syllables<TAB>clause` are typed with the syllables given.
    """
    lines = [line for line in lines if line.strip()]
    if not lines:
        raise PredictorError("there is no text to measure; give at least one line")
    typist = _Typist(predictor)
    rows = [parse_row(line) for line in lines]
    if predictor.types_pinyin and all(rows):
        clauses = [*filter(None, rows)]
        for clause in clauses:
            typist.type_pinyin(clause)
            typist.type_text(clause.context + clause.text, len(clause.context))
        lines = [clause.context + clause.text for clause in clauses]
    else:
        for line in map(str.strip, lines):
            for match in CLAUSE.finditer(line):
                shown = line[max(0, match.start() - _CONTEXT) : match.end()]
                start = len(shown) - len(match[0])
                for clause in readable_clauses(predictor, shown, start):
                    typist.type_pinyin(clause)
                typist.type_text(shown, start)
    if predictor.types_pinyin:  # the model reads a Traditional typist's text as Simplified
        lines = [*map(Script(predictor.settings.region).modelled, lines)]
    logprob, tokens, unknown = map(sum, zip(*map(predictor.model.measure, lines), strict=True))
    return {
        "perplexity": perplexity(logprob, tokens),
        "unknown": _percent(unknown, tokens - len(lines)),
        **typist.figures(),
    }


class _Typist:
    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._ranks = [0] * (LIST_LENGTH + 1)  # the last counts misses
        self._plain_keys = self._pressed_keys = 0
        self._chances = self._ghosts = self._right_ghosts = self._ghost_keys = self._text_keys = 0
        self._clauses = self._first = self._in_five = 0
        self._query_times: list[int] = []
        self._key_times: list[int] = []
        self._repairs: list[int] = []  # keys, for each long clause with one wrong word
        self._pinyin_keys = self._hanzi = 0

    def type_pinyin(self, clause: Clause) -> None:
        composition = self._predictor.compose(clause.context)
        for key in clause.keys:
            start = perf_counter_ns()
            composition.type(key)
            composition.candidates(LIST_LENGTH)
            self._key_times.append(perf_counter_ns() - start)
        self._clauses += 1
        self._first += composition.candidates(1)[0].text == clause.text
        wide = self._predictor.compose(clause.context)
        wide.type(clause.keys)
        self._in_five += clause.text in [each.text for each in wide.candidates(5, sentences=5)]
        if len(clause.syllables) == len(clause.text):
            keys, wrong_words = repair(composition, clause, self._predictor.settings.page_size)
            self._pinyin_keys += len(clause.keys) + keys + 1
            self._hanzi += len(clause.text)
            if wrong_words == 1 and len(clause.text) >= _LONG_CLAUSE:
                self._repairs.append(keys)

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

    def figures(self) -> Figures:
        hits = [_percent(n, sum(self._ranks)) for n in accumulate(self._ranks[:-1])]
        figures = {
            "first": hits[0],
            "first_five": hits[4],
            "hit_rates": hits,
            "keystrokes_saved": _percent(self._plain_keys - self._pressed_keys, self._plain_keys),
            **_percentiles("", self._query_times),
            "ghost_shown": _percent(self._ghosts, self._chances),
            "ghost_right": _percent(self._right_ghosts, self._ghosts),
            "ghost_saved": _percent(self._ghost_keys, self._text_keys),
        }
        if self._clauses:
            figures |= {
                "pinyin_clauses": self._clauses,
                "pinyin_first": _percent(self._first, self._clauses),
                "pinyin_first_five": _percent(self._in_five, self._clauses),
                **_percentiles("pinyin_", self._key_times),
            }
        if self._hanzi:
            figures["keys_per_character"] = self._pinyin_keys / self._hanzi
        if repairs := self._repairs:
            quick = sum([keys <= _QUICK_REPAIR for keys in repairs])
            figures |= {
                "repairs": len(repairs),
                "repair_median": median(repairs),
                "repair_within_four": _percent(quick, len(repairs)),
            }
        return figures

    def _type_word(self, before: str, word: str) -> None:
        """A word costs its letters and a space; picking it, in any letter case, costs one key."""
        cost = len(word) + 1
        for typed in range(min(len(word), _CONTEXT)):
            page = self._timed(self._predictor.complete, before + word[:typed])
            rank = _rank([suggestion.text.lower() for suggestion in page], word.lower())
            self._ranks[rank] += typed == 0
            if rank < _WORD_SLOTS:
                cost = typed + 1
                break
        self._plain_keys += len(word) + 1
        self._pressed_keys += cost

    def _type_character(self, before: str, character: str) -> None:
        """A hanzi costs the letters of its pinyin; any other character, or a pick, one key."""
        page = self._timed(self._predictor.next, before)
        token = units.normalise(character, self._predictor.model.unit)[0]
        self._ranks[rank := _rank([suggestion.text for suggestion in page], token)] += 1
        cost = self._keys(character)
        self._plain_keys += cost
        self._pressed_keys += 1 if rank < _CHARACTER_SLOTS else cost

    def _watch_ghosts(self, text: str, at: int) -> None:
        """Type each character, unless the ghost text is exactly right: one key takes that."""
        self._text_keys += self._keys(text[at:])
        spaced = self._predictor.model.spaced
        while at < len(text):
            ghost = self._predictor.ghost(text[max(0, at - _CONTEXT) : at])
            added = ghost.text[ghost.replaces :] if ghost else ""
            end = at + len(added)
            right = bool(added) and text.startswith(added, at)
            right = right and not (spaced and added[-1].isalnum() and text[end : end + 1].isalnum())
            self._chances += 1
            self._ghosts += bool(added)
            self._right_ghosts += right
            self._ghost_keys += self._keys(added) - 1 if right else 0
            at = end if right else at + 1

    def _keys(self, text: str) -> int:
        """A hanzi takes the letters of its pinyin."""
        runs = HANZI_RUN.findall(text) if self._predictor.types_pinyin else []
        spelled = [len("".join(self._predictor.read(run))) or len(run) for run in runs]
        return len(text) + sum(spelled) - sum(map(len, runs))

    def _timed(self, query: Callable[[str, int], T], text: str) -> T:
        start = perf_counter_ns()
        result = query(text, LIST_LENGTH)
        self._query_times.append(perf_counter_ns() - start)
        return result


def _rank(page: list[str], wanted: str) -> int:
    return page.index(wanted) if wanted in page else LIST_LENGTH


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def _percentiles(prefix: str, nanoseconds: list[int]) -> Figures:
    ranked = sorted(nanoseconds) or [0]
    return {f"{prefix}p{p}_us": ranked[len(ranked) * p // 100] / 1000 for p in (50, 90, 99)}
