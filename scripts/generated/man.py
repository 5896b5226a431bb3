"""The man page: the text of consult.1.in, with each command and its flags written in."""

import re
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def _literal(text: str) -> str:
    """Text that formatters leave as it is, so that it can be copied to a shell."""
    marks = {"\\": r"\e", "-": r"\-", "'": r"\(aq", '"': r"\(dq", "~": r"\(ti", "^": r"\(ha"}
    text = "".join(marks.get(c, c if c.isascii() else rf"\[u{ord(c):04X}]") for c in text)
    return rf"\&{text}" if text.startswith(".") else text


def _sentence(text: str) -> list[str]:
    """Short lines, with `code` in bold."""
    lines = re.findall(r"\S.{0,59}(?=\s|$)|\S+", f"{text.rstrip('.')}.")
    return re.sub(r"`([^`]*)`", r"\\fB\1\\fR", "\n".join(map(_literal, lines))).split("\n")


def _explain(text: str, schema: Json) -> list[str]:
    return _sentence(f"{text}: {', '.join(schema['enum'])}" if "enum" in schema else text)


def _words(command: Json) -> list[str]:
    lines = []
    for word in command["words"]:
        schema = command["arguments"]["properties"][word["argument"]]
        text = schema["description"] + ("; - reads it from stdin" if word["stdin"] else "")
        lines += [".TP", rf"\fI{_literal(word['label'])}\fR", *_explain(text, schema)]
    return lines


def _flags(command: Json) -> list[str]:
    lines = []
    in_words = {word["argument"] for word in command["words"]}
    for flag in command["flags"]:
        if flag["argument"] in in_words or "help" not in flag:
            continue
        long = flag["name"] if "value" in flag else f"--[no-]{flag['name'][2:]}"
        names = ", ".join(rf"\fB{_literal(name)}\fR" for name in (flag.get("short"), long) if name)
        value = rf" \fI{_literal(flag['value'])}\fR" if "value" in flag else ""
        schema = command["arguments"]["properties"][flag["argument"]]
        lines += [".TP", names + value, *_explain(flag["help"], schema)]
    return lines


def _command(command: Json) -> list[str]:
    examples = [f"consult {_literal(example)}" for example in command["examples"]]
    return [
        f".SS consult {_literal(command['synopsis'])}",
        *_sentence(command["summary"]),
        *_words(command),
        *_flags(command),
        *([".PP", ".EX", *examples, ".EE"] if examples else []),
    ]


def page(tables: Json) -> str:
    commands = "\n".join(line for command in tables["commands"] for line in _command(command))
    frame = Path(__file__).with_name("consult.1.in").read_text(encoding="utf-8")
    return frame.replace("{{version}}", tables["version"]).replace("{{commands}}", commands)
