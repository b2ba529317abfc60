"""A signal, or the reply to a key, as bytes.

jeepney gives the same bytes, but for a page of candidates it does more work than the decoder.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from struct import pack, pack_into
from typing import Any

from jeepney import DBusAddress, HeaderFields, Message, new_method_return, new_signal

from . import wire
from .wire import Signal

_INTERFACE = "org.freedesktop.IBus.Engine"
_LENGTH_AT = 4  # in the header, the body's length and then the serial number
_REPLY_SERIAL_AT = 20  # in a reply, the first field
_replies: dict[tuple[str, bool], bytes] = {}


def packed(path: str, signal: Signal, serial: int) -> bytearray:
    out = bytearray(header := _header(path, signal.name, signal.signature))
    _write(out, signal.signature, signal.body)
    pack_into("<II", out, _LENGTH_AT, len(out) - len(header), serial)
    return out


def key_reply(call: Message, handled: bool, serial: int) -> bytearray:
    kind = call.header.fields.get(HeaderFields.sender, ""), handled
    if kind not in _replies:
        _replies[kind] = new_method_return(call, "b", (handled,)).serialise(serial)
    out = bytearray(_replies[kind])
    pack_into("<I", out, _LENGTH_AT + 4, serial)
    pack_into("<I", out, _REPLY_SERIAL_AT, call.header.serial)
    return out


@lru_cache(1 << 8)
def _plain_text(string: str) -> bytes:
    """Most of a page is the same from key to key."""
    _write(out := bytearray(), *wire.text(string))
    return bytes(out)


@lru_cache
def _header(path: str, name: str, signature: str) -> bytes:
    message = new_signal(DBusAddress(path, interface=_INTERFACE), name, signature or None)
    message.header.body_length = 0
    header: bytes = message.header.serialise(serial=1)
    return header + bytes(-len(header) % 8)


@cache
def _types(signature: str) -> list[str]:
    return re.findall(r"a\{sv\}|av|\w", signature)


@cache
def _opening(signature: str, offset: int) -> bytes:
    """A variant's signature, and the padding that its struct needs at this offset."""
    opening = b"%c%b\0" % (len(signature), signature.encode())
    return opening + bytes(-(offset + len(opening)) % 8)


def _write(out: bytearray, signature: str, values: Sequence[Any]) -> None:
    """Only what `wire` makes: a variant always holds a struct, and a dictionary is empty."""
    for kind, value in zip(_types(signature), values, strict=True):
        if kind == "v":
            inner, fields = value
            out += _opening(inner, len(out) % 8)
            if (string := wire.plain_string(value)) is None:
                _write(out, inner, fields)
            else:
                out += _plain_text(string)
            continue
        out += bytes(-len(out) % 4)
        if kind == "s":
            data = value.encode(errors="replace")  # a message may name a file that is not UTF-8
            out += pack("<I", len(data)) + data + b"\0"
        elif kind == "av":
            out += bytes(4)
            start = len(out)
            if value:
                _write(out, "v" * len(value), value)
                pack_into("<I", out, start - 4, len(out) - start)
        elif kind == "a{sv}":
            out += bytes(4 + -(len(out) + 4) % 8)
        else:
            out += pack("<i" if kind == "i" else "<I", value)
