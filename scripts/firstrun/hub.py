"""Lists and downloads the files of a Hugging Face repository."""

from __future__ import annotations

import hashlib
import json
import os
import re
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import Any

from firstrun.report import FirstRunError

CHUNK_BYTES = 1 << 20
LISTING_LIMIT_BYTES = 16 << 20
LISTING_TIMEOUT_SECONDS = 20
SILENCE_TIMEOUT_SECONDS = 120
ATTEMPTS_WITHOUT_PROGRESS = 3
RETRY_PAUSE_SECONDS = 0.5

# The hub's names become local paths and URLs, so anything but a plain file name is passed over.
PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)

OnProgress = Callable[[int], None]


@dataclass(frozen=True)
class HubFile:
    name: str
    url: str
    size: int
    # The hub lists the first for large files and the second for small. A mirror may list neither.
    sha256: str | None
    git_id: str | None


def endpoint() -> str:
    url = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    if not url.startswith(("https://", "http://")):
        raise FirstRunError(f"HF_ENDPOINT is {url!r}. Give a URL that starts with https://.")
    return url


def list_files(repo: str) -> list[HubFile]:
    """The files at the top of the repository's main branch."""
    base = endpoint()
    url = f"{base}/api/models/{repo}/tree/main"
    try:
        with urllib.request.urlopen(url, timeout=LISTING_TIMEOUT_SECONDS) as reply:
            entries = json.loads(reply.read(LISTING_LIMIT_BYTES))
        return [
            _hub_file(f"{base}/{repo}/resolve/main", entry)
            for entry in entries
            if entry["type"] == "file" and PLAIN_NAME.fullmatch(entry["path"])
        ]
    except (OSError, HTTPException) as error:
        raise FirstRunError(_explain(url, error)) from error
    except (ValueError, LookupError, TypeError) as error:
        raise FirstRunError(
            f"{url} did not give a list of files. Check HF_ENDPOINT and your proxy."
        ) from error


def download(file: HubFile, folder: Path, on_progress: OnProgress) -> None:
    """Fetch `file` into `folder`, where it takes its own name only once it is whole and checked.

    An unfinished transfer stays as NAME.part, and the next call carries on from its end.
    """
    target = folder / file.name
    part = folder / f"{file.name}.part"
    if target.exists():
        # Checked again like any other bytes, since the repository may have changed.
        target.replace(part)
    resumed = part.exists()
    _complete(file, part, on_progress)
    if _is_intact(file, part):
        part.replace(target)
        return
    part.unlink()
    if not resumed:
        raise FirstRunError(
            f"{file.url} does not match the size and hash that the hub lists, so it was deleted. "
            "Try again, or set HF_ENDPOINT to another mirror."
        )
    download(file, folder, on_progress)


def _hub_file(base: str, entry: dict[str, Any]) -> HubFile:
    large = entry.get("lfs")
    return HubFile(
        name=entry["path"],
        url=f"{base}/{entry['path']}",
        size=int(entry["size"]),
        sha256=large["oid"] if large else None,
        git_id=None if large else entry.get("oid"),
    )


def _complete(file: HubFile, part: Path, on_progress: OnProgress) -> None:
    """Grow `part` to the file's size, for as long as attempts keep getting further."""
    part.touch()
    furthest = part.stat().st_size
    failures = 0
    while part.stat().st_size < file.size:
        try:
            _transfer(file, part, on_progress)
        except (OSError, HTTPException) as error:
            failures = 1 if part.stat().st_size > furthest else failures + 1
            furthest = max(furthest, part.stat().st_size)
            if _is_refusal(error) or failures >= ATTEMPTS_WITHOUT_PROGRESS:
                raise FirstRunError(_explain(file.url, error)) from error
            time.sleep(RETRY_PAUSE_SECONDS * failures)


def _transfer(file: HubFile, part: Path, on_progress: OnProgress) -> None:
    done = part.stat().st_size
    request = urllib.request.Request(file.url, headers={"Range": f"bytes={done}-"} if done else {})
    with urllib.request.urlopen(request, timeout=SILENCE_TIMEOUT_SECONDS) as reply:
        if reply.status != HTTPStatus.PARTIAL_CONTENT:
            done = 0  # The server ignored the range, and is sending everything.
        with part.open("ab" if done else "wb") as output:
            while done <= file.size and (chunk := reply.read1(CHUNK_BYTES)):
                done += output.write(chunk)
                on_progress(min(done, file.size))
    if done < file.size:
        raise ConnectionError(f"the transfer stopped after {done:,} of {file.size:,} bytes")


def _is_intact(file: HubFile, path: Path) -> bool:
    if path.stat().st_size != file.size:
        return False
    if file.sha256:
        digest = hashlib.sha256()
    elif file.git_id:
        digest = hashlib.sha1(b"blob %d\0" % file.size, usedforsecurity=False)
    else:
        return True
    with path.open("rb") as content:
        while chunk := content.read(CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest() == (file.sha256 or file.git_id)


def _is_refusal(error: Exception) -> bool:
    # The hub answers 401, not 404, for a repository that does not exist.
    return isinstance(error, urllib.error.HTTPError) and error.code in (401, 403, 404)


def _explain(url: str, error: Exception) -> str:
    if _is_refusal(error):
        return f"{url} is missing, gated or blocked ({error}). Check the name and HF_ENDPOINT."
    return (
        f"{url} could not be fetched ({getattr(error, 'reason', error)}). "
        "Check the network and try again: a download carries on where it stopped."
    )
