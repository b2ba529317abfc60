"""`predictor demo` as a process, with its keys on a pipe."""

import codecs
import gzip
import os
import signal
import subprocess

import pytest
from commands import fail, start, wait_until
from keyboard_driver import TAB, ctrl
from predictor.demo.saving import EditedFile

from predictor import PredictorError, default_user_store, train

DONE, BREAK, SAVE, SWITCH = map(ctrl, "dcst")


def run(keys, *arguments):
    process = start("demo", *arguments, stdin=subprocess.PIPE)
    out, err = process.communicate(keys.encode(), timeout=60)
    return process.returncode, out.decode(), err.decode()


@pytest.mark.parametrize("ending", [DONE, BREAK, ""])
def test_the_text_is_printed_however_it_ends(ending):
    assert run("nihao,shi" + ending, "--no-learn")[:2] == (0, "你好，shi\n")
    assert not default_user_store().exists()


@pytest.mark.parametrize("weight", ["", ":0.3"])
def test_extra_models_go_to_the_language_of_their_unit(tmp_path, weight):
    train(["ask zorblat"] * 9, unit="word").save(words := tmp_path / "words.trie")
    train(["翀翀嚭"] * 9).save(characters := tmp_path / "characters.trie")
    keys = f"翀翀{TAB}{SWITCH} ask zorb{TAB}.{DONE}"
    extras = [f"--extra={path}{weight}" for path in (words, characters)]
    assert run(keys, *extras)[1] == "翀翀嚭 ask zorblat.\n"
    assert default_user_store().exists()


def test_breaking_off_leaves_the_file_and_keeps_the_text(tmp_path):
    (file := tmp_path / "note.txt").write_text("old ")
    assert "note.txt.unsaved" in run("nihao " + BREAK, file)[2]
    assert file.read_text() == "old "
    assert (tmp_path / "note.txt.unsaved").read_text("utf-8") == "old 你好"
    assert "Saved" in run("shijie " + DONE, file)[2]
    assert file.read_text("utf-8") == "old 世界"


@pytest.mark.parametrize("signalled", [False, True])
def test_a_file_that_another_program_changed_is_kept_and_so_is_the_text(tmp_path, signalled):
    file = tmp_path / "note.txt"
    process = start("demo", file, stdin=subprocess.PIPE)
    process.stdin.write(f"nihao {SAVE}!".encode())
    process.stdin.flush()
    wait_until(file.exists)
    file.write_text("theirs")
    if signalled:
        process.send_signal(signal.SIGTERM)
        process.wait(60)
    out, err = process.communicate(DONE.encode(), timeout=60)
    assert file.read_text() == "theirs"
    if signalled:
        assert (tmp_path / "note.txt.unsaved").read_text("utf-8").startswith("你好")
    else:
        assert (process.returncode, out.decode()) == (1, "你好！\n")
        assert b"another program has changed" in err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_keeps_its_encoding_line_ends_and_mode(tmp_path, encoding, newline):
    text = "今天天气真不错，我们去公园散步吧。\n明天见。\n"
    (file := tmp_path / "note.txt").write_text(text, encoding, newline=newline)
    file.chmod(0o700)
    edited = EditedFile.open(file)
    assert edited.text == text
    edited.save(text + "好\n")
    assert file.read_bytes() == (text + "好\n").replace("\n", newline).encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("data", "encoding", "saved"),
    [
        (b"a\r\nb\n", None, "a\nb\n好".encode()),
        (codecs.BOM_UTF16_BE + "ab".encode("utf-16-be"), None, "ab好".encode("utf-16")),
        (b"caf\xe9", "latin-1", "café好".encode()),
    ],
)
def test_a_file_whose_form_cannot_be_kept_is_kept_beside_it(tmp_path, data, encoding, saved):
    (file := tmp_path / "note.txt").write_bytes(data)
    file.chmod(0o600)
    edited = EditedFile.open(file, encoding)
    edited.save(edited.text)
    assert file.read_bytes() == data
    assert "note.txt.orig" in edited.save(edited.text + "好")
    original = tmp_path / "note.txt.orig"
    assert (file.read_bytes(), original.read_bytes()) == (saved, data)
    assert original.stat().st_mode & 0o777 == 0o600
    assert edited.save("more") == f"Saved {file}."


def test_saving_keeps_the_mode_owner_and_links(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (file := folder / "note.txt").write_text("old ")
    file.chmod(0o666)
    if os.geteuid() == 0:
        os.chown(file, 1234, 5678)
    (hard := folder / "hard").hardlink_to(file)
    (soft := folder / "soft").symlink_to(file)
    before = file.stat()
    assert "Saved" in run("nihao " + DONE, soft)[2]
    assert soft.is_symlink() and hard.read_text("utf-8") == "old 你好"
    assert file.stat()[:6] == before[:6]  # mode, inode, device, links, owner, group
    assert len([*folder.iterdir()]) == 3


def test_a_short_note_in_gbk_is_never_saved_as_another_language(tmp_path):
    (file := tmp_path / "note.txt").write_bytes(
        data := "Shopping list\n- milk\n- 鸡蛋\n".encode("gbk")
    )
    status, _, message = run("nihao " + DONE, file)
    refused = status == 1 and "--encoding" in message and file.read_bytes() == data
    assert refused or file.read_bytes() == data + "你好".encode("gbk")


def test_a_folder_that_has_gone_is_an_error(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    edited = EditedFile.open(folder / "note.txt")
    folder.rmdir()
    with pytest.raises(PredictorError, match="cannot write"):
        edited.save("text")


def test_bad_arguments_are_refused_before_anything_is_typed(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"text"))
    (tmp_path / "a.bin").write_bytes(bytes(range(256)) * 9)
    assert "not a regular file" in fail("demo", tmp_path)
    assert "no folder" in fail("demo", tmp_path / "missing" / "a.txt")
    assert "compressed" in fail("demo", tmp_path / "a.gz")
    assert "binary" in fail("demo", tmp_path / "a.bin")
    assert "no model" in fail("demo", "--model", tmp_path / "missing")
