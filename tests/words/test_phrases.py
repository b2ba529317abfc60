from itertools import permutations
from pathlib import Path

import pytest
from pages import texts

from predictor import InputContext, Predictor, train
from predictor.evaluation.typist import evaluate

_LINES = Path(__file__).with_name("openings.tsv").read_text().splitlines()
OPENINGS = [line.split("\t") for line in _LINES[1:]]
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


def test_stock_openings_have_their_usual_continuation_among_three_phrases(en):
    def has_it(opening, usual):
        shown = [f"{text} " for text in texts(en.phrases(opening, 3))]
        return any(text.startswith(f"{each} ") for text in shown for each in usual.split("|"))

    assert sum(has_it(*row) for row in OPENINGS) >= 0.85 * len(OPENINGS)


def test_phrases_end_where_a_phrase_ends_and_differ(en):
    for opening in ["Let me kn", "Thanks in adv", "We need to", *dict(OPENINGS)]:
        shown = texts(en.phrases(opening, 3))
        assert not any(text.endswith((" the", " a", " of", " your")) for text in shown), shown
        assert not any(f"{a} ".startswith(f"{b} ") for a, b in permutations(shown, 2))
    assert texts(en.phrases("Thanks in adv", 1)) == ["advance"]


def test_a_stock_opening_has_ghost_text(en):
    assert en.phrases("I look forward to ", 1)[0].text == "hearing from you"
    assert en.ghost("I look forward to ").text == "hearing from you"
    assert en.ghost("Thanks in adv").text == "advance"


def test_a_ghost_brings_a_space_that_a_mark_replaces(en):
    assert en.ghost("I would li").text == "like to "
    field = InputContext(en)
    for key in [*"I would li", "right", *", "]:
        field.press(key)
    assert field.text_before == "I would like to, "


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


def test_short_sentences_are_not_completed_as_queries(tmp_path):
    lines = ["It has ten floors.", "It has a roof.", "मुझे कहानी पसंद है।"] * 5
    train(lines, 4, "word", output=tmp_path / "short.trie")
    short = Predictor.load(tmp_path / "short.trie")
    assert not any("." in text for text in texts(short.phrases("It has ten flo")))
    assert short.ghost("मुझे कहानी पसंद ").text == "है।"


def test_a_query_with_the_typed_accent_comes_first(tmp_path):
    train(["мои документы"] * 5 + ["мой дом"] * 2, unit="token", output=tmp_path / "box.trie")
    assert texts(Predictor.load(tmp_path / "box.trie").phrases("мой", 1)) == ["мой дом"]
