"""Where an upload waits to be read. Nobody can fetch it from there, and it is read only once.

Gradio keeps an upload in a folder named after its content, and serves that folder to anyone who
has signed in. Two visitors with the same file would share it, and the first to finish would delete
the other's. So each upload is moved to a folder of its own as it arrives.
"""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nlpdemo import limits

UNREAD_SECONDS = 60  # the page asks for an upload to be read as soon as it has arrived
FORM_BYTES = 10_000  # around the file, in the request that brings it

_waiting: dict[str, TemporaryDirectory[str]] = {}  # by the path of the file in it


def take(path: str) -> TemporaryDirectory[str] | None:
    """The folder of an upload that nobody has read yet. The caller has to clean it up."""
    return _waiting.pop(path, None)


class Inbox:
    """Middleware around Gradio's routes for files."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.one_at_a_time = app, asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, answer = scope.get("path", ""), self.app
        if "/gradio_api/file" in path:  # a download travels inside the page, so none is needed
            answer = PlainTextResponse("This app serves no files.", 403)
        elif path.endswith("/gradio_api/upload"):
            answer = await self._receive_upload(scope, receive)
        await answer(scope, receive, send)

    async def _receive_upload(self, scope: Scope, receive: Receive) -> Response:
        """Gradio sees only a whole request, as it would leave one that is cut off on the disk."""
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return PlainTextResponse("The upload was cut off.", 400)
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > limits.UPLOAD_BYTES + FORM_BYTES:
                return PlainTextResponse("The upload is too large.", 413)
        reply: list[Message] = []

        async def whole() -> Message:
            return {"type": "http.request", "body": bytes(body)}

        async def hold(message: Message) -> None:
            reply.append(message)

        async with self.one_at_a_time:
            await self.app(scope, whole, hold)
            status, content = reply[0]["status"], b"".join(x["body"] for x in reply[1:])
            if status != 200:
                return PlainTextResponse(content, status)
            paths = json.loads(content)
            moved = {path: _set_apart(Path(path)) for path in set(paths)}
        return JSONResponse([moved[path] for path in paths])


def _set_apart(file: Path) -> str:
    # Gradio lets a listener have only those files that are somewhere in its own folder.
    folder = TemporaryDirectory(dir=file.parent.parent, ignore_cleanup_errors=True)
    path = str(file.rename(Path(folder.name, file.name)))
    if not any(file.parent.iterdir()):
        file.parent.rmdir()
    _waiting[path] = folder
    asyncio.get_running_loop().call_later(UNREAD_SECONDS, _expire, path)
    return path


def _expire(path: str) -> None:
    if folder := take(path):
        folder.cleanup()
