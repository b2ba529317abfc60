"""`attach`, on a real `PromptSession`."""

import random

import pytest
from keyboard_driver import (
    BACKSPACE,
    ENTER,
    ESC,
    LEFT,
    RIGHT,
    TAB,
    ctrl,
    keyboard,
    pasted,
    random_keys,
    sequence_of,
)
from keystrokes import each_script
from prompt_toolkit import PromptSession

from predictor import Predictor
from predictor.editors.prompt import attach


@pytest.fixture
def board():
    with keyboard() as board:
        yield board


def prompt(board, predictor, predict=True, **options):
    session = PromptSession("> ", **options)
    board.method = attach(session, predictor, predict=predict)
    board.start(session.app, session.prompt_async(set_exception_handler=False))
    return session


@each_script
def test_the_keystroke_table(board, zh, en, script):
    session = prompt(board, [zh, en], multiline=True)
    board.method.context.set_mode(script.mode)
    board.type("".join(map(sequence_of, script.keys)))
    assert (session.default_buffer.text, board.method.composing) == (script.text, None)


def test_pinyin_shows_at_the_cursor_with_candidates_under_it(board):
    prompt(board, Predictor.load("zh"), bottom_toolbar="tools")
    board.type(pasted("他说：。"), LEFT, "nihao")
    assert board.rows[0] == "> 他说：ni hao。"
    assert board.rows[1].startswith("      1 你好")
    assert board.cursor == (14, 0)
    assert board.type(" ", ENTER).task.result() == "他说：你好。"


def test_enter_keeps_letters_before_it_accepts_and_escape_cancels(board):
    prompt(board, Predictor.load("zh"))
    board.type("ok", ENTER, "nihao", ESC, ctrl("t"), "a,", ctrl("t"), "shijie.", ENTER)
    assert board.task.result() == "oka,世界。"


def test_words_and_ghost_text(board):
    prompt(board, Predictor.load("en"))
    board.type("Thank you very m" + TAB + ", let me kn")
    assert board.rows[0].startswith("> Thank you very much, let me know")
    assert board.type(RIGHT, ENTER).task.result().startswith("Thank you very much, let me know")


def test_predictions_can_be_left_out(board):
    prompt(board, Predictor.load("zh"), predict=False)
    assert board.type("今天天").screen.strip() == "> 今天天"


def test_a_password_prompt_is_left_alone(board, tmp_path):
    with Predictor.load("zh", user=tmp_path / "user.db") as predictor:
        prompt(board, predictor, is_password=True)
        assert board.type("nihao ,").screen.strip() == "> *******"
        assert board.type(ENTER).task.result() == "nihao ,"


def test_vi_commands_are_not_pinyin(board):
    prompt(board, Predictor.load("zh"), vi_mode=True)
    assert board.type("nihao ", ESC + "0x", ENTER).task.result() == "好"


def test_an_accepted_line_is_learned_and_the_next_starts_afresh(board, tmp_path):
    with Predictor.load("en", user=tmp_path / "user.db") as predictor:
        session = prompt(board, predictor)
        board.type("ask Zorblatt" + BACKSPACE, ENTER)
        assert predictor.complete("ask Zorb")[0].text == "Zorblat"
        board.start(session.app, session.prompt_async())
        board.type("hi")
        assert board.method.buffer.text == "hi"


@pytest.mark.parametrize("model", ["zh", "en"])
def test_random_keys_raise_nothing(board, model):
    prompt(board, Predictor.load(model), multiline=True)
    accepting = (ctrl("o"), ctrl("x"), ctrl("r"), ESC + "#")
    for key in random_keys(random.Random(model), 400):
        if key not in accepting:
            board.type(key)
    assert not board.task.done()
