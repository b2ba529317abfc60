import random

import pytest
from keyboard_driver import ENTER, RIGHT, TAB, keyboard
from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from predictor import Predictor, train
from predictor.editors.prompt import PredictorAutoSuggest, PredictorCompleter
from predictor.editors.prompt.adapters import percent
from predictor.editors.prompt.cells import clipped
from predictor.text.edits import difference


@pytest.fixture
def words(tmp_path):
    train(["please let me know today"] * 50 + ["a lemon"], order=3, unit="word").save(
        tmp_path / "m"
    )
    return Predictor.load(tmp_path / "m")


def test_a_completion_replaces_the_word_begun(words):
    found = list(PredictorCompleter(words).get_completions(Document("please le"), CompleteEvent()))
    assert [(c.text, c.start_position) for c in found] == [("let", -2), ("lemon", -2)]


def test_a_character_model_completes_the_next_character():
    completer = PredictorCompleter(Predictor.load("zh"), k=3)
    found = list(completer.get_completions(Document("今天天"), CompleteEvent()))
    assert (found[0].text, found[0].start_position, len(found)) == ("气", 0, 3)


def test_ghost_text_is_only_the_rest_and_only_at_a_lines_end(words):
    suggest = PredictorAutoSuggest(words).get_suggestion
    assert suggest(Buffer(), Document("please let me kn")).text == "ow today"
    assert suggest(Buffer(), Document("please let me kn\nx", 16)).text == "ow today"
    assert suggest(Buffer(), Document("please let me knot", 16)) is None


def test_both_work_in_a_prompt_session(words):
    with keyboard() as board:
        session = PromptSession(
            completer=PredictorCompleter(words), auto_suggest=PredictorAutoSuggest(words)
        )
        board.start(session.app, session.prompt_async())
        board.type("please le", TAB, " me kn", RIGHT, ENTER)
        assert board.task.result() == "please let me know today"


def test_a_difference_rebuilds_the_new_text_wherever_the_cursor_is():
    rng = random.Random(1)
    for _ in range(2_000):
        old, new = ("".join(rng.choices("ab", k=rng.randrange(7))) for _ in range(2))
        edit = difference(old, new, rng.randint(0, len(new)))
        assert old[edit.start : edit.end] == edit.removed
        assert old[: edit.start] + edit.inserted + old[edit.end :] == new


def test_the_cursor_tells_which_of_equal_letters_is_new():
    assert difference("aaa", "aaaa", 2) == (1, "", "a")
    assert difference("aaaa", "aaa", 1) == (1, "a", "")


def test_figures_and_text_fit_their_cells():
    assert [*map(percent, (0, 0.0004, 0.005, 0.5, 1))] == ["0%", "<0.1%", "0.5%", "50%", "100%"]
    assert [clipped("今天天气", width) for width in (8, 7, 6)] == ["今天天气", "…天天气", "…天气"]
