"""A short run of tests/bench/strain.py, and the faults that long ones found."""

import pytest
from keystrokes import TextBox
from random_keys import learning_typist

from predictor import Settings

OTHER = Settings(fuzzy=["z/zh", "n/l"], double_pinyin="microsoft", traditional=True, page_size=4)


@pytest.mark.parametrize("settings", [Settings(), OTHER], ids=["default", "other"])
def test_no_key_is_lost_and_none_raises(tmp_path, settings):
    with learning_typist(tmp_path / "user.db", 0, settings) as typist:
        typist.press_until(3_000)


def test_a_front_end_may_have_room_for_more_than_there_is(zh):
    box = TextBox(zh, fit=lambda *_: 99).type("shi")
    assert len(box.page) == 9
    assert box.type("=").update.has_previous


def test_a_word_that_is_mended_in_an_address_is_kept(zh):
    box = TextBox(zh).type("http://=shi=user_id<next><m-left><s-tab>")
    rival = box.page[1]
    assert rival in box.type("2").update.preedit
    assert rival in box.type(" ").text


@pytest.mark.parametrize("key", "-=")
def test_a_paging_key_is_text_once_every_candidate_is_forgotten(zh, key):
    box = TextBox(zh).type("Z")
    while box.page:
        box.type("<f8>")
    assert box.type(key).text + box.update.preedit == f"Z{key}"
