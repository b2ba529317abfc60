"""Automatic mode, where letters and marks may be of either language."""

import pytest
from keystrokes import TextBox


@pytest.fixture
def box(zh, en):
    return lambda text="": TextBox(zh, en, mode="auto", text=text)


@pytest.mark.parametrize(
    "keys",
    [
        "we can make a change.",
        'Note: he can (you see) make "men" change: women die.',
        "P0 bugs, MP3 files and E-mail go in v2 or Q3-2027.",
        "Xiaoming and Ryan said so.",
        "zhangsan@qq.com is my address.",
        "Write to lisi@163.com or see zhihu.com now.",
    ],
)
def test_english_stays_as_typed(box, keys):
    assert box().type(keys).text == keys


@pytest.mark.parametrize("before", ["", "这个", "fix: ", "See [", "我用 git "])
def test_space_gives_hanzi_only_if_the_page_showed_them_first(box, before):
    for word in ("token", "cache", "demo", "name", "make", "bug", "like", "he", "change", "date"):
        typed = box(before).type(word)
        expected = typed.page[0] if typed.update.preedit else f"{word} "
        assert typed.type(" ").text == before + expected


@pytest.mark.parametrize(
    ("before", "keys", "text"),
    [
        ("docs: ", "gengxin ", "更新"),
        ("kan ", "[wendang]", "[文档]"),
        ("nihao", "(shijie)", "(世界)"),
        ("", '"nihao"', '"你好"'),
        ("", "(1)diyi ", "(1)第一"),
        ("如下：", "(1)diyi ", "（1）第一"),
        ("我用", "(python)kaifa ", "（python）开发"),
        ("", "woyongA4", "我用A4"),
        ("", "Cyuyan ", "C语言"),
        ("", "H5yemian ", "H5页面"),
        ("", "v1234.56 ", "一千二百三十四点五六"),
        ("Beijing (北京)", ", he said.", ", he said."),
        ("好。", "OK, see you.", "OK, see you."),
    ],
)
def test_pinyin_among_marks_and_names(box, before, keys, text):
    typed = box(before).type(keys)
    assert typed.type(" " * bool(typed.update.preedit)).text == before + text


@pytest.mark.parametrize(
    "keys",
    ["python", "Visual Studio Code", "README.md", "li3@qq.com", "www.foo.de", "user_id", "os.path",
     "https://a.com/x?y=1", "print(x)", "src/main.py:12", "3.14", "12:30", "GPT-4o", "v1.2.3"],
)  # fmt: skip
def test_a_chinese_sentence_keeps_its_marks_after_latin_text(box, keys):
    assert box("请看").type(f"{keys},haode.").text == f"请看{keys}，好的。"
