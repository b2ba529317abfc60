import csv
from pathlib import Path

import pytest
from pages import page, texts, typed

from predictor import Predictor, PredictorError, train

with Path(__file__).with_name("cases.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['keys']}: {case['why']}")
def test_case(zh, case):
    within = int(case["within"])
    shown = page(zh, case["keys"], case["context"], within or 10)
    assert (case["text"] in shown) == bool(within), shown


def test_a_whole_sentence_comes_first_and_its_first_words_follow(zh):
    first, *rest = typed(zh, "jintiantianqizhenbucuo").candidates(10)
    assert (first.text, first.replaces) == ("今天天气真不错", 22)
    words = [(word.text, word.replaces) for word in rest]
    assert words.index(("今天", 7)) < words.index(("今", 3))


@pytest.mark.parametrize("sentences", [1, 2, 5])
def test_the_number_of_whole_sentences_is_the_callers(zh, sentences):
    keys = "tashuotazaidengta"
    candidates = typed(zh, keys).candidates(10, sentences=sentences)
    assert sum(candidate.replaces == len(keys) for candidate in candidates) == sentences


@pytest.mark.parametrize(
    ("keys", "text"), [("nihso", "你好"), ("nihoa", "你好"), ("xiexei", "谢谢")]
)
def test_a_slip_is_forgiven(zh, keys, text):
    assert text in page(zh, keys, k=2)


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("yongPythonxie", "用Python写"),
        ("xueJava", "学Java"),
        ("Upan", "U盘"),
        ("APIjiekou", "API接口"),
    ],
)
def test_a_capital_starts_a_latin_word(zh, keys, text):
    assert text in page(zh, keys, k=2)


@pytest.mark.parametrize(
    ("context", "keys", "word"),
    [("中国工商", "yinxing", "银行"), ("听", "yinle", "音乐"), ("孩子", "changdale", "长大了")],
)
def test_a_word_is_not_pieced_together_from_the_wrong_readings(zh, context, keys, word):
    assert word not in page(zh, keys, context)


def test_characters_keep_their_own_readings_beside_such_a_word(zh):
    assert page(zh, "womendouhuiqu")[0] == "我们都会去"


@pytest.mark.parametrize(
    ("keys", "text"), [("luxing", "旅行"), ("nuhai", "女孩"), ("lu", "路"), ("nuli", "努力")]
)
def test_u_may_stand_for_u_umlaut(zh, keys, text):
    assert page(zh, keys)[0] == text


def test_a_quote_is_closed_only_if_it_is_open(zh):
    assert "”" not in texts(zh.next("我们去公园吧。", 50))
    assert "”" in texts(zh.next("他说：“我们去公园吧。"))


def test_keys_that_spell_a_word_are_not_taken_for_a_slip(zh):
    assert [page(zh, keys)[0] for keys in ("xuanze", "laji", "gouwu")] == ["选择", "垃圾", "购物"]


@pytest.mark.parametrize("keys", ["iuv", "''", "", "'ni", "ni''hao'", "2027", "\ud800", "你 好\n"])
def test_odd_keys_raise_nothing_and_can_be_settled(zh, keys):
    composition = typed(zh, keys)
    assert bool(composition.candidates()) == bool(keys)
    while composition.keys:
        composition.select(0)
    assert composition.preedit == ""


def test_every_standard_character_can_be_typed(zh):
    table = pytest.importorskip("pypinyin_dict.pinyin_data.ktghz2013").pinyin_dict
    by_reading = {}
    for character in map(chr, table):
        (syllable,) = zh.read(character)
        by_reading.setdefault(syllable, set()).add(character)
    assert sum(map(len, by_reading.values())) == 8105
    for syllable, characters in by_reading.items():
        assert characters <= set(page(zh, syllable, k=5000)), syllable


def test_an_obscenity_is_offered_only_when_spelled_out(zh):
    assert "傻逼" in page(zh, "shabi")
    assert "傻逼" not in page(zh, "sb", k=2000) + page(zh, "shab", k=2000)
    assert "逼" not in texts(zh.next("你这个傻", 500))


def test_a_character_model_of_ones_own_converts_with_our_lexicon(tmp_path):
    train(["李翀是新来的同事", "我去找李翀"] * 3, output=tmp_path / "own.trie")
    own = Predictor.load(tmp_path / "own.trie")
    assert page(own, "woquzhaolichong")[0] == "我去找李翀"
    assert page(own, "jintiantianqi")[0] == "今天天气"
    assert page(Predictor.load("zh", extra=[tmp_path / "own.trie"]), "lichong")[0] == "李翀"


def test_without_context_frequency_counts_not_the_number_of_contexts(tmp_path):
    lines = ["开玩笑"] * 1000 + [
        f"{word}完小" for word in "东南西北中上下前后左右大高新老红青石山河"
    ]
    train(lines, output=tmp_path / "own.trie")
    assert page(Predictor.load(tmp_path / "own.trie"), "wanxiao")[0] == "玩笑"


def test_a_word_model_cannot_convert(en):
    with pytest.raises(PredictorError, match="--unit char"):
        en.compose()
