import gzip
import random
import shutil
import stat
import unicodedata
from pathlib import Path

import pytest
from pages import texts
from stores import page, pick

from predictor import Predictor, PredictorError

RIME = """# Rime dictionary
---
name: mine
version: "1"
...

李翀\tli chong\t100
# a comment
绿翀\tlü chong\t50%
王翀
"""
DICTIONARIES = {
    "rime": RIME,
    "rime columns": "---\ncolumns:  # reordered\n  - weight\n  - code\n  - text\nname: x\n...\n"
    "1\tli chong\t李翀\n2\tlv chong\t绿翀\n\t\t王翀\n",
    "rime inline columns": "name: x\ncolumns: [code, text]\n...\n"
    "lǐ chōng\t李翀\nlv4 chong1\t绿翀\nwangchong\t王翀\n",
    "rime export": "# Rime user dictionary export\n#@/db_name\tluna_pinyin\n"
    "李翀\tli chong\t7\n绿翀\tlv chong\t0\n王翀\twang chong\n",
    "rime snapshot": "# Rime user dictionary\n#@/db_type\tuserdb\nli chong \t李翀\tc=7 d=1.5 t=9\n"
    "lv chong \t绿翀\tc=0 d=0 t=9\nwang chong \t王翀\tc=1 d=1 t=9\n",
    "fcitx": "李翀 li'chong 0\n绿翀 lv'chong -1.5e-3\n王翀\twang'chong\n",
    "list": "李翀\n\n  绿翀 12\n王翀 wang chong\n",
    "spreadsheet": '李翀,li chong,3\n"绿翀";"lv chong";1,5\n王翀,,\n',
}
SAVED_AS = {
    "utf-8": str.encode,
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gb18030": lambda text: text.encode("gb18030"),
    "old mac": lambda text: text.strip().replace("\n", " \r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
EXPECTED = {"李翀": "li chong", "绿翀": "lv chong", "王翀": "wang chong"}


@pytest.fixture
def importing(zh, tmp_path):
    def run(content):
        (tmp_path / "in").write_bytes(content.encode() if isinstance(content, str) else content)
        return zh.import_user(tmp_path / "in")

    return run


def exported(predictor, file):
    predictor.export_user(file)
    return file.read_text("utf-8-sig")


@pytest.mark.parametrize("name", DICTIONARIES)
def test_each_format(zh, importing, name):
    report = importing(DICTIONARIES[name])
    assert (report.imported, report.skipped) == (3, ())
    assert {entry.text: entry.keys for entry in zh.entries()} == EXPECTED
    assert "绿翀" in page(zh, "lvchong")


@pytest.mark.parametrize("way", SAVED_AS)
def test_however_it_was_saved(zh, importing, way):
    importing(SAVED_AS[way]("# 这是我自己整理的同事名单，方便在输入法里使用。\n" + RIME))
    assert {entry.text: entry.keys for entry in zh.entries()} == EXPECTED


def test_each_bad_line_is_reported_by_its_number(zh, importing):
    bad = ["张三\tzhang", "张三\tzhang san\tmany", "New York", "ㄓ\tzhi", "a\0b", "长" * 5_000]
    report = importing(RIME + "\n".join(bad))
    assert (report.imported, [number for number, _ in report.skipped]) == (3, [*range(11, 17)])
    assert {entry.text for entry in zh.entries()} == EXPECTED.keys()


def test_words_of_both_languages_and_shortcuts(zh, en, importing):
    assert importing("Zorblax\n卡拉OK\tka la ok\nyx,1=me at home\nquuxley 40\n").imported == 4
    assert page(zh, "kalaok")[0] == "卡拉OK"
    assert page(zh, "yx")[0] == "me at home"
    assert texts(en.complete("ask zorb"))[0] == "Zorblax"


def test_rimes_counts_are_uses_and_its_deleted_words_stay_out(zh, importing):
    lines = "# Rime user dictionary export\n李翀\tli chong\t7\n王翀\twang chong\t-2\n"
    importing(lines)
    assert importing(lines).skipped == ((3, "this word was deleted in Rime"),)
    assert [(entry.text, entry.uses) for entry in zh.entries()] == [("李翀", 7)]


def test_tables_that_a_dictionary_only_names_are_pointed_out(importing):
    with pytest.warns(UserWarning, match="cn/base, extra"):
        importing("---\nimport_tables:\n  - cn/base  # words\n\n  - extra\nname: x\n...\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("---\nname: x\n李翀\tli chong\n", "no end"),
        ("# predictor user data format 2\n", "newer release"),
        ("李翀\n".encode() * 20_000 + b"\xff\n", "line 20001"),
        (bytes(range(256)) * 9, "binary"),
    ],
    ids=["endless header", "newer", "bad byte", "binary"],
)
def test_a_file_that_cannot_be_read_adds_nothing(zh, importing, content, message):
    with pytest.raises(PredictorError, match=message):
        importing(content)
    assert zh.entries() == []


def test_a_general_dictionary_leaves_first_choices_alone(zh):
    dictionary = Path("/usr/share/rime-data/pinyin_simp.dict.yaml")
    if not dictionary.exists():
        pytest.skip("needs Rime's dictionary: install rime-data-pinyin-simp")
    inputs = ["shi", "de", "shijian", "gongshi", "yiyi", "bj", "womenmingtianqubeijing"]
    before = [page(zh, keys)[0] for keys in inputs]
    report = zh.import_user(dictionary)
    assert report.imported > report.known > 50_000 > len(report.skipped)
    assert [page(zh, keys)[0] for keys in inputs] == before
    assert "宫保拼音" in page(zh, "gongbaopinyin")


def test_an_export_imports_without_loss_and_is_safe_in_a_spreadsheet(zh, en, tmp_path):
    chance = random.Random(3)
    alphabet = "=+-@\"',;%09#\\ \t\n\r\x1b\x85\u2028\ufeff\u3000aé李😀"
    phrases = {"".join(chance.choices(alphabet, k=chance.randint(1, 9))).strip() for _ in range(99)}
    for phrase in phrases - {""}:
        en.add(phrase, shortcut="key")
    for phrase in ["=1+1", "# no comment", "007", '"a\tb"']:
        en.block(phrase)
    en.learn('Zoë said, "it\'s fine" - twice.')
    en.close()
    pick(zh, "lichong", "李", "翀")
    zh.add("单乐", "shan yue")

    text = exported(zh, tmp_path / "first")
    assert stat.S_IMODE((tmp_path / "first").stat().st_mode) == 0o600
    rows = [line.split("\t") for line in text.splitlines()]
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    assert not set(text) & set('",;\x1b\r')
    with Predictor.load("zh", user=tmp_path / "other.db") as other:
        for _ in range(2):
            assert other.import_user(tmp_path / "first").skipped == ()
            assert exported(other, tmp_path / "second") == text
        assert other.entries(everything=True) == zh.entries(everything=True)
        assert {e.text for e in other.entries() if e.kind == "shortcut"} == phrases - {""}
        assert page(other, "lichong") == page(zh, "lichong")


def test_impossible_lines_of_an_export_are_skipped(importing):
    lines = ["term lc\tli'\t李翀\t1\t0", "word z\tz\tz\tnan\t0", "word z\tz\t%ff\t1\t0", "blocked"]
    lines += ["after a\ta\t\t1\t0", "word z\tz\tz\t-1\t0", "word z\tzed\tZed\t1\t0"]
    report = importing("\n".join(["# predictor user data format 1", *lines]))
    assert (report.imported, [number for number, _ in report.skipped]) == (1, [*range(2, 8)])


def test_an_export_never_replaces_the_store_or_a_model(zh, store, tmp_path):
    with pytest.raises(PredictorError, match="another file"):
        zh.export_user(store)
    model = shutil.copy(Predictor.load("en").model.path, tmp_path / "model.trie")
    for options in ({"model": model}, {"model": "en", "extra": [model]}):
        with (
            Predictor.load(**options, user=store) as predictor,
            pytest.raises(PredictorError, match="another file"),
        ):
            predictor.export_user(model)


def test_a_spreadsheet_finds_no_date_amount_or_truth_value_in_an_export(zh, tmp_path):
    phrases = {"true", "Mar-1", ".50", "$5", "(3)", "#N/A"}
    for phrase in phrases:
        zh.add(phrase, shortcut="x")
    rows = exported(zh, tmp_path / "out").splitlines()[2:]
    assert {row.split("\t")[2][0] for row in rows} == {"%"}
