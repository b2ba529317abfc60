import os

import pytest
from click.testing import CliRunner
from commands import as_json, fail, start, succeed

from predictor import Predictor, default_user_store
from predictor.cli import main
from predictor.user.store.tables import Store


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


def entries(*options):
    return [(e["kind"], e["keys"], e["text"]) for e in as_json("user", "list", *options)]


def test_one_store_serves_both_languages():
    succeed("user", "add", "单乐", "shan", "yue")
    succeed("user", "add", "Zorblax")
    succeed("user", "add", "be right back", "--shortcut", "brb")
    succeed("user", "block", "某词")
    with Predictor.load("en", user=default_user_store()) as en:
        en.learn("ask Quuxley Quuxley Quuxley")
    assert entries() == [
        ("added", "", "Zorblax"),
        ("added", "shan yue", "单乐"),
        ("shortcut", "brb", "be right back"),
        ("blocked", "", "某词"),
        ("learned", "", "Quuxley"),
    ]
    assert ("learned", "", "ask") in entries("--all")
    for text in ("单乐", "zorblax", "brb", "Quuxley"):
        succeed("user", "forget", text)
    succeed("user", "unblock", "某词")
    assert succeed("user", "list") == ""


def test_control_characters_do_not_reach_the_terminal():
    succeed("user", "add", "a\x1b[2Jb", "--shortcut", "x")
    succeed("user", "add", "c\x9bd", "--shortcut", "y")
    assert "c%C2%9Bd" in succeed("user", "export")
    assert "a␛[2Jb" in succeed("user", "list")
    assert "%1B[2Jb" in succeed("user", "export")


def test_export_and_import_by_file_and_by_pipe(tmp_path):
    succeed("user", "add", "李翀")
    succeed("user", "export", tmp_path / "out.txt")
    succeed("user", "import", tmp_path / "out.txt", "--user", tmp_path / "a.db")
    succeed("user", "import", "-", "--user", tmp_path / "b.db", stdin=succeed("user", "export"))
    assert entries("--user", tmp_path / "a.db") == entries("--user", tmp_path / "b.db") == entries()


def test_import_reports_three_good_lines_and_the_bad_ones_number(tmp_path):
    file = tmp_path / "words.txt"
    file.write_text(
        "李翀 li'chong 0\n王翀 wang'chong 0\n张三 zhang 0\n赵翀 zhao'chong 0\n", "utf-8"
    )
    result = CliRunner().invoke(main, ["user", "import", str(file)])
    assert (result.exit_code, result.stdout) == (0, "imported 3, skipped 1\n")
    assert "words.txt, line 3: skipped: give a reading of 2" in result.stderr
    report = as_json("user", "import", file)
    assert (report["imported"], [line["line"] for line in report["skipped"]]) == (3, [3])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "李翀", "li"], "2 pinyin syllable"),
        (["add", "two words"], "shortcut"),
        (["add", "text", "--shortcut", "a b"], "letters from a to z"),
        (["add", "李翀", "li chong", "--shortcut", "lc"], "not both"),
        (["forget", " "], "give a word"),
        (["import", "no-such-file"], "cannot read"),
        (["import", "."], "is a folder"),
        (["export", "no-such-folder/out"], "cannot write"),
        (["list", "--user", "."], "not a file"),
    ],
)
def test_bad_input_gets_one_message(arguments, message):
    assert message in fail("user", *arguments)


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), SystemExit(143)], ids=["Ctrl-C", "kill"])
def test_an_interrupted_import_leaves_nothing_and_says_so(tmp_path, monkeypatch, stop):
    succeed("user", "add", "Zorblax")
    lines = ["# predictor user data format 1", "blocked\t\tZorblax"]
    lines += [f"word z\tz{number}\tz{number}\t1\t0" for number in range(30_000)]
    (tmp_path / "in").write_text("\n".join(lines))
    merge, batches = Store.merge, []

    def merge_then_stop(store, facts):
        batches.append(merge(store, facts))
        if len(batches) == 2:
            raise stop

    monkeypatch.setattr(Store, "merge", merge_then_stop)
    result = CliRunner().invoke(main, ["user", "import", str(tmp_path / "in")])
    assert result.exit_code in (130, 143)
    assert result.stderr == "Interrupted: nothing was imported\n"
    assert entries("--all") == [("added", "", "Zorblax")]


def test_clear_does_not_ask_a_script():
    succeed("user", "add", "Zorblax")
    succeed("user", "clear")
    assert entries() == []


@pytest.mark.parametrize(
    ("options", "answer", "left"), [([], b"n\n", 1), ([], b"y\n", 0), (["--yes"], b"", 0)]
)
def test_clear_asks_on_a_terminal(options, answer, left):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    succeed("user", "add", "Zorblax")
    process = start("user", "clear", *options, stdin=terminal)
    os.write(keyboard, answer)
    _, question = process.communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert (b"Remove everything" in question, len(entries())) == (bool(answer), left)
