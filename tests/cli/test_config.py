"""`predictor config`, and the commands that obey its file."""

import json
from dataclasses import fields

import pytest
from click.testing import CliRunner
from commands import as_json, fail, succeed

from predictor import Predictor, Settings
from predictor.cli import main


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch):
    path = tmp_path / "predictor" / "config.toml"
    monkeypatch.setattr(Settings, "default_path", staticmethod(lambda: path))
    return path


def write(path, text, encoding="utf-8"):
    path.parent.mkdir()
    path.write_bytes(text.encode(encoding))


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def test_every_setting_is_shown_with_the_file(path):
    *rows, last = succeed("config").splitlines()
    assert [row.split()[0] for row in rows] == [field.name for field in fields(Settings)]
    assert str(path) in last and not path.exists()
    assert as_json("config")["settings"]["paging_keys"] == ["-", "="]


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("fuzzy", ["z/zh,n/l"], ["z/zh", "n/l"]),
        ("fuzzy", ["z/zh，", "R/L"], ["z/zh", "r/l"]),
        ("fuzzy", ['["z/zh"]'], ["z/zh"]),
        ("fuzzy", [""], []),
        ("double_pinyin", ["Xiaohe"], "xiaohe"),
        ("double_pinyin", ["ＡＢＣ"], "abc"),
        ("double_pinyin", ["off"], None),
        ("traditional", ["on"], True),
        ("traditional", ["HK"], "hk"),
        ("page_size", ["5"], 5),
        ("paging_keys", [", ."], [",", "."]),
        ("paging_keys", [",."], [",", "."]),
        ("paging_keys", ["- ="], ["-", "="]),
        ("paging_keys", ["-="], ["-", "="]),
        ("paging_keys", ["-", "="], ["-", "="]),
        ("paging_keys", ["[ ]"], ["[", "]"]),
        ("paging_keys", ["[]"], ["[", "]"]),
        ("paging_keys", ["up, down"], ["up", "down"]),
        ("switch_keys", ["Ctrl+Space,F4"], ["c-space", "f4"]),
        ("switch_keys", ["none"], []),
        ("punctuation", ["half"], "half"),
        ("emoji", ["False"], False),
        ("predictions", ["off"], False),
        ("predictions", ["auto"], None),
    ],
)
def test_a_value_is_set_shown_and_reset(key, typed, value):
    succeed("config", key, *typed)
    assert Settings.load() == Settings(**{key: value})
    shown = succeed("config", key).strip()
    succeed("config", key, "default")
    assert Settings.load() == Settings()
    succeed("config", key, shown)
    assert as_json("config", key) == value


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["pagesize"], "'page_size'?"),
        (["fuzy", "default"], "'fuzzy'?"),
        (["double_pinyin", "xiaohee"], "'xiaohe'?"),
        (["emoji", "ture"], "'true'?"),
        (["page-size", "-1"], "1 to 9"),
        (["paging_keys", "c-t ."], "in both"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(path, arguments, named):
    assert named in fail("config", *arguments)
    assert not path.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_comments_and_other_lines_stay(path, encoding, end):
    write(path, f"# 设置{end}page_size = 3  # 少{end}emoji=false # 不要{end}fuzzy = [ ]", encoding)
    succeed("config", "page_size", "5")
    succeed("config", "emoji", "default")
    succeed("config", "traditional", "on")
    lines = ["# 设置", "page_size = 5  # 少", "# 不要", "fuzzy = [ ]", "traditional = true", ""]
    assert path.read_bytes().decode() == end.join(lines)


def test_a_linked_file_is_changed_where_it_is(path, tmp_path):
    path.parent.mkdir()
    path.symlink_to(kept := tmp_path / "dotfiles" / "predictor.toml")
    succeed("config", "page_size", "4")
    succeed("config", "page_size", "5")
    assert path.is_symlink() and kept.read_text() == "page_size = 5\n"


def test_a_file_with_several_faults_is_mended_one_at_a_time(path):
    write(
        path, 'page_size = 50\nfuzy = []\nemoji = "x"\n[punctuation]\nwidth = 1\n[other]\na = 1\n'
    )
    shown = run("config")
    assert shown.exit_code == 1 and "50" in shown.stdout and "'fuzy'" in shown.stderr
    for change in ("page_size 5", "fuzy default", "punctuation half", "other default"):
        assert run("config", *change.split()).exit_code == 0
    succeed("config", "emoji", "off")
    assert Settings.load() == Settings(page_size=5, emoji=False, punctuation="half")


def test_a_file_that_is_not_toml_is_left_alone(path):
    write(path, "fuzzy = [\n")
    assert "not valid TOML" in fail("config", "emoji", "off")
    assert path.read_text() == "fuzzy = [\n"


def test_commands_obey_the_file_and_the_library_does_not(path, tmp_path):
    write(path, 'double_pinyin = "xiaohe"\ntraditional = true\n')
    assert succeed("convert", "vsgo") == "中國\n"
    (top,) = as_json("suggest", "這個問", "-k", 1, "--explain")
    assert top["text"] == "題" and top["order"] > 2
    (other := tmp_path / "other.toml").touch()
    assert succeed("convert", "zhongguo", "--config", other) == "中国\n"
    assert Predictor.load("zh").settings == Settings()


@pytest.mark.parametrize("text", ["这个问题", "這個問題"])
def test_eval_does_not_count_right_answers_as_wrong(path, tmp_path, text):
    write(path, 'double_pinyin = "xiaohe"\ntraditional = true\n')
    (rows := tmp_path / "rows.tsv").write_text(f"\tzhe ge wen ti\t{text}\n", "utf-8")
    result = run("eval", rows, "--model", "zh", "--json")
    (figures,) = json.loads(result.stdout)
    assert (figures["pinyin_first"], figures["unknown"]) == (100, 0)
    assert "double_pinyin is set aside" in result.stderr
    assert ("traditional is set aside" in result.stderr) == (text == "这个问题")
