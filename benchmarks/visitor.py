"""Presses a tab's button with the requests that a browser sends, and reads the reply to its end."""

import json
import secrets
from collections.abc import AsyncIterator
from typing import Any

import httpx


class Visitor:
    def __init__(self, client: httpx.AsyncClient, config: dict[str, Any]) -> None:
        self.client, self.session = client, secrets.token_hex(6)
        self.props = {part["id"]: part["props"] for part in config["components"]}
        self.listeners = {
            self.props[target].get("elem_id"): listener
            for listener in config["dependencies"]
            for target, event in listener["targets"]
            if event == "click"
        }

    async def press(self, tab: str, fields: dict[str, Any]) -> str:
        """All that the server sends."""
        return "\n".join([frame async for frame in self.frames(tab, fields)])

    async def frames(self, tab: str, fields: dict[str, Any]) -> AsyncIterator[str]:
        listener = self.listeners[f"{tab}-run"]
        given = {f"{tab}-{name}": value for name, value in fields.items()} | {"language": "en"}
        inputs = (self.props[number] for number in listener["inputs"])
        data = [given.get(props.get("elem_id", ""), props.get("value")) for props in inputs]
        session = {"session_hash": self.session}
        body = {"data": data, "fn_index": listener["id"]} | session
        (await self.client.post("/gradio_api/queue/join", json=body)).raise_for_status()
        async with self.client.stream("GET", "/gradio_api/queue/data", params=session) as reply:
            async for line in reply.aiter_lines():
                if '"output"' in line:
                    if not json.loads(line.removeprefix("data:"))["success"]:
                        raise httpx.HTTPError(line)
                    yield line
