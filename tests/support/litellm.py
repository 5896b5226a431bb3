"""A real LiteLLM proxy, in a rig. The first use installs 600 MB into .cache/litellm."""

import fcntl
import json
import socket
import subprocess
import sys
import tempfile

from .exchange import Json, made_up_key
from .real_model import download_settings
from .rig import Rig
from .sandbox import ROOT

FOLDER = ROOT / ".cache/litellm"
PINS = ROOT / "tests/requirements-litellm.txt"
PORT = 4000  # free, since a rig has a network of its own
URL = f"http://127.0.0.1:{PORT}"
KEY = made_up_key("litellm")


def install_litellm() -> None:
    """Call this outside a rig, where there is a network."""
    receipt, version = FOLDER / "installed", f"{FOLDER}\n{PINS.read_text()}"
    with PINS.open() as lock, tempfile.TemporaryDirectory() as home:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if receipt.exists() and receipt.read_text() == version:
            return
        env = download_settings() | {"HOME": home}
        subprocess.run([sys.executable, "-Im", "venv", "--clear", FOLDER], env=env, check=True)
        subprocess.run([FOLDER / "bin/pip", "install", "-qr", PINS], env=env, check=True)
        receipt.write_text(version)


def start_litellm(rig: Rig, models: dict[str, Json]) -> None:
    """Serve `models`, which gives each name its litellm_params, until the rig is closed."""
    settings = {
        "model_list": [{"model_name": n, "litellm_params": each} for n, each in models.items()],
        "general_settings": {"master_key": KEY},
        "litellm_settings": {"telemetry": False},
        "router_settings": {"num_retries": 0, "disable_cooldowns": True},
    }
    path = rig.home / "litellm.yaml"
    path.write_text(json.dumps(settings))
    flags = ["--config", str(path), "--host", "127.0.0.1", "--port", str(PORT)]
    env = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MODE": "PRODUCTION"}
    proxy = rig.launch([str(FOLDER / "bin/litellm"), *flags], env, stdout=subprocess.DEVNULL)
    # It may take longer than wait_until() allows; the test's own time limit holds.
    while not _is_listening():
        try:
            proxy.wait(0.2)
        except subprocess.TimeoutExpired:
            continue
        raise AssertionError(f"LiteLLM did not start:\n{proxy.log.read_text()}")


def _is_listening() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", PORT)) == 0
