"""The examples of a web service, with many requests at once."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

TOY = Path("build/toy_ocr")
LINES_IN = {
    "java": lambda body: body.split("\n"),
    "csharp": lambda body: [line["Text"] for line in json.loads(body)],
}


@pytest.mark.parametrize("language", LINES_IN)
def test_each_request_gets_its_own_answer(language):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def post(body):
        with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
            connection.request("POST", "/", body)
            response = connection.getresponse()
            return response.status, response.read().decode()

    runner = json.loads(Path("build/tests/examples.json").read_text())[language]
    command = [
        *runner.replace("NAME", "OcrService").split(";"),
        TOY / "det",
        TOY / "rec",
        str(port),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            assert service.stdout.readline() == "Listening\n"
            with ThreadPoolExecutor(12) as clients:
                answers = list(clients.map(post, [(TOY / "page.bmp").read_bytes(), b"text"] * 24))
        finally:
            service.kill()
    for status, body in answers[::2]:
        assert (status, LINES_IN[language](body)) == (200, ["红g b", "gb"])
    for status, body in answers[1::2]:
        assert status == 400 and "image" in body
