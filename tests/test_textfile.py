"""However a text was saved, it gives the same model."""

import bz2
import gzip
import lzma
import os
import random
import sys
import threading
import unicodedata

import pytest

from predictor import PredictorError, TextFileError, train
from predictor.files.reading import read_lines, text_files
from predictor.training.inputs import Input

LINES = ["今天天气晴朗，我们一起去公园散步。", "今天是个好日子，café 里的人很多。", "天气阴"]
TEXT = "\n".join(LINES) + "\n"
SAVED = {
    "utf-8": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16-big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "gb18030": TEXT.encode("gb18030"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "blank-lines": ("\n" + TEXT.replace("\n", "\n \n\n")).encode(),
    "spaces": TEXT.replace("\n", " \t\n\u3000").encode(),
    "no-last-line-end": TEXT.strip().encode(),
    "decomposed": unicodedata.normalize("NFD", TEXT).encode(),
    "text.gz": gzip.compress(TEXT.encode("utf-16"), mtime=0),
    "text.bz2": bz2.compress(TEXT.encode()),
    "text.xz": lzma.compress(TEXT.encode("gb18030")),
    "gzip-unnamed": gzip.compress(TEXT.encode(), mtime=0),
    "already-unpacked.gz": TEXT.encode(),
}


@pytest.mark.parametrize("unit", ["char", "word"])
@pytest.mark.parametrize("name", SAVED)
def test_the_same_model(name, unit, tmp_path):
    (tmp_path / name).write_bytes(SAVED[name])
    train(tmp_path / name, unit=unit, output=tmp_path / "file")
    train(LINES, unit=unit, output=tmp_path / "lines")
    assert (tmp_path / "file").read_bytes() == (tmp_path / "lines").read_bytes()


PROSE = [
    ("gbk", "我们明天下午在会议室讨论这个问题。\n请大家提前准备好材料，不要迟到。"),
    ("big5", "我們明天下午在會議室討論這個問題。\n請大家提前準備好資料，不要遲到。"),
    ("shift_jis", "明日の午後、会議室でこの問題について話します。\n資料を準備してください。"),
    ("euc_kr", "내일 오후에 회의실에서 이 문제를 논의합니다.\n자료를 미리 준비해 주세요."),
    ("cp1251", "Завтра мы обсудим этот вопрос.\nПожалуйста, подготовьте материалы заранее."),
    ("cp1252", "Nous avons déjà réservé une table près de la fenêtre.\nLe café était très bon."),
    ("cp1252", "Wir müssen früh aufstehen, denn der Zug fährt um fünf.\nViele Grüße aus München!"),
    ("cp1252", "I don’t think it’s ready. She said “wait for me” and left.\nWe’ll pay £5 later."),
    ("cp1252", "“That’s a naïve idea,” she said. We went to the café anyway — it was raining."),
    ("cp1252", "We talked about the façade on Monday. Nobody agreed with the plan."),
    ("cp1252", "Je suis allé à la gare hier soir. Le train était en retard, comme d'habitude."),
    ("cp1252", "Read pages 10–12 before the class. We’ll see you on Friday. It is £20 a ticket."),
    ("cp1252", "• milk and bread\n• eggs and butter\nRemember to pay the bill before Friday."),
    ("cp1252", "It’s the London–Paris train. We’ll take it, since John’s car isn’t here yet."),
    ("cp932", "会議は明日の午後三時からです。資料①を持ってきてください～。"),
]


@pytest.mark.parametrize("ascii_lines", [0, 20, 20_000])
@pytest.mark.parametrize(("encoding", "text"), PROSE, ids=[encoding for encoding, _ in PROSE])
def test_a_few_sentences_need_no_option(encoding, text, ascii_lines, tmp_path):
    text = "These are plain words.\n" * ascii_lines + text
    (tmp_path / "text").write_text(text, encoding)
    assert list(read_lines(tmp_path / "text")) == text.split("\n")


@pytest.mark.parametrize("encoding", ["gbk", "big5hkscs"])
@pytest.mark.parametrize(
    "text",
    ["Shopping list\n- milk\n- 鸡蛋", "李翀", "炸雞", "We will see them all there. " * 30 + "王明"],
    ids=["list", "name", "word", "paragraph"],
)
def test_too_little_to_tell_is_never_misread(text, encoding, tmp_path):
    data = text.encode(encoding, "ignore") + b"\n"
    (tmp_path / "text").write_bytes(data)
    right = data.decode(encoding).splitlines()
    assert list(read_lines(tmp_path / "text", encoding)) == right
    try:
        assert list(read_lines(tmp_path / "text")) == right
    except TextFileError as error:
        assert "--encoding" in str(error)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "I asked Čapek about the cost. The builder wanted more money, and we paid it."),
        ("cp932", "I asked 的 about the cost. The builder wanted more money, and we paid it."),
        ("cp1253", "We talked about α on Monday. Nobody agreed with the plan."),
        ("cp1251", "I wrote да in the margin. It’s what she said: “keep it short”. Then we left."),
    ],
)
def test_english_around_a_foreign_word_does_not_decide_its_encoding(encoding, text, tmp_path):
    (tmp_path / "text").write_text(text, encoding)
    with pytest.raises(TextFileError, match="--encoding"):
        list(read_lines(tmp_path / "text"))


@pytest.mark.parametrize(
    "around",
    [
        "Thanks for coming. It’s a pity that {} couldn’t be there — we’ll send “minutes” later.",
        "Wir müssen früh aufstehen, denn {} kommt um fünf. Viele Grüße aus München!",
        "I asked {} about the cost. The builder wanted more money, and we paid it.",
    ],
    ids=["quotes", "german", "plain"],
)
@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *[("cp1250", word) for word in ("Dvořák", "Łukasz", "Poznań", "Erdős")],
        *[("cp1257", word) for word in ("Jānis", "Kęstutis", "mašina")],
        *[("cp1253", "π"), ("cp1254", "Erdoğan"), ("cp1251", "да")],
    ],
)
def test_one_foreign_word_is_never_misread(encoding, word, around, tmp_path):
    data = around.encode("cp1252").replace(b"{}", word.encode(encoding))
    (tmp_path / "text").write_bytes(data)
    try:
        assert word in next(read_lines(tmp_path / "text"))
    except TextFileError as error:
        assert "--encoding" in str(error)


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize(
    "line",
    ["It’s late. We’re going home now.\n", "It’s late. We’re in room “{}” now.\r"],
    ids=["few words", "more words than are sampled"],
)
def test_a_foreign_word_at_the_end_of_a_long_file_counts(line, pack, tmp_path):
    text = "".join(map(line.format, range(40_000)))
    (path := tmp_path / "text").write_bytes(pack((text + "Dvořák").encode("cp1250")))
    with pytest.raises(TextFileError, match="--encoding"):
        list(read_lines(path))
    path.write_bytes(pack((text + "café").encode("cp1252")))
    assert list(read_lines(path)) == (text + "café").splitlines()


LONG = [*PROSE[:3], *PROSE[5:7]]


@pytest.mark.parametrize("end", ["\n", "\r", ""])
@pytest.mark.parametrize(("encoding", "text"), LONG, ids=[name for name, _ in LONG])
def test_a_long_file_needs_no_option(encoding, text, end, tmp_path):
    text = "".join(text.replace("\n", str(number)) + end for number in range(20_000))
    (tmp_path / "text").write_bytes(text.encode(encoding))
    assert list(read_lines(tmp_path / "text")) == text.splitlines()


def test_utf8_with_a_stray_byte_is_not_taken_for_another_encoding(tmp_path):
    (tmp_path / "mail").write_bytes(PROSE[5][1].encode() + b"\ncaf\xe9 noir\n")
    with pytest.raises(TextFileError, match=r"line 3: .*--encoding"):
        list(read_lines(tmp_path / "mail"))


def test_an_encoding_named_for_a_folder_leaves_its_utf8_files_alone(tmp_path):
    for name, encoding in {"a": "gbk", "b": "utf-8", "c": "utf-16"}.items():
        (tmp_path / name).write_text("李翀", encoding)
    assert list(read_lines(tmp_path, "gbk")) == ["李翀"] * 3


@pytest.mark.parametrize(
    "codec", ["unicode_escape", "raw_unicode_escape", "idna", "utf-7", "rot13", "hex", "undefined"]
)
def test_a_codec_that_is_no_encoding(codec, tmp_path):
    (tmp_path / "text").write_text("\\ud800 +2AA-")
    with pytest.raises(PredictorError, match="unknown encoding"):
        train(tmp_path / "text", encoding=codec)


def test_standard_input_closed(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(TextFileError, match="standard input is closed"):
        list(read_lines("-"))


def test_utf8_after_a_megabyte_of_ascii(tmp_path):
    (tmp_path / "text").write_text("plain words\n" * 100_000 + TEXT, "utf-8")
    assert list(read_lines(tmp_path / "text"))[-3:] == LINES


def test_a_bad_byte_far_into_a_file_names_its_line(tmp_path):
    (tmp_path / "text").write_bytes(b"plain words\n" * 300_000 + b"caf\xe9\n")
    with pytest.raises(TextFileError, match=r"line 300001: .*--encoding"):
        train(tmp_path / "text", workers=1)
    assert list(read_lines(tmp_path / "text", "latin-1"))[-1] == "café"


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
@pytest.mark.parametrize("damage", [lambda b: b[:-20], lambda b: b[:12] + b"\xff" * 9 + b[21:]])
def test_a_damaged_archive_is_named(module, damage, tmp_path):
    (tmp_path / "text").write_bytes(damage(module.compress(TEXT.encode() * 50)))
    with pytest.raises(TextFileError, match="file is whole"):
        train(tmp_path / "text")


def test_a_folder_gives_its_text_files_in_order(tmp_path):
    for name, data in {"b/c": b"two", "a": b"one", ".git/x": b"no", "d": bytes(range(256))}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    with pytest.warns(UserWarning, match="binary"):
        assert list(read_lines(tmp_path)) == ["one", "two"]
    with pytest.raises(TextFileError, match="binary file"):
        train(tmp_path / "d")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs POSIX")
def test_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[SAVED["text.xz"]]).start()
    assert list(read_lines(pipe)) == LINES


def test_pieces_are_whole_lines_even_around_a_long_one(tmp_path):
    text = TEXT * 9 + "长" * 900 + "\n" + TEXT * 9
    (tmp_path / "text").write_text(text, "utf-8-sig")
    with text_files([tmp_path / "text"]) as (file,):
        read = []
        for piece in Input(file).pieces(200):
            with file.open(start=piece.start, stop=piece.stop) as stream:
                read.append(stream.read())
    assert len(read) > 8
    assert "".join(read) == text
    assert all(piece.endswith("\n") for piece in read if piece)


def test_a_compressed_file_reports_its_progress_while_it_is_read(tmp_path):
    packed, sizes = gzip.compress(random.Random(0).randbytes(2_000_000).hex("\n", 20).encode()), []
    (tmp_path / "text").write_bytes(packed)
    with text_files([tmp_path / "text"]) as (file,), file.open(sizes.append) as stream:
        stream.readline()
        assert 0 < sum(sizes) < len(packed)
        stream.read()
    assert sum(sizes) == len(packed)
