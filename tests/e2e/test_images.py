"""Images as attachments. Those in tests/data/images were written by Pillow, at 300 by 20."""

import base64
import json
import random
import struct
import threading
import zlib

import pytest

from support import ROOT, Failure, MockProvider, Reply, Sandbox, answer, wait_until
from support.mcp_client import Connection
from support.ollama import LocalModel
from support.runs import QUESTION, entry, every_wire, only_run, question, stored_answer
from support.stand_in import StandIn

SAMPLES = ROOT / "tests/data/images"
TYPES = {"png": "image/png", "jpg": "image/jpeg", "gif": "image/gif", "webp": "image/webp"}
READABLE = sorted(path for path in SAMPLES.iterdir() if path.stem != "other")
LEFT_OUT = "it was left out"


def png(width: int, height: int, note: bytes = b"") -> bytes:
    """A black PNG, with `note` in a chunk that decoders pass over."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        check = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", check)

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes((width + 1) * height)))
    return (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"noTe", b"\0" + note) + pixels + chunk(b"IEND", b"")
    )


def attach(sandbox: Sandbox, data: bytes, name: str = "chart.png") -> list[str]:
    (sandbox.cwd / name).write_bytes(data)
    return [name]


@every_wire
def test_every_format_arrives_whole_and_ahead_of_the_text(
    sandbox: Sandbox, mock: MockProvider, wire: str
) -> None:
    sandbox.add_models("ada", wire=wire)
    names = [attach(sandbox, p.read_bytes(), f"{n}.txt")[0] for n, p in enumerate(READABLE)]
    notes = attach(sandbox, b"Long enough to be cached. " * 200, "notes.png")

    result = sandbox.call("panel", question("ada", attachments=notes + names))

    (request,) = mock.requests
    assert request.images == [(TYPES[p.suffix[1:]], p.read_bytes()) for p in READABLE]
    turn = request.body.get("contents") or request.body.get("input") or request.body["messages"]
    blocks = turn[-1].get("parts") or turn[-1]["content"]
    assert ["text" in block for block in blocks[:8]] == [False] * 7 + [True]
    assert '<attachment name="1.txt">\nThis is image 2 ' in request.prompt
    assert "Long enough" in request.prompt
    assert [(a["width"], a["height"]) for a in result["attachments"][1:]] == [(300, 20)] * 7
    assert "image_data" not in json.dumps(result)
    assert "images_left_out" not in result


@pytest.mark.parametrize(
    ("data", "said"),
    [
        *(
            ((SAMPLES / f"other.{kind.lower()}").read_bytes(), f"an image in the {kind} format")
            for kind in ("BMP", "TIFF", "AVIF")
        ),
        (png(9, 9)[:20], "a PNG image with a damaged header"),
        (png(0, 9), "a PNG image with a damaged header"),
        (png(9, 9).replace(b"\r\n", b"\n"), "a PNG image with a damaged header"),
        ((SAMPLES / "with-thumbnail.jpg").read_bytes()[:300], "a JPEG image with a damaged"),
        ((SAMPLES / "lossy.webp").read_bytes()[:22], "a WebP image with a damaged header"),
        (b"GIF89a\x01", "a GIF image with a damaged header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_or_a_damaged_header_is_refused_by_name(
    sandbox: Sandbox, mock: MockProvider, data: bytes, said: str
) -> None:
    sandbox.add_models("ada")

    error = sandbox.call_error("panel", question("ada", attachments=attach(sandbox, data)))

    assert f"chart.png is {said}" in error["message"]
    assert not mock.requests


def test_text_that_begins_as_an_image_does_is_text(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")

    sandbox.call("panel", question("ada", attachments=attach(sandbox, b"BMW or Audi?\n")))

    assert "BMW or Audi?" in mock.requests[0].prompt


def test_the_size_limit_and_the_roots_hold_for_images(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    outside = sandbox.home / "outside.png"
    outside.write_bytes(png(9, 9))
    server = Connection(sandbox)

    for names in ([str(outside)], attach(sandbox, png(9, 9, bytes(5 << 20)))):
        error = server.call("panel", question("ada", attachments=names))["error"]
        assert (error["code"], names[0] in error["message"]) == ("invalid_input", True)

    server.close()
    assert not mock.requests


def test_whoever_cannot_see_is_told_and_named(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada", "judge")
    sandbox.add_models("bob", vision=False)
    args = question("ada", "bob", synthesiser="judge", attachments=attach(sandbox, png(9, 9)))

    result = sandbox.call("consult", args)

    seen = {r.model: (len(r.images), LEFT_OUT in r.prompt) for r in mock.requests}
    assert seen == {"ada": (1, False), "bob": (0, True), "judge": (1, False)}
    assert "takes no images" in entry(result, "bob")["images_left_out"]
    assert list(result["images_left_out"]) == ["bob"]
    assert "Answered without seeing the images: bob." in result["synthesis"]
    assert "Images left out for bob" in sandbox.run("show", result["run_id"]).stderr


def test_a_synthesiser_that_cannot_see_is_named(sandbox: Sandbox) -> None:
    sandbox.add_models("ada", "bob")
    sandbox.add_models("judge", vision=False)
    args = question("ada", "bob", synthesiser="judge", attachments=attach(sandbox, png(9, 9)))

    assert list(sandbox.call("consult", args)["images_left_out"]) == ["judge"]


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "messages[1]: unknown variant `image_url`, expected `text`"),
        (400, "ada is not a multimodal model"),
        (404, "No endpoints found that support image input"),
        (413, "Request exceeds the maximum size"),
        (500, "image input is not supported - you may need to provide the mmproj"),
    ],
)
def test_a_model_that_rejects_images_is_asked_again_without(
    sandbox: Sandbox, mock: MockProvider, status: int, words: str
) -> None:
    sandbox.add_models("ada")
    rejection = Reply(status=status, raw=json.dumps({"error": {"message": words}}).encode())
    busy = Failure("overloaded", retry_after=0)
    mock.script("ada", busy, busy, rejection, answer())

    result = sandbox.call("panel", question("ada", attachments=attach(sandbox, png(9, 9))))

    assert [len(request.images) for request in mock.requests] == [1, 1, 1, 0]
    assert LEFT_OUT in mock.requests[-1].prompt
    assert words in entry(result, "ada")["images_left_out"]


def test_ollama_is_asked_which_models_see(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.use("ollama")
    mock.ollama.add("reader")
    mock.ollama.add("viewer", LocalModel(capabilities=("completion", "vision")))
    args = question("ollama/reader", "ollama/viewer", attachments=attach(sandbox, png(9, 9)))

    result = sandbox.call("panel", args)

    assert {r.model: len(r.images) for r in mock.requests} == {"reader": 0, "viewer": 1}
    assert list(result["images_left_out"]) == ["reader"]


def test_a_refreshed_list_says_who_sees(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.use("openrouter")
    pricing = {"prompt": "0.000001", "completion": "0.000002"}
    rows = [
        {"id": name, "pricing": pricing, "architecture": {"input_modalities": inputs}}
        for name, inputs in (("lab/reader", ["text"]), ("lab/viewer", ["text", "image"]))
    ]
    (sandbox.cwd / "list.json").write_text(json.dumps({"data": rows}))
    assert sandbox.run("models", "refresh", "--from", "list.json").returncode == 0
    models = (f"openrouter/{row['id']}" for row in rows)

    sandbox.call("panel", question(*models, attachments=attach(sandbox, png(9, 9))))

    assert {r.model: len(r.images) for r in mock.requests} == {"lab/reader": 0, "lab/viewer": 1}


def test_an_image_costs_by_its_pixels_and_not_its_bytes(sandbox: Sandbox) -> None:
    sandbox.add_models("ada")

    def tokens(data: bytes) -> tuple[int, int]:
        args = question("ada", attachments=attach(sandbox, data))
        estimate = sandbox.call("panel", args | {"dry_run": True})["estimated_usd"]
        sandbox.call("panel", args)
        reserved = sandbox.query("SELECT reserved FROM charges")[-1]["reserved"]
        return round(estimate * 1e6), round(reserved / 1e3)

    small, heavy = tokens(png(9, 9)), tokens(png(9, 9, random.Random(1).randbytes(4 << 20)))
    wide = tokens(png(1920, 1080))

    assert heavy == small
    assert (wide[0] - small[0], wide[1] - small[1]) == (72 * 41 - 1200, 4 * (72 * 41 - 1200))


def test_images_take_room_from_text_but_not_from_the_question(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("roomy", context_window=6000)
    sandbox.add_models("cramped", context_window=3000)
    names = attach(sandbox, png(1920, 1080)) + attach(sandbox, b"words " * 900, "notes.txt")

    result = sandbox.call("panel", question("roomy", "cramped", attachments=names))

    assert {r.model: len(r.images) for r in mock.requests} == {"roomy": 1, "cramped": 0}
    assert all(QUESTION in request.prompt for request in mock.requests)
    assert [part["label"] for part in entry(result, "roomy")["trimmed"]] == ["notes.txt"]
    assert "3000 tokens has no room" in entry(result, "cramped")["images_left_out"]


def test_an_image_is_stored_once_untouched_and_given_back(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("ada", "bob")
    key = sandbox.env["LAB_CHAT_KEY"] = mock.keys["lab-chat"] = "Key0made0up0in0Base64abc"
    data = png(9, 9, base64.b64decode(key))
    encoded = base64.b64encode(data).decode()
    assert key in encoded
    server = Connection(sandbox)

    names = attach(sandbox, data, "chart")
    result = server.call("consult", question("ada", "bob", synthesiser="bob", attachments=names))

    assert [request.images for request in mock.requests] == [[("image/png", data)]] * 3
    tables = [sandbox.query(f"SELECT * FROM {name}") for name in ("inputs", "outcomes", "calls")]
    assert json.dumps(tables).count(encoded) == 1
    uri = result["attachments"][0]["resource_uri"]
    contents = server.result("resources/read", {"uri": uri})["contents"]
    assert contents == [{"uri": uri, "mimeType": "image/png", "blob": encoded}]
    server.close()
    assert sandbox.run("export", result["run_id"], "out").returncode == 0
    assert (sandbox.cwd / "out/attachments/1-chart.png").read_bytes() == data


def test_a_resume_has_the_image_and_knows_who_missed_it(
    sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.add_models("slow")
    sandbox.add_models("bob", vision=False)
    release = threading.Event()
    mock.script("slow", answer(pause=release))
    process = sandbox.start(
        "panel", question("slow", "bob", attachments=attach(sandbox, png(9, 9)))
    )
    wait_until(lambda: len(mock.requests) == 2)
    run_id = only_run(sandbox)["run_id"]
    wait_until(lambda: stored_answer(sandbox, run_id, "bob"))
    process.kill()
    process.wait()
    release.set()
    (sandbox.cwd / "chart.png").unlink()

    result = sandbox.call("resume_run", {"run_id": run_id})

    assert [request.images for request in mock.calls("slow")] == [[("image/png", png(9, 9))]] * 2
    assert (len(mock.calls("bob")), list(result["images_left_out"])) == (1, ["bob"])


def test_a_follow_up_keeps_the_image_in_its_own_turn(sandbox: Sandbox, mock: MockProvider) -> None:
    sandbox.add_models("ada")
    args = {"agent": "ada", "question": QUESTION}
    first = sandbox.call("ask_agent", args | {"attachments": attach(sandbox, png(9, 9))})

    sandbox.call("ask_agent", args | {"session_id": first["session_id"]})

    turns = mock.requests[-1].body["messages"][1:]
    assert ["image_url" in json.dumps(turn) for turn in turns] == [True, False, False]


def test_an_agent_cli_is_told_and_named(sandbox: Sandbox) -> None:
    cli = StandIn(sandbox, "claude")

    result = cli.ask(attachments=attach(sandbox, png(9, 9)))

    assert LEFT_OUT in cli.noted("calls")[0]["prompt"]
    assert "agent CLI" in result["images_left_out"][result["slug"]]
