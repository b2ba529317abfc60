"""Scoring a large text beside KenLM: the same model and tokens, and text that neither has seen."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

import kenlm
import kenlm_peer
from commands import PREDICTOR
from training import MILLION, PRUNED, Row, run, shuffled_lines, write_lines

from predictor import Model, export_arpa

TOKENS = 10 * MILLION  # to train on, and as many again to score
RUNS = 3


def tables(corpus: Path, peers: Path, scratch: Path) -> Iterator[tuple[str, list[Row]]]:
    commands, calls = [], []
    for name, folder, unit, order, spaced in (
        ("10M characters, order 5", "zh", "char", 5, kenlm_peer.spaced),
        ("10M words, order 4", "en", "token", 4, kenlm_peer.spaced_words),
    ):
        lines = iter(shuffled_lines(corpus / folder))
        seen, unseen = _take(lines, spaced), _take(lines, spaced)
        side = 0 if unit == "char" else 1  # a token model reads what KenLM reads
        ours, theirs = _models([pair[side] for pair in seen], unit, order, peers, scratch)
        text = write_lines(scratch / "unseen.txt", (pair[side] for pair in unseen))
        tokens = write_lines(scratch / "unseen.spaced", (pair[1] for pair in unseen))
        score = [*PREDICTOR, "score", text, "--model", ours]
        query = [peers / "query", "-v", "sentence", theirs]
        commands.append({"work": name} | _commands(score, query, tokens))
        calls += [{"work": name} | row for row in _calls(ours, theirs, text, tokens)]
    yield "Scoring a file: `predictor score` and KenLM's `query`, whole processes", commands
    yield "Scoring many sentences from Python, beside KenLM's module", calls


def _take(lines, spaced):
    """The next `TOKENS` tokens' lines, each as written and as KenLM reads it."""
    pairs, tokens = [], 0
    for line in lines:
        pairs.append((line, spaced(line)))
        if (tokens := tokens + pairs[-1][1].count(" ") + 1) >= TOKENS:
            break
    return pairs


def _models(lines, unit, order, peers, scratch):
    """Our model, and the same in KenLM's fastest form: probing hash tables."""
    ours, arpa, theirs = (scratch / name for name in ("ours.trie", "ours.arpa", "kenlm.binary"))
    text = write_lines(scratch / "seen.txt", lines)
    run(*PREDICTOR, "train", text, "-o", ours, f"--unit={unit}", f"--order={order}", *PRUNED)
    export_arpa(Model.load(ours), arpa)
    run(peers / "build_binary", arpa, theirs)
    return ours, theirs


def _commands(score, query, tokens) -> Row:
    def process(command):
        with tokens.open("rb") as stdin:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            subprocess.run(command, stdin=stdin, check=True, **quiet)

    times = _race(lambda: process(score), lambda: process(query))
    return times | {"our peak MB": run(*score).peak // MILLION}


def _calls(ours, theirs, text, tokens) -> Iterator[Row]:
    """KenLM is handed its tokens ready split, and the time to load its model is left out."""
    lines, spaced = (file.read_text("utf-8").split("\n")[:-1] for file in (text, tokens))
    model, peer = Model.load(ours), kenlm.Model(str(theirs))
    scores, expected = [*model.scores(lines)], [*map(peer.score, spaced)]
    difference = {"difference in the total, %": f"{100 * (sum(scores) / sum(expected) - 1):.4f}"}
    for name, call in {
        "load, then `perplexity`": lambda: Model.load(ours).perplexity(lines),
        "`scores`, on a model that has scored before": lambda: [*model.scores(lines)],
    }.items():
        yield {"call": name} | _race(call, lambda: [*map(peer.score, spaced)]) | difference


def _race(ours, theirs) -> Row:
    """The median of a few runs each, taken in turns."""
    turns = [(_seconds(ours), _seconds(theirs)) for _ in range(RUNS)]
    own, other = map(median, zip(*turns, strict=True))
    return {
        "ours s": round(own, 2),
        "KenLM s": round(other, 2),
        "times as fast": round(other / own, 2),
    }


def _seconds(function):
    start = perf_counter()
    function()
    return perf_counter() - start
