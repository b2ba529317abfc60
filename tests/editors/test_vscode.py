"""The packed extension of demo/vscode, in code-server."""

import os
import signal

import pytest
from code_server import MODES, code_server, expect
from keystrokes import each_script

pytest.importorskip("pygls")
pytestmark = pytest.mark.desktop


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with code_server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture(scope="module")
def window(server):
    with server.window("work", ["notes.txt", "main.py"]) as window:
        yield window


@pytest.fixture
def code(window, request):
    is_scripted = "script" in request.fixturenames
    window.set_mode(request.getfixturevalue("script").mode if is_scripted else "auto")
    yield window
    window.clear()


@each_script
def test_the_keystroke_table(code, script):
    code.type([*script.keys, "§"])
    code.wait_for(script.text + "§")


def test_the_preedit_and_the_page_show_and_a_digit_picks(code):
    code.type("jintiantianqi")
    expect(code.hints.locator(".parameter.active")).to_have_text("1 今天天气")
    code.inline("^jin.?tian.?tian.?qi$")
    assert code.text() == ""
    code.type("<down>")
    expect(code.hints.locator(".parameter.active")).to_contain_text("2 ")
    code.type("1")
    code.wait_for("今天天气")


def test_keys_that_had_to_wait_end_with_a_page(server, code):
    pid = int((server.home / "predictor.pid").read_text())
    os.kill(pid, signal.SIGSTOP)
    try:
        code.type("nihao xiexie")
    finally:
        os.kill(pid, signal.SIGCONT)
    expect(code.hints).to_contain_text("1 谢谢")
    code.wait_for("你好")


def test_the_word_being_mended_is_marked(code):
    code.type("jintiantianqi<s-tab>")
    code.inline(r"\[[今天气]+\]")


def test_candidates_stay_inside_the_window(code):
    code.set_mode("chinese")
    code.page.keyboard.insert_text("0" * 200)
    code.wait_for("0" * 200)
    code.type("jintiantianqizhenbucuo")
    expect(code.hints).to_contain_text("今天天气真不错")
    expect(code.hints).to_be_in_viewport(ratio=1)


def test_ghost_text_shows_and_the_right_arrow_takes_it(code):
    code.type("Please let me kn")
    code.wait_for("Please let me kn")
    ghost = code.inline("^ow")
    code.type("<right>")
    code.wait_for("Please let me kn" + ghost)


def test_the_status_bar_follows_the_switch_key(code):
    code.type("<switch>")
    expect(code.status).to_have_text(MODES["english"])


def test_undo_takes_back_one_commit(code):
    code.type("nihao xiexie <c-z>§")
    code.wait_for("你好§")


def test_pinyin_replaces_a_selection(code):
    code.type("nihao xiexie ")
    code.wait_for("你好谢谢")
    code.page.keyboard.press("Shift+Home")
    code.type("xiexie ,")
    code.wait_for("谢谢，")


def test_several_cursors_type_plainly(code):
    code.type("<enter>")
    code.wait_for("\n")
    code.command("Add Cursor Above")
    expect(code.page.locator(".editor-instance .cursor")).to_have_count(2)
    code.type("nihao x<backspace>")
    code.wait_for("nihao \nnihao ")


def test_moving_away_keeps_the_letters_where_they_were_typed(code):
    code.type("nihao xiexie")
    expect(code.hints).to_contain_text("1 谢谢")
    code.page.keyboard.press("Control+Home")
    code.type("§")
    code.wait_for("§你好xiexie")


def test_another_file_gets_none_of_the_letters(code):
    code.type("nihao")
    expect(code.hints).to_contain_text("1 你好")
    code.open("main.py")
    code.type("§")
    code.wait_for("§")
    code.clear()
    code.open("notes.txt")
    code.wait_for("nihao")


def test_a_system_input_method_is_left_alone(code):
    browser = code.page.context.new_cdp_session(code.page)
    for text in ("n", "ni"):
        ends = {"selectionStart": len(text), "selectionEnd": len(text)}
        browser.send("Input.imeSetComposition", {"text": text} | ends)
    code.page.keyboard.insert_text("你")
    code.type("hao ")
    code.wait_for("你好")


def test_a_source_file_converts_only_in_comments_and_strings(code):
    code.open("main.py")
    code.set_mode("chinese")
    code.type('ma = f(pa, "nihao")  # xiexie,<enter>ma = 1')
    code.wait_for('ma = f(pa, "你好")  # 谢谢，\nma = 1')
    code.clear()
    code.open("notes.txt")


def test_a_server_that_dies_or_is_missing_loses_no_key_and_says_what_to_do(server, code):
    launcher = server.home / "predictor"
    code.type("ni")
    expect(code.hints).to_contain_text("1 你")
    hidden = launcher.rename(server.home / "hidden")
    try:
        os.kill(int((server.home / "predictor.pid").read_text()), signal.SIGKILL)
        expect(code.status).to_have_text("off")
        code.type("hao ")
        code.wait_for("nihao ")
        code.message("has stopped").get_by_role("button", name="Restart").click()
        expect(code.message("could not run")).to_contain_text('pip install ".[lsp]"')
    finally:
        hidden.rename(launcher)
    code.message("could not run").get_by_role("button", name="Restart").click()
    expect(code.status).to_have_text(MODES["auto"])
    code.open("notes.txt")
    code.type("xiexie ")
    code.wait_for("nihao 谢谢")


def test_beside_an_extension_that_takes_the_keys_it_completes_and_says_so(server):
    with server.window("rival", ["notes.txt", "rival"]) as code:
        expect(code.message("falls back on plain completion")).to_be_visible()
        code.type("nihao")
        expect(code.page.locator(".suggest-widget .focused .label-name")).to_have_text("你好")
        code.type("<tab>")
        code.wait_for("你好")
