"""Short ways to store keys and to look at the file that holds them."""

import base64
import json

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from .exchange import Json, made_up_key
from .sandbox import Sandbox, provider_urls


def store(sandbox: Sandbox, *providers: str) -> None:
    """Point built-in providers at the mock, and store their keys."""
    sandbox.env |= provider_urls(sandbox.mock.url, providers)
    for name in providers:
        done = sandbox.run("keys", "set", name, stdin=made_up_key(name))
        assert done.returncode == 0, done.stderr


def vault(sandbox: Sandbox) -> Json:
    return dict(json.loads((sandbox.state / "keys.json").read_text()))


def decrypt(sandbox: Sandbox, variable: str, master: str | None = None) -> str:
    """Open an entry as docs/keys.md says to, by default with the master key in its file."""
    saved = vault(sandbox)
    master = master or (sandbox.state / f"master-{saved['master_key']['id']}.key").read_text()
    sealed, key = base64.b64decode(saved["keys"][variable]), base64.b64decode(master)
    assert len(key) == 32
    return AESGCM(key).decrypt(sealed[:12], sealed[12:], variable.encode()).decode()


def question(*models: str) -> Json:
    return {"prompt": "Polars or DuckDB?", "models": list(models)}


def routes(result: Json) -> list[str]:
    """The provider of each panellist that answered."""
    return [e["model_id"].split("/")[0] for e in result["manifest"] if e["status"] == "OK"]
