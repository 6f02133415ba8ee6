"""A local server that speaks as Hugging Face's hub does, and can misbehave.

Usage: python -m harness.hub COMMAND..., which runs it with an empty cache, and a hub that has the
tests' copies of the default OCR models.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, unquote, urlsplit

from harness.ocr_models import published

type Files = dict[str, bytes]

LEAST_LARGE_FILE = 10_000
ENTRIES_TO_A_LISTING = 2


class Hub(ThreadingHTTPServer):
    def __init__(self, models: dict[str, Files]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.models = models
        self.url = f"http://127.0.0.1:{self.server_port}"
        # The path and the headers of each.
        self.requests: list[tuple[str, dict[str, str]]] = []
        # Gives what is sent in the place of a large file's bytes, whose length has been promised.
        self.spoil: Callable[[bytes], bytes] = lambda body: body
        self.heeds_ranges = True
        # Where large files are sent on to.
        self.store = self.url
        self.commit: str | None = None

    def commit_of(self, name: str) -> str:
        return self.commit or hashlib.sha1(b"".join(self.models[name].values())).hexdigest()


def entry_of(path: str, data: bytes) -> dict[str, object]:
    blob = hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest()
    entry: dict[str, object] = {"type": "file", "path": path, "size": len(data), "oid": blob}
    if len(data) >= LEAST_LARGE_FILE:
        entry["lfs"] = {"oid": hashlib.sha256(data).hexdigest(), "size": len(data)}
    return entry


class Handler(BaseHTTPRequestHandler):
    server: Hub

    def log_message(self, *_: object) -> None:
        pass

    def answer(self, status: int, body: bytes = b"", length: int = 0, **headers: str) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(body)))
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def list_files(self, files: Files, path: str, start: int) -> None:
        end = start + ENTRIES_TO_A_LISTING
        entries = [entry_of(*file) for file in list(files.items())[start:end]]
        link = f'<{self.server.url}{path}?recursive=true&cursor={end}>; rel="next"'
        body = json.dumps([{"type": "directory", "path": "more"}, *entries]).encode()
        self.answer(200, body, Link=link if end < len(files) else "")

    def send_large(self, data: bytes) -> None:
        wanted = self.headers["Range"] if self.server.heeds_ranges else None
        start = int(wanted.removeprefix("bytes=").removesuffix("-")) if wanted else 0
        body = self.server.spoil(data[start:])
        part = f"bytes {start}-{len(data) - 1}/{len(data)}"
        self.answer(
            206 if wanted else 200, body, max(len(data) - start, len(body)), Content_Range=part
        )

    def do_GET(self) -> None:
        hub, url = self.server, urlsplit(self.path)
        hub.requests.append((url.path, dict(self.headers)))
        match unquote(url.path).split("/")[1:]:
            case ["api", "models", owner, model, "revision", "main"] if (
                f"{owner}/{model}" in hub.models
            ):
                self.answer(200, json.dumps({"sha": hub.commit_of(f"{owner}/{model}")}).encode())
            case ["api", "models", owner, model, "tree", _]:
                start = int(parse_qs(url.query).get("cursor", ["0"])[0])
                self.list_files(hub.models[f"{owner}/{model}"], url.path, start)
            case ["store", owner, model, *path]:
                self.send_large(hub.models[f"{owner}/{model}"]["/".join(path)])
            case [owner, model, "resolve", _, *path]:
                data = hub.models[f"{owner}/{model}"]["/".join(path)]
                if len(data) < LEAST_LARGE_FILE:
                    self.answer(200, data)
                else:
                    self.answer(
                        302, Location=f"{hub.store}/store/{owner}/{model}/{quote('/'.join(path))}"
                    )
            case _:
                self.answer(404)


@contextmanager
def serving(models: dict[str, Files]) -> Iterator[Hub]:
    with Hub(models) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()


def environment_for(hub: Hub, home: str) -> dict[str, str]:
    own = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    return own | {"HF_ENDPOINT": hub.url, "HF_HOME": home, "no_proxy": "127.0.0.1"}


def default_ocr_models() -> dict[str, Files]:
    return {
        f"PaddlePaddle/PP-OCRv6_{size}_{role}_onnx": {
            "README.md": b"A copy, for tests.\n",
            "inference.onnx": (published(size, role) / f"{role}.onnx").read_bytes(),
            "inference.yml": (published(size, role) / "inference.yml").read_bytes(),
        }
        for size in ("small", "tiny")
        for role in ("det", "rec")
    }


if __name__ == "__main__":
    with serving(default_ocr_models()) as server, tempfile.TemporaryDirectory() as cache:
        sys.exit(subprocess.run(sys.argv[1:], env=environment_for(server, cache)).returncode)
