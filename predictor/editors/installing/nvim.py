"""A plugin in Neovim's data folder, which it loads at the start. The user's config is untouched."""

import os
from pathlib import Path

from . import stamped
from .literals import server_command, set_up

_PLUGIN = """\
local set_up = {set_up}
if vim.fn.has("nvim-0.12") == 0 then
  vim.notify("predictor needs Neovim 0.12 or later", vim.log.levels.WARN)
elseif vim.fn.filereadable(set_up) == 1 then -- or else the package has been removed
  vim.g.predictor_command = vim.g.predictor_command or {{ {command} }}
  dofile(set_up)
end
"""


def install() -> str:
    plugin = _PLUGIN.format(set_up=set_up("nvim.lua"), command=", ".join(server_command()))
    stamped.write({_path(): plugin}, "--")
    return (
        f"Wrote {_path()}.\n"
        "Start Neovim 0.12 or later, and type nihao and a space. Ctrl-^ switches pinyin off and on."
    )


def uninstall() -> str:
    return stamped.remove([_path()])


def _path() -> Path:
    name = os.environ.get("NVIM_APPNAME") or "nvim"
    usual = Path.home() / ("AppData/Local" if os.name == "nt" else ".local/share")
    data = Path(os.environ.get("XDG_DATA_HOME") or usual)
    return data / (f"{name}-data" if os.name == "nt" else name) / "site/plugin/predictor.lua"
