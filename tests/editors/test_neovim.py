"""demo/nvim.lua in a real Neovim, and the server under Neovim's own completion."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from commands import PREDICTOR, wait_until
from editor_programs import needs_neovim
from keystrokes import each_script
from lsp_client import private_environment, store_in

msgpack = pytest.importorskip("msgpack")
pytest.importorskip("pygls")

ROOT = Path(__file__).parents[2]
BAR = """
for _, window in ipairs(vim.api.nvim_list_wins()) do
  if vim.api.nvim_win_get_config(window).relative ~= "" then
    return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true))
  end
end
return ""
"""
GHOST = """
local mark = vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true, type = "virt_text" })[1]
return mark and mark[4].virt_text[1][1] or ""
"""


class Neovim:
    """Keys go in as a terminal's would, all at once, over Neovim's RPC."""

    def __init__(self, folder, script, *server_arguments):
        needs_neovim()
        server = f"let predictor_command = {json.dumps([*PREDICTOR, 'lsp', *server_arguments])}"
        self._process = subprocess.Popen(
            [
                "nvim",
                "--clean",
                "-n",
                "--embed",
                "--headless",
                "--cmd",
                server,
                "-S",
                script,
                "a.txt",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            cwd=folder,
            env=private_environment(folder),
        )
        self._replies = msgpack.Unpacker(self._process.stdout)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self._process.communicate(msgpack.packb([2, "nvim_command", ["qall!"]]), timeout=30)
        finally:
            self._process.kill()

    def call(self, method, *arguments):
        self._process.stdin.write(msgpack.packb([0, 1, method, arguments]))
        *_, error, result = next(reply for reply in self._replies if reply[0] == 1)
        assert error is None
        return result

    def lua(self, code):
        return self.call("nvim_exec_lua", code, [])

    def press(self, keys):
        self.call("nvim_input", keys)

    def finish(self, keys=""):
        """Press the keys and leave insert mode. Gives the buffer's text, and empties it."""
        self.press(f"{keys}<Esc>:let g:text = [join(getline(1, '$'), \"\\n\")] | %delete<CR>")
        (text,) = wait_until(lambda: self.lua("local t = vim.g.text; vim.g.text = nil; return t"))
        assert self.lua("return vim.v.errmsg") == ""
        return text

    def bar_with(self, text):
        return wait_until(lambda: text in (bar := self.lua(BAR)) and bar)


@pytest.fixture(scope="module")
def nvim(tmp_path_factory):
    with Neovim(tmp_path_factory.mktemp("home"), ROOT / "demo/nvim.lua", "--no-learn") as editor:
        yield editor


@each_script
def test_the_keystroke_table(nvim, script):
    names = {
        "<": "<lt>",
        "switch": "<C-^>",
        "escape": "<Esc>",
        "backspace": "<BS>",
        "delete": "<Del>",
    }
    keys = "".join(names.get(key) or (f"<{key}>" if key[1:] else key) for key in script.keys)
    start = f":Predictor {script.mode}<CR>i"
    assert nvim.finish(f"{start}{keys}<Esc>:Predictor auto<CR>") == script.text


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("inihao<C-o>a ", "nihao "),
        ("inihao<C-e> ", "nihao "),
        ("iThank you very m<Esc>A<Tab>", "Thank you very m\t"),
        ("i<Tab>X<Left><Left><Right>Y", "\tYX"),
        ("inihao <Esc>.", "你你好好"),
        ("inihao <Esc>oxiexie <Esc>u", "你好"),
        (":set tw=12<CR>i中文 中文 jintiantianqi <C-o>:set tw=0<CR>", "中文 中文\n今天天气"),
        (":iabbrev brb be right back<CR>iI will brb.", "I will be right back."),
    ],
)  # fmt: skip
def test_keys_in_one_burst_lose_nothing(nvim, keys, text):
    assert nvim.finish(keys) == text


def test_ctrl_c_drops_none_of_the_keys_before_it(nvim):
    nvim.press("i")
    wait_until(lambda: nvim.call("nvim_get_mode")["mode"] == "i")
    assert nvim.finish("nihao xiexie zai<C-c>") == "你好谢谢zai"


def test_the_menu_opens_as_you_type_and_a_digit_picks(nvim):
    nvim.press("ijintiantianqi")
    bar = nvim.bar_with("1 今天天气")
    nvim.press(re.search(r"(\d) 今天 ", bar)[1])
    nvim.bar_with("1 天气")
    assert nvim.finish(" ") == "今天天气"
    assert nvim.lua(BAR) == ""


def test_ghost_text_shows_and_the_right_arrow_takes_it(nvim):
    nvim.press("iPlease let me kn")
    ghost = wait_until(lambda: (text := nvim.lua(GHOST)).startswith("ow") and text)
    assert nvim.finish("<Right>") == "Please let me kn" + ghost


def test_a_switch_of_mode_is_shown(nvim):
    nvim.press("i<C-^>")
    nvim.bar_with("english mode")
    assert nvim.finish("<C-^>nihao ") == "你好"


def test_switching_back_in_a_new_buffer_gives_the_automatic_mode(tmp_path):
    with Neovim(tmp_path, ROOT / "demo/nvim.lua", "--no-learn") as nvim:
        assert nvim.finish("i<C-^><Esc>:edit b.txt<CR>i<C-^>We women ") == "We women "


@pytest.mark.parametrize(
    ("model", "keys", "text"),
    [("en", "iThank you very m<Tab>,", "Thank you very much,"), ("zh", "i3.14", "3.14")],
)
def test_a_server_with_one_model_has_the_same_keys(tmp_path, model, keys, text):
    with Neovim(tmp_path, ROOT / "demo/nvim.lua", "--no-learn", "--model", model) as nvim:
        assert nvim.finish(keys) == text


def test_a_pick_from_a_later_page_is_learned_for_the_next_run(tmp_path):
    with Neovim(tmp_path, ROOT / "demo/nvim.lua") as nvim:
        nvim.press("ilichong")
        for character in "李翀":
            bar = nvim.bar_with("1 ")
            while not (found := re.search(rf"(\d) {character} ", bar)):
                nvim.press("=")
                bar = wait_until(lambda old=bar: (new := nvim.lua(BAR)) != old and new)
            nvim.press(found[1])
            wait_until(lambda old=bar: nvim.lua(BAR) != old)
        assert nvim.finish(".") == "李翀。"
    with Neovim(tmp_path, ROOT / "demo/nvim.lua") as nvim:
        nvim.press("ilichong")
        assert re.search(r"\d 李翀 ", nvim.bar_with("1 "))


def test_it_follows_you_between_buffers_and_stays_out_of_code(tmp_path):
    with Neovim(tmp_path, ROOT / "demo/nvim.lua", "--no-learn") as nvim:
        for opening in (":enew!", ":write b.txt", ":edit!", ":edit! c.md", ":buffer! b.txt"):
            assert nvim.finish(f"{opening}<CR>inihao.") == "你好。"
        nvim.press(":enew<CR>inihao <Esc>:let first = bufnr()<CR>:enew<CR>ixiexie <Esc>")
        assert nvim.finish(":execute 'buffer' first<CR>Apengyou ") == "你好朋友"
        assert nvim.lua("return #vim.lsp.get_clients()") == 1
        assert nvim.finish(":enew!<CR>i<Esc>:edit d.py<CR>inihao.") == "nihao."


@pytest.mark.parametrize(
    ("name", "keys", "text"),
    [
        ("a.py", "# nihao.<CR>ma = re.match(pa, s)", "# 你好。\nma = re.match(pa, s)"),
        ("b.py", 'women = "nihao", shi', 'women = "你好", shi'),
        ("c.c", "ma(ni); /* nihao,xiexie */ ni.hao", "ma(ni); /* 你好，谢谢*/ ni.hao"),
        ("d.lua", "ni = hao -- nihao ", "ni = hao -- 你好"),
        ("e.txt | set filetype=go", "ni := hao // nihao ", "ni := hao // 你好"),
    ],
)
def test_source_files_convert_only_comments_and_strings(nvim, name, keys, text):
    try:
        assert nvim.finish(f":edit! {name}<CR>i{keys}") == text
    finally:
        nvim.finish(":edit! a.txt<CR>")


def test_the_server_can_lex_every_kind_of_source_file_that_is_on_by_default():
    from predictor.editors.lsp.scopes import Scopes
    from predictor.editors.lsp.text import Text

    listed = re.findall(
        r"(?s)comments and strings\.\n(.*?)}", (ROOT / "demo/nvim.lua").read_text("utf-8")
    )
    for filetype in re.findall(r"\w+", listed[0]):
        assert not Scopes(Text("x = ", "utf-8"), filetype).is_prose(4), filetype


def test_the_user_s_own_mappings_get_the_keys_that_are_left(tmp_path):
    (tmp_path / "init.vim").write_text(f"""
        inoremap ( ()<Left>
        imap ; ;;
        inoremap jk <Esc>
        autocmd FileType python inoremap <buffer> <expr> <Tab> 1 + 1
        source {ROOT / "demo/nvim.lua"}
    """)
    with Neovim(tmp_path, "init.vim", "--no-learn") as nvim:
        assert nvim.finish(":edit b.py<CR>ima(ni<Tab>jkA; # nihao;") == "ma(ni2);; # 你好；"


def test_without_a_model_the_error_shows_and_keys_type_themselves(tmp_path):
    with Neovim(tmp_path, ROOT / "demo/nvim.lua", "--model", "absent") as nvim:
        nvim.press("inihao 1,")
        wait_until(lambda: nvim.lua("return vim.api.nvim_get_current_line()") == "nihao 1,")
        assert "there is no model at absent" in nvim.lua("return vim.fn.execute('messages')")


def test_the_manual_s_plain_set_up_keeps_our_order_and_learns(tmp_path):
    manual = (ROOT / "docs/editors.md").read_text("utf-8")
    (script,) = re.findall(r"(?s)```lua\n(.*?)```", manual)
    script = script.replace('{ "predictor", "lsp" }', "vim.g.predictor_command")
    (tmp_path / "plain.lua").write_text(script + "vim.bo.filetype = [[text]]", "utf-8")

    def menu_after(keys):
        wait_until(lambda: nvim.lua("return vim.bo.omnifunc:find('lsp')"))
        nvim.press(keys)
        items = wait_until(lambda: nvim.lua("return vim.fn.complete_info({ 'items' }).items"))
        return [item["abbr"] for item in items]

    with Neovim(tmp_path, "plain.lua") as nvim:
        first, second, *_ = menu_after("i😀𠮷shijie")
        assert first == "世界"
        nvim.press("<C-n><C-y><CR>Please let me kn")
        wait_until(lambda: nvim.lua(GHOST).startswith("ow"))
        nvim.press("<C-e><C-f>")
        wait_until(lambda: "let me know" in nvim.lua("return vim.api.nvim_get_current_line()"))
        assert nvim.finish().startswith(f"😀𠮷{second}\nPlease let me know")
    assert second.encode() in store_in(tmp_path).read_bytes()
