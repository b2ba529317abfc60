"""Addresses, codes, emoji, dates and numerals in Chinese mode, and the settings of the keys."""

import random
import re
from datetime import date
from string import ascii_letters, digits, punctuation

import pytest
from keystrokes import TextBox

from predictor import Predictor, Settings

AS_TYPED = r"""
    A4 GPT-4o iPhone15Pro Vue3 C++ getUserName MAX_SIZE page_size name_list __init__.py os.path
    e-mail x86 utf-8 v2 v1.2.3 1.0.0-beta 192.168.1.1:8080 localhost:8080/api main() a.mp3
    baidu.com www.gov.cn weixin.qq.com my-site.example.co.uk zhihu.com/question/123 Node.js
    https://example.org/a/b?x=1&y=2#top zhang.san@qq.com zhangsan2008@163.com 13800138000@163.com
    john_doe+x@mail.example.com baogao2027.docx docs/zh.md /usr/bin/env ~/notes/a.txt ./run.sh
    C:\Users\ann v1.2.3-rc1 No.1 MAX=5 https://en.wikipedia.org/wiki/Mercury_(planet)
"""


def with_settings(**values):
    return TextBox(Predictor.load("zh", settings=Settings(**values)))


@pytest.mark.parametrize("keys", AS_TYPED.split())
def test_it_comes_out_as_typed(zh, keys):
    assert TextBox(zh).type(["h", "a", "o", " ", *keys, ","]).text == f"好{keys}，"


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("haode.gongzuo ", "好的。工作"),
        ("wozaiyongpython.ranhou ", "我在用Python。然后"),
        ("haode.README.md ", "好的。README.md"),
        ("fangwenwww.example.com.ranhou ", "访问www.example.com。然后"),
        ("A/Bceshi ", "A/B测试"),
        ("beijing-shanghai ", "北京-上海"),
        ("nihao_", "你好——"),
        ("@zhangsan ", "@张三"),
        ("qing@zhangsan<down> ", "请@张三"),
        ("buzhou:1.dakai;2.dianji.", "步骤：1.打开；2.点击。"),
        ("jieguoshi 5.", "结果是5。"),
        ("example.me<enter>", "example.me"),
        ("baidu.con<backspace>m ", "baidu.com"),
        ("shi_jian<enter>", "shi_jian"),
        (".env  .gitignore ", ".env .gitignore"),
        ("nihao .ok ", "你好。OK"),
        ("baidu.com<s-tab> ", "baidu.com"),
        ("v300<s-tab> ", "三百"),
        ("[wendang]", "【文档】"),
    ],
)
def test_pinyin_around_marks(zh, keys, text):
    assert TextBox(zh).type(keys).text == text


def test_an_identifier_that_is_no_word_of_either_language(zh, en):
    assert TextBox(zh, en, mode="auto", text="前文，").type("_Xq ").text == "前文，_Xq"


def test_an_edit_after_a_pick_loses_no_text_to_an_address(zh):
    box = TextBox(zh).type("zhangsan").pick("张").type("x<backspace>g@")
    assert box.text.startswith("张")


def test_a_dot_that_pages_is_text_after_a_name():
    box = with_settings(paging_keys=[",", "."])
    assert box.type("README.md  www.qq.com ").text == "README.md www.qq.com"


def test_after_a_capital_the_page_says_how_to_pick(zh):
    box = TextBox(zh).type("A4zhi")
    second = box.page[1]
    assert box.update.labels[0] == "Alt-1"
    assert box.type("<down>").update.labels[0] == "1"
    assert box.type("2").text == TextBox(zh).type("A4zhi<m-2>").text == second


@pytest.mark.parametrize("seed", range(4))
def test_every_printable_key_is_typed_or_picks_or_has_its_action(zh, seed):
    rng = random.Random(seed)
    pieces = ["nihao", "shi", "www", "com", "P", "v", "user", "md", *".._@/-1"]
    for _ in range(150):
        box = TextBox(zh).type([key for piece in rng.choices(pieces, k=4) for key in piece])
        shown, key = box.update, rng.choice(ascii_letters + digits * 3 + punctuation * 2)
        page, before = box.page, box.text
        after = box.type([key]).update
        if not shown.preedit:
            assert after.preedit or box.text != before
        elif key.isdigit() and shown.digits_pick and 0 < int(key) <= len(page):
            assert page[int(key) - 1] in box.text + after.preedit
        elif key == "=":
            assert after.has_previous or not shown.has_next or after.preedit.endswith(key)
        elif key not in "[]":
            ending = box.type("<enter>" * bool(after.preedit)).text[-1]
            assert ending == key or (key in punctuation and not ending.isalnum())


def test_what_an_address_first_gave_is_not_learned(tmp_path):
    with Predictor.load("zh", user=tmp_path / "user.db") as zh:
        TextBox(zh).type("zhang.xiaoming.wei@qq.com v8642.15<down> riqi5")
        assert zh.entries(everything=True) == []


@pytest.mark.parametrize(
    ("keys", "word", "symbol"),
    [
        ("weixiao", "微笑", "😊"),
        ("zan", "赞", "👍"),
        ("xiaoku", "笑哭", "😂"),
        ("sheshidu", "摄氏度", "℃"),
        ("jiantou", "箭头", "→"),
        ("smile", "smile", "😊"),
    ],
)
def test_a_symbol_follows_its_word_on_the_first_page(zh, keys, word, symbol):
    for box in (TextBox(zh), with_settings(page_size=4)):
        assert box.type(keys).page.index(word) < box.page.index(symbol)
        assert box.pick(symbol).text == symbol
    assert symbol not in with_settings(emoji=False).type(keys).page


def test_dates_and_times(zh):
    days = {date.today().isoformat()}
    page = TextBox(zh).type("riqi").page
    assert {*days, date.today().isoformat()} & {*page}
    assert any(re.fullmatch(r"\d\d:\d\d", text) for text in TextBox(zh).type("shijian").page)


def test_numerals_are_in_the_typists_script():
    assert "壹仟貳佰元整" in with_settings(traditional=True).type("v1200").page


def test_the_settings_choose_keys_and_the_page():
    assert len(with_settings(page_size=5).type("shi").page) == 5
    assert with_settings(punctuation="half").type("nihao,<f9>,").text == "你好,，"
    assert with_settings(predictions=False).type("jintian ").page == []
    box = with_settings(paging_keys=[",", "."], switch_keys=["f4"])
    assert box.type("shi.").update.has_previous
    assert box.type(",<escape>nihao=<c-t>nihao,<f4>ni").text == "你好=你好，ni"
