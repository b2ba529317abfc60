import pytest
from pages import texts

from predictor import InputContext, Predictor, Settings


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("生日", "快乐"),
        ("中华", "人民共和国"),
        ("马到", "成功"),
        ("一心", "一意"),
        ("今天天", "气"),
    ],
)
def test_a_character_that_goes_on_one_way_brings_the_rest_of_its_word(zh, text, word):
    assert word in texts(zh.next_words(text, 3))
    assert word[0] in texts(zh.next(text, 3))


def test_the_row_has_the_characters_of_next_in_their_order(zh):
    for text in ("", "我们", "你好，", "晚上8", "他说：“"):
        row, characters = zh.next_words(text, 9), zh.next(text, 9)
        assert [(s.text[0], s.prob) for s in row] == [(s.text, s.prob) for s in characters]
        assert sum(s.prob for s in row) <= 1


def test_a_longer_list_of_next_characters_only_adds_to_a_shorter(zh):
    assert zh.next("我们明天去", 200)[:7] == zh.next("我们明天去", 7)


def test_tab_takes_the_whole_word(zh):
    field = InputContext(zh)
    field.set_text_before("祝你生日")
    assert field.press("tab").commit == "快乐"


def test_the_rest_of_a_word_obeys_the_script_and_the_blocks():
    zh = Predictor.load("zh", settings=Settings(traditional=True))
    assert texts(zh.next_words("生日", 1)) == ["快樂"]
    zh.block("快樂")
    assert "快樂" not in texts(zh.next_words("生日", 9))


def test_any_latin_word_or_long_number_predicts_as_in_chinese_text(zh):
    assert {"的", "来"} <= {*texts(zh.next("我用python", 5))}
    assert texts(zh.next("我用Rust ", 3)) == texts(zh.next("我用python", 3))
    assert texts(zh.next("那是2018", 1)) == ["年"]


def test_a_rare_character_that_was_just_written_is_likely_again(zh):
    assert "鸭" in texts(zh.next("鸭很可爱，所以我也想养一只", 9))
    assert "鸭" not in texts(zh.next("所以我也想养一只", 9))


@pytest.mark.parametrize(("name", "floor"), [("sms", 27.5), ("wiki", 24)])
def test_the_right_character_is_often_among_five(zh, shared, name, floor):
    lines = (shared / "eval" / f"{name}.next.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    hits = [c in [*filter(str.isalpha, texts(zh.next(text, 10)))][:5] for text, c in rows]
    assert 100 * sum(hits) / len(hits) >= floor
