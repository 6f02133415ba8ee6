"""`skiff pull`, and `skiff ocr` with no flags, against a local hub."""

import random
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub
import pytest

from harness import pages
from harness.engine import skiff
from harness.hub import default_ocr_models, environment_for, serving

NAME = "owner/model"
FILES = {
    "inference.yml": b"Global: {}\n",
    "empty": b"",
    "onnx/a b#页.onnx": random.Random(0).randbytes(300_000),
    "README.md": b"Hello\n",
}


@pytest.fixture
def hub():
    with serving({NAME: dict(FILES), **default_ocr_models()}) as server:
        yield server


@pytest.fixture
def home(tmp_path):
    return tmp_path / "a/b/home"


@pytest.fixture
def run(hub, home):
    def run(*arguments, **variables):
        environment = environment_for(hub, str(home)) | variables
        command = [*skiff().command, *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)

    return run


def files_in(result):
    assert result.returncode == 0, result.stderr
    folder = Path(result.stdout.removesuffix("\n"))
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def downloads(hub):
    return [headers.get("Range") for path, headers in hub.requests if path.startswith("/store")]


def test_a_model_is_fetched_once_to_where_the_hubs_own_client_finds_it(run, hub, home):
    first = run("pull", NAME)
    assert files_in(first) == FILES
    assert f"fetching {NAME} (0.3 MB)" in first.stderr
    second = run("pull", NAME)
    assert (second.stdout, second.stderr, len(downloads(hub))) == (first.stdout, "", 1)
    found = huggingface_hub.snapshot_download(NAME, cache_dir=home / "hub", local_files_only=True)
    assert found == first.stdout.strip()


def test_files_can_be_chosen_and_the_rest_added(run):
    assert list(files_in(run("pull", NAME, "README.md"))) == ["README.md"]
    assert "not in the cache" in run("pull", NAME, HF_HUB_OFFLINE="1").stderr
    assert files_in(run("pull", NAME)) == FILES
    assert "has no file 'other'" in run("pull", NAME, "other").stderr


def test_a_new_commit_leaves_the_old_one_whole(run, hub):
    old = run("pull", NAME)
    hub.models[NAME]["README.md"] = b"New\n"
    assert files_in(run("pull", NAME))["README.md"] == b"New\n"
    assert files_in(old) == FILES


@pytest.mark.parametrize("heeds_ranges", [True, False])
def test_a_download_that_is_cut_off_is_resumed(run, hub, home, heeds_ranges):
    hub.heeds_ranges = heeds_ranges
    hub.spoil = lambda body: body[:100_000] if len(downloads(hub)) == 1 else b""
    assert run("pull", NAME).returncode == 1
    assert not list(home.rglob("snapshots/*"))
    assert "not in the cache" in run("pull", NAME, HF_HUB_OFFLINE="1").stderr
    hub.spoil = lambda body: body
    assert files_in(run("pull", NAME)) == FILES
    assert downloads(hub)[-1] == "bytes=100000-"


def test_a_process_that_is_killed_leaves_no_model(run, hub, home):
    asked, killed = threading.Event(), threading.Event()
    hub.spoil = lambda body: (asked.set(), killed.wait(30), b"")[-1]
    command = [*skiff().command, "pull", NAME]
    with subprocess.Popen(command, env=environment_for(hub, str(home))) as process:
        assert asked.wait(30)
        process.kill()
    killed.set()
    assert not list(home.rglob("snapshots/*"))
    hub.spoil = lambda body: body
    assert files_in(run("pull", NAME)) == FILES


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda body: b"?" + body[1:], "arrived damaged"), (lambda body: body + b"?", "sent more")],
)
def test_wrong_bytes_are_refused(run, hub, home, spoil, cause):
    hub.spoil = spoil
    assert cause in run("pull", NAME).stderr
    assert not list(home.rglob("snapshots/*"))
    hub.spoil = lambda body: body
    assert files_in(run("pull", NAME)) == FILES


def test_a_file_that_was_damaged_in_the_cache_is_mended(run):
    Path(run("pull", NAME).stdout.strip(), "README.md").write_text("Hallo\n")
    assert files_in(run("pull", NAME)) == FILES


def test_several_at_once_download_once(run, hub):
    hub.spoil = lambda body: (threading.Event().wait(0.3), body)[-1]
    with ThreadPoolExecutor(6) as pool:
        assert all(
            files_in(one) == FILES for one in pool.map(lambda _: run("pull", NAME), range(6))
        )
    assert len(downloads(hub)) == 1


@pytest.mark.parametrize(
    "path",
    [
        "../x",
        "../../../../../x",
        "a/../../x",
        "{}/x",
        "..\\x",
        "C:x",
        "a//x",
        "NUL.txt",
        "x\x1b[2J",
        "x.",
    ],
)
def test_no_name_from_the_server_leads_out_of_the_cache(run, hub, tmp_path, path):
    hub.models[NAME][path.format(tmp_path)] = b"data"
    result = run("pull", NAME)
    assert "not safe to write" in result.stderr and "\x1b" not in result.stderr
    assert not [file for file in tmp_path.rglob("*") if file.is_file()]


def test_nor_does_a_commit_or_a_name_from_the_user(run, hub, tmp_path):
    hub.commit = "../" * 13 + "x"
    assert "not that of a model hub" in run("pull", NAME).stderr
    assert "not a model's name" in run("pull", "../x").stderr
    assert "not a branch" in run("pull", NAME, "--revision", "../x").stderr
    assert not list(tmp_path.iterdir())


def test_the_token_goes_only_to_the_hub(run, hub):
    with serving(hub.models) as store:
        hub.store = store.url
        assert files_in(run("pull", NAME, HF_TOKEN="secret")) == FILES
    assert {headers["Authorization"] for _, headers in hub.requests} == {"Bearer secret"}
    assert [headers.get("Authorization") for _, headers in store.requests] == [None]


def test_a_wrong_name_is_explained(run):
    assert "answered 404; check its name" in run("pull", "owner/other").stderr


def test_ocr_fetches_its_models_once_and_says_so(run, hub, tmp_path):
    pages.draw(["Harbour 2048"]).image.save(page := tmp_path / "page.png")
    offline = run("ocr", page, HF_HUB_OFFLINE="1")
    assert offline.stderr.endswith("run: skiff pull ocr\n") and not hub.requests
    first = run("ocr", page)
    assert first.stdout == "Harbour 2048\n" and first.stderr.count("fetching PaddlePaddle/") == 3
    hub.requests.clear()
    second = run("ocr", page, "--lang", "pt-BR", "--det", "PaddlePaddle/PP-OCRv6_tiny_det_onnx")
    assert (second.stdout, second.stderr, hub.requests) == (first.stdout, "", [])


def test_japanese_has_no_draft(run):
    assert "v6_tiny_rec" in run("pull", "ocr").stdout
    assert "v6_tiny_rec" not in run("pull", "ocr", "--lang", "ja").stdout


def test_a_language_picks_its_recogniser(run, hub, tmp_path):
    pages.draw(["Harbour 2048"]).image.save(page := tmp_path / "page.png")
    assert run("ocr", page, "--lang", "ko").stderr.endswith("run: skiff pull ocr --lang ko\n")
    stand_in = hub.models.pop("PaddlePaddle/PP-OCRv6_small_rec_onnx")
    hub.models["PaddlePaddle/korean_PP-OCRv5_mobile_rec_onnx"] = stand_in
    assert run("pull", "ocr", "--lang", "ko").returncode == 0
    assert run("ocr", page, "--lang", "ko", HF_HUB_OFFLINE="1").stdout == "Harbour 2048\n"
    assert "no recogniser is known for 'xx'" in run("ocr", page, "--lang", "xx").stderr


def test_a_model_on_the_real_hub_loads(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    name, file = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"
    try:
        huggingface_hub.model_info(name)
    except Exception as error:
        pytest.skip(f"the hub's own client cannot reach it: {error}")
    folder = skiff().call("pull", name, file, "config.json").strip()
    assert "input_ids" in skiff().call("inspect", f"{folder}/{file}")
