import pytest
from pages import page, texts, typed

from predictor import Predictor, PredictorError, Settings


def load(**settings):
    return Predictor.load("zh", settings=Settings(**settings))


@pytest.mark.parametrize(
    ("pair", "keys", "text"),
    [
        ("z/zh", "zongguo", "中国"),
        ("c/ch", "cifan", "吃饭"),
        ("s/sh", "senme", "什么"),
        ("n/l", "liulai", "牛奶"),
        ("f/h", "hujian", "福建"),
        ("an/ang", "banzhu", "帮助"),
        ("en/eng", "penyou", "朋友"),
        ("in/ing", "gaoxin", "高兴"),
    ],
)
def test_a_fuzzy_pair(zh, pair, keys, text):
    fuzzy, plain = (
        {found.text: found.prob for found in typed(predictor, keys).candidates(5)}
        for predictor in (load(fuzzy=[pair]), zh)
    )
    assert fuzzy[text] > plain.get(text, 0)  # without the pair, it can only be a slip


def test_the_exact_reading_outranks_a_commoner_fuzzy_one():
    shown = page(load(fuzzy=["z/zh", "s/sh"]), "zisi")
    assert shown.index("自私") < shown.index("知识")


@pytest.mark.parametrize(
    ("scheme", "keys"),
    [
        ("xiaohe", "woaibwjkuhhd"),
        ("ziranma", "woaibzjyuhhl"),
        ("microsoft", "woolbzj;uhhl"),
    ],
)
def test_double_pinyin(scheme, keys):
    assert page(load(double_pinyin=scheme), keys)[0] == "我爱北京上海"


def test_double_pinyin_shows_pairs_and_takes_a_lone_initial():
    composition = typed(load(double_pinyin="xiaohe"), "vsgor")
    assert (composition.preedit, composition.candidates(1)[0].text) == ("vs go r", "中国人")


def test_traditional_output():
    traditional = load(traditional=True)
    assert page(traditional, "toufahenchang")[0] == "頭髮很長"
    assert texts(traditional.next("今天天", 1)) == ["氣"]
    assert page(traditional, "gongshi", "數學")[0] == "公式"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_settings_file(tmp_path, encoding):
    (path := tmp_path / "config.toml").write_text('# 设置\r\nfuzzy = ["z/zh"]\r\n', encoding)
    assert Settings.load(path) == Settings(fuzzy=["z/zh"])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("fuzy = []", "'fuzy'"),
        ('fuzzy = ["z/x"]', "'z/x'"),
        ('fuzzy = "z/zh"', "a list"),
        ('double_pinyin = "wubi"', "xiaohe"),
        ('traditional = "yes"', "true or false"),
        ("fuzzy = [", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, named):
    (path := tmp_path / "config.toml").write_text(text)
    with pytest.raises(PredictorError, match=named) as error:
        Settings.load(path)
    assert "config.toml" in str(error.value)
