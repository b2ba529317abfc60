"""What commands write: never over an input, never more readable than one, never a terminal code."""

import os
import pickle
import sys
import threading
import tracemalloc
from pathlib import Path

import pytest
from commands import fail, succeed

from predictor import Model, Predictor, PredictorError, export_arpa, import_arpa, mix, prune, train

SENTENCES = ["the cat sat", "the dog sat down", "a cat ran"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    umask = os.umask(0o022)
    Path("text.txt").write_text("\n".join(SENTENCES))
    for name in ("a", "b"):
        train(SENTENCES, unit="word", output=f"{name}.trie")
    export_arpa("a.trie", "a.arpa")
    Path("link.trie").symlink_to("a.trie")
    yield
    os.umask(umask)


def mode(name):
    return Path(name).stat().st_mode & 0o777


@pytest.mark.parametrize(
    "command",
    [
        "export a.trie -o a.trie",
        "export a.trie -o link.trie",
        "import a.arpa -o a.arpa",
        "prune a.trie --size 1M -o a.trie",
        "mix a.trie b.trie -o b.trie",
        "mix a.trie b.trie --held-out text.txt -o text.txt",
        "mix a.trie b.trie --held-out . -o text.txt",
        "eval text.txt --model a.trie --plot text.txt",
    ],
)
@pytest.mark.filterwarnings("ignore:skipped")
def test_no_command_overwrites_an_input(command):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "is also the input" in fail(*command.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("command", "private"),
    [
        ("train text.txt", "text.txt"),
        ("export a.trie", "a.trie"),
        ("import a.arpa", "a.arpa"),
        ("prune a.trie --size 1M --compact", "a.trie"),
        ("mix a.trie b.trie", "b.trie"),
        ("mix a.trie b.trie --held-out text.txt", "text.txt"),
    ],
)
@pytest.mark.parametrize("permissions", [0o600, 0o640, 0o644])
def test_an_output_is_as_private_as_its_most_private_input(command, private, permissions):
    Path(private).chmod(permissions)
    succeed(*command.split(), "-o", "out")
    assert mode("out") == permissions


@pytest.mark.parametrize("private", ["notes/z.txt", "v.txt", "notes", "notes/diary"])
def test_one_private_part_of_a_folder_makes_the_outputs_private(private):
    Path("notes/diary").mkdir(parents=True)
    for name in ["v.txt", "notes/z.txt", "notes/diary/today.txt"]:
        Path(name).write_text("prose\n")
    Path(private).chmod(0o700)
    succeed("train", "notes", "--vocabulary", "v.txt", "-o", "model")
    succeed("grams", "notes", "v.txt", "--vectors", "vectors")
    train(Path("notes"), vocabulary=Path("v.txt")).save("saved")
    assert {*map(mode, ["model", "vectors", "saved"])} == {0o600}


def test_a_private_folder_does_not_change_a_public_model_written_into_it():
    Path("home").mkdir(0o700)
    for _ in range(2):
        succeed("train", "text.txt", "-o", "home/out")
        assert mode("home/out") == 0o644


def test_standard_input_is_private(monkeypatch):
    with Path("text.txt").open() as text:
        monkeypatch.setattr(sys, "stdin", text)
        train(Path("-"), output="out")
    assert mode("out") == 0o600


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs POSIX")
def test_a_pipe_is_private():
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=["the cat sat"]).start()
    succeed("train", "pipe", "-o", "out")
    assert mode("out") == 0o600


def test_a_model_stays_private_on_its_way_through_memory():
    Path("text.txt").chmod(0o400)
    private = train(Path("text.txt"), unit="word")
    pickle.loads(pickle.dumps(prune(mix([private, "a.trie"]), "1M", compact=True))).save("out")
    assert mode("out") == 0o600


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="needs root, to change a group")
def test_what_another_group_may_read_is_not_opened_to_ours():
    os.chown("a.trie", -1, 5678)
    Path("a.trie").chmod(0o640)
    succeed("export", "a.trie", "-o", "out")
    assert mode("out") == 0o600


@pytest.mark.parametrize("unit", ["char", "token", "byte"])
def test_an_export_holds_no_terminal_code_and_imports_whole(unit):
    model = train([text := "a\x9b31m \x1b[0m \u202eb <U+009B>"], unit=unit, output="odd.trie")
    Path("odd.arpa").write_text(printed := succeed("export", "odd.trie", "-o", "-"), "utf-8")
    assert not {"\x9b", "\x1b", "\u202e"} & set(printed)
    assert set(import_arpa("odd.arpa").vocabulary) == set(model.vocabulary)
    assert import_arpa("odd.arpa").score(text) == pytest.approx(model.score(text), abs=1e-4)


def test_a_file_that_cannot_be_replaced_is_not_blamed_on_the_disk(monkeypatch):
    def refuse(*_):  # as Windows does while the file is mapped
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(PredictorError, match="a program has it open"):
        train(SENTENCES, output="a.trie")


def test_a_pickled_model_outlives_its_file():
    model = Model.load("a.trie")
    pickled = pickle.dumps(model)
    Path("a.trie").unlink()
    assert pickle.loads(pickled).score("the cat ran") == model.score("the cat ran")


def test_a_pickled_predictor_suggests_the_same():
    predictor = Predictor.load("en", extra=iter([("a.trie", 0.5)]))
    assert pickle.loads(pickle.dumps(predictor)).complete("a c") == predictor.complete("a c")


@pytest.mark.parametrize("unit", ["char", "word", "token", "byte"])
def test_scoring_a_long_line_takes_little_more_memory_than_the_line(unit):
    model, line = train(SENTENCES, unit=unit), "the cat sat " * 10_000
    tracemalloc.start()
    model.score(line)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * len(line)
