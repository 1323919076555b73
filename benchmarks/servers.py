"""An app in a process of its own, on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

OURS = ["app.py"]
STOCK = ["-m", "benchmarks.stock"]
EMPTY = ["-c", "import gradio as gr\nwith gr.Blocks() as demo: gr.Button('Empty')\ndemo.launch()"]


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Popen
    log: Path

    def gigabytes(self) -> float:
        """Resident memory, with the pages of model files that it has mapped."""
        return float(self.process.memory_info().rss / 1e9)

    def warm_up(self) -> None:
        while "The warm-up has ended." not in self.log.read_text("utf-8"):
            self.check()
            time.sleep(0.2)

    def check(self) -> None:
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text("utf-8"))


@contextmanager
def serving(arguments: list[str]) -> Iterator[Server]:
    """It is ready as soon as it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "GRADIO_SERVER_NAME": "127.0.0.1",
        "GRADIO_SERVER_PORT": str(port),
        "GRADIO_ANALYTICS_ENABLED": "False",
    }
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as out:
        process = psutil.Popen(
            [sys.executable, *arguments],
            cwd=Path(__file__).parent.parent,
            env=os.environ | settings,
            stdout=out,
            stderr=subprocess.STDOUT,
        )
        server = Server(f"http://127.0.0.1:{port}", process, log)
        try:
            while not _listens(port):
                server.check()
                time.sleep(0.02)
            yield server
        finally:
            process.kill()
            process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
