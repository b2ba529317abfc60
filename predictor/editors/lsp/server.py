"""The protocol's methods: `predictor/key`, which drives an `InputContext`, and plain completion."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from itertools import count
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ...errors import PredictorError
from ...files.printable import printable
from ...input.captions import captions
from ...input.context import InputContext
from ...input.languages import Languages, Mode
from ...predictor import Predictor
from ...settings import Settings
from ...text.edits import difference
from .completion import Completer, Offer, filter_text, spelling_keys
from .connection import Connection, Handler, Json
from .scopes import Scopes
from .text import ENCODINGS, Place, Text

Loader = Callable[[Callable[[PredictorError], None]], list[Predictor]]

_KEY = "predictor/key"
_INVOKED = types.CompletionTriggerKind.Invoked
_LONG_LIST = 1_000  # reaches the rarest character of any syllable
_CAPTION = 24  # characters
_LISTS_KEPT = 16  # an editor may accept from a list that is a few keys old


class Command(StrEnum):
    ACCEPT = "predictor.accept"
    KEEP = "predictor.keep"
    MODE = "predictor.mode"


@dataclass(eq=False)
class _Buffer:
    text: Text
    completer: Completer
    context: InputContext
    scopes: Scopes
    composing: bool = False


def serve(load: Loader, source: BinaryIO, output: BinaryIO) -> bool:
    """Serve one editor. Gives whether it shut the server down in due form."""
    connection = Connection.open(output)
    server = Server(connection, load)
    with warnings.catch_warnings():
        warnings.showwarning = server.warn
        try:
            return connection.serve(source, server.handlers())
        finally:
            server.shutdown()


class Server:
    def __init__(self, connection: Connection, load: Loader) -> None:
        self._connection, self._load = connection, load
        self._predictors: list[Predictor] = []
        self._encoding, self._mode = "utf-16", Mode.AUTO
        self._buffers: dict[str, _Buffer] = {}
        self._everywhere = False  # whether code converts too
        self._serials = count()
        self._lists: dict[int, tuple[Completer, list[Offer]]] = {}
        self._last_asked: tuple[_Buffer, Place] | None = None  # since the last edit

    def handlers(self) -> dict[str, Handler]:
        return {
            types.INITIALIZE: self.initialize,
            types.INITIALIZED: self.initialized,
            types.SHUTDOWN: self.shutdown,
            types.TEXT_DOCUMENT_DID_OPEN: self.did_open,
            types.TEXT_DOCUMENT_DID_CHANGE: self.did_change,
            types.TEXT_DOCUMENT_DID_CLOSE: self.did_close,
            types.TEXT_DOCUMENT_COMPLETION: self.completion,
            types.TEXT_DOCUMENT_INLINE_COMPLETION: self.inline_completion,
            types.WORKSPACE_EXECUTE_COMMAND: self.execute_command,
            _KEY: self.key,
        }

    def initialize(self, params: Any) -> Json:
        match params:
            case {"capabilities": {"general": {"positionEncodings": [*offered]}}}:
                self._encoding = next((e for e in offered if e in [*ENCODINGS]), "utf-16")
        match params:
            case {"initializationOptions": {"everywhere": True}}:
                self._everywhere = True
        self._predictors = self._load(lambda error: self._connection.show(str(error)))
        keys, settings = "", self._predictors[0].settings if self._predictors else Settings()
        # Editors have uses of their own for the default switch keys.
        chosen = {*settings.switch_keys, *settings.paging_keys}.difference(Settings.switch_keys)
        try:
            keys = spelling_keys(Languages(self._predictors)) if self._predictors else ""
            match params:
                case {"initializationOptions": {"mode": mode}}:
                    self._mode = Mode(mode)
        except PredictorError as error:
            self._connection.show(str(error))
        capabilities = {
            "positionEncoding": self._encoding,
            "textDocumentSync": {
                "openClose": True,
                "change": types.TextDocumentSyncKind.Incremental.value,
            },
            "completionProvider": {"triggerCharacters": [*keys]},
            "inlineCompletionProvider": True,
            "executeCommandProvider": {"commands": [*Command]},
            "experimental": {"predictorKeys": sorted(key for key in chosen if len(key) > 1)},
        }
        return {"capabilities": capabilities, "serverInfo": {"name": "predictor"}}

    def initialized(self, _: object) -> None:
        if any(predictor.learns for predictor in self._predictors):
            notice = "learning from what you type and pick; --no-learn stops it"
            self._connection.show(notice, types.MessageType.Info)
        if any(predictor.reranker for predictor in self._predictors):
            notice = "using the reranker; `predictor config rerank false` stops it"
            self._connection.show(notice, types.MessageType.Info)

    def shutdown(self, _: object = None) -> None:
        while self._buffers:
            self._buffers.popitem()[1].context.finish()
        while self._predictors:
            self._predictors.pop().close()

    def warn(self, message: Warning | str, *_: object, **__: object) -> None:
        self._connection.show(str(message), types.MessageType.Warning)

    def did_open(self, raw: object) -> None:
        item = self._connection.parse(raw, types.DidOpenTextDocumentParams).text_document
        if predictors := self._predictors:
            text = Text(item.text, self._encoding)
            context = InputContext(*predictors, mode=Mode.AUTO, eager=False)  # `key` sets the mode
            scopes = Scopes(text, "" if self._everywhere else item.language_id)
            completer = Completer(Languages(predictors), text)
            self._buffers[item.uri] = _Buffer(text, completer, context, scopes)

    def did_change(self, raw: object) -> None:
        params = self._connection.parse(raw, types.DidChangeTextDocumentParams)
        if not self._predictors:
            return
        buffer, self._last_asked = self._buffer(params.text_document.uri), None
        text = buffer.text
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                ends = (change.range.start, change.range.end)
                start, end = sorted(text.locate(p.line, p.character).offset for p in ends)
                new = change.text
            else:
                edit = difference(text.read(0, len(text)), change.text)
                start, end, new = edit.start, edit.end, edit.inserted
            text.replace(start, end, new)
            buffer.scopes.edited(start)
            buffer.completer.edited(start, start + len(new))

    def did_close(self, raw: object) -> None:
        params = self._connection.parse(raw, types.DidCloseTextDocumentParams)
        if buffer := self._buffers.pop(params.text_document.uri, None):
            buffer.context.finish()

    def key(self, raw: Any) -> Json:
        """Without a key, the user has stopped typing in this text for now."""
        buffer, place = self._place(self._connection.parse(raw, types.TextDocumentPositionParams))
        context, key = buffer.context, raw.get("key")
        if key is not None and not (key and isinstance(key, str)):
            raise JsonRpcInvalidParams("the key must be a character, or a name such as enter")
        if not buffer.composing:  # catching up with an editor's own edit would drop the preedit
            if context.mode is not self._served_mode:
                context.set_mode(self._mode)
            context.set_text_before(*buffer.text.around(place.offset))
        mode = context.mode
        if key:
            more = raw.get("more") is True
            update = buffer.scopes.press(context, place.offset, key, buffer.composing, more)
        else:
            update = context.finish()
        buffer.composing = bool(update.preedit)
        notice = update.notice or ""
        if update.mode is not mode:
            self._mode, notice = update.mode, f"{update.mode} mode"
        return {
            "handled": update.handled,
            "erase": update.erase,
            "commit": update.commit,
            "preedit": printable(update.preedit),
            "preeditCursor": update.preedit_cursor,
            "candidates": [*map(printable, captions(update.candidates, _CAPTION))],
            "labels": update.labels,
            "marks": [
                {"start": word.start, "end": word.stop, "kind": kind} for kind, word in update.marks
            ],
            "highlight": update.highlight,
            "ghost": update.ghost or "",
            "mode": update.mode,
            "notice": printable(notice),
        }

    def completion(self, raw: object) -> Json:
        """The protocol has no paging, so asking again by hand at the same place gives the rest."""
        params = self._connection.parse(raw, types.CompletionParams)
        buffer, place = asked = self._place(params)
        if not buffer.scopes.is_prose(place.offset):
            return {"isIncomplete": True, "items": []}
        by_hand = params.context and params.context.trigger_kind == _INVOKED
        k = (
            _LONG_LIST
            if by_hand and asked == self._last_asked
            else self._predictors[0].settings.page_size
        )
        offers = buffer.completer.offers(place.offset, self._served_mode, k)
        serial, self._last_asked = self._remember(buffer, offers), asked
        items = [
            {
                "label": printable(offer.text),
                "kind": types.CompletionItemKind.Text.value,
                "insertTextFormat": types.InsertTextFormat.PlainText.value,
                "textEdit": {
                    "range": _range(buffer.text, offer, place),
                    "newText": offer.text + offer.rest,
                },
                "filterText": filter_text(offer, buffer.text, place.offset),
                "sortText": f"{index:04}",
                "command": _accept_command(serial, index),
                "data": {
                    "pinyin": offer.pick is not None,
                    "partial": bool(offer.rest),
                    "replaces": len(offer.replaced),
                },
            }
            for index, offer in enumerate(offers)
        ]
        return {"isIncomplete": True, "items": items}  # the next key changes the whole list

    def inline_completion(self, raw: object) -> Json:
        buffer, place = self._place(self._connection.parse(raw, types.TextDocumentPositionParams))
        if not buffer.scopes.is_prose(place.offset):
            return {"items": []}
        if (offer := buffer.completer.ghost(place.offset, self._served_mode)) is None:
            return {"items": []}
        command = _accept_command(self._remember(buffer, [offer]), 0)
        span = _range(buffer.text, offer, place)
        return {"items": [{"insertText": offer.text, "range": span, "command": command}]}

    def execute_command(self, raw: object) -> str | None:
        params = self._connection.parse(raw, types.ExecuteCommandParams)
        match params.command, params.arguments or []:
            case Command.ACCEPT, [int(serial), int(index)]:
                completer, offers = self._lists.pop(serial, (None, []))  # so it is learned once
                if completer and 0 <= index < len(offers):
                    completer.accept(offers[index])
            case Command.KEEP, [where]:
                position = self._connection.parse(where, types.TextDocumentPositionParams)
                buffer, place = self._place(position)
                buffer.completer.settled = place.offset
            case Command.MODE, [] | [_] as named:
                following = [*Mode, *Mode][[*Mode].index(self._mode) + 1]
                self._mode, self._last_asked = Mode(str(named[0])) if named else following, None
                return self._mode.value
            case _:
                raise JsonRpcInvalidParams(
                    f"the commands are {Command.ACCEPT} as an item gives it, {Command.KEEP} with "
                    f"a document's position, and {Command.MODE} with a mode or nothing"
                )
        return None

    @property
    def _served_mode(self) -> Mode:
        return Languages(self._predictors).effective(self._mode)

    def _buffer(self, uri: str) -> _Buffer:
        if not self._predictors:
            raise PredictorError("no model is loaded; mend `predictor lsp --model`, and restart it")
        if uri not in self._buffers:
            raise PredictorError(f"{uri} is not open in the server; close it and open it again")
        return self._buffers[uri]

    def _place(
        self, params: types.TextDocumentPositionParams | types.CompletionParams
    ) -> tuple[_Buffer, Place]:
        buffer = self._buffer(params.text_document.uri)
        return buffer, buffer.text.locate(params.position.line, params.position.character)

    def _remember(self, buffer: _Buffer, offers: list[Offer]) -> int:
        serial = next(self._serials)
        self._lists[serial] = buffer.completer, offers
        self._lists.pop(serial - _LISTS_KEPT, None)
        return serial


def _range(text: Text, offer: Offer, cursor: Place) -> Json:
    """The protocol's range must reach the cursor, so even a first word replaces all the letters."""
    return {
        "start": {"line": cursor.line, "character": cursor.column - text.width(offer.replaced)},
        "end": {"line": cursor.line, "character": cursor.column},
    }


def _accept_command(serial: int, index: int) -> Json:
    return {"title": "Learn", "command": Command.ACCEPT, "arguments": [serial, index]}
