"""A small Hugging Face Hub on loopback, for the real client to talk to.

The token "writer" may write under `me/`, "reader" may only read, and any other is invalid.
"""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

WRITER, READER = "hf_writer", "hf_reader"
CUT = "cut"  # a fault: hang up in the middle of the request's body
_REPO = r"(?P<name>[\w.-]+/[\w.-]+)"
_API = rf"/api/(?P<kind>model|space|dataset)s/{_REPO}"
_WEB = rf"/(?:(?P<kind>space|dataset)s/)?{_REPO}"


@dataclass
class Repository:
    private: bool = False
    files: dict = field(default_factory=dict)
    hardware: str | None = None
    variables: dict = field(default_factory=dict)
    secrets: dict = field(default_factory=dict)
    commits: int = 0
    gated: bool = False
    earlier: dict = field(default_factory=dict)  # the files of other commits, by their hashes

    @property
    def sha(self):
        content = [(name, blob_id(data)) for name, data in sorted(self.files.items())]
        return hashlib.sha1(repr(content).encode()).hexdigest()


class Refusal(Exception):
    pass


def blob_id(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def is_large(path):
    return path.endswith((".safetensors", ".bin", ".parquet"))


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def serve(self):
        address = urlsplit(self.path)
        self.query = parse_qs(address.query)
        request = f"{self.command} {unquote(address.path)}"
        self.server.requests.append(request)
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.server.tokens.update([self.token] if self.token else [])
        fault = next((f for p, f in self.server.faults.items() if re.search(p, request)), None)
        size = int(self.headers.get("Content-Length", 0))
        self.body = self.rfile.read(size // 2 if fault == CUT else size)
        try:
            if fault == CUT:
                return
            if fault:
                raise Refusal(fault)
            if self.token not in ("", WRITER, READER):
                raise Refusal(401)
            for pattern, route in self.server.routes.items():
                if match := re.fullmatch(pattern, request):
                    route(self, **match.groupdict())
                    return
            raise Refusal(404)
        except Refusal as refusal:
            status, *code = refusal.args
            self.reply({"error": "refused"}, status, **{"X-Error-Code": "".join(code)})

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = serve

    def reply(self, content, status=200, **headers):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def find(self, kind, name, write=False):
        repository = self.server.repositories.get((kind or "model", name))
        if repository is None or (repository.private and not self.token):
            raise Refusal(404 if self.token else 401, "RepoNotFound")
        if write:
            self.check_writer(name)
        return repository

    def at(self, repository, revision):
        """A revision's commit and files."""
        if revision in repository.earlier:
            return revision, repository.earlier[revision]
        if re.fullmatch("[0-9a-f]{40}", revision or "") and revision != repository.sha:
            raise Refusal(404, "RevisionNotFound")
        return repository.sha, repository.files

    def check_writer(self, name):
        if self.token != WRITER or not name.startswith("me/"):
            raise Refusal(403 if self.token else 401)

    def check_plan(self, hardware):
        if not self.server.paid and hardware != "zero-a10g":
            raise Refusal(402)

    def create(self):
        asked = json.loads(self.body)
        kind, name = asked.get("type", "model"), f"{asked['organization']}/{asked['name']}"
        self.check_writer(name)
        if kind == "space":
            self.check_plan(asked.get("hardware"))
        if (kind, name) in self.server.repositories:
            raise Refusal(409)
        private = asked.get("visibility") == "private"
        self.server.repositories[kind, name] = Repository(private, hardware=asked.get("hardware"))
        self.reply({"url": f"{self.server.url}/{'' if kind == 'model' else kind + 's/'}{name}"})

    def validate(self):
        front = yaml.safe_load(json.loads(self.body)["content"].split("---")[1])
        if len(front.get("short_description", "")) > 60:
            raise Refusal(400)
        self.reply({})

    def info(self, kind, name, revision):
        sha, files = self.at(found := self.find(kind, name), revision)
        access = {"private": found.private, "gated": found.gated}
        self.reply({"id": name, "sha": sha, "siblings": [{"rfilename": p} for p in files]} | access)

    def tree(self, kind, name, revision, folder=None):
        _, files = self.at(self.find(kind, name), revision)
        paths = parse_qs(self.body.decode()).get("paths") if self.body else files
        if folder:
            raise Refusal(404, "EntryNotFound")
        self.reply([self.listing(path, files[path]) for path in paths if path in files])

    def listing(self, path, data):
        entry = {"type": "file", "path": path, "size": len(data), "oid": blob_id(data)}
        lfs = {"oid": hashlib.sha256(data).hexdigest(), "size": len(data), "pointerSize": 134}
        return entry | ({"lfs": lfs} if is_large(path) else {})

    def file_headers(self, kind, name, path, data):
        checksum = hashlib.sha256(data).hexdigest() if is_large(path) else blob_id(data)
        return {"ETag": f'"{checksum}"'}

    def resolve(self, kind, name, revision, path):
        sha, files = self.at(found := self.find(kind, name), revision)
        if found.gated and not self.token:
            raise Refusal(401, "GatedRepo")
        if path not in files:
            raise Refusal(404, "EntryNotFound")
        data = files[path]
        if self.command == "GET" and path in self.server.cut_downloads:
            self.send_response(200)
            self.send_header("Content-Length", len(data))
            self.end_headers()
            self.wfile.write(data[: len(data) // 2])
            return
        headers = self.file_headers(kind, name, path, data) | {"X-Repo-Commit": sha}
        self.reply(data[::-1] if path in self.server.garbled else data, **headers)

    def renew_login(self):
        self.reply({"access_token": WRITER, "expires_in": 10**6})

    def may_write(self, kind, name):
        self.find(kind, name, write=True)
        self.reply({})

    def preupload(self, kind, name):
        self.find(kind, name, write=True)
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {p: "lfs" if is_large(p) else "regular" for p in paths}
        files = [
            {"path": p, "uploadMode": mode, "shouldIgnore": False} for p, mode in modes.items()
        ]
        self.reply({"files": files})

    def batch(self, kind, name):
        self.find(kind, name, write=True)
        objects = json.loads(self.body)["objects"]
        for item in objects:
            if item["oid"] not in self.server.large_files:
                item["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{item['oid']}"}}
        self.reply({"objects": objects})

    def put_large_file(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            raise Refusal(400)
        self.server.large_files[oid] = self.body
        self.reply({})

    def commit(self, kind, name):
        found = self.find(kind, name, write=True)
        found.earlier[found.sha] = dict(found.files)
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                found.files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                found.files[value["path"]] = self.server.large_files[value["oid"]]
            elif line["key"] == "deletedFile":
                del found.files[value["path"]]
        found.commits += 1
        url = f"{self.server.url}/{'spaces/' * (kind == 'space')}{name}/commit/{found.sha}"
        self.reply({"commitOid": found.sha, "commitUrl": url})

    def settings(self, kind, name):
        self.find(kind, name, write=True).private = json.loads(self.body)["visibility"] != "public"
        self.reply({})

    def hardware(self, kind, name):
        self.check_plan(flavor := json.loads(self.body)["flavor"])
        self.find(kind, name, write=True).hardware = flavor
        self.reply({"stage": "BUILDING", "hardware": {"current": None, "requested": flavor}})

    def values(self, kind, name, which):
        values = getattr(self.find(kind, name, write=True), which)
        asked = json.loads(self.body or "{}")
        if self.command == "POST":
            values[asked["key"]] = asked["value"]
        elif self.command == "DELETE":
            del values[asked["key"]]
        self.reply({k: {"value": v} if which == "variables" else {} for k, v in values.items()})


ROUTES = {
    "POST /api/repos/create": Handler.create,
    "POST /api/validate-yaml": Handler.validate,
    "POST /oauth/token": Handler.renew_login,
    rf"GET {_API}(?:/revision/(?P<revision>.+))?": Handler.info,
    rf"GET {_API}/tree/(?P<revision>[^/]+)(?P<folder>/.+)?": Handler.tree,
    rf"POST {_API}/paths-info/(?P<revision>.+)": Handler.tree,
    rf"GET {_API}/auth-check/write": Handler.may_write,
    rf"POST {_API}/preupload/main": Handler.preupload,
    rf"POST {_API}/commit/main": Handler.commit,
    rf"PUT {_API}/settings": Handler.settings,
    rf"POST {_API}/hardware": Handler.hardware,
    rf"\w+ {_API}/(?P<which>variables|secrets)": Handler.values,
    rf"POST {_WEB}\.git/info/lfs/objects/batch": Handler.batch,
    r"PUT /lfs/(?P<oid>\w+)": Handler.put_large_file,
    rf"(?:GET|HEAD) {_WEB}/resolve/(?P<revision>[^/]+)/(?P<path>.+)": Handler.resolve,
}


class Hub(ThreadingHTTPServer):
    handler, routes = Handler, ROUTES

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # by (kind, name)
        self.large_files = {}
        self.faults = {}  # a pattern for "METHOD path", and the status to answer it with, or CUT
        self.cut_downloads = set()  # these files end half way
        self.garbled = set()  # these are sent with the right size and the wrong bytes
        self.requests = []
        self.tokens = set()  # all that it was ever sent
        self.paid = True
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def environment(self, home, token=WRITER):
        return {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN": token,
            "HF_HUB_DISABLE_XET": "1",  # it takes uploads through LFS only
        }
