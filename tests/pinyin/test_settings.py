import pytest
from pages import page, texts, typed
from prompt_toolkit.keys import Keys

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
        ("r/l", "lenao", "热闹"),
        ("ian/iang", "xianxin", "相信"),
        ("uan/uang", "zhuankuan", "状况"),
        ("an/ang", "xianxin", "相信"),
        ("an/ang", "zhuankuan", "状况"),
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


def test_a_pair_with_a_medial_leaves_plain_an_alone(zh):
    assert page(load(fuzzy=["ian/iang", "uan/uang"]), "banzhu") == page(zh, "banzhu")


def test_the_exact_reading_outranks_a_commoner_fuzzy_one():
    shown = page(load(fuzzy=["z/zh", "s/sh"]), "zisi")
    assert shown.index("自私") < shown.index("知识")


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
        ("fuzy = []", "'fuzy'.*did you mean 'fuzzy'"),
        ('fuzzy = ["z/x"]', "'z/x'"),
        ('fuzzy = ["an/agn"]', "did you mean 'an/ang'"),
        ('fuzzy = "z/zh"', "a list"),
        ("fuzzy = [[]]", "z/zh"),
        ('double_pinyin = "wubi"', "xiaohe"),
        ('double_pinyin = "sougou"', "did you mean 'sogou'"),
        ('traditional = "yes"', "true or false"),
        ("page_size = 0", "1 to 9"),
        ("page_size = 10", "1 to 9"),
        ("page_size = true", "1 to 9"),
        ('paging_keys = [","]', "two different keys"),
        ('paging_keys = [",", ","]', "two different keys"),
        ('paging_keys = ["a", "."]', "punctuation character"),
        ('paging_keys = ["pgup", "."]', "did you mean 'pageup'"),
        ('paging_keys = ["c-t", "."]', "in both"),
        ('paging_keys = [";", "."]\ndouble_pinyin = "sogou"', "part of sogou"),
        ('switch_keys = ["`"]', "types no character"),
        ('switch_keys = ["c-spce"]', "did you mean 'c-space'"),
        ('punctuation = "hlaf"', "did you mean 'half'"),
        ('emoji = "false"', "without quotes"),
        ("predictions = 1", "true or false"),
        ("cls = 1", "unknown key"),
        ("fuzzy = [", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, named):
    (path := tmp_path / "config.toml").write_text(text)
    with pytest.raises(PredictorError, match=named) as error:
        Settings.load(path)
    assert "config.toml" in str(error.value)


def test_the_constructor_names_the_nearest_key():
    with pytest.raises(PredictorError, match="did you mean 'page_size'"):
        Settings(pagesize=5)


def test_every_key_of_prompt_toolkit_can_switch():
    names = [key.value for key in Keys if not key.value.startswith("<")]
    assert len(Settings(switch_keys=names).switch_keys) == len(names)
    assert Settings(switch_keys=["c-@", "Ctrl+J"]).switch_keys == ("c-space", "c-j")


@pytest.mark.parametrize(
    "text",
    [
        "fuzzy = " + "[\n" * 5_000,
        "page_size = " + "9" * 5_000,
        "page_size = 0x" + "9" * 5_000,
        "fuzzy" + ".a" * 5_000 + " = 1",
    ],
    ids=["nested", "decimal", "hexadecimal", "dotted"],
)
def test_a_file_that_is_too_much_for_the_parser(tmp_path, text):
    (file := tmp_path / "config.toml").write_text(text)
    with pytest.raises(PredictorError, match=r"too long|too deeply"):
        Settings.load(file)
