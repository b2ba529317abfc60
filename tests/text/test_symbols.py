import re

import pytest

from predictor.files.shipped import data_folder
from predictor.text.symbols import TABLE, symbols_for

USUAL = """
微笑😊 赞👍 笑哭😂 摄氏度℃ 箭头→ 开心😄 哈哈😄 大笑😄 哭😭 爱心❤ 玫瑰🌹 加油💪 谢谢🙏 抱拳🙏 握手🤝
庆祝🎉 蛋糕🎂 咖啡☕ 火🔥 狗头🐶 捂脸🤦 对勾✅ 叉❌ 星星⭐ 度° 平方² 欧元€ 人民币¥ 约等于≈ 顿号、
阿尔法α smile😊 heart❤ thumbsup👍 熊猫🐼 绵羊🐑 hotdog🌭 nerd🤓
"""
COMMON = """
的 我 是 人 不 上 一 了 啊 好 工作 问题 时间 可以 因为 所以 一点 信息 文件 脸 手 旗 动物
the and a i it man because original face hand flag
"""


def rows(name):
    lines = (data_folder() / name).read_text("utf-8").splitlines()
    return [line.partition("\t")[::2] for line in lines if not line.startswith("#")]


@pytest.mark.parametrize("case", USUAL.split())
def test_the_usual_symbol_is_first(case):
    assert symbols_for(case[:-1])[0] == case[-1]


def test_common_and_broad_words_have_none():
    assert [word for word in [*COMMON.split(), "", "#", "\t"] if symbols_for(word)] == []


def test_a_country_has_its_flag():
    assert symbols_for("中国") == symbols_for("china") == ("🇨🇳",)


def test_the_table_is_small_and_has_no_sequences():
    assert (data_folder() / TABLE).stat().st_size < 200_000
    for word, symbols in rows(TABLE):
        assert symbols_for(word) == tuple(dict.fromkeys(symbols.split()))
        assert not re.search("[\u200d\ufe0f\u20e3\U0001f3fb-\U0001f3ff]", symbols), word


def test_the_table_was_built_from_the_written_list_as_it_stands():
    for words, symbols in rows("written/symbols.txt"):
        for word in words.split():
            assert symbols_for(word) == tuple(symbols.split()), word
