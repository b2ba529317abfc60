import random
from pathlib import Path

import pytest
from keystrokes import TextBox

from predictor import Predictor, Settings
from predictor.evaluation.clauses import read_clauses

KEYS = "womenmingtianxiawuzaihuiyishitaolunyixiazhegexuqiudepaiqiranhouzaigeikehuhuifu"
WANTED = "我们明天下午在会议室讨论一下这个需求的排期然后再给客户回复"


def focused(box):
    return box.update.preedit[box.update.focus.start : box.update.focus.stop]


def test_the_most_doubtful_word_is_marked_and_mended_with_two_keys(zh):
    box = TextBox(zh).type(KEYS)
    assert "排气" in [box.page[0][word.start : word.stop] for word in box.update.doubtful]
    assert focused(box.type("<s-tab>")) == box.page[0] == "排气"
    assert box.update.marks[-1] == ("focus", box.update.focus)
    assert (box.pick("排期").text, box.page[0]) == ("", WANTED)
    assert "de 排期 ran" in box.update.preedit
    assert box.type(" ").text == WANTED


def test_each_word_is_reached_once_by_doubt_and_by_the_arrows(zh):
    box = TextBox(zh).type("jintiantianqizhenbucuo")
    sentence, words = box.page[0], [focused(box.type("<c-right>"))]
    while box.update.focus.stop < len(sentence):
        words.append(focused(box.type("<right>")))
    assert "".join(words) == sentence
    assert focused(box.type("<escape><c-left>")) == words[-1]
    box.type("<escape>")
    assert sorted(focused(box.type("<s-tab>")) for _ in words) == sorted(words)


def test_rivals_are_longer_and_shorter_too_and_the_rest_is_decoded_again(zh):
    box = TextBox(zh).type("shanghaishichanghenda<c-right>")
    assert {len(text) for text in box.page} >= {1, 2, 3}
    assert box.pick("上海市").page[0].startswith("上海市")
    assert len(box.page[0]) == 6


def test_a_pin_outlasts_typing_and_picks_but_not_an_edit_of_its_keys(zh):
    box = TextBox(zh).type("zhegeshijian<c-left>").pick("实践").type("henhao")
    assert box.page[0] == "这个实践很好"
    assert box.pick("这个").page[0] == "实践很好"
    assert "实践" not in box.type("<backspace>" * 8).update.preedit
    assert TextBox(zh).type("zhegeshijian<c-left>").pick("实践").type("<c-z>").page[0] != "这个实践"


def test_enter_and_marks_commit_the_sentence_as_shown(zh):
    assert TextBox(zh).type("nihaoma<c-left><enter>").text == "你好吗"
    assert TextBox(zh).type("nihaoma<s-tab>?").text == "你好吗？"


def test_a_traditional_pick_stays_as_picked():
    box = TextBox(Predictor.load("zh", settings=Settings(traditional=True)))
    assert box.type("wodetai<c-left>").pick("檯").type(" ").text == "我的檯"


def test_a_mended_word_is_learned(tmp_path):
    with Predictor.load("zh", user=tmp_path / "user.db") as zh:
        TextBox(zh).type(KEYS + "<s-tab>").pick("排期").type(" ")
        assert TextBox(zh).type(KEYS).page[0] == WANTED


@pytest.mark.parametrize("seed", range(3))
def test_any_rival_ends_up_in_the_text_and_no_syllable_is_lost(zh, seed):
    rng = random.Random(seed)
    for clause in rng.sample(read_clauses(Path(__file__).parents[1] / "pinyin/clauses.tsv"), 15):
        box = TextBox(zh).type("'".join(clause.syllables))
        box.type(rng.choices(["s-tab", "c-left", "c-right"], k=3))
        rival = rng.choice(box.page)
        assert rival in box.pick(rival).type(" ").text
        assert not box.update.preedit
        assert len(box.text) >= len(clause.text) or not box.text.isalpha() or rival.isascii()
