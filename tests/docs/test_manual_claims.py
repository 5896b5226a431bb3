"""What the manual and the bug form say in prose, where a program can check it."""

import json
import re

from support import ROOT, Sandbox, made_up_key


def test_the_methods_cost_what_their_table_says(sandbox: Sandbox) -> None:
    sandbox.use("openrouter")
    page = (ROOT / "docs/methods.md").read_text()
    said = dict(re.findall(r"^\| `consult(.*?)` \|.*\| \$([\d.]+) \|$", page, re.MULTILINE))

    def estimate(words: str) -> str:
        question = "Polars or DuckDB for 10 GB of Parquet?"
        done = sandbox.run(*words.split(), question, "--dry-run", "--json")
        return f"{json.loads(done.stdout)['estimated_usd']:.2f}"

    assert said
    assert {words: estimate(words) for words in said} == said


def test_what_the_bug_form_asks_for_is_safe_to_paste(sandbox: Sandbox) -> None:
    assert "`consult doctor`" in (ROOT / ".github/ISSUE_TEMPLATE/bug.yml").read_text()
    secret = "open-sesame-1234"
    url = sandbox.closed.url.replace("//", f"//user:{secret}@")
    sandbox.use("anthropic", "openai")
    sandbox.env |= {"https_proxy": url, "OPENAI_BASE_URL": url, "RAG_EMBED_URL": f"{url}/?{secret}"}
    sandbox.add_provider("lab", base_url=f"{url}/v1?key={secret}", headers={"X-Token": secret})
    sandbox.add_models("ada", provider="lab")
    sandbox.configure(trusted_roots=[str(sandbox.home / "work")])

    report = sandbox.run("doctor", "--ping")

    assert "lab/ada" in report.stdout
    for private in (secret, str(sandbox.home), *map(made_up_key, ("anthropic", "openai", "lab"))):
        assert private not in report.stdout + report.stderr
