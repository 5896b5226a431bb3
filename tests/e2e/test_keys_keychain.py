"""The master key in a real GNOME Keyring."""

import signal
import sys
from collections.abc import Iterator

import pytest

from support import Sandbox, made_up_key
from support.keychain import Keychain
from support.keys import decrypt, question, routes, store, vault
from support.mcp_client import Connection

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The Secret Service is Linux's.")
KEY = made_up_key("openai")


@pytest.fixture
def keychain(sandbox: Sandbox) -> Iterator[Keychain]:
    keychain = Keychain(sandbox)
    keychain.start()
    yield keychain
    keychain.close()


def strip_environment(sandbox: Sandbox) -> None:
    """As a host does: no session bus, and a PATH without secret-tool."""
    del sandbox.env["DBUS_SESSION_BUS_ADDRESS"]
    sandbox.env["PATH"] = str(sandbox.cwd)


def test_a_server_with_a_bare_environment_asks_the_keychain_once(
    sandbox: Sandbox, keychain: Keychain
) -> None:
    store(sandbox, "openai")
    assert decrypt(sandbox, "OPENAI_API_KEY", keychain.tool("lookup")) == KEY
    assert not list(sandbox.state.glob("master-*"))
    strip_environment(sandbox)

    server = Connection(sandbox)

    assert routes(server.call("panel", question("gpt"))) == ["openai"]
    keychain.stop()
    assert routes(server.call("panel", question("gpt"))) == ["openai"]


@pytest.mark.parametrize(
    ("mishap", "words"), [("lock", "is locked"), ("stop", "out of reach"), ("clear", "no longer")]
)
def test_a_mishap_is_reported_and_the_key_is_not_replaced(
    sandbox: Sandbox, keychain: Keychain, mishap: str, words: str
) -> None:
    store(sandbox, "openai")
    sandbox.use("xai", "openrouter")
    before = vault(sandbox)
    {"lock": keychain.lock, "stop": keychain.stop, "clear": lambda: keychain.tool("clear")}[
        mishap
    ]()

    assert words in sandbox.run("keys").stderr
    assert words in sandbox.run("doctor").stdout
    assert words in sandbox.run("keys", "set", "zai", stdin=KEY).stderr
    assert words in sandbox.call_error("panel", question("gpt"))["message"]
    assert routes(sandbox.call("panel", question("grok"))) == ["xai"]
    assert vault(sandbox) == before
    assert not list(sandbox.state.glob("master-*"))
    assert "prompt" not in keychain.log().lower()


def test_a_new_address_is_learnt_at_a_terminal(sandbox: Sandbox, keychain: Keychain) -> None:
    store(sandbox, "openai")
    keychain.stop()
    keychain.new_bus()
    keychain.start()

    assert sandbox.run("keys").returncode == 0

    strip_environment(sandbox)
    assert routes(sandbox.call("panel", question("gpt"))) == ["openai"]


def test_the_master_key_moves_both_ways(sandbox: Sandbox, keychain: Keychain) -> None:
    store(sandbox, "openai")

    assert "in a file" in sandbox.run("keys", "master", "file").stdout
    assert decrypt(sandbox, "OPENAI_API_KEY") == KEY
    assert keychain.tool("lookup") == ""

    assert "in the system keychain" in sandbox.run("keys", "master", "keychain").stdout
    assert decrypt(sandbox, "OPENAI_API_KEY", keychain.tool("lookup")) == KEY
    assert not list(sandbox.state.glob("master-*"))


def test_a_locked_keychain_is_not_passed_over_for_a_file(
    sandbox: Sandbox, keychain: Keychain
) -> None:
    keychain.lock()

    assert "`consult keys master file`" in sandbox.run("keys", "set", "openai", stdin=KEY).stderr
    assert "prompt" in keychain.log().lower()  # storing may ask, and the log shows it

    assert sandbox.run("keys", "master", "file").returncode == 0
    store(sandbox, "openai")
    assert decrypt(sandbox, "OPENAI_API_KEY") == KEY


def test_a_bus_with_no_keychain_means_a_file(sandbox: Sandbox, keychain: Keychain) -> None:
    keychain.stop()

    store(sandbox, "openai")

    assert decrypt(sandbox, "OPENAI_API_KEY") == KEY
    assert "No system keychain" in sandbox.run("keys", "master", "keychain").stderr


@pytest.mark.full
def test_a_keychain_that_hangs_is_given_up_on(sandbox: Sandbox, keychain: Keychain) -> None:
    store(sandbox, "openai")
    keychain.signal(signal.SIGSTOP)

    assert "did not answer" in sandbox.call_error("panel", question("gpt"))["message"]
