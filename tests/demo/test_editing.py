import random

import pytest
from keyboard_driver import (
    BACKSPACE,
    CTRL_END,
    CTRL_HOME,
    DOWN,
    ENTER,
    F1,
    F2,
    F8,
    HOME,
    PAGE_DOWN,
    PAGE_UP,
    UP,
    ctrl,
    pasted,
    random_keys,
)

LONG = "".join(f"line {number} 第{number}行\n" for number in range(20_000))


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("one two" + ctrl("z"), "one "),
        ("one two" + ctrl("z") * 9 + ctrl("y") * 2, "one "),
        ("one two" + ctrl("w") + "x" + HOME + ctrl("k") + "y", "y"),
        ("abcd" + ENTER + ENTER + "abc" + UP * 2 + "X" + DOWN * 9 + "Y", "abcXd\n\nabcY"),
        (BACKSPACE + "a" + pasted("b\rc\r\nd") + ctrl("z") + ctrl("y"), "ab\nc\nd"),
        ("a\udcffb" + pasted("\udcfe"), "a\ufffdb\ufffd"),
        ("a" + ctrl("o") + ctrl("g") + "\x1b[24~b", "ab"),
    ],
)
def test_keys(demo, keys, text):
    assert demo("en").type(keys).demo.sheet.text == text


def test_pasted_control_characters_are_kept_but_never_sent(demo):
    board = demo().type(pasted("a\x1b]0;x\x07\u202e\x9b"))
    assert board.demo.sheet.text == "a\x1b]0;x\x07\u202e\x9b"
    assert board.rows[0].startswith("a␛]0;x␇\ufffd\ufffd")
    assert not {"\x07", "\u202e", "\x9b"} & set(board.written.getvalue())


def test_rows_break_between_words_and_follow_a_resize(demo):
    text = "The quick brown fox jumps over the extremely lazy dog"
    board = demo("en", text=text, columns=40)
    assert board.rows[:2] == ["The quick brown fox jumps over the", "extremely lazy dog"]
    assert board.type(UP).cursor == (18, 0)
    assert board.resize(80, 10).rows[0] == text


def test_no_row_starts_with_a_chinese_comma(demo):
    assert demo(text="天" * 19 + "，好", columns=40).rows[1] == "天，好"


def test_a_row_may_break_between_hanzi_and_letters(demo):
    assert demo(text="天" * 17 + "。example", columns=40).rows[1] == "example"


def test_everything_fits_forty_columns(demo, tmp_path):
    board = demo(text=LONG, columns=40, user=tmp_path / "user.db").type("今天天", F2)
    for part in ("1 气", "MLE", "pruned.", " ms", "0 saved", "learning", "^D", "F1 help", "^T"):
        assert part in board.screen
    assert "leave the file as it was" in board.type(F1).screen


@pytest.mark.parametrize("text", [LONG, LONG.replace("\n", " ")], ids=["lines", "one line"])
def test_a_long_text_is_edited_through_a_small_buffer(demo, text):
    board = demo("en", text=text).type("end", CTRL_HOME, "start ")
    assert board.rows[0].startswith("start line 0")
    board.type(PAGE_DOWN * 90, PAGE_UP * 95, "X", CTRL_END)
    sheet = board.demo.sheet
    assert sheet.text == f"start X{text}end"
    assert len(sheet.buffer.text) < len(text) / 4
    board.type(ctrl("z") * 4)
    assert sheet.text == text


@pytest.mark.parametrize("seed", range(3))
def test_random_keys(demo, tmp_path, seed):
    rng, text = random.Random(seed), LONG[: 30_000 * seed]
    board = demo(text=text, user=tmp_path / "user.db")
    for _ in range(60):
        board.type("".join(random_keys(rng, rng.randrange(1, 25))) + F8 * (rng.random() < 0.1))
        if rng.random() < 0.2:
            board.resize(rng.randrange(1, 100), rng.randrange(1, 30))
    board.type(ctrl("z") * 1_000)
    assert board.demo.sheet.text == text
