"""What every section is given: the provider, the number of rounds, and whether peers take part."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bench.provider import Model
from support import Sandbox, made_up_key
from support.exchange import Json

BRIEF = Model(seconds=0, words=20, chunks=2)


def time_ms(action: Callable[..., object], *args: Any) -> float:
    began = time.perf_counter()
    action(*args)
    return (time.perf_counter() - began) * 1000


def check_answers(sandbox: Sandbox, result: Json, model: Model, count: int) -> None:
    """The run has stored all of the model's text for each member."""
    sql = "SELECT text FROM calls WHERE run_id = ? AND status = 'OK'"
    texts = [row["text"] for row in sandbox.query(sql, result["run_id"])]
    assert texts == [model.text] * count, result


@dataclass(frozen=True)
class Lab:
    origin: str
    rounds: int
    has_peers: bool
    is_small: bool

    def size(self, small: int, full: int) -> int:
        return small if self.is_small else full

    def share(self, fraction: float) -> range:
        """The rounds of a measure that is quicker or slower than most."""
        return range(math.ceil(self.rounds * fraction))

    def question(self, sandbox: Sandbox, model: Model, count: int) -> Json:
        """Configure `count` members that behave as `model` does, and give a panel's arguments."""
        provider = f"lab{model.words}x{model.chunks}"
        names = [f"{provider}-{number}" for number in range(count)]
        # A provider takes 64 calls at once by default, and no call here should queue or be trimmed.
        row = {"wire": "chat", "api_key_env": "LAB_KEY", "concurrency": 128}
        pricing = {"input_usd_per_mtok": 0.01, "output_usd_per_mtok": 0.02}
        facts = {"pricing": pricing, "context_window": 10_000_000}
        sandbox.env["LAB_KEY"] = made_up_key("lab")
        sandbox.configure(
            providers={provider: row | {"base_url": self.origin + model.path}},
            models={name: facts | {"model": f"{provider}/{name}"} for name in names},
        )
        return {"prompt": "Why is this query slow?", "models": names}
