"""A virtual X screen with real programs on it, and a keyboard."""

import json
import subprocess
from pathlib import Path

from commands import wait_until
from ibus_daemon import Desktop, Field

SYSTEM_PYTHON = "/usr/bin/python3"  # the one that has the distribution's GTK and Qt
# Unlike the system's configuration, this starts no services.
_BUS = """<busconfig><type>session</type><listen>unix:path={}/bus</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


class Screen(Desktop):
    def open(self, *options, size="800x600"):
        """Start X and the daemon."""
        server = self.start(
            "Xvfb",
            "-displayfd",
            "1",
            "-noreset",
            "-screen",
            "0",
            f"{size}x24",
            stdout=subprocess.PIPE,
        )
        self.callback(server.wait)
        self.callback(server.terminate)  # so that it removes its socket
        self.env |= {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "GTK_IM_MODULE": "ibus",
            "QT_IM_MODULE": "ibus",
            "XMODIFIERS": "@im=ibus",
            "GSK_RENDERER": "cairo",
            "GDK_DEBUG": "gl-disable",
            "GTK_A11Y": "none",
            "NO_AT_BRIDGE": "1",
        }
        self._start_session_bus()
        return self.start_ibus(*options)

    def choose_engine(self):
        """Where no panel does it."""
        Field(self).call("FocusOut")
        return self

    def type(self, text):
        self.run("xdotool", "type", text)

    def press(self, *keys):
        self.run("xdotool", "key", *keys)

    def focus(self, title):
        """There is no window manager to do it."""
        self.run("xdotool", "search", "--sync", "--onlyvisible", "--name", title, "windowfocus")

    def click(self, title, x, y):
        move = "mousemove", "-w", "%1", str(x), str(y)
        self.run("xdotool", "search", "--onlyvisible", "--name", title, *move, "click", "1")

    def _start_session_bus(self):
        """GTK 4 uses IBus only while its name is on this bus."""
        (config := self.home / "bus.xml").write_text(_BUS.format(self.home))
        options = f"--config-file={config}", "--print-address"
        bus = self.start("dbus-daemon", *options, stdout=subprocess.PIPE, text=True)
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()


class Program:
    """One of `ibus_programs.py`, with the engine in its text field."""

    def __init__(self, screen, toolkit):
        self._screen, self._output = screen, screen.home / toolkit
        with self._output.open("w") as output:
            script = Path(__file__).with_name("ibus_programs.py")
            screen.start(SYSTEM_PYTHON, script, toolkit, stdout=output)
        idle = screen.ask("CurrentInputContext")
        screen.focus("Notes")
        self.wait_for(focus="text")
        wait_until(lambda: screen.ask("CurrentInputContext") != idle)

    @property
    def state(self):
        lines = self._output.read_text().split("\n")[:-1]
        return json.loads(lines[-1]) if lines else {}

    def type_slowly(self, field, text):
        """GTK 4 reorders keys that an engine passes back, if more have come in the meantime."""
        for key in text:
            expected = self.state[field] + key
            self._screen.type(key)
            self.wait_for(**{field: expected})

    def wait_for(self, **expected):
        try:
            wait_until(lambda: expected.items() <= self.state.items())
        except AssertionError:
            raise AssertionError(f"expected {expected}, but got {self.state}") from None
