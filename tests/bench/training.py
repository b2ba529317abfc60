"""Training and the model tools beside KenLM and scikit-learn: whole processes, on all cores.

`corpus` holds zh/*.txt.xz, en/*.txt.xz and open-gram/words.arpa.xz. `tests/` must be importable.
"""

import lzma
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import kenlm_peer
import numpy as np
import psutil
from commands import PREDICTOR

from predictor import Model
from predictor.files.reading import read_lines

Row = dict[str, object]
MILLION = 1_000_000
PRUNED = ("--min-count", "1,1,2")
COUNT_VECTORIZER = """
import sys
from scipy.sparse import save_npz
from sklearn.feature_extraction.text import CountVectorizer
with open(sys.argv[1], encoding="utf-8") as file:
    lines = file.read().split("\\n")[:-1]
vectorizer = CountVectorizer(analyzer="char", ngram_range=(3, 3), lowercase=False)
save_npz(sys.argv[2], vectorizer.fit_transform(lines), compressed=False)
"""


@dataclass(frozen=True)
class Text:
    name: str
    unit: str
    order: int
    ours: Path
    spaced: Path  # the same tokens, as KenLM reads them
    held_out: list[str]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak: int  # resident bytes, summed over the process tree


def tables(
    corpus: Path, peers: Path, scratch: Path, large: bool
) -> Iterator[tuple[str, list[Row]]]:
    """Each table's title and rows. `large` adds the runs at ten times the usual size."""
    chinese = shuffled_lines(corpus / "zh")
    million, small, usual = (_characters(chinese, n * MILLION, scratch) for n in (1, 10, 60))
    del chinese
    words, prose = _words(shuffled_lines(corpus / "en"), 30 * MILLION, scratch)

    races = [(small, True), (usual, True), (words, True), (small, False), (words, False)]
    races += [(usual, False)] if large else []
    speeds, sizes = zip(*(_race(*race, peers, scratch) for race in races), strict=True)
    raw = _train(prose, scratch / "ours.trie", "--unit=word", "--order=4", "--compact", *PRUNED)
    beside = _speed(f"{words.name}, pruned; ours from raw text", raw, speeds[2]["KenLM s"])
    yield "Training, from text to a loadable compact file", [*speeds[:3], beside, *speeds[3:]]
    yield "Compact files", list(sizes)
    yield "Compact against exact", [_quantising(text, scratch) for text in (small, words)]
    yield "Kneser-Ney perplexity", [_agreement(million, p, peers, scratch) for p in (False, True)]
    yield "Training on three lines", [_three_lines(scratch)]
    yield "Importing ARPA", [_importing(corpus / "open-gram/words.arpa.xz", peers, scratch)]
    yield "Pruning against count cut-offs, at equal size", list(_pruning(small, scratch))
    yield "Key grams with document vectors", [_grams(small, scratch)]
    if large:
        yield "Large inputs, with --memory 2G", list(_large(usual, scratch))


def run(*command) -> Cost:
    started, peak = time.perf_counter(), 0
    command = list(map(str, command))
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while True:
            with suppress(subprocess.TimeoutExpired):
                errors = process.communicate(timeout=0.1)[1]
                break
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in tree))
    if process.returncode:
        raise RuntimeError(f"{command} failed: {errors.decode(errors='replace')}")
    return Cost(time.perf_counter() - started, peak)


def _train(text, output, *options) -> Cost:
    return run(*PREDICTOR, "train", text, "-o", output, "--temp-dir", output.parent, *options)


def _options(text, pruned):
    return [f"--unit={text.unit}", f"--order={text.order}", *(PRUNED if pruned else ())]


def _trained(text, pruned, scratch, *options) -> Model:
    _train(text.ours, scratch / "ours.trie", *_options(text, pruned), *options)
    return Model.load(scratch / "ours.trie")


def shuffled_lines(folder):
    """Shuffled, so that any run of them is a fair sample."""
    paths = sorted(folder.glob("*.txt*"))
    lines = [kept for path in paths for line in read_lines(path) if (kept := line.strip())]
    random.Random(0).shuffle(lines)
    return lines


def write_lines(path, lines):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def _sample(sizes, tokens):
    """The lines to train on, the lines to hold out, and a label for the size of the first."""
    held = min(2000, len(sizes) // 20)
    totals = np.cumsum(sizes[held:])
    taken = int(np.searchsorted(totals, tokens, "right"))
    return slice(held, held + taken), slice(held), f"{totals[taken - 1] / MILLION:.3g}M"


def _characters(lines, tokens, scratch) -> Text:
    training, held_out, size = _sample(list(map(len, lines)), tokens)
    plain = write_lines(scratch / f"characters{tokens}.txt", lines[training])
    spaced = write_lines(plain.with_suffix(".spaced"), map(kenlm_peer.spaced, lines[training]))
    return Text(f"{size} characters, order 5", "char", 5, plain, spaced, lines[held_out])


def _words(lines, tokens, scratch) -> tuple[Text, Path]:
    """The text split into words, and as it was written."""
    split = [kenlm_peer.spaced_words(line) for line in lines]
    training, held_out, size = _sample([line.count(" ") + 1 for line in split], tokens)
    spaced = write_lines(scratch / "words.spaced", split[training])
    text = Text(f"{size} words, order 4", "token", 4, spaced, spaced, split[held_out])
    return text, write_lines(scratch / "words.txt", lines[training])


def _speed(work, ours, theirs) -> Row:
    return {
        "work": work,
        "ours s": round(ours.seconds, 2),
        "KenLM s": round(theirs, 2),
        "times as fast": round(theirs / ours.seconds, 2),
        "our peak MB": ours.peak // MILLION,
    }


def _race(text, pruned, peers, scratch) -> tuple[Row, Row]:
    ours, arpa, binary = (scratch / name for name in ("ours.trie", "kenlm.arpa", "kenlm.binary"))
    cost = _train(text.ours, ours, *_options(text, pruned), "--compact")
    estimating = run(*kenlm_peer.lmplz(peers, text.spaced, arpa, text.order, pruned))
    building = run(peers / "build_binary", "-q8", "-b8", "-a64", "trie", arpa, binary)
    arpa.unlink()
    work = f"{text.name}, {'pruned' if pruned else 'unpruned'}"
    model, their_size = Model.load(ours), binary.stat().st_size
    return _speed(work, cost, estimating.seconds + building.seconds), {
        "work": work,
        "n-grams": sum(model.ngrams),
        "our bytes each": round(model.size / sum(model.ngrams), 2),
        "KenLM's": round(their_size / sum(model.ngrams), 2),
        "times the size": round(model.size / their_size, 2),
    }


def _compared(names, first, second) -> Row:
    rounded = dict(zip(names, (round(first, 3), round(second, 3)), strict=True))
    return rounded | {"difference %": round(100 * (first / second - 1), 4)}


def _quantising(text, scratch) -> Row:
    exact = _trained(text, True, scratch).perplexity(text.held_out)
    compact = _trained(text, True, scratch, "--compact").perplexity(text.held_out)
    names = ("compact perplexity", "exact perplexity")
    return {"work": f"{text.name}, pruned", **_compared(names, compact, exact)}


def _agreement(text, pruned, peers, scratch) -> Row:
    arpa = scratch / "kenlm.arpa"
    run(*kenlm_peer.lmplz(peers, text.spaced, arpa, text.order, pruned))
    theirs = kenlm_peer.perplexity(peers, arpa, list(map(kenlm_peer.spaced, text.held_out)))
    ours = _trained(text, pruned, scratch).perplexity(text.held_out)
    return {"work": text.name, "pruned": pruned, **_compared(("ours", "KenLM"), ours, theirs)}


def _fastest(runs, *command):
    return min(run(*command).seconds for _ in range(runs))


def _three_lines(scratch) -> Row:
    text = write_lines(scratch / "three.txt", ["今天天气晴朗", "今天是个好日子", "天气阴"])
    seconds = _fastest(5, *PREDICTOR, "train", text, "-o", scratch / "ours.trie", "--compact")
    return {"work": "whole process, best of 5", "seconds": round(seconds, 3)}


def _importing(packed, peers, scratch) -> Row:
    arpa, model = scratch / "words.arpa", scratch / "ours.trie"
    with lzma.open(packed) as source, arpa.open("wb") as plain:
        shutil.copyfileobj(source, plain)
    ours = _fastest(3, *PREDICTOR, "import", arpa, "-o", model)
    theirs = _fastest(3, peers / "build_binary", "trie", arpa, scratch / "kenlm.binary")
    return {
        "work": f"{sum(Model.load(model).ngrams):,} n-grams, best of 3",
        "ours s": round(ours, 2),
        "build_binary s": round(theirs, 2),
        "times as long": round(ours / theirs, 2),
    }


def _pruning(text, scratch) -> Iterator[Row]:
    source, output = scratch / "source.trie", scratch / "pruned.trie"
    _train(text.ours, source, *_options(text, True))
    for cut_offs in ("1,2,4", "1,4,10"):
        cut = _trained(text, False, scratch, "--min-count", cut_offs, "--compact")
        run(*PREDICTOR, "prune", source, "--size", cut.size, "--compact", "-o", output)
        pruned = Model.load(output)
        perplexities = pruned.perplexity(text.held_out), cut.perplexity(text.held_out)
        yield {
            "--min-count": cut_offs,
            "cut bytes": cut.size,
            "pruned bytes": pruned.size,
            **_compared(("pruned perplexity", "cut perplexity"), *perplexities),
        }


def _grams(text, scratch) -> Row:
    vectors = scratch / "vectors.npz"
    ours = run(*PREDICTOR, "grams", text.ours, "-n", 3, "--vectors", vectors).seconds
    theirs = run(sys.executable, "-c", COUNT_VECTORIZER, text.ours, vectors).seconds
    return {
        "work": f"trigrams of {text.name.partition(',')[0]}",
        "ours s": round(ours, 2),
        "scikit-learn s": round(theirs, 2),
        "times as fast": round(theirs / ours, 2),
    }


def _large(usual, scratch) -> Iterator[Row]:
    text, path = usual.ours.read_text("utf-8"), scratch / "large.txt"
    characters = _options(usual, True)
    yield _bounded("the usual text", usual.ours, characters, scratch)

    with path.open("w", encoding="utf-8") as file:
        file.writelines(_with_shuffled_alphabet(text, seed) for seed in range(10))
    yield _bounded("ten copies, each with its alphabet shuffled", path, characters, scratch)

    line = text.replace("\n", "").encode()
    with path.open("wb") as file:
        file.writelines([line] * (500 * MILLION // len(line)))
        file.write(line[: 500 * MILLION % len(line)].decode(errors="ignore").encode())
    yield _bounded("one line of 500 MB", path, characters, scratch)

    words = [f"w{number:x}" for number in range(MILLION)] * 5
    random.Random(0).shuffle(words)
    write_lines(path, (" ".join(words[at : at + 10]) for at in range(0, len(words), 10)))
    yield _bounded("a million distinct words", path, ["--unit=word", "--order=4", *PRUNED], scratch)
    path.unlink()


def _with_shuffled_alphabet(text, seed):
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    letters = [point for point in np.flatnonzero(np.bincount(points)) if chr(point).isalnum()]
    cipher = np.arange(points.max() + 1, dtype=np.uint32)
    cipher[letters] = np.random.default_rng(seed).permutation(letters)
    return cipher[points].tobytes().decode("utf-32-le")


def _bounded(work, text, options, scratch) -> Row:
    cost = _train(text, scratch / "ours.trie", *options, "--compact")
    model = Model.load(scratch / "ours.trie")
    return {
        "work": work,
        "tokens": model.total_tokens,
        "seconds": round(cost.seconds, 1),
        "ns a token": round(cost.seconds * 1e9 / model.total_tokens),
        "peak MB": cost.peak // MILLION,
        "model MB": model.size // MILLION,
    }
