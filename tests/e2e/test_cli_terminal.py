"""The command line on a pseudo-terminal."""

import contextlib
import fcntl
import os
import re
import signal
import sqlite3
import struct
import termios
import threading
import unicodedata

import pytest

from support import Failure, MockProvider, Reply, Sandbox, answer, wait_until

QUESTION = "Polars or DuckDB?"
COLOUR = re.compile(r"\x1b\[\d+m")
TOKEN = re.compile(r"\x1b\[(\d+A|J|\?7[hl]|\d+m)|(.)", re.S)


def width_of(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


class Terminal:
    """Runs consult in a window that understands only the sequences that consult should send."""

    def __init__(
        self, sandbox: Sandbox, *args: str, rows: int = 24, columns: int = 80, **env: str
    ) -> None:
        self.rows, self.columns = rows, columns
        self._bytes = bytearray()
        self._master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        self.process = sandbox.spawn(
            *args,
            env={"TERM": "xterm", **env},
            stdin=slave,
            stdout=slave,
            stderr=slave,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        with contextlib.suppress(OSError):
            while chunk := os.read(self._master, 65536):
                self._bytes += chunk

    def type(self, keys: bytes) -> None:
        os.write(self._master, keys)

    def finish(self) -> int:
        code = self.process.finish().returncode
        self._reader.join()
        os.close(self._master)
        return code

    @property
    def raw(self) -> str:
        """What was sent, up to the last whole line."""
        sent = bytes(self._bytes)
        return sent[: sent.rfind(b"\n") + 1].decode()

    @property
    def text(self) -> str:
        """What is on the screen and in its scrollback. No line may be too long for the window."""
        lines, row = [""], 0
        for sequence, char in TOKEN.findall(self.raw):
            if sequence.endswith("A"):
                assert int(sequence[:-1]) <= min(row, self.rows - 1), "it went off the top"
                row -= int(sequence[:-1])
            elif sequence == "J":
                lines[row:] = [""]
            elif char == "\n":
                row += 1
                lines.append("")
            elif char not in "\r":
                assert unicodedata.category(char) not in ("Cc", "Cf"), f"{char!r} got through"
                lines[row] += char
                assert width_of(lines[row]) <= self.columns, lines[row]
        return "\n".join(line.rstrip() for line in lines)

    def wait_for(self, pattern: str) -> None:
        wait_until(lambda: re.search(pattern, self.text), pattern)

    def wait_for_prompt(self, ending: str) -> None:
        wait_until(lambda: self._bytes.endswith(ending.encode()), ending)

    def echoes(self) -> bool:
        return bool(termios.tcgetattr(self._master)[3] & termios.ECHO)


@pytest.fixture(autouse=True)
def _a_panel_of_two(sandbox: Sandbox) -> None:
    models = sandbox.add_models("ada", "bo", "judge")
    sandbox.configure(tiers={"two": models[:2]}, defaults={"tier": "two", "synthesiser": "judge"})


def test_each_call_has_one_live_line(sandbox: Sandbox, mock: MockProvider) -> None:
    go = threading.Event()
    mock.script("bo", answer("Some words. " * 50, pause=go))
    mock.script("judge", Reply("## Verdict\n\nUse **DuckDB**.\n\n- It spills.\n- It has `SQL`."))
    terminal = Terminal(sandbox, QUESTION)

    terminal.wait_for(r"✓ ada +done +\d+ tokens +\d+\.\d s +\$0\.\d+\n• bo +writing +[1-9]\d* tok")
    go.set()

    assert terminal.finish() == 0
    board, verdict, points, footer = (
        terminal.text.split("\n\n")[0],
        *terminal.text.split("\n\n")[2:],
    )
    assert [line.split("  ")[0] for line in board.splitlines()] == [
        "✓ ada",
        "✓ bo",
        "✓ synthesis by judge",
    ]
    assert (verdict, points) == ("Use DuckDB.", "• It spills.\n• It has SQL.")
    assert footer.startswith("Answered by ada, bo")
    assert "\x1b[1mDuckDB\x1b[0m" in terminal.raw


def test_a_small_window_with_many_calls(sandbox: Sandbox, mock: MockProvider) -> None:
    go = threading.Event()
    mock.script("ada", answer(wait=go))
    mock.script("judge", Reply("日本語の文章には空白がありません。" * 5))
    members = [f'-m[{{"model": "ada", "slug": "{n}-a-name-that-is-too-long"}}]' for n in range(12)]
    terminal = Terminal(sandbox, QUESTION, *members, rows=6, columns=31)

    terminal.wait_for("and 8 at work")
    go.set()

    assert terminal.finish() == 0
    assert terminal.text.count("✓") == 13
    assert "at work" not in terminal.text
    assert "日本語の文章には空白がありません。" * 5 in terminal.text.replace("\n", "")


@pytest.mark.parametrize("command", ["--help", "help panel", "models", "runs", "ledger", "oops"])
@pytest.mark.parametrize("columns", [40, 80])
def test_listings_fit_the_window(sandbox: Sandbox, command: str, columns: int) -> None:
    sandbox.use("anthropic", "openrouter")
    sandbox.run("どちらが速いですか？" * 9)
    terminal = Terminal(sandbox, *command.split(), columns=columns)
    terminal.finish()
    lines = COLOUR.sub("", terminal.raw).splitlines()
    # A command to copy is never broken.
    widths = [width_of(line) for line in lines if not line.startswith("  consult ")]
    assert columns // 2 < max(widths) <= columns


def test_no_color_keeps_the_live_lines(sandbox: Sandbox) -> None:
    terminal = Terminal(sandbox, QUESTION, NO_COLOR="1")
    assert terminal.finish() == 0
    assert "✓ ada" in terminal.text
    assert not COLOUR.search(terminal.raw)


def test_a_dumb_terminal_gets_no_sequence_at_all(sandbox: Sandbox) -> None:
    terminal = Terminal(sandbox, QUESTION, TERM="dumb")
    assert terminal.finish() == 0
    assert "Answered by" in terminal.text
    assert "\x1b" not in terminal.raw


def test_control_characters_do_not_reach_the_terminal(sandbox: Sandbox, mock: MockProvider) -> None:
    written = "\x1b[35m\x07\x9b\u202e &#27;[35m&#x9b;&#x202E;&#7;"
    forms = ["{}", "# {}", "`{}`", "```\n{}\n```", "[a](<{}>)", "|a|\n|---|\n|{}|", "The end."]
    mock.script("judge", Reply("\n\n".join(form.format(written) for form in forms)))
    mock.script("ada", answer(), Failure("bad_request", written))
    terminal = Terminal(sandbox, QUESTION, "-m", "ada:2,bo")

    assert terminal.finish() == 0
    assert "The end." in terminal.text
    assert "�[35m��� �[35m���" in terminal.text
    assert "\x1b[35m" not in terminal.raw


def test_ctrl_c_says_how_to_resume(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("bo", answer(wait=threading.Event()))
    terminal = Terminal(sandbox, QUESTION)
    terminal.wait_for(r"✓ ada.*\n• bo +waiting")
    terminal.type(b"\x03")

    assert terminal.finish() == -signal.SIGINT
    run = sandbox.call("list_runs")["runs"][0]
    assert run["state"] == "cancelled"
    assert re.search(r"✗ bo +stopped", terminal.text)
    assert terminal.text.endswith(f"  consult resume {run['run_id']}\n")


def test_a_second_ctrl_c_ends_a_stuck_run_at_once(sandbox: Sandbox, mock: MockProvider) -> None:
    mock.script("bo", answer(wait=threading.Event()))
    terminal = Terminal(sandbox, QUESTION)
    terminal.wait_for(r"✓ ada.*\n• bo +waiting")

    # While another process holds the store, the run cannot record that it has stopped.
    with contextlib.closing(sqlite3.connect(sandbox.state / "consult.db")) as store:
        store.execute("BEGIN IMMEDIATE")
        terminal.type(b"\x03")
        terminal.wait_for("Ctrl-C again")
        terminal.type(b"\x03")
        assert terminal.finish() == -signal.SIGINT

    assert "consult resume" not in terminal.text
    assert sandbox.call("list_runs")["runs"][0]["state"] == "interrupted"
