"""Fits the weights of the decoder's features, so that the right clause is the likeliest.

The decoder lists its best sentences for each clause of the tuning sets. The weights then maximise
the right ones' share of the probability (a conditional log-linear model). New weights bring new
rivals to the top, so this is repeated, and the lists grow. Where the reranker is installed, the
rerank stage's weights are then fitted in the same way.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import loky
import numpy as np
from scipy.optimize import minimize

from ..arrays.sorting import Array
from ..evaluation.clauses import Clause, read_clauses, running_clauses
from ..files.atomic import replacing
from ..ngram.catalog import WEIGHTS
from ..pinyin.decoder import Effort
from ..pinyin.engine import Engine
from ..pinyin.features import DEFAULT_RERANK_WEIGHTS, DEFAULT_WEIGHTS, Features, Weights
from ..predictor import Predictor
from ..rerank.folder import if_installed
from ..settings import Settings
from ..training import executors

_WIDE = Effort(beam=20, rescored=40, margin=4.5, ending=8)
_ROUNDS = 2
_PRIOR = 2.0  # how strongly each weight is held to its default
# Tuning sets have no abbreviations, picks, extra models or odd characters to fit these on. And
# they have whole clauses, never a lone `ai`, which would come out as AI and not as 爱.
_FIXED = ("keys", "picks", "extra", "misreading", "unknown", "latin_pinyin")
_SIZE = len(Features._fields)
_ENDINGS = [*map(Features._fields.index, ("ending", "character_ending"))]


class TuningSet(NamedTuple):
    path: Path
    weight: float  # of each clause, since slips and Latin words are rarer in life than here
    lower_case: bool = False  # whether capitals are left out in typing it, and ignored
    folds: int = 1  # more if no other set is like it, so that only a part can be held out at a time

    @property
    def name(self) -> str:
        return self.path.name.partition(".")[0] + ", lower case" * self.lower_case


class Hypotheses(NamedTuple):
    """Of one clause."""

    features: Array  # a row for each
    offsets: Array  # what other cuts of the same text add to its score
    right: Array


Lists = dict[TuningSet, list[list[Hypotheses]]]  # by round, then by clause
Fold = tuple[TuningSet, int]


def fit_set(folder: Path, sets: Sequence[TuningSet], report: Callable[[str], None]) -> None:
    """Writes the weights into the set's folder, and reports what they give when cross-validated."""
    lists: Lists = {each: [] for each in sets}
    weights = DEFAULT_WEIGHTS
    with executors.local(loky.cpu_count(), progress=False) as executor:
        for number in range(_ROUNDS):
            report(f"zh: fitting the weights, round {number + 1}")
            tasks = [(folder, weights, each) for each in sets]
            for each, found in zip(sets, executor.results(_decode, tasks), strict=True):
                lists[each].append(found)
            weights = fit(lists)
        held_out = {
            (each, fold): _clauses(each)[fold :: each.folds]
            for each in sets
            for fold in range(each.folds if each.path.suffix == ".tsv" else 0)
        }
        trials = [
            (folder, _without(lists, clauses), clauses, each.lower_case)
            for (each, _), clauses in held_out.items()
        ]
        hits: dict[TuningSet, list[bool]] = {}
        reranked: dict[Fold, list[Hypotheses]] = {}
        for fold, (right, found) in zip(held_out, executor.results(_trial, trials), strict=True):
            hits.setdefault(fold[0], []).extend(right)
            reranked[fold] = found
    figures = {each.name: 100 * mean(right) for each, right in hits.items()}
    reranking = fit(_as_lists(reranked), DEFAULT_RERANK_WEIGHTS)
    if any(reranked.values()):
        figures |= _reranked_figures(reranked, held_out)
    with replacing(folder / WEIGHTS) as file:
        rows = zip(Features._fields, weights, reranking, strict=True)
        lines = ["# Each feature's weight in the decoder, and in the rerank stage:"]
        lines += [f"{name}\t{first:.3f}\t{second:.3f}" for name, first, second in rows]
        lines += ["# Whole clauses right first, %, each with weights not fitted on them:"]
        lines += [f"# {name}\t{figure:.1f}" for name, figure in figures.items()]
        file.write("\n".join([*lines, ""]).encode())
    for name, figure in figures.items():
        report(f"zh: {name}: {figure:.1f}% right first, cross-validated")


def fit(lists: Lists, start: Features = DEFAULT_WEIGHTS) -> Features:
    clauses = [
        (hypotheses, each.weight)
        for each, rounds in lists.items()
        for by_round in zip(*rounds, strict=True)
        if 0 < (hypotheses := _joined(by_round)).right.sum() < len(hypotheses.right)
    ]
    if not clauses:
        return start
    features, offsets, right = map(np.concatenate, zip(*(h for h, _ in clauses), strict=True))
    owners = np.repeat(np.arange(len(clauses)), [len(h.right) for h, _ in clauses])
    starts = np.searchsorted(owners, np.arange(len(clauses)))
    importance, defaults = np.array([weight for _, weight in clauses]), np.array(start)

    def loss(weights: Array) -> tuple[float, Array]:
        scores = math.log(10) * (features @ weights + offsets)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owners]) + 1e-300
        everything, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        excess = importance[owners] * odds * (1 / everything[owners] - right / wanted[owners])
        drift = weights - defaults
        total = importance @ np.log(everything / wanted) + _PRIOR * drift @ drift
        return total, math.log(10) * excess @ features + 2 * _PRIOR * drift

    bounds = [(w, w) if n in _FIXED else (None, None) for n, w in start._asdict().items()]
    return Features(*minimize(loss, defaults, jac=True, bounds=bounds).x.round(3).tolist())


def _without(lists: Lists, clauses: list[Clause]) -> Lists:
    """Without these clauses, also where another set repeats them with slips."""
    texts = {clause.text.lower() for clause in clauses}
    kept = {}
    for each, rounds in lists.items():
        if each.path.suffix == ".tsv":
            is_other = [clause.text.lower() not in texts for clause in read_clauses(each.path)]
            rounds = [[*compress(found, is_other)] for found in rounds]
        kept[each] = rounds
    return kept


def _joined(rounds: Iterable[Hypotheses]) -> Hypotheses:
    features, offsets, right = map(np.concatenate, zip(*rounds, strict=True))
    _, distinct = np.unique(features.sum(axis=1).round(6), return_index=True)
    return Hypotheses(features[distinct], offsets[distinct], right[distinct])


def _decode(folder: Path, weights: Features, tuning: TuningSet) -> list[Hypotheses]:
    """Running text is typed with its document, which fits the cache's weights."""
    predictor, found = _load(folder, weights), []
    document = None if tuning.path.suffix == ".tsv" else predictor.document()
    for clause in (
        running_clauses(predictor, tuning.path, document) if document else _clauses(tuning)
    ):
        cache = predictor.profile.cache(document)
        decoder = predictor.engine.page(clause.context, cache, predictor.profile.blocked).decoder
        decoder.effort, decoder.scorer.keeps_features = _WIDE, True
        decoder.set_keys(clause.keys)
        paths = decoder.last_column().beam
        features = np.zeros((len(paths), _SIZE))
        for row, path in zip(features, paths, strict=True):
            for step in path.steps():
                row[: len(step.features)] += step.features
            row[_ENDINGS] = decoder.scorer.endings(path)
        offsets = [decoder.scorer.final_score(path) for path in paths] - features @ weights
        texts = [path.text.lower() if tuning.lower_case else path.text for path in paths]
        found.append(Hypotheses(features, offsets, np.array(texts) == clause.text))
    return found


def _trial(
    folder: Path, lists: Lists, clauses: list[Clause], lower_case: bool
) -> tuple[list[bool], list[Hypotheses]]:
    """With weights fitted on the lists: whether each clause comes first for a typist, and what
    the rerank stage would choose from.
    """
    weights, hits = fit(lists), []
    predictor, reranking = _load(folder, weights), _load(folder, weights, if_installed(Settings()))
    for clause in clauses:
        composition = predictor.compose(clause.context)
        composition.type(clause.keys)
        first = composition.candidates(1)[0].text
        hits.append((first.lower() if lower_case else first) == clause.text)
    return hits, [_judged(reranking, c, lower_case) for c in clauses if reranking.reranks]


def _judged(predictor: Predictor, clause: Clause, lower_case: bool) -> Hypotheses:
    page = predictor.engine.page(clause.context, None, predictor.profile.blocked, reranks=True)
    page.decoder.set_keys(clause.keys)
    found = page.ranker.judged(page.decoder.last_column())
    features = np.array([values for _, values in found], float)
    texts = [each.text.lower() if lower_case else each.text for each, _ in found]
    return Hypotheses(features, np.zeros(len(found)), np.array(texts) == clause.text)


def _reranked_figures(
    found: dict[Fold, list[Hypotheses]], clauses: dict[Fold, list[Clause]]
) -> dict[str, float]:
    hits: dict[str, list[bool]] = {}
    for fold, lists in found.items():
        texts = {clause.text.lower() for clause in clauses[fold]}
        others = {
            other: [*compress(own, [c.text.lower() not in texts for c in clauses[other]])]
            for other, own in found.items()
        }
        weights = np.array(fit(_as_lists(others), DEFAULT_RERANK_WEIGHTS))
        right = [bool(each.right[np.argmax(each.features @ weights)]) for each in lists]
        hits.setdefault(f"{fold[0].name}, reranked", []).extend(right)
    return {name: 100 * mean(right) for name, right in hits.items()}


def _as_lists(found: dict[Fold, list[Hypotheses]]) -> Lists:
    lists: Lists = {each: [[]] for each, _ in found}
    for (each, _), hypotheses in found.items():
        lists[each][0].extend(hypotheses)
    return lists


def _clauses(tuning: TuningSet) -> list[Clause]:
    clauses = read_clauses(tuning.path)
    if tuning.lower_case:
        return [c._replace(syllables=[c.keys.lower()], text=c.text.lower()) for c in clauses]
    return clauses


def _load(folder: Path, weights: Features, settings: Settings | None = None) -> Predictor:
    predictor = Predictor.load(folder, settings=settings)
    predictor.engine = Engine(
        predictor.pinyin, predictor.settings, Weights(weights), predictor.reranker
    )
    return predictor
