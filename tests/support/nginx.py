"""A real nginx that speaks HTTPS and HTTP/2 on loopback, in front of a mock."""

import contextlib
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import trustme

from .sandbox import ROOT, wait_until

NGINX = shutil.which("nginx", path=f"{ROOT}/.cache/nginx/usr/sbin:/opt/homebrew/bin:/usr/local/bin")

_SETTINGS = """
daemon off;
pid nginx.pid;
error_log stderr info;
events {{ worker_connections 512; }}
http {{
    log_format visits '$connection $server_protocol $status';
    access_log visits.log visits;
    client_body_temp_path tmp;
    proxy_temp_path tmp;
    fastcgi_temp_path tmp;
    scgi_temp_path tmp;
    uwsgi_temp_path tmp;
    server {{
        listen 127.0.0.1:{port} ssl http2;
        ssl_protocols TLSv1.2 TLSv1.3;
        ssl_certificate server.pem;
        ssl_certificate_key server.pem;
        {directives}
        location / {{
            proxy_pass {upstream};
            proxy_http_version 1.1;
            proxy_buffering off;
        }}
    }}
}}
"""


@dataclass(frozen=True)
class Visit:
    """One request, as nginx logged it."""

    connection: str
    protocol: str
    status: str


@dataclass(frozen=True)
class Nginx:
    url: str
    folder: Path

    def visits(self, count: int = 0) -> list[Visit]:
        """The log, once it has at least `count` requests."""
        log = self.folder / "visits.log"
        wait_until(lambda: log.read_text().count("\n") >= count, f"{count} requests in the log")
        return [Visit(*line.split()) for line in log.read_text().splitlines()]


def _unprivileged(folder: Path) -> dict[str, Any]:
    """Options for Popen with which root starts a program as nobody, who is given the folder."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@contextlib.contextmanager
def run_nginx(upstream: str, certificate: trustme.LeafCert, directives: str) -> Iterator[Nginx]:
    """Serve for the length of a block. `directives` go in the `server` section."""
    assert NGINX
    # nginx takes over this socket, as it would from an older self, so nobody can take the port.
    with (
        socket.create_server(("127.0.0.1", 0), backlog=128) as listener,
        tempfile.TemporaryDirectory(dir="/tmp") as name,
    ):
        folder, port = Path(name), listener.getsockname()[1]
        listener.setblocking(False)
        settings = _SETTINGS.format(port=port, upstream=upstream, directives=directives)
        (folder / "nginx.conf").write_text(settings)
        certificate.private_key_and_cert_chain_pem.write_to_path(str(folder / "server.pem"))
        # A copy, because the repository may be in a folder that only its owner can enter.
        command = [shutil.copy(NGINX, folder), "-p", name, "-c", "nginx.conf", "-e", "stderr"]
        env, fds = {"NGINX": f"{listener.fileno()};"}, [listener.fileno()]
        with subprocess.Popen(command, env=env, pass_fds=fds, **_unprivileged(folder)) as process:
            try:
                wait_until(lambda: process.poll() or (folder / "nginx.pid").exists(), "nginx")
                assert process.poll() is None, "nginx did not start."
                yield Nginx(f"https://127.0.0.1:{port}", folder)
            finally:
                process.terminate()
