"""Typed text outlives a crash."""

import os
import random
import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from commands import PREDICTOR, start, wait_until
from keyboard_driver import ctrl
from predictor.demo import recovery
from predictor.demo.recovery import RecoveryLog, recover, recovery_folder
from predictor.demo.sheet import Sheet
from tmux import terminal

needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")


@contextmanager
def running(*arguments):
    """The demo in a terminal, with this test's data folder."""
    data = f"XDG_DATA_HOME={os.environ['XDG_DATA_HOME']}"
    without_core = ["sh", "-c", 'ulimit -c 0; exec "$@"', "sh"]
    with terminal([*without_core, "env", data, *PREDICTOR, "demo", *arguments], 250) as tmux:
        tmux.wait_for("learning")
        (tmux.demo,) = psutil.Process(int(tmux("display", "-p", "#{pane_pid}"))).children()
        yield tmux


def kill(tmux, number=signal.SIGKILL):
    tmux.demo.send_signal(number)
    tmux.wait_for("status")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kept():
    return sorted(recovery_folder().glob("*"))


def recovered():
    with pytest.warns(match="its text is in"):
        recover(recovery_folder())
    (copy,) = kept()
    return copy.read_text("utf-8")


@needs_tmux
@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGSEGV", "closed"])
def test_the_next_start_says_where_the_text_is(tmp_path, ending, named):
    (file := tmp_path / "note.txt").write_text(old := "old " * named)
    with running(*[file] * named) as tmux:
        tmux.type("nihao,shijie")
        tmux.wait_for("shi jie")
        assert not any(path.stat().st_mode & 0o077 for path in [recovery_folder(), *kept()])
        if ending != "closed":
            kill(tmux, signal.Signals[ending])
    wait_until(lambda: has_ended(tmux.demo))
    with running() as tmux:
        (copy,) = kept()
        tmux.wait_for(f"its text is in {copy}")
    assert copy.read_text("utf-8") == f"{old}你好，shi jie"
    assert copy.stat().st_mode & 0o777 == 0o600
    assert file.read_text() == old


@needs_tmux
def test_two_demos_leave_each_other_alone_and_a_clean_exit_leaves_nothing():
    with running() as first:
        first.type("nihao,")
        first.wait_for("你好，")
        with running() as second:
            second.type("zaijian.")
            second.wait_for("再见。")
            second.press("C-d")
            assert "Warning" not in second.wait_for("status 0")
        first.type("shijie.")
        first.wait_for("世界。")
        kill(first)
    assert recovered() == "你好，世界。"


@needs_tmux
def test_saved_text_needs_no_copy_until_it_changes(tmp_path):
    with running(tmp_path / "note.txt") as tmux:
        tmux.type("nihao,ab")
        tmux.press("C-s")
        tmux.wait_for("Saved")
        assert not kept()
        tmux.type(" shijie.")
        tmux.wait_for("世界。")
        kill(tmux)
    assert recovered() == "你好，ab 世界。"


@needs_tmux
def test_without_learning_nothing_is_written(tmp_path):
    with running("--no-learn") as tmux:
        tmux.type("nihao,")
        tmux.wait_for("你好，")
        kill(tmux)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("fault", ["full", "unwritable"])
def test_a_disk_that_takes_no_copy_does_not_stop_typing(fault):
    resource = pytest.importorskip("resource")

    def spoil():
        if fault == "full":
            resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
        else:
            recovery_folder().parent.mkdir(parents=True)
            recovery_folder().touch()

    process = start("demo", stdin=subprocess.PIPE, preexec_fn=spoil)
    out, err = process.communicate(("nihao," * 30 + ctrl("d")).encode(), timeout=60)
    assert (process.returncode, out.decode()) == (0, "你好，" * 30 + "\n")
    assert err.count(b"cannot keep a recovery copy") == 1
    assert not kept()


class Typing:
    def __init__(self, text=""):
        self.sheet = Sheet(text, before_moving=lambda: None)
        self.log = RecoveryLog(recovery_folder(), None)

    def after_key(self):
        self.sheet.after_key()
        self.log.record(self.sheet, self.sheet.take_edits(), "")

    def type(self, text):
        for key in text:
            self.sheet.buffer.insert_text(key)
            self.after_key()

    def crash(self):
        self.log._connection.close()


def test_the_copy_follows_any_edits_of_a_long_text(monkeypatch):
    monkeypatch.setattr(recovery, "_MAX_ROWS", 150)
    rng, typing = random.Random(0), Typing("一行 line\n" * 20_000)
    sheet = typing.sheet
    actions = [
        lambda: sheet.buffer.insert_text(rng.choice(["a", "好", "\0😊\r\n", "x" * 9_000])),
        lambda: sheet.buffer.delete_before_cursor(rng.randrange(9)),
        lambda: sheet.go_to(rng.randrange(len(sheet))),
        sheet.undo,
        sheet.redo,
    ]
    for action in rng.choices(actions, k=600):
        action()
        typing.after_key()
    typing.crash()
    recovered()
    assert kept()[0].read_bytes() == sheet.text.encode()


def test_a_key_writes_little_however_long_the_text_is():
    typing, process = Typing("line\n" * 1_000_000), psutil.Process()
    if not hasattr(process, "io_counters"):
        pytest.skip("needs a count of the bytes that a process writes")
    typing.type("a")
    before = process.io_counters().write_chars
    typing.type("b" * 100)
    assert process.io_counters().write_chars - before < 100 * 20_000
    typing.log.discard()


def test_the_copy_catches_up_once_the_disk_takes_it():
    recovery_folder().parent.mkdir(parents=True)
    recovery_folder().touch()
    typing = Typing()
    with pytest.warns(match="cannot keep"):
        typing.type("ab")
    recovery_folder().unlink()
    typing.type("c" * 60)
    typing.crash()
    assert recovered() == "ab" + "c" * 60


def test_a_damaged_log_is_named_and_kept():
    recovery_folder().mkdir(parents=True)
    (log := recovery_folder() / "text.edits").write_bytes(b"garbage" * 999)
    with pytest.warns(match="cannot yet recover .*text.edits"):
        recover(recovery_folder())
    assert kept() == [log]


def test_letters_that_are_written_as_the_buffer_moves_are_kept():
    sheet = Sheet("", before_moving=lambda: sheet.buffer.insert_text("www."))
    sheet.buffer.insert_text("x" * 50_000)
    sheet.after_key()
    assert sheet.text == "x" * 50_000 + "www."
