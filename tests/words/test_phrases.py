import pytest
from pages import texts

from predictor import Predictor, train
from predictor.evaluation.typist import evaluate

QUERIES = {
    "new york times": 90,
    "new york weather tomorrow": 50,
    "new zealand": 30,
    "new york": 20,
    "news": 10,
    "how to boil eggs": 70,
    "how to tie a tie": 40,
}


@pytest.mark.parametrize("unit", ["token", "word"])
def test_queries_are_completed_as_in_a_search_box(tmp_path, unit):
    (log := tmp_path / "log.tsv").write_text("".join(f"{q}\t{n}\n" for q, n in QUERIES.items()))
    train(log, 5, unit, output=tmp_path / "queries.trie")
    box = Predictor.load(tmp_path / "queries.trie")
    assert [text.lower() for text in texts(box.phrases("ne", 5))] == list(QUERIES)[:5]
    assert texts(box.phrases("how to ", 2)) == ["boil eggs", "tie a tie"]


def test_a_character_model_of_queries_completes_them_whole(tmp_path):
    rows = [f"{q}\t{n}" for q, n in QUERIES.items()]
    train(rows, 8, counted=True, output=tmp_path / "queries.trie")
    assert texts(Predictor.load(tmp_path / "queries.trie").phrases("ne", 1)) == ["w york times"]


def test_english_phrases_go_several_words_on(en):
    phrases = en.phrases("Let me kn", 3)
    assert len(phrases) == 3
    assert all(p.text.startswith("know ") and p.replaces == 2 for p in phrases)
    assert [p.prob for p in phrases] == sorted((p.prob for p in phrases), reverse=True)


def test_chinese_phrases_go_several_characters_on(zh):
    assert zh.phrases("中华人民", 3)[0].text.startswith("共和国")


def test_ghost_text_extends_exactly_what_was_typed(en, zh):
    ghost = en.ghost("Let me kn")
    assert (ghost.text[:4], ghost.replaces) == ("know", 2)
    assert en.ghost("LET ME KN").text.startswith("KNOW")
    assert zh.ghost("中华人民").text.startswith("共和国")


def test_ghost_text_keeps_quiet_when_unsure(en, zh):
    assert en.ghost("I saw a ") is None
    assert en.ghost("I dont") is None
    assert zh.ghost("我") is None


@pytest.mark.parametrize(("model", "name"), [("en", "email-en.txt"), ("zh", "fiction.txt")])
def test_most_ghosts_are_right_on_held_out_text(shared, model, name):
    lines = (shared / "eval" / name).read_text("utf-8").split("\n")[:120]
    figures = evaluate(Predictor.load(model), lines)
    assert figures["ghost_right"] >= 60
    assert figures["ghost_shown"] > 1
