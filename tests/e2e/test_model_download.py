"""How scripts/try gets a model from a hub into Ollama, and what it does when that goes wrong."""

import json
import random
import struct
from collections.abc import Iterator
from pathlib import Path

import pytest

from firstrun.modelfile import write_modelfile
from firstrun.models import DEFAULT, fetch, prepare
from firstrun.report import FirstRunError
from firstrun.server import serve
from support.hub import Hub
from support.real_model import CACHE, real_model

REPO, WEIGHTS = "maker/tiny", "tiny-Q4_K_M.gguf"
CONTENT = random.Random(0).randbytes(100_000)


@pytest.fixture
def hub(monkeypatch: pytest.MonkeyPatch) -> Iterator[Hub]:
    server = Hub()
    server.publish(REPO, WEIGHTS, CONTENT)
    monkeypatch.setenv("HF_ENDPOINT", server.url + "/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("firstrun.hub.RETRY_PAUSE_SECONDS", 0)
    yield server
    server.close()


def held(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_cut_transfer_carries_on_for_as_long_as_it_gains(
    hub: Hub, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    hub.cuts = [10_000] * 5

    fetch(REPO, tmp_path)

    assert held(tmp_path) == {WEIGHTS: CONTENT}
    assert [offset for _, offset in hub.transfers] == list(range(0, 60_000, 10_000))
    assert "100%" in capsys.readouterr().err


def test_an_unfinished_file_is_set_aside_and_the_next_run_finishes_it(
    hub: Hub, tmp_path: Path
) -> None:
    hub.cuts = [30_000, 0, 0]
    with pytest.raises(FirstRunError, match="stopped after 30,000 of 100,000 bytes"):
        fetch(REPO, tmp_path)
    assert held(tmp_path) == {f"{WEIGHTS}.part": CONTENT[:30_000]}

    fetch(REPO, tmp_path)

    assert held(tmp_path) == {WEIGHTS: CONTENT}
    assert hub.transfers[-1] == (WEIGHTS, 30_000)


def test_a_server_that_ignores_ranges_still_gives_a_whole_file(hub: Hub, tmp_path: Path) -> None:
    hub.cuts, hub.ignores_ranges = [30_000], True

    fetch(REPO, tmp_path)

    assert held(tmp_path) == {WEIGHTS: CONTENT}
    assert len(hub.transfers) == 2


@pytest.mark.parametrize("name", ["model.safetensors", "config.json"])
@pytest.mark.parametrize("served", [CONTENT[::-1], CONTENT + b"more"], ids=["hash", "size"])
def test_a_file_that_differs_from_its_listing_is_deleted(
    hub: Hub, tmp_path: Path, name: str, served: bytes
) -> None:
    hub.publish("maker/raw", "model.safetensors", CONTENT)
    hub.publish("maker/raw", name, CONTENT)
    hub.contents[name] = served

    with pytest.raises(FirstRunError, match=f"{name} does not match the size and hash"):
        fetch("maker/raw", tmp_path)

    assert held(tmp_path) == {}


@pytest.mark.parametrize("name", [WEIGHTS, f"{WEIGHTS}.part"])
def test_leftovers_of_an_older_version_are_replaced(hub: Hub, tmp_path: Path, name: str) -> None:
    (tmp_path / name).write_bytes(b"an older version")

    fetch(REPO, tmp_path)

    assert held(tmp_path) == {WEIGHTS: CONTENT}


def test_a_missing_repository_or_file_is_named(hub: Hub, tmp_path: Path) -> None:
    with pytest.raises(FirstRunError, match=r"maker/absent.*404"):
        fetch("maker/absent", tmp_path)

    del hub.contents[WEIGHTS]
    with pytest.raises(FirstRunError, match=f"{WEIGHTS}.*404"):
        fetch(REPO, tmp_path)
    assert WEIGHTS not in held(tmp_path)


def test_only_the_files_that_ollama_needs_are_fetched(hub: Hub, tmp_path: Path) -> None:
    for name in ("tiny-Q8_0.gguf", "mmproj-Q8_0.gguf", "model.safetensors"):
        hub.publish(REPO, name, b"x")
    for name in ("model.safetensors", "config.json", "README.md", "../escape.json"):
        hub.publish("maker/raw", name, b"x")

    fetch(f"{REPO}:q8_0", tmp_path)
    fetch("maker/raw", tmp_path)

    fetched = [name for name, _ in hub.transfers]
    assert fetched == ["tiny-Q8_0.gguf", "config.json", "model.safetensors"]
    with pytest.raises(FirstRunError, match=f"no Q2_K GGUF file.*{WEIGHTS}"):
        fetch(f"{REPO}:Q2_K", tmp_path)


def test_a_model_too_large_for_the_disk_is_refused_first(hub: Hub, tmp_path: Path) -> None:
    hub.listings[REPO][0]["size"] = 10**16

    with pytest.raises(FirstRunError, match="Make room"):
        fetch(REPO, tmp_path)

    assert not hub.transfers


def test_a_model_with_no_chat_template_is_refused(tmp_path: Path) -> None:
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"eos_token": "</s>"}))

    with pytest.raises(FirstRunError, match="instruction-tuned"):
        write_modelfile(tmp_path)


def with_chat_template(gguf: bytes, jinja: str) -> bytes:
    """Overwrite the template in place, padded so that nothing after it moves."""
    key = b"tokenizer.chat_template"
    length_at = gguf.index(key) + len(key) + 4
    (length,) = struct.unpack_from("<Q", gguf, length_at)
    start = length_at + 8
    return gguf[:start] + jinja.encode().ljust(length) + gguf[start + length :]


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("jinja", "prompt"),
    [
        pytest.param(
            "<|start_of_role|>{{ role }}<|end_of_role|>{{ text }}<|end_of_text|>",
            "<|start_of_role|>system<|end_of_role|>Be brief.<|end_of_text|>\n"
            "<|start_of_role|>user<|end_of_role|>Hello<|end_of_text|>\n"
            "<|start_of_role|>assistant<|end_of_role|>",
            id="granite",
        ),
        pytest.param(
            "<|im_start|>{{ role }}\n{{ text }}<|im_end|>",
            "<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\nHello<|im_end|>\n"
            "<|im_start|>assistant\n",
            id="chatml",
            marks=pytest.mark.full,
        ),
    ],
)
def test_the_default_model_is_imported_with_its_chat_format(
    tmp_path: Path, request: pytest.FixtureRequest, jinja: str, prompt: str
) -> None:
    """The small model's weights stand in for the default's, as a GGUF file under its name."""
    blobs = (real_model().home / "models/blobs").iterdir()
    weights = max(blobs, key=lambda path: path.stat().st_size).read_bytes()
    hub = request.getfixturevalue("hub")  # Not earlier: `real_model` may need the real hub.
    hub.publish(DEFAULT, "granite-4.0-micro-Q4_K_M.gguf", with_chat_template(weights, jinja))
    (tmp_path / "ollama").symlink_to(CACHE / "ollama")

    model = prepare(tmp_path, None)

    assert (model.choice, model.name) == (DEFAULT, "granite-4.0-micro")
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]
    with serve(model.program, model.home) as server:
        chat = {"model": model.name, "messages": messages, "_debug_render_only": True}
        assert server.call("/api/chat", chat)["_debug_info"]["rendered_template"] == prompt
