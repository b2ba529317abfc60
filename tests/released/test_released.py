"""Files that a release wrote open whole in every later one. `write.py` shows what went in."""

import shutil
from pathlib import Path

import pytest
from pages import page, texts

from predictor import Model, Predictor

FILES = Path(__file__).with_name("format-1")


@pytest.fixture
def store(tmp_path):
    return shutil.copy(FILES / "user.db", tmp_path)


@pytest.mark.parametrize(
    ("name", "unit", "ngrams", "tokens", "sentence", "score"),
    [
        ("exact", "char", (14, 16, 15), 19, "今天天气阴", -1.70625),
        ("compact", "char", (14, 16, 15), 19, "今天天气阴", -1.70808),
        ("word", "word", (10, 11, 9), 13, "I love tea", -1.08391),
        ("byte", "byte", (44, 71, 72, 70), 95, "I love tea", -6.11276),
    ],
)
def test_a_model_scores_as_it_did(name, unit, ngrams, tokens, sentence, score):
    model = Model.load(FILES / f"{name}.trie")
    assert (model.unit, model.ngrams, model.total_tokens) == (unit, ngrams, tokens)
    assert model.score(sentence) == pytest.approx(score, abs=1e-5)


def test_the_models_keep_their_counts():
    assert Model.load(FILES / "exact.trie").count("今天") == 2
    assert Model.load(FILES / "compact.trie").count("天") == 4
    assert Model.load(FILES / "word.trie").count("I love") == 2
    assert Model.load(FILES / "byte.trie").count("love") == 2


def test_the_models_suggest():
    assert texts(Predictor.load(FILES / "compact.trie").next("今", 1)) == ["天"]
    assert texts(Predictor.load(FILES / "word.trie").complete("I love zoe", 1)) == ["Zoë's"]


def test_a_model_that_was_cut_at_marks_answers_as_it_did():
    """Commit 9307bfc trained it on these lines, as a word model of order 3."""
    lines = ["ខ្ញុំ\u200bស្រឡាញ់\u200bភាសា ❤️", "İyi akşamlar", "çok iyi ışık"]
    old = Predictor.load(FILES.with_name("cut-at-marks.trie"))
    scores = [-3.88856, -0.95774, -1.07578]
    assert [*map(old.model.score, lines)] == pytest.approx(scores, abs=1e-5)
    assert [(s.text, s.replaces) for s in old.complete("ខ្ញុំ\u200bស្រ", 1)] == [("រឡ", 1)]
    assert texts(old.complete("İy", 1)) == ["İyi"]


def test_a_built_set_converts():
    zh = Predictor.load(FILES / "zh")
    assert page(zh, "womenquyinhang")[0] == "我们去银行"
    assert "行" in page(zh, "hang")
    assert zh.read("银行") == ("yin", "hang")
    assert zh.model.count("银行") == 3


def test_a_store_lists_all_that_it_was_given(store):
    with Predictor.load("en", user=store) as en:
        assert {(entry.kind, entry.keys, entry.text) for entry in en.entries()} == {
            ("added", "", "Quillfeather"),
            ("added", "shan yue", "单乐"),
            ("shortcut", "brb", "be right back"),
            ("shortcut", "msd", "马上到"),
            ("blocked", "", "much"),
            ("blocked", "", "朋友"),
            ("learned", "", "Zorblax"),
            ("learned", "li chong", "李翀"),
        }


def test_a_store_shapes_the_suggestions(store):
    with Predictor.load("zh", user=store) as zh, Predictor.load("en", user=store) as en:
        assert [page(zh, keys)[0] for keys in ("shanyue", "msd")] == ["单乐", "马上到"]
        assert "李翀" in page(zh, "lichong")
        assert "朋友" not in page(zh, "pengyou")
        assert texts(en.complete("Please ask Zo", 1)) == ["Zorblax"]
        assert texts(en.complete("Quillf", 1)) == ["Quillfeather"]
        assert texts(en.complete("brb", 1)) == ["be right back"]
        assert "much" not in texts(en.complete("Thank you very m"))
