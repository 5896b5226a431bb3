"""The Providers page, in a real browser."""

import json
import re

from playwright.sync_api import Locator, Page, Response, expect

from support import MockProvider, Sandbox, made_up_key, provider_urls, wait_until
from support.browser import App
from support.exchange import Json
from support.hosts import host_file, parse
from support.mcp_client import Connection
from support.runs import QUESTION, question, statuses
from support.stand_in import StandIn

MINE = '\ufeff{\r\n\t// my caps\r\n\t"defaults": {\r\n\t\t"max_day_usd": 9, // low\r\n\t},\r\n}'


def part(page: Page, name: str) -> Locator:
    return page.get_by_role("region", name=name)


def entry(page: Page, section: str, name: str) -> Locator:
    title = page.get_by_role("heading", name=name)
    return part(page, section).get_by_role("listitem").filter(has=title)


def box(page: Page | Locator, label: str) -> Locator:
    return page.get_by_label(label, exact=True).locator("visible=true")


def save(page: Page, label: str, text: str) -> None:
    control = box(page, label)
    if control.evaluate("control => control.tagName") == "SELECT":
        control.select_option(text)
    else:
        control.fill(text)
    button = page.get_by_role("button", name=f"Save: {label}")
    button.press("Enter")
    expect(button).to_be_hidden()
    expect(control).to_be_focused()


def remove(page: Page, row: Locator) -> None:
    row.get_by_role("button", name="Remove").press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="Remove").press("Enter")


def add_key(page: Page, provider: str, key: str) -> None:
    box(page, "Provider").select_option(provider)
    box(page, "API key").fill(key)
    page.keyboard.press("Enter")
    expect(box(page, "API key")).to_have_value("")


def config(sandbox: Sandbox) -> Json:
    return parse(sandbox.state / "config.json")


def test_a_key_is_added_tested_used_and_removed_and_never_sent_back(
    app: App, sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.env |= provider_urls(mock.url, ["anthropic"])
    key, ask = made_up_key("anthropic"), question("claude-haiku")
    server = Connection(sandbox)
    assert "ANTHROPIC_API_KEY" in json.dumps(server.call("panel", ask))
    responses: list[Response] = []
    window = app.window()
    window.on("response", lambda response: responses.append(response))
    page = app.open("providers", window)
    expect(page.get_by_text("Nobody can be asked yet")).to_be_visible()
    row = entry(page, "API keys", "anthropic")

    add_key(page, "anthropic", key + "-wrong")
    row.get_by_role("button", name="Test").press("Enter")
    expect(row.locator(".notice.bad")).to_be_visible()
    add_key(page, "anthropic", key)
    expect(row.locator(".notice")).to_have_count(0)
    row.get_by_role("button", name="Test").press("Enter")
    expect(row.locator(".notice.good")).to_be_visible()
    expect(page.get_by_text("A question goes to claude-")).to_be_visible()
    assert list(statuses(server.call("panel", ask)).values()) == ["OK"]

    remove(page, row)
    expect(page.get_by_text("Nobody can be asked yet")).to_be_visible()
    assert "ANTHROPIC_API_KEY" in json.dumps(server.call("panel", ask))
    bodies = [response.text() for response in responses if "/api/" in response.url]
    assert any("ANTHROPIC_API_KEY" in body for body in bodies)
    kept = page.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])")
    assert key not in "".join([*bodies, page.content(), kept])


def test_a_tier_a_cap_and_a_root_reach_a_running_server(app: App, sandbox: Sandbox) -> None:
    sandbox.add_models("ada", "bob")
    notes = sandbox.home / "notes" / "plan.md"
    notes.parent.mkdir()
    notes.write_text("The plan.")
    attaching = question("ada", attachments=[{"path": str(notes)}])
    server = Connection(sandbox)
    assert "trusted roots" in server.call("panel", attaching)["error"]["message"]
    page = app.open("providers")

    tiers = part(page, "Tiers")
    tiers.get_by_text("Add a tier").press("Enter")
    box(tiers, "Name").fill("mine")
    box(tiers, "Members").fill("bob")
    page.keyboard.press("Enter")
    save(page, "Default tier", "mine")
    plain = {"prompt": QUESTION, "extract_capsules": False}
    assert statuses(server.call("panel", plain)) == {"bob": "OK"}
    remove(page, entry(page, "Tiers", "mine"))
    expect(page.get_by_text("mine is the default tier")).to_be_visible()

    save(page, "Trusted roots", f"{sandbox.cwd}\n\n~/notes\n")
    assert statuses(server.call("panel", attaching)) == {"ada": "OK"}

    save(page, "Cap for a run, in dollars", "$.25")
    assert server.call("panel", plain)["max_run_usd"] == 0.25


def test_each_kind_of_setting_is_saved_among_the_user_s_comments(
    app: App, sandbox: Sandbox
) -> None:
    sandbox.configure()
    path = sandbox.state / "config.json"
    path.write_bytes(MINE.encode())
    page = app.open("providers")

    save(page, "Synthesiser", "gtp")
    expect(page.get_by_text('"gtp" is not among the models')).to_be_visible()
    page.get_by_role("button", name="Reset: Synthesiser").press("Enter")
    expect(box(page, "Synthesiser")).to_have_value("")
    assert path.read_bytes().decode() == MINE

    save(page, "Fallback synthesisers", "gpt, grok,")
    save(page, "Chat model", "cli/codex")
    save(page, "Fallback chat model", "gpt")
    save(page, "Privacy ceiling", "first_party")
    page.get_by_role("button", name="Edit wide").press("Enter")
    save(page, "Members of wide", "gpt, grok")
    page.get_by_role("switch", name="Screen diffs").press("Space")
    expect(page.get_by_text("Saved: Screen diffs")).to_be_visible()

    assert config(sandbox) == {
        "defaults": {
            "max_day_usd": 9,
            "synthesiser_fallbacks": ["gpt", "grok"],
            "chat_model": "cli/codex",
            "chat_fallback_model": "gpt",
            "max_privacy_tier": "first_party",
        },
        "tiers": {"wide": {"prefer": "openrouter", "members": ["gpt", "grok"]}},
        "redact_secrets": False,
    }
    saved = path.read_bytes().decode()
    assert saved.startswith(MINE[: MINE.index("\t},")])
    assert "\n" not in saved.replace("\r\n", "")


def test_typing_outlives_a_refusal_a_refresh_and_a_broken_file(app: App, sandbox: Sandbox) -> None:
    sandbox.env["CONSULT_MAX_RUN_USD"] = "1"
    sandbox.configure()
    page = app.open("providers")
    expect(part(page, "Limits")).to_contain_text("CONSULT_MAX_RUN_USD overrides this")
    cap = box(page, "Cap for a day, in dollars")

    cap.fill("plenty")
    cap.press("Enter")
    expect(cap).to_have_accessible_error_message(
        "defaults.max_day_usd must be a number, 0 or more, with no quotes."
    )
    sandbox.call("settings", {"key": "chat_model", "value": "gpt"})
    expect(box(page, "Chat model")).to_have_value("gpt")
    expect(cap).to_have_value("plenty")
    expect(cap).to_be_focused()

    path, broken = sandbox.state / "config.json", '{"defaults": {"tier" "nano"}}'
    path.write_text(broken)
    expect(page.locator(".notice.bad")).to_have_text([re.compile("config.json, line 1")])
    cap.fill("7")
    cap.press("Enter")
    expect(part(page, "Limits").get_by_role("alert")).to_contain_text("config.json: line 1")
    assert path.read_text() == broken

    path.write_text("{}")
    expect(page.locator(".notice.bad")).to_have_count(0)
    cap.press("Enter")
    expect(part(page, "Limits").get_by_role("alert")).to_have_count(0)
    expect(page.get_by_text("Saved: Cap for a day")).to_be_visible()
    assert config(sandbox) == {"defaults": {"max_day_usd": 7}}


def test_a_custom_provider_is_added_used_and_removed(
    app: App, sandbox: Sandbox, mock: MockProvider
) -> None:
    mock.documents["/lab/v1/models"] = {"data": [{"id": "ada"}]}
    page = app.open("providers")
    servers = part(page, "Servers")
    servers.get_by_text("Add a custom provider").press("Enter")

    def submit(changes: dict[str, str]) -> None:
        for label, text in changes.items():
            box(servers, label).fill(text)
        page.keyboard.press("Enter")

    submit({"Name": "openai", "Base URL": "lab.example", "Key name": "sk-made-up"})
    expect(box(servers, "Name")).to_have_attribute("aria-invalid", "true")
    submit({"Name": "lab"})
    expect(box(servers, "Base URL")).to_have_attribute("aria-invalid", "true")
    submit({"Base URL": f"{mock.url}/lab/v1"})
    expect(box(servers, "Key name")).to_have_attribute("aria-invalid", "true")
    submit({"Key name": "LAB_KEY"})
    add_key(page, "lab", made_up_key("lab"))

    row = entry(page, "Servers", "lab")
    expect(row).to_contain_text("1 model: ada")
    assert list(statuses(sandbox.call("panel", question("lab/ada"))).values()) == ["OK"]
    remove(page, row)
    expect(row).to_have_count(0)
    expect(entry(page, "API keys", "lab")).to_have_count(0)
    assert not config(sandbox).get("providers")


def test_agents_local_servers_and_keys_from_variables_are_shown(
    app: App, sandbox: Sandbox, mock: MockProvider
) -> None:
    sandbox.use("ollama", "anthropic")
    StandIn(sandbox, "claude", signed_in=False)
    StandIn(sandbox, "grok")
    page = app.open("providers")

    expect(entry(page, "Agent CLIs", "claude")).to_contain_text("run claude auth login")
    expect(entry(page, "Agent CLIs", "grok")).to_contain_text("Signed in")
    page.get_by_text("Not installed: codex").press("Enter")
    expect(entry(page, "Agent CLIs", "codex")).to_contain_text("npm install")
    expect(entry(page, "Servers", "ollama")).to_contain_text("Not found")
    mock.ollama.add("smol:latest")
    page.get_by_role("button", name="Look again").press("Enter")
    expect(entry(page, "Servers", "ollama")).to_contain_text("1 model: smol")

    add_key(page, "anthropic", made_up_key("other"))
    expect(entry(page, "API keys", "anthropic")).to_contain_text(
        "ANTHROPIC_API_KEY from the environment overrides the stored key"
    )


def test_changes_made_at_once_lose_none(app: App, sandbox: Sandbox) -> None:
    page = app.open("providers")
    names = [f"tier{number}" for number in range(10)]

    def change(name: str) -> Json:
        return {"key": f"tiers.{name}", "value": '["gpt"]'}

    commands = [sandbox.start("settings", change(name)) for name in names[:4]]
    page.evaluate(
        """async (changes) => {
          const { call } = await import("./ui/lib/api.js");
          await Promise.all(changes.map((change) => call("settings", change)));
        }""",
        [change(name) for name in names[4:]],
    )
    assert all(command.result()["changed"] for command in commands)
    assert sorted(config(sandbox)["tiers"]) == names


def test_the_switches_edit_hook_files_and_show_the_trust_step(sandbox: Sandbox, app: App) -> None:
    hooks = host_file(sandbox, "codex", "").with_name("hooks.json")
    page = app.open("providers")
    together = part(page, "Agents together")
    messages = together.get_by_role("switch", name="Messages")
    expect(together).to_contain_text("another vendor's model")

    messages.click()
    expect(together).to_contain_text("Messages need live sessions")
    expect(messages).not_to_be_checked()
    save(page, "Live sessions", "repo")
    messages.check()

    expect(entry(page, "Agents together", "Codex")).to_contain_text("type /hooks in Codex")
    assert "hook codex" in hooks.read_text()
    together.get_by_role("switch", name="Tasks").check()
    wait_until(lambda: config(sandbox).get("tasks"))
    save(page, "Live sessions", "off")
    expect(messages).not_to_be_checked()
    expect(entry(page, "Agents together", "Codex")).to_contain_text("Hooks removed")
    assert not hooks.exists()
