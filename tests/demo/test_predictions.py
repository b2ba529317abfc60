import re

import pytest
from keyboard_driver import (
    BACKSPACE,
    CTRL_RIGHT,
    ENTER,
    F2,
    LEFT,
    RIGHT,
    SHIFT_TAB,
    TAB,
    alt,
    ctrl,
    pasted,
)

from predictor import InputContext, train
from predictor.editors.prompt.row import Row


@pytest.fixture
def words(tmp_path):
    lines = ["please let me know today"] * 50 + ["please let us go"] * 5 + ["a lemon"]
    train(lines, order=3, unit="word").save(tmp_path / "words.trie")
    return tmp_path / "words.trie"


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("please le" + TAB, "please let "),
        ("please le" + TAB + TAB + TAB + ",", "please let me know,"),
        ("please le" + TAB + " me", "please let me"),
        ("please le" + TAB + "  me", "please let  me"),
        ("please le" + TAB + ENTER, "please let\n"),
        ("please let , 12", "please let , 12"),
        ("please let " + alt("2"), "please let us "),
        ("please let " + SHIFT_TAB + TAB, "please let us "),
        ("please le" + alt("9") + "t", "please let"),
        ("please le" + TAB + ctrl("z"), "please le"),
        ("please let me kn" + RIGHT, "please let me know today"),
        ("please let me kn" + CTRL_RIGHT, "please let me know"),
        ("please let me kn" + alt("f") + alt("f"), "please let me know today"),
        ("please let me kn" + ENTER + LEFT + RIGHT + "x", "please let me kn\nx"),
        ("please lemon" + LEFT * 3 + TAB, "please le\tmon"),
    ],
)
def test_keys(demo, words, keys, text):
    assert demo(words).type(keys).demo.sheet.text == text


def test_ghost_text_is_shown_but_is_not_in_the_text(demo, words):
    board = demo(words).type("please let me kn")
    assert (board.rows[0], board.cursor) == ("please let me know today", (16, 0))
    assert board.demo.sheet.text == "please let me kn"


@pytest.mark.parametrize("keys", ["今天天", pasted("今天天"), "jintian 天"])
def test_next_characters_are_numbered_with_probabilities(demo, keys):
    assert re.match(r" 1 气 \d+%  2 \S ", demo().type(keys).rows[1])


def test_unlikely_predictions_are_dimmed(zh):
    field = InputContext(zh)
    row = {text: style for style, text in Row().fragments(field.set_text_before("谢"))}
    first, *_, last = field.view().candidates
    assert "unlikely" in row[last.text] and "unlikely" not in row[first.text]


def test_the_status_line_counts_saved_keys(demo, words):
    board = demo(words).type("pl" + TAB)  # seven characters for three keys
    assert re.search(r"words.trie word 3-gram · [\d.]+ ms/key · 4 keys saved · not", board.screen)


def test_the_panel_shows_the_counts_at_each_order(demo, tmp_path):
    sentences = ["今天天气晴朗", "今天是个好日子", "天气阴"]
    train(sentences, order=2, smoothing="mle").save(tmp_path / "tiny.trie")
    board = demo(tmp_path / "tiny.trie").type("天", F2)
    table = [row.split() for row in board.rows]
    assert ["Why", "气", "matched", "at", "order", "2"] in table
    assert ["2", "天", "2", "4", "50%", "50%"] in table
    assert "Why" not in board.type(F2).screen


def test_the_panel_says_when_a_model_keeps_no_counts(demo):
    board = demo().type(ctrl("t"), "Thank you very m", F2)
    assert "Why much" in board.screen and "only unigram counts" in board.screen


@pytest.mark.parametrize("unit", ["char", "word", "token", "byte"])
@pytest.mark.parametrize("order", [1, 3])
def test_any_model_works_and_its_control_characters_stay_text(demo, tmp_path, unit, order):
    train(["red \x1b]0;x\x07fox é"] * 3, order=order, unit=unit).save(tmp_path / "any.trie")
    board = demo(tmp_path / "any.trie").type(F2, "red ", TAB, TAB, RIGHT, BACKSPACE, TAB)
    assert len(board.demo.sheet.text) > len("red ")
    assert "\x1b]" not in board.written.getvalue() and "\x07" not in board.written.getvalue()
