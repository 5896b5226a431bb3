"""Packing the home folder that a tour leaves, and opening it again somewhere else."""

import contextlib
import hashlib
import io
import json
import re
import sqlite3
import tarfile
from pathlib import Path
from typing import Any

from tour import Tour

from support import ROOT, Sandbox
from support.embeddings import MockEmbeddings
from support.exchange import Json
from support.hosts import host_file
from support.mcp_client import Connection

RECORD = "record.json"


def migrations() -> dict[str, str]:
    files = sorted((ROOT / "data/migrations").iterdir())
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def resources(sandbox: Sandbox, uris: list[str]) -> dict[str, str]:
    server = Connection(sandbox)
    return {
        uri: server.result("resources/read", {"uri": uri})["contents"][0]["text"] for uri in uris
    }


def _places(sandbox: Sandbox, embeddings: MockEmbeddings) -> dict[str, str]:
    """What is different each time that a store is opened."""
    return {
        "root": str(sandbox.home.parent),
        "models": sandbox.mock.url,
        "embeddings": embeddings.base_url,
    }


def _questions(sandbox: Sandbox) -> list[tuple[str, Json]]:
    """The calls that between them read all that is in the store."""

    def column(sql: str) -> list[Any]:
        return [value for row in sandbox.query(sql) for value in row.values()]

    documents = column("SELECT id FROM documents")
    listings = ["list_conversations", "task_status", "rag_list_docs", "rag_list_folders"]
    return [
        ("list_runs", {"limit": 100}),
        ("list_runs", {"search": "rivers"}),
        *(("get_run", {"run_id": each}) for each in column("SELECT id FROM runs")),
        *(("ledger", {"date": each}) for each in column("SELECT day FROM days")),
        *(("task_status", {"task_id": each}) for each in column("SELECT id FROM tasks")),
        *(("rag_get_doc_chunks", {"documentId": each}) for each in documents),
        *((tool, {}) for tool in [*listings, "rag_list_memories"]),
    ]


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def pack(tour: Tour, archive: Path) -> None:
    """Write the store, with all that this version reads from it."""
    sandbox = tour.sandbox
    readings = [
        {"tool": tool, "arguments": given, "result": sandbox.start(tool, given).result()}
        for tool, given in _questions(sandbox)
    ]
    uris = sorted(set(re.findall(r'"(consult://[^"]+)"', json.dumps(readings))))
    record = {
        "places": _places(sandbox, tour.embeddings),
        "keys": {name: key for name, key in sandbox.env.items() if name.endswith("_KEY")},
        "interrupted": tour.interrupted,
        "migrations": migrations(),
        "readings": readings,
        "resources": resources(sandbox, uris),
    }
    (sandbox.home / RECORD).write_text(json.dumps(record, indent=1))
    with tarfile.open(archive, "w:xz") as tar:
        for path in (sandbox.home / RECORD, sandbox.state, host_file(sandbox, "cursor")):
            tar.add(path, str(path.relative_to(sandbox.home)), filter=_anonymous)


def members(archive: Path) -> dict[str, bytes]:
    with tarfile.open(archive) as tar:
        return {each.name: (tar.extractfile(each) or io.BytesIO()).read() for each in tar}


def _replace_in_database(database: Path, old: str, new: str) -> None:
    columns = """
        SELECT t.name, c.name FROM pragma_table_list AS t, pragma_table_info(t.name) AS c
        WHERE t.type = 'table' AND c.type = 'TEXT' AND t.name NOT LIKE 'sqlite_%'"""
    with contextlib.closing(sqlite3.connect(database)) as store, store:
        for table, name in store.execute(columns).fetchall():
            change = f'UPDATE {table} SET "{name}" = replace("{name}", :old, :new)'
            store.execute(f'{change} WHERE instr("{name}", :old)', {"old": old, "new": new})


def _backup_label(file: Path) -> str:
    """A backup's name holds the low half of the FNV-1a hash of its file's path, NUL included."""
    value = 0xCBF29CE484222325
    for byte in bytes(file) + b"\0":
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value % 2**32:08x}"


def unpack(archive: Path, sandbox: Sandbox, embeddings: MockEmbeddings) -> Json:
    """Make it the sandbox's store, with only its paths and ports changed, and give its record."""
    with tarfile.open(archive) as tar:
        tar.extraction_filter = getattr(tarfile, "tar_filter", None)
        tar.extractall(sandbox.home)
    record, places = sandbox.home / RECORD, _places(sandbox, embeddings)
    texts = [record, *sandbox.state.rglob("*.json")]
    for name, old in json.loads(record.read_text())["places"].items():
        _replace_in_database(sandbox.state / "consult.db", old, places[name])
        for file in texts:
            file.write_text(file.read_text().replace(old, places[name]))
    label = _backup_label(host_file(sandbox, "cursor"))
    for backup in list(sandbox.state.glob("install/cursor-*")):
        backup.rename(backup.with_stem(f"cursor-{label}"))
    kept = dict(json.loads(record.read_text()))
    sandbox.env |= kept["keys"]
    return kept
