import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from oracle import random_corpus, total

from predictor import BOS, EOS, UNK, Model, PredictorError, train

WEATHER = ["今天天气晴朗", "今天是个好日子", "天气阴"]
LOVE = ["I love NLP", "I love Python", "Python is great"]


def test_character_bigram_mle():
    model = train(WEATHER, 2, smoothing="mle")
    assert [10 ** model.score(line) for line in WEATHER] == pytest.approx([1 / 24, 1 / 6, 1 / 12])
    assert (model.count("天"), model.count("天气"), model.count([BOS, "天"])) == (4, 2, 1)
    assert model.prob("气", "天") == pytest.approx(1 / 2)
    assert model.prob(EOS, ["气", "阴"]) == 1
    assert model.perplexity(["天气阴"]) == pytest.approx(12 ** (1 / 4))
    ratios = [(factor.count, factor.context_count) for factor in model.factors("天气阴")]
    assert ratios == [(1, 3), (2, 4), (1, 2), (1, 1)]
    assert model.score("阴天") == -math.inf
    assert model.perplexity(["阴天"]) == math.inf


def test_word_bigram_mle():
    model = train(LOVE, 2, "word", "mle")
    assert model.count("I love") == 2
    assert model.prob("NLP", "love") == model.prob("Python", "love") == pytest.approx(1 / 2)


def test_laplace_gives_no_pair_probability_zero():
    model = train(LOVE, 2, "word", "laplace")
    words = " ".join(LOVE).split()
    assert min(model.prob(word, before) for word in words for before in words) > 0
    assert model.prob("great", "love") == pytest.approx((0 + 1) / (2 + 8))


def test_unknown_contexts_fall_back_to_a_proper_distribution():
    model = train(["red fox runs"], 3, "word")
    assert total(model, "blue whale") == pytest.approx(1)
    assert math.isfinite(model.perplexity(["green fox"]))
    best = model.state(model.key(["fox", "runs"])).best(10, model.text_ids)
    assert {i for _, i in best} == set(map(model.vocabulary.id, ["red", "fox", "runs"]))


@pytest.mark.parametrize("unit", ["char", "word", "token", "byte"])
def test_spelled_markers_and_nul_are_ordinary_text(unit):
    line = "old <s>price</s> is <unk> <s> \0 </s> a\0b"
    model = train([line], 8, unit, "mle")
    assert model.score(line) > -1
    assert model.count([UNK]) == 0
    assert model.count([BOS]) == model.count([EOS]) == 1
    assert model.count("\0") == (1 if unit == "token" else 2)


@pytest.mark.parametrize("options", [{}, {"compact": True, "keep_counts": True}])
def test_counts_are_those_of_the_text(options):
    lines = random_corpus(0, 800)
    model = train(lines, 3, min_count=(1, 1, 2), **options)
    counts = Counter(
        s[at : at + n] for s in lines for n in (1, 2, 3) for at in range(len(s) - n + 1)
    )
    assert counts["aaa"] > 255
    for gram, count in counts.items():
        assert model.count(gram) == (0 if (len(gram), count) == (3, 1) else count)
    assert model.count("a?") == 0


def test_counts_that_the_model_lacks_are_explained():
    model = train(WEATHER, 2, compact=True)
    assert model.count("天") == 4
    with pytest.raises(PredictorError, match="--keep-counts"):
        model.count("天气")
    with pytest.raises(PredictorError, match="--order"):
        model.count("天气阴")


def test_a_first_word_folds_into_its_mid_sentence_form():
    model = train(["The cat met Ann. Ann fed the cat.", "“The end”"], 2, "word")
    assert (model.count(["the"]), model.count(["The"]), model.count(["Ann"])) == (3, 0, 2)
    assert model.count("The cat") == 2


def test_swapped_arguments_are_noticed():
    with pytest.raises(PredictorError, match="token first"):
        train(WEATHER).prob("今天", "气")


@pytest.mark.parametrize("unit", ["char", "word", "token", "byte"])
def test_a_lone_surrogate_in_a_query_is_unknown(unit):
    assert math.isfinite(train(LOVE, unit=unit).score("I \udcff love"))


def test_a_saved_model_serves_many_threads(tmp_path):
    lines = random_corpus(0, 500)
    trained = train(lines, 4)
    trained.save(tmp_path / "model.trie")
    with ThreadPoolExecutor(8) as pool:
        scores = list(pool.map(Model.load(tmp_path / "model.trie").score, lines))
    assert scores == list(map(trained.score, lines))
