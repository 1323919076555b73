"""Starts `app.py` as a Space would, and calls every endpoint.

`make space-check` runs this file: it trains and pushes a model, deploys to the loopback Hub, and
installs exactly the uploaded files in a clean environment.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from gradio_client import Client
from huggingface_hub import SpaceCard, snapshot_download

from tests.hub.server import READER, Hub, Repository

CALLS = {
    "/translate": ["我喜欢茶。"],
    "/bleu": [["a b c d"], ["a b c d"]],
    "/search": ["天气", ["今天天气很好", "a cat"]],
    "/answer": ["张三去了哪里？", "张三去了上海。"],
    "/summarize": ["猫睡了。狗醒了。"],
    "/rouge": ["a b", "a c"],
    "/tokenize": ["猫", "bpe"],
    "/tfidf": [["我喜欢北京", "我喜欢上海"]],
    "/similarity": ["tea", "coffee"],
    "/neighbors": ["音乐"],
    "/analogy": ["man", "king", "woman"],
    "/senses": ["bank"],
    "/disambiguate": ["I put money in the bank.", "bank", "lesk"],
    "/sentiment": ["房间很干净，我非常满意。"],
    "/entities": ["张三在北京大学读书。"],
    "/parts_of_speech": ["我爱北京。"],
    "/parse": ["我爱北京。"],
    "/constituents": ["The cat sat."],
    "/generate": ["Once", "gpt2", 5],
    "/next_tokens": ["The library opens at"],
    "/surprise": ["房间很干净。", "ngram"],
    "/chat": ["Hello", None, 0, None, None, 2],
    "/fill_mask": ["中国的首都是[MASK]京。"],
    "/attention": ["The cat sat."],
}

# `spaces` uses three things that a CPU build of torch lacks. A Space has the CUDA build.
AS_IF_CUDA = """import importlib.metadata, runpy
if not any("nvidia" in d.name for d in importlib.metadata.distributions()):
    import torch
    torch.version.cuda, torch._C._cuda_init = "12.8", None
    torch.cuda._is_in_bad_fork = bool
runpy.run_path("app.py", run_name="__main__")"""


class ZeroGpu(ThreadingHTTPServer):
    """The service that lends GPUs. It hears that the app has started, and has none to lend."""

    def __init__(self):
        heard = self.heard = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                heard.append(self.path.partition("?")[0])
                self.send_response(200 if "startup" in self.path else 503)
                self.end_headers()

        super().__init__(("127.0.0.1", 0), Handler)
        self.environment = {
            "SPACES_ZERO_GPU": "true",
            "SPACES_ZERO_DEVICE_API_URL": f"http://127.0.0.1:{self.server_port}",
        }
        threading.Thread(target=self.serve_forever, daemon=True).start()


@contextmanager
def running(folder, python=sys.executable, **variables):
    """The address of the app in `folder`. It is told to listen on loopback, unlike a Space."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    space = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port), "CPU_CORES": "2"}
    environment = os.environ | space | {"PYTHONPATH": ""} | variables
    program = ["-c", AS_IF_CUDA] if "SPACES_ZERO_GPU" in variables else ["app.py"]
    with subprocess.Popen(
        [python, "-u", *program], cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as app:
        try:
            assert any(f"127.0.0.1:{port}" in line for line in app.stdout), "it did not start"
            yield f"http://127.0.0.1:{port}"
        finally:
            app.kill()


def call_every_endpoint(url):
    client = Client(url, verbose=False, analytics_enabled=False, token=False)
    assert (
        client.view_api(print_info=False, return_format="dict")["named_endpoints"].keys()
        == CALLS.keys()
    )
    answers = {name: client.predict(*values, api_name=name) for name, values in CALLS.items()}
    assert answers["/analogy"]["words"][0]["word"] == "queen"
    assert answers["/sentiment"]["label"] == "positive"
    assert [entity["text"] for entity in answers["/entities"]["entities"]] == ["张三", "北京大学"]
    return client


def main(scratch, base_python):
    def run(command, python=sys.executable, **variables):
        subprocess.run([python, *command.split()], env=os.environ | variables, check=True)

    hub, zero_gpu = Hub(), ZeroGpu()
    instructor = hub.environment(scratch / "instructor")
    train = f"--model lstm --language en --data sample-headlines-en --output {scratch / 'model'}"
    run(f"-m finetune.sentiment {train} --push-to-hub me/topics", **instructor)
    deploy = "deploy me/demo --hardware zero-a10g --model sentiment-lstm-en=me/topics"
    run(f"-m nlpdemo {deploy}", NLPDEMO_SPACE_TOKEN=READER, **instructor)

    space, folder = hub.repositories["space", "me/demo"], scratch / "space"
    for name, content in space.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    front, python = SpaceCard.load(folder / "README.md").data, scratch / "venv/bin/python"
    run(f"-m venv {scratch / 'venv'}", base_python)
    added = f"gradio[oauth,mcp]=={front.sdk_version} uvicorn websockets spaces torch<=2.13.0"
    run(f"-m pip install -q -r {folder / 'requirements.txt'} {added}", python)

    # The builder preloads these files and no others, into a cache that starts empty.
    variables = hub.environment(scratch / "cache", token="") | space.variables | space.secrets
    for name, files, commit in map(str.split, front.preload_from_hub):
        source = Path(snapshot_download(name, revision=commit, allow_patterns=files.split(",")))
        content = {file: (source / file).read_bytes() for file in files.split(",")}
        hub.repositories["model", name] = Repository(earlier={commit: content})
        download = ["-m", "huggingface_hub.cli.hf", "download", "--quiet", name, *content]
        download += ["--revision", commit]
        run(" ".join(download), python, **variables)
        del hub.repositories["model", name]

    for hardware in ({}, zero_gpu.environment):
        with running(folder, python, SPACE_ID="me/demo", **variables, **hardware) as url:
            client = call_every_endpoint(url)
            own = client.predict("Home side wins the cup final", "lstm", api_name="/sentiment")
            assert (own["model"], own["label"]) == ("me/topics", "sports")
            print(f"{'ZeroGPU' if hardware else 'CPU'}: every endpoint answers.", json.dumps(own))
    assert "/startup-report" in zero_gpu.heard


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), sys.argv[1])
