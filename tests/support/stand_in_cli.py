"""The program behind a stand-in agent CLI: it plays the script in the JSON file beside it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

SCRIPT = Path(sys.argv[0] + ".json")
LIFETIME = 120  # seconds, so that a failed test leaves nothing for long


def note(kind: str, value: object) -> None:
    with SCRIPT.with_suffix(f".{kind}").open("a") as log:
        print(json.dumps(value), file=log)


def daemonise() -> None:
    """Leave an orphan in a session of its own, deaf to signals, that holds our output open."""
    if child := os.fork():
        os.waitpid(child, 0)
        return
    os.setsid()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    if orphan := os.fork():
        note("pids", orphan)
    else:
        time.sleep(LIFETIME)
    os._exit(0)


def play(step: Any) -> None:
    match step:
        case dict():
            print(json.dumps(step), flush=True)
        case ["stdout" | "stderr" as stream, text]:
            print(text, end="", file=getattr(sys, stream), flush=True)
        case ["flood", stream, text]:
            while True:
                getattr(sys, stream).write(text * 1000)
        case ["repeat", text, times]:
            for _ in range(times):
                sys.stdout.write(text)
        case ["trickle", stream, text]:
            note("pids", os.getpid())
            while True:
                play([stream, text])
                time.sleep(0.01)
        case ["run", command, env]:
            stdin = subprocess.DEVNULL
            done = subprocess.run(command, env=env, stdin=stdin, capture_output=True, check=False)
            note("ran", (done.stdout + done.stderr).decode())
        case ["first time", *steps] if SCRIPT.with_suffix(".calls").read_text().count("\n") == 1:
            for each in steps:
                play(each)
        case ["exit", code]:
            sys.exit(code)
        case "daemonise":
            daemonise()
        case "hang":
            for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
                signal.signal(number, signal.SIG_IGN)
            note("pids", os.getpid())
            time.sleep(LIFETIME)


def main() -> None:
    script, args = json.loads(SCRIPT.read_text()), sys.argv[1:]
    if args[0] in script["commands"]:
        note("commands", {"args": args, "env": dict(os.environ)})
        steps = script["commands"][args[0]]
    else:
        prompt = sys.stdin.buffer.read().decode() if script["reads_prompt"] else None
        note("calls", {"args": args, "env": dict(os.environ), "prompt": prompt})
        steps = script["steps"]
    for step in steps:
        play(step)


if __name__ == "__main__":
    main()
