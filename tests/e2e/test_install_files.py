"""Host configs saved in every ordinary way survive install and uninstall byte for byte."""

import json
import os
import shutil

import pytest

from support import Sandbox
from support.hosts import HOSTS, host_file, parse, rows, servers, snapshot

PLAIN = {"theme": "café 😀", "mcpServers": {"other": {"command": "x", "args": ["// }"]}}}
JSON_TEXTS = {
    "two spaces": json.dumps(PLAIN, indent=2) + "\n",
    "four spaces, no final newline": json.dumps(PLAIN, indent=4, ensure_ascii=False),
    "tabs": json.dumps(PLAIN, indent="\t") + "\n",
    "minified": json.dumps(PLAIN, separators=(",", ":")),
    "empty": "",
    "blank": " \n\n",
    "braces": "{}\n",
    "only a comment": "// nothing yet",
    "no servers": '{\n  "theme": "dark" // mine\n}\n',
    "comments and trailing commas": (
        '/* top */\n{\n  "mcpServers": { // é\n    "other": {"command": "x",}, // why\n'
        '    // "consult": {},\n  },\n}\n// end\n'
    ),
}
TOML_TEXTS = {
    "empty": "",
    "tables": '# é\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "x"\n\n[tui]\na = 1\n',
    "no final newline": "[projects.\"/a.b\"]\ntrust_level = 'trusted' # mine",
    "dotted keys": 'mcp_servers.other.command = "x"\n"mcp_servers".\'b c\'.command = "y"\n',
    "inline tables": 'mcp_servers = { other = { command = "x" } } # all\n',
    "a parent table": '[mcp_servers]\nother = { command = "x" }\n',
    "long values": 'n = """\n[mcp_servers.consult]\n"""\nl = [\n  [1], # ]\n]\n[[a]]\n[[a]]\n',
}
TEXTS = [("cursor", name, text) for name, text in JSON_TEXTS.items()]
TEXTS += [("codex", name, text) for name, text in TOML_TEXTS.items()]
EVERY_TEXT = pytest.mark.parametrize(
    ("host", "text"), [pytest.param(host, text, id=f"{host}: {name}") for host, name, text in TEXTS]
)


def is_subsequence(part: bytes, whole: bytes) -> bool:
    rest = iter(whole)
    return all(byte in rest for byte in part)


@EVERY_TEXT
@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [("", "utf-8", "\n"), ("\ufeff", "utf-8", "\r\n"), ("\ufeff", "utf-16-le", "\r\n")],
    ids=["plain", "BOM and CRLF", "UTF-16"],
)
def test_a_file_survives_byte_for_byte(
    sandbox: Sandbox, host: str, text: str, mark: str, encoding: str, line_end: str
) -> None:
    original = (mark + text.replace("\n", line_end)).encode(encoding)
    path = host_file(sandbox, host, original)
    before = parse(path, encoding)

    assert rows(sandbox, "install")[host]["action"] == "added"

    after, key = parse(path, encoding), HOSTS[host][1]
    assert after[key].pop("consult")["command"] == str(sandbox.binary)
    assert after == {key: {}} | before
    assert is_subsequence(original, path.read_bytes())
    if "\n" in text:
        written = path.read_bytes().decode(encoding)
        assert written.count("\n") == written.count(line_end)

    assert rows(sandbox, "uninstall")[host]["action"] == "removed"
    assert path.read_bytes() == original


@EVERY_TEXT
def test_uninstall_needs_no_record(sandbox: Sandbox, host: str, text: str) -> None:
    path = host_file(sandbox, host, text)
    before = servers(sandbox, host)
    rows(sandbox, "install")
    shutil.rmtree(sandbox.state)

    rows(sandbox, "uninstall")

    assert servers(sandbox, host) == before
    if before or host == "codex":
        assert path.read_text() == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-be"])
def test_an_unmarked_encoding_is_kept(sandbox: Sandbox, encoding: str) -> None:
    path = host_file(sandbox, "cursor", '{"theme": "café"}'.encode(encoding))

    rows(sandbox, "install")

    assert parse(path, encoding)["theme"] == "café"
    assert "consult" in parse(path, encoding)["mcpServers"]


def test_links_modes_and_owners_survive(sandbox: Sandbox) -> None:
    dotfiles = sandbox.home / "dotfiles"
    dotfiles.mkdir()
    linked, dangling, hard = (host_file(sandbox, host, "{}") for host in ("cursor", "zed", "pi"))
    linked.rename(dotfiles / "cursor.json")
    linked.symlink_to("../dotfiles/cursor.json")
    linked.chmod(0o664)
    if os.geteuid() == 0:
        os.chown(linked, 1234, 5678)
    dangling.unlink()
    dangling.symlink_to(dotfiles / "new" / "zed.json")
    (dotfiles / "pi.json").hardlink_to(hard)
    before, info = snapshot(sandbox.home), linked.stat()

    rows(sandbox, "install")

    now = linked.stat()
    assert (now.st_mode, now.st_uid, now.st_gid) == (info.st_mode, info.st_uid, info.st_gid)
    for name in ("cursor.json", "new/zed.json", "pi.json"):
        assert '"consult"' in (dotfiles / name).read_text()
    rows(sandbox, "uninstall")
    assert snapshot(sandbox.home, skip=sandbox.state) == before


def test_hosts_that_share_a_file_share_its_entry(sandbox: Sandbox) -> None:
    shared, link = host_file(sandbox, "cursor", "{}"), host_file(sandbox, "cline", "")
    link.unlink()
    link.symlink_to(shared)
    rows(sandbox, "install")

    assert {row["action"] for row in rows(sandbox, "install").values()} == {"unchanged"}
    rows(sandbox, "uninstall")
    assert shared.read_text() == "{}"


def test_bad_files_are_left_alone_by_name_and_the_others_go_on(sandbox: Sandbox) -> None:
    host_file(sandbox, "claude", '{\n"mcpServers": {')
    host_file(sandbox, "codex", "a = 1\na = 2\n")
    host_file(sandbox, "gemini", "{}").chmod(0o444)
    host_file(sandbox, "pi", b"\x89PNG\0\0\0")
    host_file(sandbox, "zed", '{"context_servers": []}')
    host_file(sandbox, "windsurf", '{"mcpServers": {"consult": {"command": "consulting-crm"}}}')
    host_file(sandbox, "grok").mkdir(parents=True)
    good = host_file(sandbox, "cursor", "{}")
    before = snapshot(sandbox.home, skip=good)

    found = rows(sandbox, "install", "--replace", code=1)

    assert found.pop("cursor")["action"] == "added"
    causes = {"claude": "line 2", "codex": "line 2", "gemini": "read-only", "pi": "not text"}
    causes |= {"zed": "context_servers", "windsurf": "another program", "grok": "a folder"}
    assert found.keys() == causes.keys()
    for host, row in found.items():
        assert row["action"] == "left_alone"
        assert causes[host] in row["problem"]
        assert HOSTS[host][0] in row["problem"]
    rows(sandbox, "uninstall", code=1)
    assert before.items() <= snapshot(sandbox.home).items()


def test_edits_made_since_are_kept_through_a_second_install(sandbox: Sandbox) -> None:
    path = host_file(sandbox, "cursor", '{\n  "a": 1\n}\n')
    rows(sandbox, "install")
    path.write_text(path.read_text().replace('"a": 1', '// mine\n  "a": 2'))
    rows(sandbox, "install")
    path.write_text(path.read_text().replace(str(sandbox.binary), "/gone/consult"))
    assert rows(sandbox, "install")["cursor"]["action"] == "updated"

    rows(sandbox, "uninstall")

    assert path.read_text() == '{\n  // mine\n  "a": 2\n}\n'


def test_a_file_that_install_made_stays_once_it_holds_more(sandbox: Sandbox) -> None:
    rows(sandbox, "install", "codex")
    path = host_file(sandbox, "codex")
    path.write_text('model = "x"\n\n' + path.read_text())

    rows(sandbox, "uninstall")

    assert path.read_text() == 'model = "x"\n'


def test_the_record_is_private_and_versioned(sandbox: Sandbox) -> None:
    path = host_file(sandbox, "cursor", '{"mcpServers": {}}')
    rows(sandbox, "install")
    folder = sandbox.state / "install"
    assert [each.read_text() for each in folder.glob("*.original")] == ['{"mcpServers": {}}']
    assert not any(each.stat().st_mode & 0o077 for each in (folder, *folder.iterdir()))

    (folder / "record.json").write_text('{"version": 2}')
    assert "later version" in sandbox.call_error("uninstall")["message"]

    (folder / "record.json").write_text('{"version": 1, "rec')
    rows(sandbox, "uninstall")
    assert path.read_text() == '{"mcpServers": {}}'


def test_installs_at_once_take_turns(sandbox: Sandbox) -> None:
    started = [sandbox.spawn("install", host, "--json") for host in ("claude", "codex", "zed") * 2]

    actions = sorted(process.result()["hosts"][0]["action"] for process in started)

    assert actions == ["added"] * 3 + ["unchanged"] * 3
    rows(sandbox, "uninstall")
    assert snapshot(sandbox.home, skip=sandbox.state) == {}
