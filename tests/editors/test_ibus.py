"""The engine behind a real ibus-daemon, without X."""

import pytest
from commands import wait_until
from ibus_daemon import (
    NAME,
    PASSWORD,
    RELEASE,
    SHIFT,
    Desktop,
    Field,
    event,
    has_ended,
    needs_ibus,
)
from jeepney import DBusAddress, new_signal
from jeepney.bus_messages import message_bus
from keystrokes import each_script

from predictor.editors.ibus import wire

pytestmark = needs_ibus

FAULT = """
from predictor import InputContext
press = InputContext.press
InputContext.press = lambda it, key, _: press(it, key) if key != "q" else int(it.text_before)
"""
SPY = """
from predictor import InputContext
press = InputContext.press
InputContext.press = lambda *call: print("pressed", *call[1:], flush=True) or press(*call)
"""


@pytest.fixture(scope="module")
def shared_desktop():
    """Its fields are private, so no test teaches another."""
    with Desktop() as desktop:
        yield desktop.install().start_ibus()
        assert ".py" not in desktop.log.read_text()


@pytest.fixture
def field(shared_desktop):
    opened = []

    def open_(mode="chinese", predicts=False, **options):
        opened.append(Field(shared_desktop, **options))
        return opened[-1].choose("predictions", predicts).choose("chinese").choose(mode)

    yield open_
    for each in opened:
        each.connection.close()


@pytest.fixture
def desktop():
    with Desktop() as desktop:
        yield desktop


@each_script
def test_the_table(field, script):
    assert field(script.mode, predicts=True, panel=False).type(script.keys).text == script.text


@pytest.mark.parametrize(
    ("mode", "keys", "text"),
    [
        ("chinese", "wangzhi:baidu.com ", "网址：baidu.com"),
        ("english", "very m<tab>, so m<tab><enter>", "very much, so much\n"),
        ("auto", "He wrote wojintianhenmang.", "He wrote 我今天很忙。"),
    ],
)
def test_it_erases_without_surrounding_text(field, mode, keys, text):
    assert field(mode, predicts=True, surrounding=False).type(keys).text == text


@pytest.mark.parametrize("surrounding", [True, False])
def test_it_erases_nothing_once_the_cursor_may_have_moved(field, surrounding):
    assert field(surrounding=surrounding).type("baidu.<up>com ").text.startswith("百度。")


def test_it_shows_the_preedit_and_the_page(field):
    box = field().type("nihao")
    assert (box.text, box.preedit, box.page[0], len(box.page)) == ("", "ni hao", "你好", 9)
    assert (box.type(" ").text, box.preedit, box.page) == ("你好", "", [])
    assert wire.string_of(box.type("P0").table[-1][0]) == "Alt-1"


def test_the_word_being_mended_is_marked(field):
    box = field().type("jintiantianqi<c-left>")
    start, stop = next(span for kind, _, *span in box.attributes if kind == wire.BACKGROUND)
    assert box.preedit == "今天天气" and f"[{box.preedit[start:stop]}]" in box.note


def test_the_panel_turns_pages_and_picks(shared_desktop, field):
    panel = shared_desktop.connect()
    panel.send_and_get_reply(message_bus.RequestName(f"{NAME}.Panel"))
    box = field().type("shi")
    first = box.page

    def click(until, *signal):
        address = DBusAddress("/org/freedesktop/IBus/Panel", interface=f"{NAME}.Panel")
        panel.send(new_signal(address, *signal))
        wait_until(lambda: box.settle() and until())

    with panel:
        click(lambda: box.page != first, "PageDown")
        assert len(box.page) == 9 and all(box.page)
        click(lambda: box.page == first, "PageUp")
        click(lambda: box.text, "CandidateClicked", "uuu", (2, 1, 0))
    assert box.text == first[2]


def test_a_bare_shift_switches_and_the_next_field_keeps_the_mode(shared_desktop, field):
    box = field()
    assert box.menu["InputMode"] == "中"
    assert box.type("ni<switch>ce m<tab>").text == "nice m\t" and box.menu["InputMode"] == "英"
    assert box.passed == ["switch", *"ce m", "tab"] and not box.page
    box = Field(shared_desktop)
    assert box.menu["InputMode"] == "英" and box.type("a<c-space>nihao ").text == "a你好"


def test_a_shift_that_made_a_capital_does_not_switch(field):
    box = field()
    box.key(SHIFT)
    box.type("A").key(SHIFT, RELEASE | 1)
    assert (box.menu["InputMode"], box.preedit) == ("中", "A")


@pytest.mark.parametrize("key", ["c-c", "c-t", "c-s-z", "m-d", "super-l", "f5"])
def test_shortcuts_reach_the_program(field, key):
    box = field().type([key, *"ni", key])
    assert (box.passed, box.text, box.preedit) == ([key, key], "ni", "")


def test_caps_lock_types_directly(field):
    assert field().type(["caps-A", "caps-,"]).passed == ["caps-A", "caps-,"]


def test_completions_and_ghost_text_show_once_chosen(field):
    box = field("english", predicts=True).type("Please let me kn")
    assert box.page[0] == "know" and box.note.startswith("→ ow")


def test_surrounding_text_ranks(field):
    texts = "一件", "王老"
    assert [field(text=text).type("shi").page[0] for text in texts] == ["事", "师"]


def test_a_late_report_does_not_set_it_back(field):
    box = field().type("nihao,baidu.", report=False)
    box.report("你好，")
    assert box.type("com ", report=False).text == "你好，baidu.com"


@pytest.mark.parametrize("content", [PASSWORD, (9, 0), (0, 1 << 12)])
def test_a_password_field_gets_every_key(field, content):
    box = field(content=content).type("mima1, <switch><c-space>")
    assert (box.text, box.preedit, box.page) == ("mima1, ", "", [])
    assert box.passed[-2:] == ["switch", "c-space"] and box.menu["InputMode"] == "中"


@pytest.mark.parametrize("how", ["FocusOut", "Reset"])
def test_pending_letters_go_nowhere(shared_desktop, field, how):
    left = field().type("nihao")
    left.call(how)
    entered = Field(shared_desktop).type("shijie ")
    assert (left.settle().text, left.preedit, entered.text) == ("", "", "世界")


def test_a_slow_commit_does_not_follow_the_focus(shared_desktop, field):
    entered, left = field(), field().type("nihao")
    engine = shared_desktop.engine()
    engine.suspend()
    try:
        left.send("ProcessKeyEvent", "uuu", (event(" ")[0], 0, 0))
        left.call("FocusOut")
        entered.call("FocusIn")
    finally:
        engine.resume()
    assert entered.settle().text == ""


def test_a_burst_gets_one_page(desktop):
    box = Field(desktop.install(SPY).start_ibus())
    engine = desktop.engine()
    engine.suspend()
    try:
        for symbol in [*b"nihao", 0xFFE3]:  # the last is Ctrl, which draws nothing
            for state in (0, RELEASE):
                box.send("ProcessKeyEvent", "uuu", (symbol, 0, state))
        for _ in range(2):  # by its second answer, the daemon has written the keys out
            box.call("GetEngine")
    finally:
        engine.resume()
    assert (box.settle().preedit, box.page[0]) == ("ni hao", "你好")
    log = desktop.log.read_text()
    assert "pressed n True" in log and "pressed o False" in log


def test_the_width_of_punctuation_outlasts_enter_and_the_focus(desktop):
    assert Field(desktop.install().start_ibus()).type("<f9>ni,<enter>ni,").text == "你,\n你,"
    assert Field(desktop).type(["c-.", *"ni,", "enter", *"ni,"]).text == "你，\n你，"


def test_the_keypad_deletes_within_pinyin(field):
    box = field().type("nih<left>")
    assert box.key(0xFF9F) and (box.text, box.preedit) == ("", "ni")


def test_only_picks_in_ordinary_fields_are_kept_and_it_exits_with_the_daemon(desktop):
    desktop.install().start_ibus()
    Field(desktop, content=PASSWORD).type("xiongmao walrus ")
    Field(desktop).type("laohu ")
    box = Field(desktop, text="饕餮 badger ", content=(0, 0)).type("shijie <switch>" + " otter" * 4)
    box.choose("predictions").type(" weasel" * 4 + " a giraf<tab><enter>")
    box.report("")  # the message was sent
    box.type("x", report=False)
    engine = desktop.engine()
    desktop.daemon.kill()
    wait_until(lambda: has_ended(engine))
    kept = b"".join(file.read_bytes() for file in [*desktop.store.iterdir(), desktop.log])
    words = "熊猫 walrus 老虎 饕 badger otter weasel 世界 giraffe"
    assert [word for word in words.split() if word.encode() in kept] == ["世界", "giraffe"]


def test_an_exception_passes_the_key_on_and_logs_no_text(desktop):
    box = Field(desktop.install(FAULT).start_ibus(), text="walrus").type("niq")
    assert (box.text, box.preedit, box.page) == ("walrusq", "", [])
    assert box.type("nihao ").text == "walrusq你好"
    log = desktop.log.read_text()
    assert "ValueError" in log and "walrus" not in log


def test_it_reads_the_settings_and_predicts_nothing_unasked(desktop):
    box = Field(desktop.install(settings="page_size = 4").start_ibus())
    assert len(box.type("jintian").page) == 4
    assert not box.type(" ").page and box.type("<tab>").passed == ["tab"]
    engine = desktop.engine()
    desktop.ask("Exit", "b", (False,))
    wait_until(lambda: has_ended(engine))


def test_it_shows_what_is_wrong_with_the_settings(desktop):
    box = Field(desktop.install(settings="page_size = 40").start_ibus(), content=(0, 0))
    assert "page_size" in box.note and box.type("nihao ").text == "你好"
