"""Folders as people have them, and what is written from them."""

import gzip
import json
import os
from pathlib import Path

import pytest
from commands import fail, start, succeed

from predictor import PredictorError, key_grams, train
from predictor.files.reading import read_lines
from predictor.training import corpus

LONG = "".join(f"zebra {number} café\n" for number in range(30_000)).encode()
BAD = {
    "cut.txt.gz": gzip.compress(LONG)[:-500],
    "mail.txt": LONG + b"caf\xe9\n",
    "name.txt": "李翀\n".encode("gbk"),
    "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(99),
    "chat.json": b'{"text": "zebra"}',
}
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := Path("notes")).mkdir()
    (folder / "a.txt").write_text("Good prose here.\n")
    (folder / "z.txt").write_text("Contents\t1\nCoffee\t3.50\nIndex\t90\n")
    return folder


@pytest.mark.parametrize("workers", [1, 2])
def test_bad_files_are_skipped_whole_and_named(notes, workers, monkeypatch):
    monkeypatch.setattr(corpus, "_SHARE_BYTES", 100_000)  # so the mail is read in pieces
    train(notes, unit="word", output="clean")
    for name, data in BAD.items():
        (notes / name).write_bytes(data)
    with pytest.warns(UserWarning) as caught:
        train(notes, unit="word", output="mixed", workers=workers)
    assert Path("mixed").read_bytes() == Path("clean").read_bytes()
    named = [str(warning.message).split(":")[0] for warning in caught]
    assert sorted(named) == sorted(f"skipped {notes / name}" for name in BAD)


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_named_directly_is_an_error(notes, name):
    Path(name).write_bytes(BAD[name])
    assert name in fail("train", notes, name, "-o", "model")


def test_the_summary_counts_the_files(notes):
    (notes / "mail.txt").write_bytes(BAD["mail.txt"])
    assert b"2 read, 1 skipped" in start("train", notes, "-o", "model").communicate()[0]
    summary = json.loads(start("train", notes, "-o", "model", "--json").communicate()[0])
    assert (summary["files_read"], summary["files_skipped"]) == (2, 1)
    assert "line 30001" in summary["skipped"][str(notes / "mail.txt")]


def test_other_readers_skip_a_file_whole_too(notes):
    lines = list(read_lines(notes))
    (notes / "cut.txt.gz").write_bytes(BAD["cut.txt.gz"])
    with pytest.warns(UserWarning, match="cut.txt.gz"):
        assert list(read_lines(notes)) == lines
        assert key_grams(notes, per_file=True).documents == 2


def test_a_folder_of_nothing_but_bad_files():
    Path("bad").mkdir()
    Path("bad/mail.txt").write_bytes(BAD["mail.txt"])
    with pytest.warns(UserWarning), pytest.raises(PredictorError, match="no text"):
        train(Path("bad"))


@pytest.mark.parametrize(
    "glob", ["*.log", "drafts", "drafts/", "drafts/*", "notes/drafts", "**/*.log", "notes/**/x.log"]
)
def test_exclude(notes, glob):
    (notes / "drafts/old").mkdir(parents=True)
    (notes / "drafts/old/x.log").write_text("zebra")
    model = train(notes, unit="word", exclude=[glob])
    assert (model.count("zebra"), model.count("prose")) == (0, 1)
    assert "zeb" not in succeed("grams", notes, "-n", 3, "--exclude", glob)


@posix
def test_a_folder_1200_deep(notes):
    folders = [notes.joinpath(*"d" * depth) for depth in range(1, 1201)]
    for folder in folders:
        folder.mkdir()
    (file := folders[-1] / "text").write_text("zebra")
    try:
        assert train(notes, unit="word").count("zebra") == 1
    finally:  # shutil.rmtree would run out of stack
        file.unlink()
        for folder in reversed(folders):
            folder.rmdir()


@pytest.mark.parametrize(
    "command",
    [
        "train notes --vocabulary v.txt -o v.txt",
        "train notes -o notes/a.txt",
        "grams notes --vectors notes/a.txt",
        "grams v.txt --vectors v.txt",
    ],
)
def test_no_input_is_overwritten(command):
    Path("v.txt").write_text("prose\n")
    output = Path(command.split()[-1])
    before = output.read_bytes()
    assert "also the input" in fail(*command.split())
    assert output.read_bytes() == before


def test_a_model_kept_in_its_folder_can_be_trained_again(notes):
    train(notes, output=notes / "model")
    with pytest.warns(UserWarning, match="binary"):
        train(notes, output=notes / "model")
