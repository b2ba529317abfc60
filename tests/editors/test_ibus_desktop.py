"""Real GTK and Qt programs under Xvfb, typed into through the X server."""

import shutil
import subprocess
from glob import glob

import pytest
from ibus_daemon import needs_ibus
from ibus_screen import SYSTEM_PYTHON, Program, Screen

pytestmark = [pytest.mark.desktop, needs_ibus]

# What a toolkit needs: Python's bindings, and its module for IBus.
TOOLKITS = {
    "gtk3": ("import gi; gi.require_version('Gtk', '3.0')", "gtk-3.0/*/immodules/im-ibus.so"),
    "gtk4": ("import gi; gi.require_version('Gtk', '4.0')", "gtk-4.0/*/immodules/libim-ibus.so"),
    "qt5": ("import PyQt5", "qt5/plugins/platforminputcontexts/libibus*"),
}


@pytest.fixture
def screen():
    programs = "Xvfb", "xdotool", "dbus-daemon", SYSTEM_PYTHON
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"needs {' and '.join(missing)}")
    with Screen() as screen:
        yield screen


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_sentence_an_address_and_a_password(screen, toolkit):
    code, module = TOOLKITS[toolkit]
    has_bindings = not subprocess.run([SYSTEM_PYTHON, "-c", code], capture_output=True).returncode
    if not (has_bindings and glob(f"/usr/lib*/{module}") + glob(f"/usr/lib/*/{module}")):  # noqa: PTH207
        pytest.skip(f"needs {toolkit} for the system's Python, with its module for IBus")
    program = Program(screen.install().open().choose_engine(), toolkit)

    screen.type("jintiantianqizhenbucuo,wangzhi:baidu.")
    program.wait_for(text="今天天气真不错，网址：百度。")
    screen.type("com ")
    program.wait_for(text="今天天气真不错，网址：baidu.com")
    screen.press("Shift_L")
    program.type_slowly("text", " ok ")
    screen.press("Shift_L")
    screen.type("nihao")
    program.wait_for(text="今天天气真不错，网址：baidu.com ok ", preedit="ni hao")

    screen.click("Notes", 60, 55)
    program.wait_for(focus="password")
    program.type_slowly("password", "mima1, ")
    program.wait_for(password="mima1, ", preedit="")
