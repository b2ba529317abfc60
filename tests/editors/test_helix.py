"""Plain completion in a real Helix, set up as the manual says."""

import json
import re
import shutil
from pathlib import Path

import pytest
from commands import PREDICTOR
from lsp_client import private_environment
from tmux import terminal

pytest.importorskip("pygls")
pytestmark = pytest.mark.skipif(
    not (shutil.which("hx") and shutil.which("tmux")),
    reason="needs tmux, and Helix on the PATH as hx, such as conda-forge's helix",
)


def set_up(folder):
    """The command that runs Helix with the manual's settings."""
    manual = (Path(__file__).parents[2] / "docs/editors.md").read_text("utf-8")
    (languages,) = re.findall(r"(?s)```toml\n(.*?)```", manual)
    languages = languages.replace('command = "predictor"', f"command = {json.dumps(PREDICTOR[0])}")
    languages = languages.replace('["lsp"]', json.dumps([*PREDICTOR[1:], "lsp"]))
    (folder / "CONFIG/helix").mkdir(parents=True)
    (folder / "CONFIG/helix/languages.toml").write_text(languages, "utf-8")
    homes = [f"{k}={v}" for k, v in private_environment(folder).items() if k.endswith("HOME")]
    return ["env", *homes, "hx"]


@pytest.mark.parametrize(
    ("before", "keys", "word"),
    [("你好", "pengyou", "朋友"), ("😀，", "xiexie", "谢谢"), ("Thank you very ", "muc", "much")],
)
def test_the_first_item_is_ours_and_replaces_only_the_letters(tmp_path, before, keys, word):
    # Only the last key is typed, so that the menu cannot be one for fewer letters.
    (notes := tmp_path / "notes.md").write_text(f"{before}{keys[:-1]}\n", "utf-8")
    with terminal([*set_up(tmp_path), notes], columns=120) as tmux:
        tmux.wait_for("--no-learn stops it")  # the server has started
        tmux.type(f"A{keys[-1]}")
        tmux.wait_for(word)
        tmux.press("Tab", "Enter", "Escape")
        tmux.wait_for("NOR")
        tmux.type(":write\r")
        tmux.wait_for("written")
        assert notes.read_text("utf-8") == f"{before}{word}\n"
