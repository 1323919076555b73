"""The loopback Hub with its weights in Xet storage, for the real `hf_xet` client to download."""

import hashlib
import re
import time

from tests.hub.server import ROUTES, Handler, Hub, Refusal, is_large

CHUNK = 60_000


def xet_hash(data):
    """Xet's own is a Merkle hash. All that matters here is that it is not the SHA-256."""
    return hashlib.blake2s(data).hexdigest()


def xorb(data):
    """Chunks, each after a header: version, stored size, compression (none) and true size."""
    chunks = [data[i : i + CHUNK] for i in range(0, len(data), CHUNK)]
    return [(b"\0" + len(chunk).to_bytes(3, "little")) * 2 + chunk for chunk in chunks]


class XetHandler(Handler):
    def listing(self, path, data):
        return super().listing(path, data) | ({"xetHash": xet_hash(data)} if is_large(path) else {})

    def file_headers(self, kind, name, path, data):
        route = f"{self.server.url}/api/{kind or 'model'}s/{name}/xet-read-token/main"
        xet = {"X-Xet-Hash": xet_hash(data), "X-Xet-Refresh-Route": route}
        return super().file_headers(kind, name, path, data) | (xet if is_large(path) else {})

    def read_token(self):
        headers = {"Cas-Url": self.server.url, "Access-Token": "hf_reader"}
        headers["Token-Expiration"] = int(time.time()) + 3600
        self.reply({}, **{f"X-Xet-{name}": value for name, value in headers.items()})

    def stored(self, name):
        files = (data for r in self.server.repositories.values() for data in r.files.values())
        return next(data for data in files if xet_hash(data) == name)

    def reconstruction(self, name):
        data = self.stored(name)
        if int(re.search(r"\d+", self.headers.get("Range", "0"))[0]) >= len(data):
            raise Refusal(416)
        chunks = xorb(data)
        whole = {"start": 0, "end": len(chunks)}
        place = {"range": whole, "url": f"{self.server.url}/xorbs/{name}"}
        place["url_range"] = {"start": 0, "end": sum(map(len, chunks)) - 1}
        terms = [{"hash": name, "unpacked_length": len(data), "range": whole}]
        self.reply({"offset_into_first_range": 0, "terms": terms, "fetch_info": {name: [place]}})

    def chunks(self, name):
        self.reply(b"".join(xorb(self.stored(name))), 206)


class XetHub(Hub):
    handler = XetHandler
    routes = ROUTES | {
        r"GET /api/.+/xet-read-token/.+": XetHandler.read_token,
        r"GET /v1/reconstructions/(?P<name>\w+)": XetHandler.reconstruction,
        r"GET /xorbs/(?P<name>\w+)": XetHandler.chunks,
    }
