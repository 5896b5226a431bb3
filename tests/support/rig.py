"""A sandbox in which consult meets the real agent CLIs, and they meet the mock."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .agent_clis import CLIS, Files, sign_in_key
from .enclosure import Enclosure
from .exchange import Json
from .provider import MockProvider
from .sandbox import ROOT, Process, Sandbox, merge

_NODE = ROOT / ".cache/node/bin/node"
_SYSTEM_TOOLS = "bash sh env cat ls touch mkdir rm sleep uname which ps rg"


class Rig(Sandbox):
    """Everything that it starts runs in an enclosure. `cwd` is a repository with one commit."""

    def __init__(self, binary: Path, root: Path, mock: MockProvider, enclosure: Enclosure) -> None:
        super().__init__(binary, root, mock)
        self.enclosure = enclosure
        del self.env["https_proxy"]  # there is no way out to guard
        self.env |= {"SHELL": "/bin/bash", "TERM": "dumb"}
        (self.bin / "node").symlink_to(_NODE)
        for program in _SYSTEM_TOOLS.split():
            self.link(program)
        self.write({".gitconfig": "[user]\nname = Tester\nemail = tester@example.test\n"})
        self.git("init", "--initial-branch=main")
        self.commit({"notes.txt": "The kettle is in the shed.\n"})

    def launch(
        self, command: list[str], env: dict[str, str] | None = None, **popen: Any
    ) -> Process:
        with self.enclosure.entry(popen.get("cwd", self.cwd)) as entry:
            return super().launch([*entry, *command], env, **popen)

    def add_agents(self, *agents: str, signed_in: bool = True) -> None:
        """Put real CLIs on PATH, and point them at the mock."""
        for agent in agents:
            cli, url = CLIS[agent], f"{self.mock.url}/cli-{agent}"
            assert cli.program.exists(), f"This test needs {agent}; run scripts/test."
            (self.bin / agent).symlink_to(cli.program)
            self.env |= {name: value.format(url=url) for name, value in cli.env.items()}
            self.write(cli.settings(url))
            if signed_in:
                self.write(cli.sign_in(url, sign_in_key(agent)))

    def ask(self, agent: str, question: str, **args: Any) -> Json:
        """The result of `ask_agent`, from a new process."""
        return self.call("ask_agent", {"agent": agent, "question": question, **args})

    def write(self, files: Files, under: Path | None = None) -> None:
        """Write files, by default under the home folder. JSON is merged into what is there."""
        for name, content in files.items():
            path = (under or self.home) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not isinstance(content, str):
                merged = json.loads(path.read_text()) if path.exists() else {}
                merge(merged, content)
                content = json.dumps(merged, indent=2) + "\n"
            path.write_text(content)

    def add_toml(self, name: str, text: str) -> None:
        """Add to a TOML file under the home folder: bare keys at its top, tables at its end."""
        keys, bracket, tables = f"\n{text}".partition("\n[")
        self.write({name: f"{keys}\n{(self.home / name).read_text()}{bracket}{tables}\n"})

    def commit(self, files: Files) -> None:
        self.write(files, under=self.cwd)
        self.git("add", "--all")
        self.git("commit", "--message", "Add files")

    def git(self, *args: str) -> str:
        return self.program("git", *args).stdout

    def changes(self) -> set[str]:
        """The paths in the repository that differ from its last commit."""
        status = self.git("status", "--porcelain", "--untracked-files=all", "--ignored")
        return {line[3:] for line in status.splitlines()}

    def program(
        self, *command: str, stdin: str = "", check: bool = True, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Run a program from the rig's PATH to its end."""
        done = self.launch(list(command), **options).finish(stdin)
        assert not (check and done.returncode), f"{command}:\n{done.stdout}\n{done.stderr}"
        return done

    def unguarded(
        self, agent: str, prompt: str, *flags: str, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Give a CLI a prompt directly, with none of consult's guards."""
        return self.program(agent, *CLIS[agent].headless.split(), *flags, stdin=prompt, **options)


@contextlib.contextmanager
def open_rig(binary: Path, folder: Path) -> Iterator[Rig]:
    """A rig under `folder`. Meanwhile the calling thread can reach only the rig's loopback."""
    folder.mkdir(exist_ok=True)
    visible = [folder, binary.parent, ROOT, Path(sys.prefix), Path(sys.base_prefix)]
    with (
        contextlib.closing(Enclosure(visible)) as enclosure,
        enclosure.network(),
        contextlib.closing(MockProvider()) as mock,
        contextlib.closing(Rig(binary, folder / "rig", mock, enclosure)) as rig,
    ):
        yield rig
    assert not mock.violations, mock.violations
