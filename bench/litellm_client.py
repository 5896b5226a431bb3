"""Asks models through LiteLLM: an order on each line of stdin, and a JSON line for each.

It runs in the peer's environment, and does less than consult: it gathers each answer's text, and
stores, prices and parses nothing.
"""

# mypy: disable-error-code="import-not-found"

import asyncio
import gc
import hashlib
import json
import sys

import litellm
import uvloop


async def ask(url: str, stream: bool) -> str:
    reply = await litellm.acompletion(
        model="openai/gpt-4o-mini",
        api_base=url,
        api_key="made-up",
        messages=[{"role": "user", "content": "Why is this query slow?"}],
        # Without the provider's own counts, it would tokenise the answer.
        **{"stream": True, "stream_options": {"include_usage": True}} if stream else {},
    )
    if not stream:
        return str(reply.choices[0].message.content)
    return "".join([chunk.choices[0].delta.content or "" async for chunk in reply if chunk.choices])


async def main() -> None:
    while line := await asyncio.to_thread(sys.stdin.readline):
        url, stream, count = json.loads(line)
        texts = await asyncio.gather(*(ask(url, stream) for _ in range(count)))
        print(json.dumps([hashlib.sha256(text.encode()).hexdigest() for text in texts]), flush=True)


if __name__ == "__main__":
    litellm.telemetry = False
    litellm.suppress_debug_info = True
    litellm.turn_off_message_logging = True
    litellm.disable_streaming_logging = True
    gc.freeze()
    gc.set_threshold(50_000)
    uvloop.run(main())
