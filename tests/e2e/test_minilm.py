"""The built-in embedder against the reference: `tokenizers`, `onnxruntime` and mean pooling."""

import json
import random
import subprocess
import unicodedata
from collections.abc import Callable

import numpy as np
import onnxruntime
import pytest
from tokenizers import Tokenizer

from support import ROOT
from support.embedder import embedder_files, link_embedder
from support.sandbox import find_binary

Probe = Callable[[str, list[str]], list[list[float]]]

TEXTS = [
    "",
    " \t\r\n",
    "The kettle is in the shed.",
    "The kettle is in the shed, behind the mower.",
    "Don't re-run parse_config(path) || parseConfig[0] += $5 ^ `x` ~y <z>",
    "Crème brûlée, Ångström, İstanbul, Straße, ǅungla, ΟΔΥΣΣΕΥΣ, Việt Nam, Ёжик",
    "Cre\u0300me bru\u0302le\u0301e \u0301 alone",
    "東京タワーはとても高いです。北京大学，한국어 문장 \uf900 \U00020000a\U0002b820a\U0002b920",
    "مرحباً بالعالم، שָׁלוֹם עולם, नमस्ते दुनिया, สวัสดีชาวโลก",
    "Ship it 🚀 now👍🏽 👩‍👩‍👧 ❤️ 🇬🇧",
    "be\x07ll e\x1b[0msc ze\u200bro so\u00adft \ufeffbom re\ufffdpl pri\ue000vate a\x0bb\x85c\x7fd",
    "no\u00a0break\u2028line\u2029para\u3000wide\u2009thin",
    "“Quotes” — dashes… ¿qué? §2 ½ x² ﬁne Ｆｕｌｌ ≠ €5 \u037e \u1fef",
    "[CLS] a[SEP]b [MASK] [mask] [UNK][PAD] [[SEP]] [SEP ##ing",
    "a" * 100 + " " + "a" * 101 + " " + "é" * 100 + " " + "𝐚" * 101,
    "word " * 253 + "unaffably",
    "word " * 253 + "unaffably☃",
    "Photosynthesis converts electromagnetic radiation. " * 400,
    "字" * 1000,
]


@pytest.fixture(scope="module")
def probe(tmp_path_factory: pytest.TempPathFactory) -> Probe:
    """No command prints token ids, so tests/unit/minilm_probe.c does, with the product's code."""
    program = find_binary().with_name("minilm_probe")
    if not program.exists():
        pytest.skip("The probe is built with the unit tests; run scripts/test.")
    folder = tmp_path_factory.mktemp("minilm")
    link_embedder(folder)

    def ask(what: str, texts: list[str]) -> list[list[float]]:
        command = [str(program), what, str(folder)]
        done = subprocess.run(
            command, input=json.dumps(texts), env={}, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return [[float(number) for number in line.split()] for line in done.stdout.splitlines()]

    return ask


def reference_ids(texts: list[str]) -> list[list[int]]:
    description = json.loads((embedder_files() / "tokenizer.json").read_text())
    description["padding"] = None
    description["truncation"]["max_length"] = 256  # as sentence-transformers sets it
    tokenizer = Tokenizer.from_str(json.dumps(description))
    return [list(tokenizer.encode(text).ids) for text in texts]


def differences(probe: Probe, texts: list[str]) -> list[str]:
    rows = zip(texts, probe("ids", texts), reference_ids(texts), strict=True)
    return [ascii(text) for text, ours, theirs in rows if ours != theirs]


def test_token_ids_match_the_reference(probe: Probe) -> None:
    prose = (ROOT / "README.md").read_text().split("\n\n")
    code = (ROOT / "src/knowledge/minilm/wordpiece.c").read_text().split("\n\n")
    chance, alphabet = random.Random(1), "".join(TEXTS[:14])
    jumbles = ["".join(chance.choices(alphabet, k=40)) for _ in range(2000)]

    assert differences(probe, TEXTS + prose + code + jumbles) == []


@pytest.mark.full
def test_every_long_settled_character_is_treated_as_the_reference_treats_it(probe: Probe) -> None:
    """The two carry tables of different Unicode versions, so they can differ on a newer one."""
    settled = [
        character
        for character in map(chr, range(1, 0x30000))
        if unicodedata.ucd_3_2_0.category(character) == unicodedata.category(character)
        and unicodedata.category(character) not in ("Cn", "Cs")
    ]

    assert differences(probe, [f"a{character}b {character}" for character in settled]) == []


def test_vectors_match_the_reference_on_threads_that_share_the_model(probe: Probe) -> None:
    session = onnxruntime.InferenceSession(embedder_files() / "model.onnx")
    expected = []
    for row in reference_ids(TEXTS):  # one at a time, so with none of the padding that ours has
        ids = np.array([row], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        expected.append(mean / np.linalg.norm(mean))

    np.testing.assert_allclose(probe("vectors", TEXTS), expected * 2, rtol=0, atol=1e-5)
