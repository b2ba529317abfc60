import re

import pytest
from keyboard_driver import (
    BACKSPACE,
    DOWN,
    ENTER,
    ESC,
    F8,
    LEFT,
    ctrl,
    pasted,
)
from prompt_toolkit.utils import get_cwidth

from predictor import Settings


def candidates(board, row=1):
    return re.findall(r"\d ([^\s‹›]+)", board.rows[row])


def pick(board, text):
    while text not in candidates(board):
        assert "›" in board.rows[1]
        board.type("=")
    return board.type(str(candidates(board).index(text) + 1))


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        (["nihao", ESC, "2"], "2"),
        (["1. nihao 2,shijie "], "1. 你好2，世界"),
        (["ni" + pasted("a\r\nb")], "nia\nb"),
        (["ni" + ctrl("t") + "ce, "], "nice, "),
        (["nihao shijie " + ctrl("z")], "你好"),
        (["nihao shijie" + ctrl("z")], "你好"),
    ],
)
def test_keys(demo, keys, text):
    board = demo().type(*keys)
    assert board.demo.sheet.text == text
    assert not board.demo.method.composing


def test_syllables_are_at_the_cursor_and_candidates_just_under_them(demo):
    board = demo(text="他对我们说\n第二行").type(ctrl("a"), LEFT, "nihao")
    assert board.rows[0] == "他对我们说ni hao"
    assert get_cwidth(board.rows[1].partition("你好")[0]) == 10
    assert board.cursor == (16, 0)
    assert board.type(LEFT * 4).cursor == (11, 0)


def test_the_cursor_counts_wide_characters_twice(demo):
    assert demo().type("zhongwen ab" + ENTER).cursor == (6, 0)


def test_a_long_input_is_settled_piece_by_piece_and_a_pick_undone(demo):
    board = pick(demo().type("jintiantianqi"), "今天")
    assert (board.rows[0], board.demo.sheet.text) == ("今天tian qi", "")
    assert board.type(BACKSPACE).rows[0] == "jin tian tian qi"
    assert pick(pick(board, "金"), "田").type(ENTER).demo.sheet.text == "金田tianqi"


@pytest.mark.parametrize("columns", [40, 80])
def test_pages_show_each_candidate_once_and_digits_pick_what_they_show(demo, columns):
    board = demo(columns=columns).type("shi")
    first, second = candidates(board), candidates(board.type("="))
    assert candidates(board.type("-")) == candidates(board.type("-")) == first
    offered = board.demo.method.context.predictor.compose()
    offered.type("shi")
    assert first + second == [found.text for found in offered.candidates(len(first + second))]
    assert board.type("=2").demo.sheet.text == second[1]


def test_space_takes_the_highlighted_candidate(demo):
    board = demo().type("shi")
    third = candidates(board)[2]
    assert board.type(DOWN * 2 + " ").demo.sheet.text == third


def test_a_sentence_wider_than_the_screen_shows_its_end(demo):
    board = demo(columns=40).type("jintiantianqizhenbucuo" * 4)
    assert re.search("1 ….*真不错", board.screen)
    assert board.type(" ").demo.sheet.text == "今天天气真不错" * 4


def test_a_dropped_candidate_leaves_the_menu_but_can_be_typed_again(demo):
    board = demo().type("shi")
    first, second, *_ = candidates(board)
    assert first not in candidates(board.type(F8))
    assert f"Forgot {first}" in board.screen
    assert board.type(" ").demo.sheet.text == second
    assert first in candidates(board.type(BACKSPACE, "shi"))


def test_double_pinyin_spells_with_the_semicolon(demo):
    board = demo("zh", settings=Settings(double_pinyin="microsoft"))
    assert board.type("bzj; ;").demo.sheet.text == "北京；"


def test_with_one_model_the_switch_turns_pinyin_off(demo):
    board = demo("zh").type(ctrl("t"), "a,今天天")
    assert (board.demo.sheet.text, candidates(board)[0]) == ("a,今天天", "气")


def test_a_long_candidate_shares_a_narrow_row_with_its_rival(demo):
    board = demo(columns=40).type("zaihuiyishitaolunyixiazhegexuqiudepaiqiranhouzaigeikehuhuifu")
    assert any("排气" in row and "排期" in row for row in board.rows)
