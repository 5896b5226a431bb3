"""A real Ollama serving real weights, installed by the code behind scripts/try.

The first use downloads about 300 MB into .cache/try, where later test runs find it.
"""

import functools
import os
import subprocess
import sys
import tempfile
from contextlib import AbstractContextManager

from firstrun.models import FALLBACK, LocalModel, prepare
from firstrun.server import CONTEXT_TOKENS, Server, serve

from .sandbox import ROOT

CACHE = ROOT / ".cache/try"

_DOWNLOAD_SETTINGS = {
    "HF_ENDPOINT",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "PIP_CERT",
    "PIP_INDEX_URL",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
}
_PREPARE = """
import pathlib, sys
from firstrun.models import FALLBACK, prepare
prepare(pathlib.Path(sys.argv[1]), FALLBACK)
"""


def download_settings() -> dict[str, str]:
    """The part of this machine's environment that downloads need, and no more."""
    return {name: value for name, value in os.environ.items() if name.upper() in _DOWNLOAD_SETTINGS}


@functools.cache
def real_model() -> LocalModel:
    """The smallest model, ready to be served. Its panellist name is `ollama/` and its `name`."""
    # Downloads happen in a child, which has none of the user's keys or files.
    with tempfile.TemporaryDirectory() as home:
        env = download_settings() | {"HOME": home, "PYTHONPATH": str(ROOT / "scripts")}
        subprocess.run([sys.executable, "-B", "-c", _PREPARE, CACHE], env=env, check=True)
    return prepare(CACHE, FALLBACK)


def real_ollama(context_tokens: int = CONTEXT_TOKENS) -> AbstractContextManager[Server]:
    """Serve `real_model()` for the length of a block. Set OLLAMA_HOST to the server's `host`."""
    model = real_model()
    return serve(model.program, model.home, context_tokens)
