"""The protocol's methods, in terms of drafts and offers."""

import warnings
from enum import StrEnum
from itertools import count
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ...errors import PredictorError
from ...files.printable import printable
from .connection import Connection, Handler, Json
from .draft import Draft
from .loading import Options, load_typist
from .offers import LONG_LIST, PAGE, Mode, Offer, Typist
from .text import ENCODINGS, Place

_INVOKED = types.CompletionTriggerKind.Invoked
_LISTS_KEPT = 16  # an editor may accept from a list that is a few keys old


class Command(StrEnum):
    ACCEPT = "predictor.accept"
    KEEP = "predictor.keep"
    MODE = "predictor.mode"


def serve(options: Options, source: BinaryIO, output: BinaryIO) -> bool:
    """Serve one editor. Gives whether it shut the server down in due form."""
    connection = Connection.open(output)
    server = Server(connection, options)
    with warnings.catch_warnings():
        warnings.showwarning = server.warn
        try:
            return connection.serve(source, server.handlers())
        finally:
            server.shutdown()


class Server:
    def __init__(self, connection: Connection, options: Options) -> None:
        self._connection, self._options = connection, options
        self._typist = Typist(None, None)
        self._encoding = "utf-16"
        self._drafts: dict[str, Draft] = {}
        self._serials = count()
        self._lists: dict[int, list[Offer]] = {}
        self._last_asked: tuple[Draft, Place] | None = None  # since the last edit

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
        }

    def initialize(self, params: Any) -> Json:
        match params:
            case {"capabilities": {"general": {"positionEncodings": [*offered]}}}:
                self._encoding = next((e for e in offered if e in [*ENCODINGS]), "utf-16")
        self._typist = load_typist(self._options, self._connection.show)
        match params:
            case {"initializationOptions": {"mode": mode}}:
                try:
                    self._set_mode(mode)
                except PredictorError as error:
                    self._connection.show(str(error))
        capabilities = {
            "positionEncoding": self._encoding,
            "textDocumentSync": {
                "openClose": True,
                "change": types.TextDocumentSyncKind.Incremental.value,
            },
            "completionProvider": {"triggerCharacters": [*self._typist.keys]},
            "inlineCompletionProvider": True,
            "executeCommandProvider": {"commands": [*Command]},
        }
        return {"capabilities": capabilities, "serverInfo": {"name": "predictor"}}

    def initialized(self, _: object) -> None:
        if self._options.learn and self._typist.ready:
            notice = "learning from your picks; --no-learn stops it"
            self._connection.show(notice, types.MessageType.Info)

    def shutdown(self, _: object = None) -> None:
        typist, self._typist = self._typist, Typist(None, None)
        typist.close()

    def warn(self, message: Warning | str, *_: object, **__: object) -> None:
        self._connection.show(str(message), types.MessageType.Warning)

    def did_open(self, raw: object) -> None:
        item = self._connection.parse(raw, types.DidOpenTextDocumentParams).text_document
        self._drafts[item.uri] = Draft(item.text, self._encoding)

    def did_change(self, raw: object) -> None:
        params = self._connection.parse(raw, types.DidChangeTextDocumentParams)
        draft, self._last_asked = self._draft(params.text_document.uri), None
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                ends = (change.range.start, change.range.end)
                start, end = sorted(draft.text.locate(p.line, p.character).offset for p in ends)
                draft.edit(start, end, change.text)
            else:
                draft.rewrite(change.text)
        self._typist.edited(draft)

    def did_close(self, raw: object) -> None:
        params = self._connection.parse(raw, types.DidCloseTextDocumentParams)
        self._drafts.pop(params.text_document.uri, None)

    def completion(self, raw: object) -> Json:
        """The protocol has no paging, so asking again by hand at the same place gives the rest."""
        params = self._connection.parse(raw, types.CompletionParams)
        draft, place = asked = self._place(params)
        by_hand = params.context and params.context.trigger_kind == _INVOKED
        k = LONG_LIST if by_hand and asked == self._last_asked else PAGE
        offers, self._last_asked = self._typist.offers(draft, place.offset, k), asked
        serial = self._remember(offers)
        items = [
            {
                "label": printable(offer.text),
                "kind": types.CompletionItemKind.Text.value,
                "insertTextFormat": types.InsertTextFormat.PlainText.value,
                "textEdit": {"range": _range(offer, place), "newText": offer.text + offer.rest},
                # Editors drop items that do not match what they replace, and sort by how well the
                # others do. All match alike, which leaves the order to sortText.
                "filterText": offer.replaced or offer.text,
                "sortText": f"{index:04}",
                "command": _accept_command(serial, index),
                "data": {
                    "pinyin": offer.pinyin is not None,
                    "partial": bool(offer.rest),
                    "replaces": len(offer.replaced),
                },
            }
            for index, offer in enumerate(offers)
        ]
        return {"isIncomplete": True, "items": items}  # the next key changes the whole list

    def inline_completion(self, raw: object) -> Json:
        draft, place = self._place(self._connection.parse(raw, types.TextDocumentPositionParams))
        if (offer := self._typist.ghost(draft, place.offset)) is None:
            return {"items": []}
        command = _accept_command(self._remember([offer]), 0)
        item = {"insertText": offer.text, "range": _range(offer, place), "command": command}
        return {"items": [item]}

    def execute_command(self, raw: object) -> str | None:
        params = self._connection.parse(raw, types.ExecuteCommandParams)
        match params.command, params.arguments or []:
            case Command.ACCEPT, [int(serial), int(index)]:
                offers = self._lists.pop(serial, [])  # so that nothing is learned twice
                if 0 <= index < len(offers):
                    self._typist.accept(offers[index])
            case Command.KEEP, [where]:
                draft, place = self._place(
                    self._connection.parse(where, types.TextDocumentPositionParams)
                )
                draft.settled = place.offset
            case Command.MODE, []:
                modes = [*Mode]
                return self._set_mode(modes[(modes.index(self._typist.mode) + 1) % len(modes)])
            case Command.MODE, [mode]:
                return self._set_mode(mode)
            case _:
                raise JsonRpcInvalidParams(
                    f"the commands are {Command.ACCEPT} as an item gives it, {Command.KEEP} with "
                    f"a document's position, and {Command.MODE} with a mode or nothing"
                )
        return None

    def _set_mode(self, name: object) -> str:
        if name not in [*Mode]:
            raise PredictorError(f"unknown mode {name!r}; choose from {', '.join(Mode)}")
        self._typist.mode, self._last_asked = Mode(str(name)), None
        return self._typist.mode.value

    def _draft(self, uri: str) -> Draft:
        if uri not in self._drafts:
            raise PredictorError(f"{uri} is not open in the server; close it and open it again")
        return self._drafts[uri]

    def _place(
        self, params: types.TextDocumentPositionParams | types.CompletionParams
    ) -> tuple[Draft, Place]:
        draft = self._draft(params.text_document.uri)
        return draft, draft.text.locate(params.position.line, params.position.character)

    def _remember(self, offers: list[Offer]) -> int:
        serial = next(self._serials)
        self._lists[serial] = offers
        self._lists.pop(serial - _LISTS_KEPT, None)
        return serial


def _range(offer: Offer, cursor: Place) -> Json:
    """It must be on one line and hold the cursor, so a first word replaces all the letters too."""
    start = cursor.column - offer.cursor.draft.text.width(offer.replaced)
    return {
        "start": {"line": cursor.line, "character": start},
        "end": {"line": cursor.line, "character": cursor.column},
    }


def _accept_command(serial: int, index: int) -> Json:
    return {"title": "Learn", "command": Command.ACCEPT, "arguments": [serial, index]}
