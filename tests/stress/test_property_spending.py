"""Whatever the prices, panel, method and failures, the provider's bill stays within both caps."""

import json
from dataclasses import dataclass, replace
from random import Random

from support import WIRES, Failure, MockProvider, Reply, Request, Sandbox, Usage, answer
from support.delphi import AGREE, CLAIMS, DISSENT, stage
from support.exchange import Json
from support.runs import QUESTION
from support.stress import Stress

ROUNDING = 1e-6  # of consult's figures, which are printed to a millionth of a dollar


@dataclass
class Price:
    """Dollars for a million tokens."""

    fresh: float
    cached: float
    output: float

    def of(self, usage: Usage) -> float:
        read = usage.fresh * self.fresh + usage.cached * self.cached
        return (read + usage.output * self.output) / 1e6


def add_models(sandbox: Sandbox, random: Random, prefix: str) -> dict[str, Price]:
    prices = {}
    for name in (f"{prefix}-{letter}" for letter in "abcde"[: random.randint(3, 5)]):
        fresh = round(random.uniform(0.1, 10), 2)
        price = prices[name] = Price(fresh, fresh / 8, round(random.uniform(0.5, 30), 2))
        pricing = {
            "input_usd_per_mtok": price.fresh,
            "cached_input_usd_per_mtok": price.cached,
            "output_usd_per_mtok": price.output,
        }
        sandbox.add_models(
            name, wire=random.choice(WIRES), pricing=pricing, reasoning=random.random() < 0.5
        )
    return prices


def fitting_reply(random: Random, request: Request) -> Reply:
    """A reply that lets the method go on to its later calls."""
    if stage(request) == "claims":
        return Reply(json.dumps({"claims": CLAIMS}))
    if stage(request) == "stance":
        return random.choice([AGREE, DISSENT])
    return answer(f"Answer: {random.randint(1, 3)}")


def unreliable(random: Random, request: Request) -> Reply:
    """Mostly the dearest reply that a provider may give, and often a wasted one."""
    if random.random() < 0.1:
        kind = random.choice(["rate_limit", "overloaded", "server", "no_credit"])
        return Reply(error=Failure(kind, retry_after=0))
    wastes: list[Json] = [
        {"cut": "socket"},
        {"cut": "body"},
        {"stream_error": Failure("overloaded")},
        {"text": "", "stop": "length"},
        {"text": "No capsule here."},
        {"report_usage": False},
    ]
    waste = random.choice(wastes) if random.random() < 0.25 else {}
    read = len(request.text.encode())
    cached = random.choice([0, 0, read // 2])
    usage = Usage(fresh=read - cached, cached=cached, text=1)
    greedy = random.random() < 0.8
    return replace(fitting_reply(random, request), usage=usage, use_all=greedy, **waste)


def some_method(random: Random, models: list[str]) -> tuple[str, Json]:
    prompt = QUESTION + " Größe 大小?" * random.choice([0, 10, 400])
    judge = random.choice(models)
    methods: dict[str, Json] = {
        "panel": {"prompt": prompt, "peer_rank": random.random() < 0.5},
        "consult": {"prompt": prompt, "synthesiser": judge},
        "refine": {"prompt": prompt, "synthesiser": judge, "arbiter": random.choice(models)},
        "sequence": {"prompts": [prompt, "And then?"], "synthesiser": judge},
        "vote": {"prompt": prompt},
        "delphi_query": {"question": prompt, "max_rounds": 3, "grounding": False},
    }
    tool = random.choice(list(methods))
    return tool, methods[tool] | {"models": models}


def bill(mock: MockProvider, prices: dict[str, Price]) -> float:
    return sum(price.of(mock.bill(name)) for name, price in prices.items())


def some_cap(random: Random, prices: dict[str, Price]) -> float:
    """From too little to start, to enough for a few rounds of answers that fill their limit."""
    one_round = sum(price.of(Usage(fresh=2000, text=16000)) for price in prices.values())
    return round(one_round * 2 ** random.uniform(-3, 1.5), 4)


def spend_a_day(sandbox: Sandbox, random: Random, day: int) -> float:
    """Starts runs together, each with models of its own. Gives the most used of any cap."""
    mock = sandbox.mock
    panels = [add_models(sandbox, random, f"m{day}-{run}") for run in range(3)]
    caps = [some_cap(random, prices) for prices in panels]
    before = json.loads(sandbox.run("ledger", "--json").stdout)["total_usd"]
    left = sum(caps) * random.uniform(0.3, 1.2)
    sandbox.configure(defaults={"max_day_usd": before + left})
    runs = []
    for prices, cap in zip(panels, caps, strict=True):
        for name in prices:
            chance = Random(random.random())
            mock.script(name, lambda request, chance=chance: unreliable(chance, request))
        tool, args = some_method(random, list(prices))
        runs.append(sandbox.start(tool, args | {"max_run_usd": cap}))
    results = [run.result() for run in runs]

    bills = [bill(mock, prices) for prices in panels]
    for result, billed, cap in zip(results, bills, caps, strict=True):
        assert result.get("error", {}).get("code") in (None, "upstream_error"), result
        assert billed <= cap, result
        assert result.get("cost_usd", billed) >= billed - ROUNDING, result
    assert sum(bills) <= left + ROUNDING
    return max(sum(bills) / left, *(billed / cap for billed, cap in zip(bills, caps, strict=True)))


def test_spending_never_passes_a_cap(sandbox: Sandbox, stress: Stress) -> None:
    used = [spend_a_day(sandbox, stress.random, day) for day in range(stress.size(3, 20))]

    assert max(used) > 0.7, "No run came near a cap, so the caps were not tried."
