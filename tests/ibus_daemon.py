"""A real ibus-daemon of our own, and a text field that talks to it without X."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import psutil
import pytest
from commands import wait_until
from jeepney import DBusAddress, HeaderFields, MatchRule, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg
from keystrokes import TextBox, keys_of

from predictor.editors.ibus import wire
from predictor.editors.ibus.component import component_xml

needs_ibus = pytest.mark.skipif(not shutil.which("ibus-daemon"), reason="needs ibus-daemon")

NAME = "org.freedesktop.IBus"
BUS = DBusAddress("/org/freedesktop/IBus", NAME, NAME)
PASSWORD, PRIVATE = (8, 0), (0, 1 << 11)  # content types
SHIFT, RELEASE = 0xFFE1, 1 << 30
PATIENCE = 60  # seconds
_PREEDIT_AND_FOCUS, _PANEL = 1 | 8, 2 | 4 | 16  # capabilities
_HELD = {"s": 1, "caps": 2, "c": 4, "m": 8, "super": 64}
_SYMBOLS = {
    "backspace": 0xFF08,
    "tab": 0xFF09,
    "enter": 0xFF0D,
    "escape": 0xFF1B,
    "delete": 0xFFFF,
    "space": 0x20,
    **{name: 0xFF50 + i for i, name in enumerate(["home", "left", "up", "right", "down"])},
    **{name: 0xFF55 + i for i, name in enumerate(["pageup", "pagedown", "end"])},
    **{f"f{number}": 0xFFBD + number for number in range(1, 13)},
}


class Desktop(ExitStack):
    """A home folder and the programs that run in it. Nothing reaches the user's own desktop."""

    def __init__(self):
        super().__init__()
        self.home = Path(self.enter_context(TemporaryDirectory()))  # short enough for a socket
        self.store = self.home / ".local/share/predictor"
        self.log = self.home / "log"
        self.address = f"unix:path={self.home}/ibus"
        self.chosen = None  # engine
        self._mark = uuid4().hex
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(self.home),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.home}/none",
            "IBUS_ADDRESS_FILE": str(self.home / "address"),
            "GSETTINGS_BACKEND": "keyfile",
            "DESKTOP_OF_A_TEST": self._mark,
        }
        self.callback(self._end_processes)

    def run(self, *command):
        options = {"env": self.env, "encoding": "utf-8", "timeout": PATIENCE}
        return subprocess.check_output(command, **options)

    def start(self, *command, **options):
        with self.log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command, env=self.env, **(streams | options))
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def install(self, prelude="", settings=""):
        """Quicker than the command. The engine runs the code of `prelude` first."""
        xml = component_xml()
        if prelude:
            script = self.home / "engine.py"
            script.write_text(f"{prelude}\nfrom predictor.cli import main\nmain()", "utf-8")
            xml = xml.replace("-m predictor", str(script))
        (folder := self.home / ".config/predictor").mkdir(parents=True)
        (folder / "config.toml").write_text(settings, "utf-8")
        (folder / "predictor.xml").write_text(xml, "utf-8")
        self.env["IBUS_COMPONENT_PATH"] = str(folder)
        return self

    def start_ibus(self, *options):
        self.daemon = self.start(
            "ibus-daemon",
            "--verbose",  # or it hides what the engines print
            f"--address={self.address}",
            f"--timeout={PATIENCE * 1000}",
            "--emoji-extension=disable",
            "--config=disable",
            f"--cache={'none' if 'IBUS_COMPONENT_PATH' in self.env else 'auto'}",
            *(options or ["--panel=disable"]),
        )
        wait_until((self.home / "address").exists)
        self.bus = self.connect()
        return self

    def connect(self):
        return self.enter_context(open_dbus_connection(self.address, auth_timeout=PATIENCE))

    def ask(self, method, *arguments):
        call = new_method_call(BUS, method, *arguments)
        return unwrap_msg(self.bus.send_and_get_reply(call, timeout=PATIENCE))

    def engine(self):
        (found,) = [
            child
            for child in psutil.Process(self.daemon.pid).children()
            if child.status() != psutil.STATUS_ZOMBIE and child.cmdline()[:1] == [sys.executable]
        ]
        return found

    def _end_processes(self):
        """The daemon's children leave its process group, but they keep its environment."""
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("DESKTOP_OF_A_TEST") == self._mark:
                    process.kill()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def event(key):
    """A key's symbol and modifiers."""
    *held, name = key.split("-") if len(key) > 1 else [key]
    symbol = _SYMBOLS.get(name) or ord(name) + 0x1000000 * (ord(name) > 0xFF)
    return symbol, sum(_HELD[each] for each in held) | name.isupper()


class Field(TextBox):
    """With `surrounding` it reports its text before each key, as GTK does, and can delete.

    With `panel` it is also sent what a panel would show, which takes a while to parse.
    """

    def __init__(
        self, desktop, text="", content=PRIVATE, surrounding=True, panel=True, engine="predictor"
    ):
        self.before, self.after, self._surrounding = text, "", surrounding
        self.preedit = self.note = ""
        self.table = self.attributes = self._reported = None
        self.passed, self.menu = [], {}
        self.connection = desktop.connect()
        (path,) = self._ask(new_method_call(BUS, "CreateInputContext", "s", ("test",)))
        self._address = DBusAddress(path, NAME, f"{NAME}.InputContext")
        self._ask(message_bus.AddMatch(MatchRule(type="signal", path=path)))
        self.call("SetCapabilities", "u", (_PREEDIT_AND_FOCUS | 32 * surrounding | _PANEL * panel,))
        properties = self._address.with_interface("org.freedesktop.DBus.Properties")
        value = self._address.interface, "ContentType", ("(uu)", content)
        self._ask(new_method_call(properties, "Set", "ssv", value))
        self.call("FocusIn")
        if desktop.chosen != engine:
            desktop.ask("SetGlobalEngine", "s", (engine,))
            desktop.chosen = engine
        self.settle()

    @property
    def page(self):
        if not self.table:
            return []
        _, _, size, cursor, _, _, _, candidates, _ = self.table
        return [*map(wire.string_of, candidates[cursor - cursor % size :][:size])]

    def call(self, method, *arguments):
        return self._ask(new_method_call(self._address, method, *arguments))

    def send(self, method, *arguments):
        """Without waiting for the reply."""
        self.connection.send(new_method_call(self._address, method, *arguments))

    def key(self, symbol, state=0):
        return self.call("ProcessKeyEvent", "uuu", (symbol, 0, state))[0]

    def settle(self):
        """The engine answers a key's release only after all that came before."""
        self.key(0, RELEASE)
        return self

    def choose(self, item, checked=True):
        self.call("PropertyActivate", "su", (item, checked))
        return self.settle()

    def report(self, before=None):
        before = self.before if before is None else before
        body = wire.text(before + self.after), len(before), len(before)
        if body != self._reported:
            self._reported = body
            self.call("SetSurroundingText", "vuu", body)

    def type(self, script, report=True):
        for key in keys_of(script) if isinstance(script, str) else script:
            if self._surrounding and report:
                self.report()
            symbol, state = (SHIFT, 0) if key == "switch" else event(key)
            if not self.key(symbol, state):
                self.passed.append(key)
                self._as_usual(key)
            if key == "switch" or not self._surrounding:  # else a release tells nothing
                self.key(symbol, state | RELEASE | (symbol == SHIFT))
        return self

    def _ask(self, call):
        serial = next(self.connection.outgoing_serial)
        self.connection.send(call, serial)
        while True:
            message = self.connection.receive(timeout=PATIENCE)
            if message.header.fields.get(HeaderFields.reply_serial) == serial:
                return unwrap_msg(message)
            self._obey(message.header.fields.get(HeaderFields.member), message.body)

    def _obey(self, signal, body):
        match signal, body:
            case "CommitText", (text,):
                self.before += wire.string_of(text)
            case "DeleteSurroundingText", (offset, count):
                assert self._surrounding and offset == -count
                self.before = self.before[:offset]
            case "ForwardKeyEvent", (symbol, _, 0):
                names = {value: name for name, value in _SYMBOLS.items()}
                self._as_usual(names.get(symbol) or chr(symbol))
            case "UpdatePreeditText", (text, _, visible):
                self.preedit = wire.string_of(text) * visible
                self.attributes = [attribute[2:] for _, attribute in text[1][3][1][2]]
            case "UpdateAuxiliaryText", (text, visible):
                self.note = wire.string_of(text) * visible
            case "UpdateLookupTable", ((_, table), visible):
                self.table = table if visible else None
            case "HideLookupTable", _:
                self.table = None
            case "UpdateProperty", ((_, item),):
                self.menu[item[2]] = wire.string_of(item[-1]) or item[-3]
            case "RegisterProperties", ((_, (_, _, items)),):
                for item in items:
                    self._obey("UpdateProperty", (item,))
