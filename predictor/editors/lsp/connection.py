"""JSON-RPC through pygls, such that every request gets an answer and no message reaches a log."""

import logging
import threading
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from lsprotocol import converters, types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.io_ import StdoutWriter, run
from pygls.protocol import JsonRPCProtocol
from pygls.server import JsonRPCServer

from ...errors import PredictorError
from ...files.printable import printable

T = TypeVar("T")
Json = dict[str, Any]
Handler = Callable[[Any], Any]


class Connection(JsonRPCProtocol):
    """Handles each message to the end before it reads the next, so nothing needs cancelling.

    Parameters and results stay plain JSON unless a handler asks for `parse`: converting a list of
    items from pygls's classes would take longer than finding them.
    """

    def __init__(self, server: JsonRPCServer, converter: Any) -> None:
        super().__init__(server, converter)
        self._handlers: Mapping[str, Handler] = {}
        self._initialized = False
        self._exited = threading.Event()

    @classmethod
    def open(cls, output: BinaryIO) -> "Connection":
        logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)  # it quotes whole messages
        connection = JsonRPCServer(cls, converters.get_converter).protocol
        assert isinstance(connection, cls)
        connection.set_writer(StdoutWriter(output))
        return connection

    def serve(self, source: BinaryIO, handlers: Mapping[str, Handler]) -> bool:
        """Run until the editor says exit or goes away. Gives whether it said shutdown first."""
        self._handlers = handlers
        run(self._exited, source, self, error_handler=self._unreadable)
        return self._shutdown

    def parse(self, value: object, kind: type[T]) -> T:
        try:
            return self._converter.structure(value, kind)
        except Exception:
            raise JsonRpcInvalidParams(f"the editor sent malformed {kind.__name__}") from None

    def show(self, message: str, level: types.MessageType = types.MessageType.Error) -> None:
        params = {"type": level.value, "message": printable(message)}
        self._send(method=types.WINDOW_SHOW_MESSAGE, params=params)

    def structure_message(self, data: Json) -> Json:
        return data

    def handle_message(self, message: Any) -> None:
        if not isinstance(message, dict):
            message = {"id": None}
        if "method" not in message and message.keys() & {"result", "error"}:
            return
        try:
            reply = {"result": self._dispatch(message)}
        except Exception as error:
            failure = _as_failure(error)
            reply = {"error": {"code": failure.code, "message": printable(failure.message)}}
            if message.get("id") is None:
                self.show(failure.message)
        if "id" in message:
            self._send(id=message["id"], **reply)

    def _dispatch(self, message: Json) -> Any:
        method, is_request = message.get("method"), "id" in message
        if not isinstance(method, str):
            raise JsonRpcInvalidRequest("the editor sent a message that names no method")
        if method == types.EXIT:
            return self._exited.set()
        if refusal := self._refusal(method):
            if is_request:
                raise refusal
            return None
        result = self._handlers[method](message.get("params"))
        self._initialized, self._shutdown = True, method == types.SHUTDOWN
        return result

    def _refusal(self, method: str) -> JsonRpcException | None:
        if self._shutdown:
            return JsonRpcInvalidRequest("the server has shut down; start it again")
        if self._initialized and method == types.INITIALIZE:
            return JsonRpcInvalidRequest("the server is initialized already")
        if not self._initialized and method != types.INITIALIZE:
            return JsonRpcServerNotInitialized("send initialize first")
        if method not in self._handlers:
            return JsonRpcMethodNotFound(f"the server does not offer {method}")
        return None

    def _unreadable(self, error: Exception, _source: object) -> None:
        if isinstance(error, BrokenPipeError):
            raise error
        complaint = "the editor sent a message that is not JSON"
        self.show(complaint)
        self._send(id=None, error={"code": JsonRpcParseError.CODE, "message": complaint})

    def _send(self, **fields: Any) -> None:
        self._send_data({"jsonrpc": self.VERSION, **fields})


def _as_failure(error: Exception) -> JsonRpcException:
    if isinstance(error, JsonRpcException):
        return error
    if isinstance(error, PredictorError):
        return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value)
    # Editors log errors, and an exception's own message may quote what was typed.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}:{frame.lineno}"
    return JsonRpcException(f"a fault in predictor, {type(error).__name__} at {where}; report it")
