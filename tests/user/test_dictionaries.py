"""What a typist gets after importing another input method's words."""

import zipfile

import pytest
from pages import texts
from stores import page, pick

from predictor import Predictor, PredictorError, Settings

GBOARD = "# Gboard Dictionary version:1\n"
GBOARD_2 = (
    "# Gboard Dictionary version:2\n"
    "# Gboard Dictionary format:shortcut\tword\tlanguage_tag\tpos_tag\n"
)
RIME_TABLE = "# Rime table\n#@/db_name\tcustom_phrase.txt\n#@/db_type\ttabledb\n"
RIME_USER = "# Rime user dictionary export\n#@/db_name\tluna_pinyin\n"
RIME = "---\nname: mine\n...\n"


@pytest.fixture
def bring(zh, tmp_path):
    """Imports a text, and gives the numbers of the lines that were skipped."""

    def run(content, name="words.txt"):
        (tmp_path / name).write_text(content, "utf-8")
        return [number for number, _ in zh.import_user(tmp_path / name).skipped]

    return run


def stored(predictor):
    return {(entry.keys, entry.text) for entry in predictor.entries()}


@pytest.mark.parametrize(
    ("content", "keys", "first"),
    [
        (GBOARD + "omw\ton my way\t\n", "omw", "on my way"),
        (GBOARD + "lichong\t李翀\tzh-CN\n", "lichong", "李翀"),
        (GBOARD + "dizhi\t北京市海淀区\tzh-CN\n", "dizhi", "北京市海淀区"),
        (GBOARD + "hao\t好的\tzh-CN\n", "hao", "好的"),
        (GBOARD + "tel\t13800138000\t\n", "tel", "13800138000"),
        ("Words\n" + GBOARD + "thanks\tty\t\n", "thanks", "ty"),
        (GBOARD + '"omw"\t"on my way"\t""\n', "omw", "on my way"),
        (GBOARD_2 + "thanks\tty\ten-US\t\n", "thanks", "ty"),
        ("omw\ton my way\ten-US\n", "omw", "on my way"),
        ("on my way,omw\n", "omw", "on my way"),
        ("ann@example.org\tyx\n", "yx", "ann@example.org"),
        ("13800138000\tsj\t1\n", "sj", "13800138000"),
        ("马上到\tmsd\nT恤\ttxu\n", "msd", "马上到"),
        ("马上到\tmsd\nT恤\ttxu\n", "txu", "T恤"),
        (RIME_TABLE + "马上到\tmsd\t1\n", "msd", "马上到"),
        (RIME_TABLE + "地\tde\n", "de", "地"),
        (RIME_TABLE + "我們\twm\n", "wm", "我們"),
        (RIME_TABLE + '"Hi"\thi\n', "hi", '"Hi"'),
        (RIME_TABLE + ";\tfh\n", "fh", ";"),
        (RIME_TABLE + "Amazon\tamazon\n", "amazon", "Amazon"),
        ('; a comment\n# another\nqm,1="Best wishes"\n', "qm", "Best wishes"),
        (r'qm,1="a\n\"b\" \\n"', "qm", 'a\n"b" \\n'),
        (r"dir,1=C:\new", "dir", r"C:\new"),
        ("qm,1=\nYours,\n\n; Ann\n  李翀\nyx,1=me\n", "qm", "Yours,\n\n; Ann\n  李翀"),
        ("qm,1=\n# Notes\nof today\n", "qm", "# Notes\nof today"),
        ("qm,1= \nYours,\nAnn\n", "qm", "Yours,\nAnn"),
        ("wm,1=我們\n", "wm", "我們"),
    ],
)
def test_shortcuts(zh, bring, content, keys, first):
    assert bring(content) == []
    assert page(zh, keys)[0] == first


@pytest.mark.parametrize(
    "content",
    [
        "'li'chong 李翀",
        "li'chong 李翀 3",
        "li'chong 李翀 3, li'chong 3",
        "李翀\t3\tli chong",
        "李翀\t3\tli chong \n",
        "3,Lǐ Chōng,李翀",
        "li3 chong1 李翀",
        "lichong\t李翀\tzh-CN",
        "lichong\t李翀\tzh",
        "李翀 3 nr",
        "李翀\tlǐ;mz chōng;yv\t3",
        "李翀 lǐ;mz chōng;yv",
        GBOARD + "\t李翀\tzh-CN",
        "---\nname: x\t# mine\nversion: 2024-13-01\ncolumns: ['code', text]\n...\nlichong\t李翀",
    ],
)
def test_columns_are_told_by_what_they_hold(zh, bring, content):
    assert bring(content) == []
    assert stored(zh) == {("li chong", "李翀")}
    assert "李翀" in page(zh, "lichong")


def test_auxiliary_codes_are_dropped(zh, bring):
    assert bring(RIME + "粳米\tgēng;og mǐ;oy\t9\n") == []
    assert stored(zh) == {("geng mi", "粳米")}
    assert "粳米" in page(zh, "gengmi")


def test_a_reading_without_spaces_is_divided_as_the_word_is_read(zh, bring):
    bring("方案\tfangan\n反感\tfangan\n")
    assert stored(zh) == {("fang an", "方案"), ("fan gan", "反感")}


def test_gboards_archive_and_its_words_without_keys(zh, en, tmp_path):
    with zipfile.ZipFile(tmp_path / "PersonalDictionary.zip", "w") as archive:
        archive.writestr("dictionary.txt", GBOARD + "\tZorblax\ten-US\nomw\ton my way\t\n")
    assert zh.import_user(tmp_path / "PersonalDictionary.zip").imported == 2
    assert texts(en.complete("ask zorb"))[0] == "Zorblax"
    assert texts(en.complete("omw"))[0] == "on my way"


def test_rimes_phrases_are_known_by_the_files_name_and_ordered_by_weight(zh, bring):
    assert bring("它\tt\t2\n他\tt\t4\n她\tt\t3\n邮箱地址\tyou\n", "custom_phrase.txt") == []
    assert page(zh, "t")[:3] == ["他", "她", "它"]
    assert page(zh, "you")[0] == "邮箱地址"


def test_a_shortcut_is_found_among_many_that_start_with_its_keys(zh, bring):
    bring("w,1=mine\n" + "".join(f"w{key},1=other\n" for key in "abcdefghijklmnop"))
    assert page(zh, "w")[0] == "mine"


def test_a_custom_phrase_keeps_its_position_among_words(en, bring):
    bring("de,5=地\n")
    assert texts(en.complete("de")).index("地") == 4


def test_a_custom_phrase_keeps_its_position_also_through_an_export(zh, bring, tmp_path):
    assert bring("de,5=地\nde,2=:-)\n") == []
    shown = page(zh, "de")
    assert (shown[0], shown[1], shown[4], len(set(shown))) == ("的", ":-)", "地", 10)
    assert all(page(zh, "de", k=k) == shown[:k] for k in range(1, 10))
    zh.export_user(tmp_path / "export")
    with Predictor.load("zh", user=tmp_path / "other.db") as other:
        other.import_user(tmp_path / "export")
        assert page(other, "de") == shown
    pick(zh, "de", ":-)")


@pytest.mark.parametrize(
    "content",
    [
        "qm,-1=off",
        "qm,-1=\n李翀\nZorblax",
        "rq,1=#$year-$month",
        "Hello, world",
        "apple\tbanana",
        "李翀 王翀",
        "好的\thao",
        "a1\ton my way",
        GBOARD + "/date\ttoday\t",
        GBOARD + "a1\tfirst one\t",
        RIME_USER + "李翀\tli chong\t1e999",
    ],
)
def test_what_is_switched_off_or_ambiguous_is_reported_and_not_stored(zh, bring, content):
    assert len(bring(content)) == 1
    assert zh.entries() == []


@pytest.mark.parametrize("count", ["1200", "1,200", "1.200", "1\u202f200"])
def test_a_count_may_have_its_digits_grouped(zh, bring, count):
    bring(f"{RIME_USER}李翀\tli chong\t{count}\n")
    assert [entry.uses for entry in zh.entries()] == [1200]


def test_traditional_words_count_for_their_simplified_form(zh, bring):
    assert bring(RIME_USER + "我們\two men\t30\n我们\two men\t5\n") == []
    assert page(zh, "women")[0] == "我们"
    assert "我們" not in page(zh, "women")
    assert [(entry.text, entry.uses) for entry in zh.entries()] == [("我们", 35)]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("乾杯\tgan bei", "干杯"),
        ("於是", "于是"),
        ("餅乾\tbing gan", "饼干"),
        ("後來", "后来"),
        ("頭髮\ttoufa", "头发"),
        ("昇華", "升华"),
        ("陳乾\tchen qian", "陈乾"),
        ("乾坤", "乾坤"),
        ("王乾", "王乾"),
        ("萧乾", "萧乾"),
        ("高乾\tgao qian", "高乾"),
        ("高乾", "高乾"),
        ("高乾\tgao gan", "高干"),
        ("楊乾", "杨乾"),
        ("李徵\tli zheng", "李徵"),
        ("李承乾", "李承乾"),
        ("牛肉乾", "牛肉干"),
        ("應徵", "应征"),
        ("於梨华", "於梨华"),
        ("高昇", "高昇"),
        ("范晓峰", "范晓峰"),
    ],
)
def test_only_what_is_traditional_is_converted(zh, bring, line, text):
    assert bring(line) == []
    assert [entry.text for entry in zh.entries()] == [text]


def test_a_traditional_typist_sees_and_forgets_imported_words(store, bring):
    bring("陳乾\tchen qian\n陳翀\tchen chong\n")
    with Predictor.load("zh", user=store, settings=Settings(traditional=True)) as traditional:
        assert "陳翀" in page(traditional, "chenchong")
        traditional.forget("陳乾")
        assert stored(traditional) == {("chen chong", "陈翀")}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cell.scel", b"@\x15\0\0DCS\1", "scel2org5"),
        ("cut.zip", b"PK\3\4", "unpack it"),
        ("a.dict.yaml", b"---\nname: x\ncolumns: [text\n...\n", "not YAML"),
    ],
)
def test_a_file_that_cannot_be_imported_names_the_remedy(zh, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PredictorError, match=message):
        zh.import_user(tmp_path / name)


def test_a_word_of_letters_and_hanzi_needs_no_keys(zh, bring):
    zh.add("A站")
    assert bring("E盘\nO哥\to ge\n") == []
    assert [page(zh, keys)[0] for keys in ("azhan", "epan", "oge")] == ["A站", "E盘", "O哥"]
    with pytest.raises(PredictorError, match="shortcut"):
        zh.add("3D打印")


def test_a_sequence_of_syllables_is_a_reading(zh):
    zh.add("李翀", zh.read("李翀"))
    zh.add("单乐", ["shan", "yue"])
    assert (page(zh, "lichong")[0], page(zh, "shanyue")[0]) == ("李翀", "单乐")


@pytest.mark.parametrize("header", ["", RIME])
def test_plain_lines_are_read_as_any_other(zh, bring, header):
    lines = [
        "李翀\tli chong\t5",
        "陳乾\tchen qian\t",
        "绿翀\tlǜ chōng",
        "略翀\tlue chong\t1",
        "李翀翀\tli chong\t5",
        "张翀\tzhang xyz\t5",
        "一二三四五六七八九\tyi er san si wu liu qi ba jiu\t2",
    ]
    plainly = bring(header + "\n".join(lines)), stored(zh)
    zh.clear()
    padded = [line.replace("\t", " \t") for line in lines]
    assert (bring(header + "\n".join(padded)), stored(zh)) == plainly
    assert len(plainly[1]) == 5
