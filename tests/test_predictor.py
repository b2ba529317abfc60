import dataclasses
import gc
import random
import shutil
import subprocess
import sys

import pytest
from pages import page, texts

from predictor import BOS, Model, Predictor, PredictorError, train
from predictor.ngram.catalog import data_folder


def test_the_shipped_model_offers_the_obvious_character(zh):
    first = zh.next("今天天")[0]
    assert (first.text, first.replaces) == ("气", 0)
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.text = "水"


@pytest.mark.parametrize("smoothing", ["kneser-ney", "katz", "witten-bell", "laplace", "backoff"])
def test_next_gives_the_highest_by_prob(tmp_path, smoothing):
    rng = random.Random(smoothing)
    lines = ["".join(rng.choices("甲乙丙丁戊己庚", range(1, 8), k=8)) for _ in range(60)]
    model = train(lines, 3, smoothing=smoothing, output=tmp_path / "model.trie")
    predictor = Predictor.load(tmp_path / "model.trie")
    for text in ("", "甲", "庚己", "丙丁戊", "未知"):
        probs = {token: model.prob(token, [BOS, *text]) for token in "甲乙丙丁戊己庚"}
        shown = predictor.next(text, 4)
        assert [s.prob for s in shown] == pytest.approx(sorted(probs.values(), reverse=True)[:4])
        assert [probs[s.text] for s in shown] == pytest.approx([s.prob for s in shown])


def test_text_that_looks_like_a_marker_is_predicted_and_no_marker_is(tmp_path):
    train(["old <s>price</s> is <unk>"], 3, "token", output=tmp_path / "model.trie")
    predictor = Predictor.load(tmp_path / "model.trie")
    assert texts(predictor.next("is", 1)) == ["<unk>"]
    assert sorted(texts(predictor.next("blue whale", 99))) == ["<s>price</s>", "<unk>", "is", "old"]


def test_an_extra_model_is_mixed_in(tmp_path, en):
    mail = tmp_path / "mail.trie"
    train(["Please ask Zorblax about the frobnicator."] * 3, 3, "word", output=mail)
    assert "Zorblax" not in texts(en.complete("Please ask "))
    light, heavy = (Predictor.load("en", extra=[entry]) for entry in (mail, (mail, 0.6)))
    assert texts(light.complete("Please ask ", 1)) == ["Zorblax"]
    assert heavy.complete("Please ask ")[0].prob > light.complete("Please ask ")[0].prob
    assert texts(light.complete("Thank you very m", 1)) == ["much"]


def test_an_extra_of_the_wrong_unit_names_the_right_one(tmp_path):
    train(["hello"], output=tmp_path / "characters.trie")
    with pytest.raises(PredictorError, match="--unit word"):
        Predictor.load("en", extra=[tmp_path / "characters.trie"])


def test_a_folder_is_a_set_of_models(tmp_path, zh):
    shutil.copytree(data_folder() / "zh", tmp_path / "copy")
    assert page(Predictor.load(tmp_path / "copy"), "nihao") == page(zh, "nihao")


def test_a_folder_of_characters_and_words_completes_words(tmp_path):
    for unit in ("char", "word"):
        train(["the red fox runs"], 3, unit, output=tmp_path / f"{unit}.trie")
    both = Predictor.load(tmp_path)
    assert texts(both.next("the red f", 1)) == ["o"]
    assert texts(both.complete("the red f", 1)) == ["fox"]


@pytest.mark.parametrize("name", ["fr", "missing.trie"])
def test_a_missing_model_names_the_choices(name):
    with pytest.raises(PredictorError, match="zh or en"):
        Predictor.load(name)


def test_the_shipped_sets_keep_to_their_budgets_and_carry_credits():
    sizes = {
        name: [f.stat().st_size for f in (data_folder() / name).iterdir()] for name in ("zh", "en")
    }
    assert sum(sizes["zh"]) <= 75_000_000 and max(sizes["zh"]) <= 45_000_000
    assert sum(sizes["en"]) <= 18_000_000
    credits = (data_folder() / "CREDITS.md").read_text("utf-8")
    for path in data_folder().glob("*/*.trie"):
        about = Model.load(path).about
        assert about["licence"] == "CC BY-SA 4.0"
        assert all(source in credits for source in about["sources"])


def test_typing_imports_nothing_heavy():
    program = """
import sys
from predictor import Predictor
zh, en = Predictor.load("zh"), Predictor.load("en")
composition = zh.compose(); composition.type("nihao"); composition.candidates()
zh.next("你"); en.complete("a"); en.ghost("a")
print(sorted({"numpy", "dask", "pygls", "click", "sqlite3", "chardet"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_the_best_of_a_mixture_may_be_neither_models_best(tmp_path):
    for first in "ab":
        train([f"x{first}"] * 10 + ["xc"] * 9, 2, output=tmp_path / f"{first}.trie")
    assert texts(Predictor.load(tmp_path / "a.trie", (tmp_path / "b.trie", 0.4)).next("x", 1)) == [
        "c"
    ]


def test_half_width_marks_and_spaces_do_not_derail_chinese(zh):
    assert zh.next("你好, ") == zh.next("你好，")


def test_a_byte_model_continues_with_whole_characters(tmp_path):
    model = train(["今天天气晴朗"] * 3, 8, "byte", output=tmp_path / "bytes.trie")
    assert model.count("气".encode()) == 3
    assert texts(Predictor.load(tmp_path / "bytes.trie").phrases("今天天", 1)) == ["气晴朗"]


def test_pinyin_keeps_a_collector_threshold_that_the_program_set():
    before = gc.get_threshold()
    try:
        for own, wanted in [(700, 5_000), (123, 123)]:
            gc.set_threshold(own)
            Predictor.load("zh").compose()
            assert gc.get_threshold()[0] == wanted
    finally:
        gc.set_threshold(*before)
