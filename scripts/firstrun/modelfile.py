"""Writes the Modelfile that tells Ollama how to talk to downloaded weights.

Ollama cannot run the Jinja chat template that a model ships with. Without one of its own kind it
sends bare text, which the model continues instead of answering.
"""

from __future__ import annotations

import json
import mmap
import struct
from dataclasses import dataclass
from pathlib import Path

from firstrun.report import FirstRunError, say

# Small models fall into loops, and Ollama cuts off a stream that repeats one token 30 times.
SAMPLING = {"temperature": 0.5, "repeat_penalty": 1.15, "repeat_last_n": 128}

# A tiny model writes as fast on one thread as on two, and on a busy machine six times faster,
# because Ollama's threads spin while they wait for each other.
ONE_THREAD_BELOW_BYTES = 400_000_000

# In a GGUF header: this key, the type code of a string (8), then the length and the text.
GGUF_TEMPLATE_KEY = b"tokenizer.chat_template" + struct.pack("<I", 8)
GGUF_LENGTH = struct.Struct("<Q")


@dataclass(frozen=True)
class ChatFormat:
    """A turn is `start`, the role, `separator`, the text, then `end`."""

    start: str
    separator: str
    end: str

    def matches(self, jinja: str) -> bool:
        return all(mark.strip() in jinja for mark in (self.start, self.separator, self.end))

    def directives(self) -> list[str]:
        turn = f"{self.start}{{{{ .Role }}}}{self.separator}{{{{ .Content }}}}{self.end}\n"
        reply = f"{self.start}assistant{self.separator}"
        return [
            f'TEMPLATE """{{{{ range .Messages }}}}{turn}{{{{ end }}}}{reply}"""',
            f'PARAMETER stop "{self.end}"',
            f'PARAMETER stop "{self.start}"',
        ]


GRANITE = ChatFormat("<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>")
CHATML = ChatFormat("<|im_start|>", "\n", "<|im_end|>")


def write_modelfile(folder: Path) -> None:
    """Describe the one GGUF file in `folder`, or else its safetensors."""
    gguf = next(folder.glob("*.gguf"), None)
    jinja = _gguf_template(gguf) if gguf else _safetensors_template(folder)
    if not jinja:
        raise FirstRunError(
            "The model has no chat template, so it is not made for answering questions. "
            "Set CONSULT_TRY_MODEL to an instruction-tuned model."
        )
    lines = [f"FROM ./{gguf.name}" if gguf else "FROM ."]
    chat_format = next((known for known in (GRANITE, CHATML) if known.matches(jinja)), None)
    if chat_format:
        lines += chat_format.directives()
    else:
        say("This model's chat format is neither ChatML nor Granite's, so Ollama will guess it.")
    lines += [f"PARAMETER {name} {value}" for name, value in SAMPLING.items()]
    if sum(path.stat().st_size for path in folder.iterdir()) < ONE_THREAD_BELOW_BYTES:
        lines.append("PARAMETER num_thread 1")
    (folder / "Modelfile").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _gguf_template(path: Path) -> str:
    if path.stat().st_size == 0:
        return ""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        key = data.find(GGUF_TEMPLATE_KEY)
        text = key + len(GGUF_TEMPLATE_KEY) + GGUF_LENGTH.size
        if key < 0 or text > len(data):
            return ""
        (length,) = GGUF_LENGTH.unpack_from(data, text - GGUF_LENGTH.size)
        return data[text : text + length].decode(errors="replace")


def _safetensors_template(folder: Path) -> str:
    separate = folder / "chat_template.jinja"
    if separate.exists():
        return separate.read_text(encoding="utf-8", errors="replace")
    try:
        config = json.loads((folder / "tokenizer_config.json").read_bytes())
        return str(config["chat_template"] or "")
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return ""
