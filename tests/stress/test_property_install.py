"""Whatever the hosts' files hold and however they were saved, uninstall undoes install."""

import json
import shutil
from pathlib import Path
from random import Random

from support import Sandbox
from support.exchange import Json
from support.hosts import HOOK_FILES, HOSTS, parse, rows, snapshot
from support.stress import Stress

WORDS = ["theme", "café", "a b", "a.b", "// }", "/* ]", "# no", 'say "hi"', "C:\\x", "consultant"]
ENCODINGS = [("", "utf-8"), ("", "cp1252"), ("\ufeff", "utf-8")]
ENCODINGS += [("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]


def some_value(random: Random, depth: int = 2) -> object:
    kind = random.randrange(5 if depth else 3)
    if kind == 3:
        return [some_value(random, depth - 1) for _ in range(random.randrange(3))]
    if kind == 4:
        return some_object(random, depth - 1)
    return [random.choice(WORDS), random.randint(-9, 99) / 4, random.random() < 0.5][kind]


def some_object(random: Random, depth: int = 2, **more: object) -> Json:
    keys = random.sample(WORDS, random.randrange(4))
    members = [*((key, some_value(random, depth)) for key in keys), *more.items()]
    return dict(random.sample(members, len(members)))


def some_settings(random: Random, key: str, entries: Json) -> Json:
    """Settings in which `key` is missing, empty, or holds some of `entries`."""
    kept = {name: entry for name, entry in entries.items() if random.random() < 0.5}
    return some_object(random, 2, **({key: kept} if random.random() < 0.7 else {}))


def as_jsonc(random: Random, value: object, indent: str | None, margin: str = "") -> str:
    """`indent` is None for one line."""
    if not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=random.random() < 0.5)

    def gap(before: str) -> str:
        if indent is None:
            return random.choice(["", "", " ", " /* , */ "])
        return random.choice(["", "", "", " // é }", "\n", " /* a\n b */"]) + "\n" + before

    inner = margin + (indent or "")
    is_object = isinstance(value, dict)
    pairs = value.items() if is_object else enumerate(value)
    items = [
        gap(inner) + (f"{json.dumps(key)}: " * is_object) + as_jsonc(random, item, indent, inner)
        for key, item in pairs
    ]
    body = ",".join(items) + (random.choice(["", "", ","]) if items else "") + gap(margin)
    return f"{{{body}}}" if is_object else f"[{body}]"


def as_inline(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_inline(k)} = {as_inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def as_toml(random: Random, table: Json, path: str = "") -> str:
    """Each table in it is written inline, with dotted keys, or under a header."""
    lines, sections = [], []
    for key, value in table.items():
        name = key if key.isascii() and key.isidentifier() else as_inline(key)
        form = random.choice(["inline", "dotted", "header"]) if isinstance(value, dict) else ""
        if form == "header":
            sections.append(f"\n[{path}{name}]\n" + as_toml(random, value, f"{path}{name}."))
        elif form == "dotted":
            lines += [f"{name}.{as_inline(k)} = {as_inline(v)}" for k, v in value.items()]
        else:
            lines.append(f"{name} = {as_inline(value)}")
    ends = ["\n", "\n", "\n\n", " # é [x]\n"]
    return "".join(line + random.choice(ends) for line in lines) + "".join(sections)


def save(random: Random, path: Path, settings: Json) -> str:
    """Gives the encoding. Now and then there is only the folder, or an empty file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if random.random() < 0.15:
        if random.random() < 0.5:
            path.touch()
        return "utf-8"
    if path.suffix == ".toml":
        text = as_toml(random, settings).removesuffix(random.choice(["", "\n"]))
    else:
        text = as_jsonc(random, settings, random.choice([None, "  ", "    ", "\t"]))
        text = random.choice(["", "// Mine.\n"]) + text + random.choice(["", "\n", "\n// End."])
    mark, encoding = random.choice(ENCODINGS)
    path.write_bytes((mark + text.replace("\n", random.choice(["\n", "\r\n"]))).encode(encoding))
    path.chmod(random.choice([0o600, 0o644, 0o664]))
    return encoding


def furnish(home: Path, random: Random) -> dict[str, str]:
    """Writes every host's files. Gives the encoding of each one's list of servers."""
    theirs = [{"hooks": [{"type": "command", "command": "say done"}]}]
    events = {"Stop": theirs, "SessionStart": [], "Notification": theirs * 2}
    for name in HOOK_FILES.values():
        save(random, home / name, some_settings(random, "hooks", events))
    servers = {name: {"command": "x", "args": WORDS[3:6]} for name in ("other", "z z")}
    return {
        host: save(random, home / name, some_settings(random, key, servers))
        for host, (name, key) in HOSTS.items()
    }


def test_uninstall_undoes_install(sandbox: Sandbox, stress: Stress) -> None:
    random, home = stress.random, sandbox.home
    for _ in range(stress.size(6, 150)):
        shutil.rmtree(home)
        encodings = furnish(home, random)
        before = snapshot(home)

        for messages in random.choice([["off"], ["on"], ["on", "off"], ["off", "on"]]):
            rows(sandbox, "install", "--sessions=repo", f"--messages={messages}")
        for host, (name, key) in HOSTS.items():
            assert "consult" in parse(home / name, encodings[host])[key], host
        if messages == "on":
            assert b"hook codex" in (home / HOOK_FILES["codex"]).read_bytes().replace(b"\0", b"")
        rows(sandbox, "uninstall")

        assert snapshot(home, skip=sandbox.state) == before
