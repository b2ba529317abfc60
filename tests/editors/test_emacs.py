"""demo/emacs.el in a real Emacs with Eglot, which counts columns in UTF-16."""

import json
import subprocess
from pathlib import Path

import pytest
from commands import PREDICTOR
from editor_programs import needs_emacs
from keystrokes import SCRIPTS
from lsp_client import private_environment, store_in

pytest.importorskip("pygls")

SET_UP = Path(__file__).parents[2] / "demo/emacs.el"


NAMES = {
    **{" ": "SPC", "enter": "RET", "backspace": "DEL", "tab": "TAB", "escape": "C-g"},
    **{"delete": "C-d", "pageup": "<prior>", "pagedown": "<next>", "switch": "<f5>"},
    **{"c-right": "C-<right>", "c-left": "C-<left>", "s-tab": "<backtab>", "c-w": "C-w"},
    "m-1": "M-1",
}


def typed_in_emacs(folder, scripts, *arguments):
    """The text that each mode and keys, written as for `kbd`, leave in an empty file."""
    needs_emacs()
    steps = [
        f"""(erase-buffer)
        (predictor--request :workspace/executeCommand
                            '(:command "predictor.mode" :arguments ["{mode}"]))
        (execute-kbd-macro (kbd {json.dumps(keys, ensure_ascii=False)}))
        (write-region nil nil "{number}.out")"""
        for number, (mode, keys) in enumerate(scripts)
    ]
    program = f"""(progn
      (setq predictor-command '({" ".join(map(json.dumps, [*PREDICTOR, "lsp", *arguments]))}))
      (find-file "notes.txt")
      (predictor-mode)
      (push '("<f5>" . "switch") predictor--names)
      (global-set-key [f5] #'ignore)
      (global-set-key [f6] (lambda () (interactive)
        (insert (format "%d overlays" (length (overlays-in 1 (point-max)))))))
      {"".join(steps)}
      (eglot-shutdown (eglot-current-server) nil 30))"""
    result = subprocess.run(
        ["emacs", "--batch", "-l", SET_UP, "--eval", program],
        cwd=folder,
        env=private_environment(folder) | {"LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stderr
    return [(folder / f"{number}.out").read_text("utf-8") for number in range(len(scripts))]


def test_the_keystroke_table(tmp_path):
    def kbd(keys):
        return " ".join(NAMES.get(key) or (f"<{key}>" if key[1:] else key) for key in keys)

    scripts = [(script.mode, kbd(script.keys)) for script in SCRIPTS]
    assert typed_in_emacs(tmp_path, scripts, "--no-learn") == [script.text for script in SCRIPTS]


def test_emacs_keeps_its_own_keys_and_picks_are_learned(tmp_path):
    keys = "😀𠮷shijie SPC xiexie SPC RET C-\\ C-\\ ab C-t C-a C-SPC C-f C-w C-e C-y"
    assert typed_in_emacs(tmp_path, [("auto", keys)]) == ["😀𠮷世界谢谢\nab"]
    assert "谢谢".encode() in store_in(tmp_path).read_bytes()


def test_the_preedit_is_gone_while_another_command_runs(tmp_path):
    texts = typed_in_emacs(tmp_path, [("chinese", "nihao <f6>")], "--no-learn")
    assert texts == ["nihao0 overlays"]
