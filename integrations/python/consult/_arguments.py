"""What calls take, and its form in JSON. The library checks it."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Literal


@dataclass(frozen=True)
class ModelSpec:
    """A panellist: an alias, `provider/model-id` or `cli/AGENT`, with its stance and its name."""

    model: str
    stance: str | None = None
    slug: str | None = None


Path = str | os.PathLike[str]
Panellist = str | ModelSpec | Mapping[str, str]
Attachment = Path | Mapping[str, Path]
Effort = Literal["low", "medium", "high"]
CapsuleKind = Literal["decision", "research", "review"]
PrivacyTier = Literal["local", "first_party", "aggregator"]


def encode(arguments: Mapping[str, object]) -> bytes:
    return json.dumps(arguments, default=_plain, allow_nan=False).encode()


def _plain(value: object) -> object:
    if isinstance(value, ModelSpec):
        return {name: field for name, field in asdict(value).items() if field is not None}
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(
        f"consult cannot take a {type(value).__name__} as an argument. "
        "Give text, numbers, paths, lists or dicts."
    )
