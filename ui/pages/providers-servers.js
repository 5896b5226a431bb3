// Local servers, and providers that the user has added.

import {
  action,
  badge,
  confirmed,
  field,
  h,
  reconcile,
  select,
  sentence,
  toast,
} from "../lib/dom.js";
import { count } from "../lib/format.js";
import {
  KINDS,
  editButton,
  errorLine,
  form,
  newName,
  partList,
  section,
  settingForms,
  textInput,
} from "./providers-forms.js";

const WIRES = [
  ["chat", "OpenAI Chat Completions"],
  ["responses", "OpenAI Responses"],
  ["anthropic", "Anthropic Messages"],
  ["gemini", "Gemini"],
];

const PRIVACY = [
  ["aggregator", "Aggregator: passes text on"],
  ["first_party", "First party: the model's maker"],
  ["local", "Local: a machine of yours"],
];

// The fields of a provider's row in config.json.
const FIELDS = {
  base_url: { label: "Base URL", placeholder: "https://llm.example.com/v1" },
  wire: { label: "Wire format", kind: KINDS.choice, choices: () => WIRES },
  api_key_env: { label: "Key name", placeholder: "Such as LAB_API_KEY; empty for no key" },
  privacy_tier: { label: "Privacy tier", kind: KINDS.choice, choices: () => PRIVACY },
};

const named = (state, name) => state.catalog.providers.find((each) => each.name === name);

/** A vendor is listed only if the user has set it up by hand, or has a key but no address for it. */
function serverNames({ catalog, settings }) {
  const isListed = (provider) =>
    provider.privacy_tier === "local" ||
    settings.has(`providers.${provider.name}`) ||
    (provider.key_source && !provider.base_url);
  return catalog.providers.filter(isListed).map((provider) => provider.name);
}

function fieldRow(provider, name) {
  const item = (state) => {
    const own = state.settings.get(`providers.${provider.name}`)?.value[name];
    return {
      value: own ?? named(state, provider.name)[name],
      source: own ? "config.json" : "default",
    };
  };
  const reset = provider.built_in ? "Reset" : "";
  return { ...FIELDS[name], key: `providers.${provider.name}.${name}`, item, reset };
}

function serverBadge({ usable, built_in, privacy_tier }) {
  if (usable) return badge("Ready", "good");
  return built_in && privacy_tier === "local" ? badge("Not found") : badge("Not ready", "warn");
}

function summary({ provider, models }) {
  const found = models.length ? `${count(models.length, "model")}: ${models.join(", ")}` : "";
  const byName = `Ask its models as \`${provider.name}/MODEL\`.`;
  return h(
    "div",
    {},
    h("p", {}, serverBadge(provider), " ", h("span", { class: "small" }, provider.base_url)),
    h("p", { class: "hint" }, sentence(provider.note ?? (found || byName))),
  );
}

async function removeProvider(session, name) {
  const isStored = session.state.keys.some((key) => key.provider === name && key.stored);
  const question = `Remove ${name}${isStored ? " and its stored key" : ""}?`;
  if (!(await confirmed(`${question} Its models can then no longer be asked.`, "Remove")))
    return false;
  if (isStored) await session.write("remove_key", { provider: name });
  await session.change(`providers.${name}`, "");
  return true;
}

function serverEntry(session, name, afterRemoval) {
  const provider = named(session.state, name);
  const fields = provider.built_in ? ["base_url"] : Object.keys(FIELDS);
  const forms = settingForms(
    session,
    fields.map((each) => fieldRow(provider, each)),
  );
  const about = h("div", { class: "about" });
  const remove = action(
    "Remove",
    async () => (await removeProvider(session, name)) && afterRemoval(),
    {
      class: "danger",
      "aria-label": `Remove ${name}`,
    },
  );
  const buttons = h("div", { class: "row" }, editButton(name, forms.element), remove);

  const update = (state) => {
    const own = state.catalog.models.filter(
      (each) => each.usable && each.model_id.startsWith(`${name}/`),
    );
    const models = own.map((model) => model.name.replace(`${name}/`, ""));
    reconcile(about, [{ provider: named(state, name), models }], summary);
    const source = state.settings.get(`providers.${name}`)?.source;
    remove.hidden = provider.built_in || source !== "config.json";
    forms.update(state);
  };
  return { element: h("li", {}, h("h3", {}, name), about, buttons, forms.element), update };
}

function providerForm(session) {
  const name = textInput({ required: true, placeholder: "lab" });
  const controls = {
    base_url: textInput({ required: true, placeholder: FIELDS.base_url.placeholder }),
    wire: select(WIRES),
    api_key_env: textInput({ placeholder: FIELDS.api_key_env.placeholder }),
    privacy_tier: select(PRIVACY),
  };
  const problem = errorLine();

  const submit = async () => {
    const taken = session.state.catalog.providers.map((provider) => provider.name);
    const added = newName(name.value, [...taken, "cli"]);
    const given = Object.entries(controls).map(([key, control]) => [key, control.value.trim()]);
    const row = Object.fromEntries(given.filter(([, value]) => value));
    // Servers of this wire list their models, which can then sit on the `auto` panel.
    if (row.wire === "chat") row.discover = "models";
    await session.change(`providers.${added}`, JSON.stringify(row));
    element.reset();
    toast(`${added} is added.${row.api_key_env ? " Give it its key under API keys." : ""}`);
  };
  const blame = (message) => {
    const faulty = Object.keys(controls).find((key) => message.includes(key));
    const control = controls[faulty] ?? name;
    control.after(problem.element);
    return control;
  };
  const fields = Object.entries(controls).map(([key, control]) =>
    field(FIELDS[key].label, control),
  );
  const element = form(
    { submit, problem, blame },
    h("div", { class: "settings" }, field("Name", name), fields),
    h("div", {}, h("button", { class: "primary" }, "Add provider")),
  );
  return element;
}

export function serversSection(session) {
  const opener = h("summary", {}, "Add a custom provider");
  const list = partList(serverNames, (name) => serverEntry(session, name, () => opener.focus()));
  const about =
    "Ollama, llama.cpp and vLLM are found when they are running. Any compatible server or " +
    "gateway can be added.";
  const adding = h("details", {}, opener, providerForm(session));
  return { element: section("Servers", about, list.element, adding), update: list.update };
}
