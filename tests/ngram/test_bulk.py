"""Scoring in arrays gives what scoring one token at a time gives, to the last bit."""

import random
import subprocess
import sys
import tracemalloc
from itertools import count, islice, product
from pathlib import Path

import pytest
from commands import succeed

from predictor import BOS, EOS, UNK, Model, import_arpa, prune, train
from predictor.files import reading, spooling
from predictor.ngram import batching
from predictor.ngram.bulk import encoder
from predictor.text import blocks, units

SMOOTHINGS = ["mle", "laplace", "backoff", "witten-bell", "katz", "kneser-ney"]
KNOWN = 'the The THE cat Cat sat don’t . ! " ( 天气 é Éa ılık Ilık हिंदी 👍🏽 a_very_long_word'
ODD = [
    "zebra",
    "CAT",
    "e\u0301",
    "\u0301",
    "\u200b",
    "\u3000",
    "\x1c",
    "\0",
    "\ud800",
    "\r\n",
    "\n",
]
RELEASED = Path(__file__).parents[1] / "released"


def sentences(rng, number, odd=()):
    pieces, gaps = [*KNOWN.split(), *odd], [" ", " ", " ", "", " \t"]
    return [
        "".join(rng.choice(pieces) + rng.choice(gaps) for _ in range(rng.randrange(12)))
        for _ in range(number)
    ]


@pytest.fixture
def in_bulk(monkeypatch):
    monkeypatch.setattr(batching, "_break_even", lambda model: 0)
    monkeypatch.setattr(batching, "_BATCH_TOKENS", 100)
    monkeypatch.setattr(encoder, "_REMEMBERED_CHUNKS", 100)


def check(model, text):
    assert [*model.measures(text)] == [*map(model.measure, text)]
    assert "bulk_index" in vars(model)


@pytest.mark.parametrize(("unit", "smoothing"), [*product(units.UNITS, SMOOTHINGS)])
def test_trained_models(in_bulk, unit, smoothing):
    rng = random.Random(unit + smoothing)
    for order in (1, 2, 3, rng.randint(4, 8)):
        seen = sentences(rng, 60)
        options = {"compact": rng.random() < 0.5, "min_count": rng.choice([1, 2])}
        model = train(seen, order=order, unit=unit, smoothing=smoothing, **options)
        check(model, [*seen[:20], *sentences(rng, 60, ODD), "", " "])


def test_a_pruned_model(in_bulk):
    text = sentences(random.Random(0), 300)
    model = train(text, order=5)
    check(prune(model, model.size // 3), text)


@pytest.mark.parametrize("seed", range(8))
def test_arpa_files_that_lack_the_shorter_forms_of_their_ngrams(in_bulk, tmp_path, seed):
    rng, words = random.Random(seed), ["<unk>", "a", "b", "é"]
    orders = [[[word] for word in [*words, "<s>", "</s>"]]]
    for inner in range(3):
        grams = [*product([*words, "<s>"], *[words] * inner, [*words, "</s>"])]
        orders.append(rng.sample(grams, len(grams) // 4))
    lines = ["\\data\\", *(f"ngram {n}={len(grams)}" for n, grams in enumerate(orders, 1))]
    for n, grams in enumerate(orders, 1):
        lines.append(f"\n\\{n}-grams:")
        for gram in grams:
            backoff = f"\t{-rng.random():.4f}" if n < 4 and rng.random() < 0.6 else ""
            lines.append(f"{-rng.random():.4f}\t{' '.join(gram)}{backoff}")
    (tmp_path / "holes.arpa").write_text("\n".join([*lines, "\n\\end\\\n"]), "utf-8")
    model = import_arpa(tmp_path / "holes.arpa", unit="token")
    check(model, [" ".join(rng.choices("abéz", k=rng.randrange(9))) for _ in range(200)])


@pytest.mark.parametrize("path", sorted(RELEASED.rglob("*.trie")), ids=lambda path: path.name)
def test_released_files(in_bulk, path):
    model, rng = Model.load(path), random.Random(0)
    tokens = [*model.sample(), *ODD]
    check(model, [rng.choice(["", " "]).join(rng.choices(tokens, k=8)) for _ in range(100)])


def test_lists_of_tokens_and_bytes(in_bulk):
    model = train(sentences(random.Random(0), 50), unit="word")
    check(model, [["the", "cat"], "The cat", b"cat sat", [], [BOS, "the", EOS, UNK, "cat"], EOS])


@pytest.mark.parametrize("unit", units.UNITS)
def test_sentences_longer_than_a_block(in_bulk, monkeypatch, unit):
    monkeypatch.setattr(batching, "_BATCH_TOKENS", 3)
    for module in (blocks, encoder):
        monkeypatch.setattr(module, "BLOCK", 32)
    rng = random.Random(unit)
    model = train(sentences(rng, 60), order=4, unit=unit)
    check(model, [*(" ".join(sentences(rng, n % 9, ODD)) for n in range(40)), " " * 99, "cat"])


def test_a_long_line_is_scored_in_less_memory_than_it_takes(monkeypatch):
    for module in (blocks, encoder):
        monkeypatch.setattr(module, "BLOCK", 1 << 12)
    model, line = train(["the cat sat"]), "the cat sat " * 500_000
    tracemalloc.start()
    model.perplexity([line])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(line)


def test_scores_are_lazy_and_precede_a_failure_to_read():
    model = train(["12", "3"])
    assert [*islice(model.scores(map(str, count())), 3)] == [*map(model.score, "012")]
    scores = model.scores(str(6 // n) for n in (2, 0))
    assert next(scores) == model.score("3")
    with pytest.raises(ZeroDivisionError):
        next(scores)


@pytest.mark.parametrize("options", [[], ["--json"], ["--explain"], ["--json", "--explain"]])
def test_the_command_prints_the_same_either_way(request, monkeypatch, tmp_path, options):
    rng = random.Random(0)
    train(sentences(rng, 50), smoothing="mle", output=tmp_path / "a.trie")
    command = ["score", "--model", tmp_path / "a.trie", *options]
    text = "\n".join(sentences(rng, 40, ["\x1b", "\u3000", "\\", "[]", "cat " * 40, " " * 40]))
    text += "\n" + " " * 99
    expected = succeed(*command, stdin=text)
    request.getfixturevalue("in_bulk")
    assert succeed(*command, stdin=text) == expected
    for module in (reading, spooling):  # so that the longer lines are spooled
        monkeypatch.setattr(module, "BLOCK_BYTES", 2)
    assert succeed(*command, stdin=text) == expected


def test_a_small_input_imports_no_numpy():
    program = (
        "import sys; from predictor.cli import main;"
        "main(['score', '--model', 'en'], standalone_mode=False);"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], input=b"Thank you.\n" * 100, check=True)
