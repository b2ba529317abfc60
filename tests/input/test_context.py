import random
import subprocess
import sys

import pytest
from keyboard_driver import WORDS
from keystrokes import TextBox, each_script

from predictor import InputContext, Predictor, PredictorError


@each_script
def test_the_keystroke_table(zh, en, script):
    box = TextBox(zh, en, mode=script.mode).type(script.keys)
    assert (box.text, box.update.preedit) == (script.text, "")


def test_it_starts_in_the_first_language(zh, en):
    assert TextBox(zh, en).type("women ").text == "我们"
    assert TextBox(en, zh).type("women <c-t>women ").text == "women 我们"
    assert not InputContext(en).press("c-t").handled


def test_an_update_says_what_to_show(zh):
    update = TextBox(zh, text="明天").type("woqubeijing").pick("我").type("<left><down>").update
    assert (update.handled, update.erase, update.commit, update.ghost) == (True, 0, "", None)
    assert (update.preedit, update.picked, update.preedit_cursor) == ("我qu bei jing", 1, 11)
    assert (update.candidates[0].text, update.highlight, update.has_next) == ("去北京", 1, True)
    with pytest.raises(AttributeError):
        update.commit = "x"


def test_plain_keys_are_left_to_the_front_end(en):
    context = InputContext(en)
    for key in ["tab", "a", " ", "enter", "backspace", "escape", "c-s", "up"]:
        update = context.press(key)
        assert (update.handled, update.erase, update.commit) == (False, 0, "")


def test_another_key_keeps_the_letters_and_is_passed_on(zh):
    update = TextBox(zh).type("nihao<c-s>").update
    assert (update.handled, update.commit, update.preedit) == (False, "nihao", "")


def test_the_text_before_ranks_and_a_jump_drops_the_preedit(zh):
    box = TextBox(zh, text="李翀是新来的同事。李翀很好。").type("lichong")
    assert box.page[0] == "李翀"
    assert box.context.set_text_before("李翀很好。").preedit == "li chong"
    assert box.context.set_text_before("今天天").preedit == ""
    assert box.context.press("tab").commit == "气"


def test_a_ghost_comes_with_typing_but_not_with_moving(en):
    assert TextBox(en).type("Please let me kn").update.ghost.startswith("ow")
    assert TextBox(en, text="Please let me kn").update.ghost is None


def test_a_reticent_context_offers_only_what_was_just_typed_for(en):
    box = TextBox(en, text="Thank you very ", eager=False)
    assert (box.page, box.type("m").page[0], box.type("<enter>").page) == ([], "much", [])


def test_a_close_call_offers_the_other_language_third(zh, en):
    box = TextBox(zh, en, mode="auto").type("women")
    assert (box.page[0], box.page[2]) == ("我们", "Women")
    assert box.type("3").text == "Women "


def test_bad_arguments_are_refused(zh, en):
    for predictors in [(), (en, Predictor.load("en"))]:
        with pytest.raises(PredictorError, match="one predictor"):
            InputContext(*predictors)
    with pytest.raises(PredictorError, match="choose from auto, chinese, english"):
        InputContext(zh, mode="klingon")


def test_it_imports_no_front_end():
    program = "import sys; from predictor import InputContext; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "predictor.input.context" in modules
    assert not [name for name in modules if name.startswith(("prompt_t", "pygls", "predictor.ed"))]


@pytest.mark.parametrize("mode", ["chinese", "english", "auto"])
def test_the_context_keeps_in_step_under_random_keys(tmp_path, mode):
    rng = random.Random(mode)
    names = "enter backspace backspace escape tab s-tab left right up down c-t m-2 c-right c-z"
    pieces = [*WORDS.split(), *" " * 6, *",.'\"-=12@é气😀"]
    pieces += [f"<{name}>" for name in names.split()]
    with (
        Predictor.load("zh", user=tmp_path / "user.db") as zh,
        Predictor.load("en", user=tmp_path / "user.db") as en,
    ):
        box = TextBox(zh, en, mode=mode)
        for _ in range(800):
            shown = box.type(rng.choice(pieces)).update
            synced = box.context.set_text_before(box.before, box.after)
            assert (synced.preedit, synced.candidates) == (shown.preedit, shown.candidates)
