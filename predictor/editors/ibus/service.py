"""The connection to ibus-daemon: it makes engines, and routes calls to them."""

import os
import subprocess
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from jeepney import HeaderFields, Message, MessageType, new_error, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import DBusConnection, open_dbus_connection

from ...errors import PredictorError
from . import keys
from .component import BUS_NAME
from .engine import Engine, Loader
from .packing import key_reply, packed
from .wire import Signal

_NO_QUEUE, _OWNER = 4, 1  # a flag of RequestName, and its answer
# Toolkits queue a forwarded Backspace but insert a commit at once, and acknowledge neither.
_BACKSPACE_SECONDS = 0.04
_EDITS = ("CommitText", "DeleteSurroundingText", "ForwardKeyEvent", "UpdatePreeditText")

_METHODS: dict[str, Callable[..., object]] = {
    "ProcessKeyEvent": Engine.process_key,
    "CandidateClicked": Engine.click,
    "PageUp": partial(Engine.browse, key="pageup"),
    "PageDown": partial(Engine.browse, key="pagedown"),
    "CursorUp": partial(Engine.browse, key="previous"),
    "CursorDown": partial(Engine.browse, key="next"),
    "PropertyActivate": Engine.choose,
    "FocusIn": Engine.focus_in,
    "FocusOut": Engine.leave,
    "Disable": Engine.leave,
    "Reset": Engine.reset,
    "SetCapabilities": Engine.set_capabilities,
    "SetSurroundingText": Engine.set_surrounding_text,
    # ContentType is the only property that the daemon sets.
    "Set": lambda engine, _interface, _name, value: engine.set_content_type(*value[1]),
}


def serve(load: Loader) -> None:
    """Until the daemon ends."""
    with _connect() as connection, suppress(ConnectionError):
        request = message_bus.RequestName(BUS_NAME, _NO_QUEUE)
        service = _Service(connection, load)
        if service.ask(request) != (_OWNER,):
            raise PredictorError("the engine is running already; to restart it, run: ibus restart")
        service.run()


def _connect() -> DBusConnection:
    try:
        address = os.environ.get("IBUS_ADDRESS") or subprocess.check_output(
            ["ibus", "address"], text=True, stderr=subprocess.DEVNULL
        )
        return open_dbus_connection(address.strip())
    except (OSError, ValueError, RuntimeError, subprocess.CalledProcessError) as error:
        raise PredictorError(
            "cannot reach ibus-daemon, which starts this command by itself; "
            "run: predictor install ibus"
        ) from error


class _Service:
    def __init__(self, connection: DBusConnection, load: Loader) -> None:
        self._connection, self._load = connection, load
        self._engines: dict[str, Engine] = {}
        self._paths = (f"/org/freedesktop/IBus/Engine/{number}" for number in count(1))
        self._waiting: deque[Message] = deque()

    def ask(self, call: Message) -> object:
        """The daemon may call us before it replies, and jeepney's own way would drop that call."""
        serial = next(self._connection.outgoing_serial)
        self._connection.send(call, serial)
        while (got := self._connection.receive()).header.fields.get(
            HeaderFields.reply_serial
        ) != serial:
            self._waiting.append(got)
        return got.body

    def run(self) -> None:
        while True:
            call = self._waiting.popleft() if self._waiting else self._connection.receive()
            if call.header.message_type is MessageType.method_call:
                self._answer(call)

    def _answer(self, call: Message) -> None:
        path, method = _target(call)
        if method == "CreateEngine":
            self._engines[path := next(self._paths)] = Engine(self._load)
            reply = new_method_return(call, "o", (path,))
        elif method == "Destroy":
            self._engines.pop(path, None)
            reply = new_method_return(call)
        elif method == "GetAll":
            reply = new_method_return(call, "a{sv}", ({},))
        elif method == "Get":  # each asks whether we have some newer feature
            reply = new_method_return(call, "v", (("b", False),))
        elif path in self._engines:
            self._answer_engine(call)
            return
        else:
            reply = new_error(call, "org.freedesktop.DBus.Error.UnknownMethod")
        self._connection.send(reply)

    def _answer_engine(self, call: Message) -> None:
        path, method = _target(call)
        engine = self._engines[path]
        is_key = method == "ProcessKeyEvent"
        arguments = (*call.body, self._is_letter_next(path)) if is_key else call.body
        result = _guarded(engine, _METHODS[method], arguments) if method in _METHODS else None
        signals, late = engine.signals, engine.late_signals
        engine.signals, engine.late_signals = [], []
        serial = next(self._connection.outgoing_serial)
        reply = (
            key_reply(call, bool(result), serial)
            if is_key
            else new_method_return(call).serialise(serial)
        )
        self._emit(path, signals, reply)
        if late:
            time.sleep(_BACKSPACE_SECONDS)
            self._emit(path, late)

    def _emit(self, path: str, signals: list[Signal], reply: bytes | bytearray = b"") -> None:
        """A key may take so long that the focus has moved, and its edit must not follow."""
        if any(signal.name in _EDITS for signal in signals) and self._has_lost_focus(path):
            signals = [signal for signal in signals if signal.name not in _EDITS]
        serials = self._connection.outgoing_serial
        data = b"".join([packed(path, signal, next(serials)) for signal in signals])
        self._connection.sock.sendall(data + reply)

    def _has_lost_focus(self, path: str) -> bool:
        return (path, "FocusOut") in map(_target, self._look_ahead())

    def _is_letter_next(self, path: str) -> bool:
        """A release or a bare modifier draws nothing, so no page may be left to it."""
        for call in self._look_ahead():
            if _target(call) == (path, "ProcessKeyEvent"):
                symbol, _, state = call.body
                if not state & keys.RELEASE:
                    return keys.is_letter(symbol, state)
        return False

    def _look_ahead(self) -> deque[Message]:
        with suppress(TimeoutError):
            while True:
                self._waiting.append(self._connection.receive(timeout=0))
        return self._waiting


def _target(call: Message) -> tuple[str, str]:
    fields = call.header.fields
    return fields.get(HeaderFields.path, ""), fields.get(HeaderFields.member, "")


def _guarded(engine: Engine, method: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    """After a failure the key goes to the program, and the engine starts afresh."""
    try:
        return method(engine, *arguments)
    except Exception as error:
        # The error's own message may quote what was typed.
        frames = "".join(traceback.format_tb(error.__traceback__))
        with suppress(OSError):
            print(f"{frames}{type(error).__name__}", file=sys.stderr, flush=True)
        engine.reset()
        return None
