"""`predictor install nvim` and `emacs`, and what the real editors make of them."""

import os
import shutil
from pathlib import Path

import pytest
from commands import fail, succeed
from editor_programs import needs_emacs, needs_neovim
from lsp_client import private_environment
from tmux import terminal

pytest.importorskip("pygls")

# Compiling Eglot in the background would only take the processors from other tests.
EMACS_INIT = """
(setq inhibit-startup-screen t native-comp-deferred-compilation nil native-comp-jit-compilation nil)
(add-hook 'text-mode-hook #'predictor-mode)
"""

each_editor = pytest.mark.parametrize("editor", ["nvim", "emacs"])


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "张 三"
    folder.mkdir()
    for name, value in private_environment(folder).items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("NVIM_APPNAME", raising=False)
    return folder


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def running(home, editor, *arguments):
    """With no `predictor` on the PATH, and in a folder that has a module of that name."""
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")
    (home / "predictor.py").write_text("raise SystemExit(1)")
    folders = [f"{name}={value}" for name, value in os.environ.items() if name.startswith("XDG_")]
    command = ["env", *folders, "PATH=/usr/bin:/bin", shutil.which(editor), *arguments]
    return terminal(["sh", "-c", 'cd && exec "$@"', "sh", *command], columns=120)


@each_editor
@pytest.mark.parametrize("own", [None, ".emacs.d/elpa", "CONFIG/emacs", "DATA/nvim/site"])
def test_uninstalling_leaves_no_trace(home, editor, own):
    if own:
        (home / own).mkdir(parents=True)
    before = contents(home)
    for _ in range(2):
        assert "Wrote" in succeed("install", editor)
    assert "Removed" in succeed("uninstall", editor)
    assert contents(home) == before
    assert "not installed" in succeed("uninstall", editor)


@each_editor
@pytest.mark.parametrize("edit", [b"mine\n%b", b"%bmine\n", b"mine%.0b"])
def test_what_the_user_wrote_is_kept(home, editor, edit):
    succeed("install", editor)
    for path in filter(Path.is_file, home.rglob("*")):
        path.write_bytes(edit % path.read_bytes())
    before = contents(home)
    assert "you have edited it" in fail("install", editor)
    assert "Left" in succeed("uninstall", editor)
    assert contents(home) == before


def test_a_folder_that_cannot_be_made_is_named(home):
    (home / "DATA").touch()
    assert "cannot write" in fail("install", "nvim")


def test_neovim_loads_it(home):
    needs_neovim()
    succeed("install", "nvim")
    with running(home, "nvim", "notes.md") as tmux:
        tmux.wait_for("notes.md")
        tmux.type("inihao ")
        tmux.wait_for("你好")


@pytest.mark.parametrize("init", [".emacs", "CONFIG/emacs/init.el"])
def test_emacs_loads_it_beside_the_user_s_init_file(home, init):
    needs_emacs()
    (home / init).parent.mkdir(parents=True, exist_ok=True)
    (home / init).write_text(EMACS_INIT)
    succeed("install", "emacs")
    with running(home, "emacs", "-nw", "notes.txt") as tmux:
        tmux.wait_for("拼")
        tmux.type("nihao,")
        tmux.wait_for("你好，")
