// Who can be asked, and the settings.

import { action, badge, h, heading, reconcile, sentence } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { KINDS, section, settingForms, usableModels } from "./providers-forms.js";
import { keysSection } from "./providers-keys.js";
import { peersSection } from "./providers-peers.js";
import { serversSection } from "./providers-servers.js";
import { tierNames, tiersSection } from "./providers-tiers.js";

const DEFAULTS = [
  {
    key: "defaults.tier",
    label: "Default tier",
    hint: "The panel that a question goes to.",
    kind: KINDS.choice,
    choices: (state) => tierNames(state).map((name) => [name, name]),
  },
  {
    key: "defaults.synthesiser",
    label: "Synthesiser",
    hint: "Writes the verdict.",
    placeholder: "consult chooses",
    kind: KINDS.model,
  },
  {
    key: "defaults.synthesiser_fallbacks",
    label: "Fallback synthesisers",
    hint: "Tried in turn if it fails. Put commas between them.",
    placeholder: "None named",
    kind: KINDS.models,
  },
  {
    key: "defaults.chat_model",
    label: "Chat model",
    hint: "Answers in a conversation.",
    placeholder: "The strongest",
    kind: KINDS.model,
  },
  {
    key: "defaults.chat_fallback_model",
    label: "Fallback chat model",
    hint: "Answers if that fails.",
    placeholder: "Nobody",
    kind: KINDS.model,
  },
];

const LIMITS = [
  {
    key: "defaults.max_privacy_tier",
    label: "Privacy ceiling",
    hint: "How far your text may travel.",
    kind: KINDS.choice,
    choices: () => [
      ["local", "Local servers only"],
      ["first_party", "Also models' own makers"],
      ["aggregator", "Also aggregators"],
    ],
  },
  {
    key: "defaults.max_run_usd",
    label: "Cap for a run, in dollars",
    hint: "Once you set it, no agent can ask for more.",
    kind: KINDS.dollars,
  },
  {
    key: "defaults.max_day_usd",
    label: "Cap for a day, in dollars",
    hint: "Shared by every consult process of yours.",
    kind: KINDS.dollars,
  },
];

const FILES = [
  {
    key: "trusted_roots",
    label: "Trusted roots",
    hint: "A folder on each line. With none, agents may attach only from the project they are in.",
    placeholder: "~/code",
    kind: KINDS.lines,
  },
  { key: "redact_secrets", label: "Screen diffs and attachments for secrets", kind: KINDS.switch },
];

/** A section that is only a list of settings. */
function settings(title, about, rows) {
  return (session) => {
    const { element, update } = settingForms(session, rows);
    return { element: section(title, about, element), update };
  };
}

function welcome() {
  const way = (title, text) => h("li", {}, h("h3", {}, title), h("p", {}, sentence(text)));
  return h(
    "div",
    { class: "notice welcome stack tight" },
    h("h2", {}, "Nobody can be asked yet. Any one of these is enough."),
    h(
      "ul",
      { class: "columns" },
      way("Add an API key", "Paste it below. One from OpenRouter reaches every vendor."),
      way("Sign in to an agent CLI", "Such as `claude` or `codex`. Your subscription pays."),
      way("Start a local server", "Ollama with a model pulled, llama.cpp or vLLM. It is free."),
    ),
  );
}

function readiness({ usable, panel, ceiling }) {
  const barred = ceiling !== "aggregator" && ` The privacy ceiling is ${ceiling}.`;
  if (!usable) return h("div", {}, welcome(), barred && h("p", { class: "hint" }, barred));
  const seated = panel.length
    ? `A question goes to ${panel.join(", ")}.`
    : "None is in the default tier.";
  return h(
    "p",
    { class: `notice ${panel.length ? "good" : "warn"}` },
    `${count(usable, "model")} can be asked. ${seated}`,
    barred,
  );
}

function overview() {
  const element = h("div", { role: "status" });
  const update = (state) => {
    const { tiers, default_tier } = state.catalog;
    const panel = tiers.find((tier) => tier.name === default_tier)?.members ?? [];
    const ceiling = state.settings.get("defaults.max_privacy_tier").value;
    reconcile(element, [{ usable: usableModels(state).length, panel, ceiling }], readiness);
  };
  return { element, update };
}

function agentBadge({ usable, signed_in }) {
  if (signed_in) return badge("Signed in", "good");
  return usable ? badge("Paid by use", "good") : badge("Not ready", "warn");
}

function agentEntry(entry) {
  const { agent, installed, version, sign_in, note } = entry;
  const how = sign_in && !note.includes(sign_in) ? ` To sign in, ${sign_in}.` : "";
  return h(
    "li",
    {},
    h("h3", {}, agent, " ", h("span", { class: "hint" }, version)),
    h("p", { class: "about hint" }, sentence(note + how)),
    installed && agentBadge(entry),
  );
}

function agentsSection() {
  const [present, absent] = [h("ul", { class: "entries" }), h("ul", { class: "entries" })];
  const opener = h("summary");
  const others = h("details", {}, opener, absent);
  const about = "One that is signed in sits on panels under its subscription, and only reads.";
  const update = ({ agents }) => {
    const missing = agents.filter((each) => !each.installed);
    reconcile(
      present,
      agents.filter((each) => each.installed),
      agentEntry,
    );
    reconcile(absent, missing, agentEntry);
    opener.textContent = `Not installed: ${missing.map((each) => each.agent).join(", ")}`;
    others.hidden = !missing.length;
  };
  return { element: section("Agent CLIs", about, present, others), update };
}

// Each is shown once the settings, and whatever else it `needs`, have come.
const SECTIONS = [
  { name: "overview", needs: "catalog", create: overview },
  { name: "keys", needs: "keys", create: keysSection },
  { name: "agents", needs: "agents", create: agentsSection },
  { name: "servers", needs: "catalog", create: serversSection },
  {
    name: "defaults",
    create: settings("Defaults", "Who is asked when a call names nobody.", DEFAULTS),
  },
  { name: "tiers", needs: "catalog", create: tiersSection },
  {
    name: "limits",
    create: settings("Limits", "No call is made that could pass a cap or the ceiling.", LIMITS),
  },
  { name: "files", create: settings("Files", "What agents may send from this machine.", FILES) },
  { name: "peers", create: peersSection },
];

/** What the sections share: the latest state, and the ways to change it. */
class Session {
  state = {};
  #page;
  #onChange;
  #reads = 0;
  #readers = [];

  constructor(page, onChange) {
    this.#page = page;
    this.#onChange = onChange;
  }

  call(op, args) {
    return this.#page.call(op, args);
  }

  #learn(news) {
    Object.assign(this.state, news);
    if (this.state.settings) this.#onChange(this.state);
  }

  #readFiles = async () => {
    const read = ++this.#reads;
    // In this order, a broken file gets the same words as from the other readers, and is shown once.
    const { keys, master_key } = await this.call("list_keys");
    const { settings } = await this.call("settings");
    // An answer that was overtaken is used only if the one that overtook it has not come.
    if (read < this.state.read) return;
    this.#learn({
      read,
      keys,
      master_key,
      settings: new Map(settings.map((item) => [item.key, item])),
    });
  };

  /** Finding models and agents runs programs and asks servers, so nothing else waits for it. */
  async watch() {
    const watch = (read) => this.#page.live(read, { on: "settings" });
    this.#readers = await Promise.all([
      watch(this.#readFiles),
      watch(async () => this.#learn({ catalog: await this.call("list_models") })),
      watch(async () => this.#learn({ agents: (await this.call("list_agents")).agents })),
    ]);
  }

  lookAgain() {
    for (const ask of this.#readers) ask();
  }

  /** Resolves once `state` has the settings and keys as the operation left them. */
  async write(op, args) {
    const { hooks } = await this.call(op, args);
    if (hooks) this.state.hooks = hooks;
    await this.#readFiles();
  }

  /** Empty `text` takes the setting out of config.json. */
  change(key, text) {
    return this.write("settings", text ? { key, value: text } : { key, unset: true });
  }
}

export async function mount(root, page) {
  const session = new Session(page, (state) => {
    looking.hidden = Boolean(state.catalog);
    for (const { needs = "settings", element, update } of parts) {
      element.hidden = !state[needs];
      if (state[needs]) update(state);
    }
  });
  const parts = SECTIONS.map((row) => ({ ...row, ...row.create(session) }));
  for (const { element } of parts) element.hidden = true;
  const looking = h("p", { class: "notice" }, "Looking for models, agent CLIs and local servers…");
  const again = action("Look again", () => session.lookAgain());
  root.classList.add("providers");
  root.append(heading("Providers", again), looking, ...parts.map((part) => part.element));

  await session.watch();
  looking.remove();
  parts.find((part) => part.name === page.query.get("show"))?.element.scrollIntoView();
}
