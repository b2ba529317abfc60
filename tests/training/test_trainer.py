import random
import unicodedata
from collections import Counter

import pytest
from oracle import SMOOTHINGS, Oracle, contexts_of, hanzi, random_corpus

from predictor import EOS, PredictorError, train
from predictor.text import blocks, units
from predictor.training import corpus, counting, numbering, tokenizing, trainer, windows


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize(("order", "min_count"), [(2, (2,)), (3, (1,)), (5, (2, 2, 3))])
def test_many_shares_partitions_and_slices(smoothing, order, min_count, tmp_path, monkeypatch):
    """With every size shrunk, a small text takes all the paths that a huge one does."""
    lines = random_corpus(order, 300, hanzi(40))
    monkeypatch.setattr(windows, "_PARTITION_SIZE", 150)
    whole = train(lines, order, "char", smoothing, min_count, output=tmp_path / "whole")

    collapse, collapsed = counting.collapse, []
    monkeypatch.setattr(counting, "collapse", lambda *a: collapsed.append(a) or collapse(*a))
    monkeypatch.setattr(corpus, "_SHARE_BYTES", 1000)
    monkeypatch.setattr(trainer, "_batch", lambda *_: 50)
    train(lines, order, "char", smoothing, min_count, output=tmp_path / "sliced")
    assert len(whole.shards) > 5
    assert order == 2 or len(collapsed) > 4 * len(whole.shards)
    assert (tmp_path / "sliced").read_bytes() == (tmp_path / "whole").read_bytes()

    oracle = Oracle(lines, order, smoothing, min_count)
    for context in contexts_of(lines[:15], order):
        expected = [oracle.prob(token, context) for token in oracle.vocabulary]
        assert [whole.prob(token, context) for token in oracle.vocabulary] == pytest.approx(
            expected
        )


@pytest.mark.parametrize("unit", ["char", "word"])
def test_the_file_is_the_same_whatever_the_workers_memory_or_order_of_lines(unit, tmp_path):
    lines = random_corpus(0, 20_000, " aBb.c" + hanzi(20), 100)
    runs = {"one": {"workers": 1}, "two": {"workers": 2}, "tight": {"memory": "100M"}}
    for name, options in runs.items():
        lines.reverse()
        model = train(lines, 4, unit, min_count=(1, 2), output=tmp_path / name, **options)
    assert unit == "word" or len(model.shards) > 1
    assert len({(tmp_path / name).read_bytes() for name in runs}) == 1


@pytest.mark.parametrize("block", [200, 1 << 19])
@pytest.mark.parametrize("unit", units.UNITS)
def test_training_and_queries_cut_text_alike_in_lines_of_any_length(unit, block, monkeypatch):
    monkeypatch.setattr(tokenizing, "BLOCK", block)
    monkeypatch.setattr(blocks, "BLOCK", block)
    rng = random.Random(0)
    parts = [
        "the",
        "The",
        "don’t",
        "e\u0301",
        unicodedata.normalize("NFD", "한"),
        "天",
        "😀",
        "x" * 20,
    ]
    parts += [*" " * 9, *'.."(\t\v\f\0\x1c\x85\xa0\u2028\u3000']
    lines = ["".join(rng.choices(parts, k=rng.randrange(600))) for _ in range(99)]
    model = train(lines, 2, unit, "mle")
    sentences = [model.tokenize(line.strip(units.edge_space(unit))) for line in lines]
    pairs = Counter(p for s in sentences if s for p in zip(s, [*s[1:], EOS], strict=True))
    assert model.total_tokens == pairs.total() + model.count([EOS])
    assert {pair: model.count(pair) for pair in pairs} == pairs


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        ([], {}, "no text"),
        (["", " \n"], {"unit": "word"}, "no text"),
        ([["a", "b"]], {}, "cannot train on a list"),
        (None, {}, "cannot train on a NoneType"),
        (b"abc", {}, "cannot train on a bytes"),
        (["\udcff"], {}, "surrogate"),
        (["a"], {"order": 0}, "from 1 to 8"),
        (["a"], {"unit": "line"}, "unknown unit"),
        (["a"], {"smoothing": "none"}, "unknown smoothing"),
        (["a"], {"min_count": ()}, "whole numbers"),
        (["a"], {"min_count": 0}, "whole numbers"),
        (["a"], {"k": 0}, "above 0"),
        (["a"], {"workers": 0}, "1 or more"),
    ],
)
def test_bad_arguments(sources, options, message):
    with pytest.raises(PredictorError, match=message):
        train(sources, **options)


def test_too_large_a_vocabulary_is_refused_with_a_remedy_that_works(monkeypatch):
    monkeypatch.setattr(numbering, "MAX_TOKENS", 3)
    with pytest.raises(PredictorError, match="--min-count 2"):
        train(["aabbcd"])
    assert train(["aabbcd"], min_count=2).count("b") == 2
