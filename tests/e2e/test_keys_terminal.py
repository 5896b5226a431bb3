"""Typing a key, and what `install` offers, on a pseudo-terminal."""

import signal

import pytest

from support import Sandbox, made_up_key
from support.keys import decrypt
from test_cli_terminal import Terminal

KEY = made_up_key("openai")


def test_a_typed_key_is_not_echoed(sandbox: Sandbox) -> None:
    terminal = Terminal(sandbox, "keys", "set", "openai")
    terminal.wait_for_prompt("(not shown): ")

    terminal.type(f"{KEY}\r".encode())

    terminal.wait_for("Stored OPENAI_API_KEY")
    assert terminal.echoes()
    assert terminal.finish() == 0
    assert KEY[:10] not in terminal.raw
    assert decrypt(sandbox, "OPENAI_API_KEY") == KEY


def test_ctrl_c_brings_the_echo_back(sandbox: Sandbox) -> None:
    terminal = Terminal(sandbox, "keys", "set", "openai")
    terminal.wait_for_prompt("(not shown): ")
    assert not terminal.echoes()

    terminal.type(b"sk-half\x03")

    terminal.process.wait()
    assert terminal.echoes()
    assert terminal.finish() == -signal.SIGINT
    assert not (sandbox.state / "keys.json").exists()


@pytest.mark.parametrize(("typed", "stores"), [(b"\r", True), (b"n\r", False), (b"\x04", False)])
def test_install_offers_to_store_the_shells_keys(
    sandbox: Sandbox, typed: bytes, stores: bool
) -> None:
    sandbox.use("openai", "xai")
    terminal = Terminal(sandbox, "install", columns=400)
    terminal.wait_for_prompt("[Y/n] ")

    terminal.type(typed)

    assert terminal.finish() == 0
    assert "Store OPENAI_API_KEY, XAI_API_KEY now" in terminal.text
    assert KEY[:10] not in terminal.raw
    assert (sandbox.state / "keys.json").exists() == stores
    if stores:
        assert decrypt(sandbox, "XAI_API_KEY") == made_up_key("xai")
        again = Terminal(sandbox, "install", columns=400)
        assert again.finish() == 0
        assert "API_KEY" not in again.raw


@pytest.mark.parametrize("flag", ["--json", "--dry-run"])
def test_install_asks_nothing_of_a_script_or_a_dry_run(sandbox: Sandbox, flag: str) -> None:
    sandbox.use("openai")
    terminal = Terminal(sandbox, "install", flag)

    assert terminal.finish() == 0
    assert "encrypted?" not in terminal.raw
    assert not (sandbox.state / "keys.json").exists()


def test_install_offers_the_providers_page_when_nobody_can_be_asked(sandbox: Sandbox) -> None:
    terminal = Terminal(sandbox, "install", columns=400)
    terminal.wait_for_prompt("[Y/n] ")

    terminal.type(b"y\r")

    terminal.wait_for(r"http://127\.0\.0\.1:\d+/\S*providers")
    terminal.type(b"\x03")
    terminal.finish()
