// API keys. One is in the page only while it is being typed.

import {
  action,
  badge,
  confirmed,
  field,
  h,
  notice,
  reconcile,
  select,
  sentence,
  toast,
} from "../lib/dom.js";
import { errorLine, form, partList, section } from "./providers-forms.js";

const FIRST_CHOICE = "openrouter";
const MASTER_PLACES = { keychain: "the system keychain", file: "a file that only you can read" };

/** A stored key outlives its provider, and then goes by its variable. */
const nameOf = (key) => key.provider ?? key.variable;
const isPresent = (key) => key.source || key.stored || key.problem;

function whereFrom({ provider, variable, source, stored }) {
  if (!provider) return "Stored here, but no provider uses it.";
  if (!source) return "";
  if (source === "stored") return "Stored here, encrypted.";
  const place = source === "environment" ? "the environment" : source;
  return `\`${variable}\` from ${place}${stored ? " overrides the stored key" : ""}.`;
}

function keyEntry(session, provider, afterRemoval) {
  const about = h("div", { class: "about" });
  const verdict = h("div", { class: "whole", role: "status" });
  const runTest = async () => {
    verdict.replaceChildren(badge("Testing", "busy"));
    const { works, message } = await session
      .call("test_key", { provider })
      .catch((error) => ({ works: false, message: error.message }));
    verdict.replaceChildren(notice(message, works ? "good" : "bad"));
  };
  const runRemoval = async () => {
    if (!(await confirmed(`Remove the stored key for ${provider}?`, "Remove"))) return;
    await session.write("remove_key", { provider });
    afterRemoval();
  };
  const test = action("Test", runTest, { "aria-label": `Test the key for ${provider}` });
  const remove = action("Remove", runRemoval, {
    class: "danger",
    "aria-label": `Remove the key for ${provider}`,
  });

  const update = (state) => {
    const key = state.keys.find((candidate) => nameOf(candidate) === provider);
    reconcile(about, [key], () =>
      h("p", { class: key.problem ? "error" : "hint" }, sentence(key.problem ?? whereFrom(key))),
    );
    test.hidden = !key.source || !key.provider;
    remove.hidden = !key.stored;
  };
  const buttons = h("div", { class: "row" }, test, remove);
  return { element: h("li", {}, h("h3", {}, provider), about, buttons, verdict), update };
}

function keyForm(session, afterSaving) {
  const provider = select([]);
  const secret = h("input", { type: "password", autocomplete: "off", required: true });
  const problem = errorLine();
  const submit = async () => {
    const name = provider.value;
    await session.write("set_key", { provider: name, key: secret.value });
    secret.value = "";
    afterSaving();
    toast(`The key for ${name} is stored.`);
  };
  const controls = h(
    "div",
    { class: "add" },
    field("Provider", provider),
    field("API key", secret),
    h("button", { class: "primary" }, "Add key"),
  );

  const update = ({ keys }) => {
    const chosen = provider.value || FIRST_CHOICE;
    const names = keys.map((key) => key.provider).filter(Boolean);
    reconcile(provider, names, (name) => h("option", {}, name));
    provider.value = names.includes(chosen) ? chosen : names[0];
  };
  const element = form({ submit, problem, blame: () => secret }, controls, problem.element);
  return { element, update, focus: () => provider.focus() };
}

function masterKeyNote({ place, problem }) {
  if (problem) return notice(problem, "bad");
  const kept = place ? ` The master key is in ${MASTER_PLACES[place]}.` : "";
  return h("p", { class: "hint" }, `A key is encrypted, and is never shown again.${kept}`);
}

export function keysSection(session) {
  const present = (state) => state.keys.filter(isPresent).map(nameOf);
  const list = partList(present, (provider) => keyEntry(session, provider, adding.focus));
  // A verdict on the key that was there before would mislead.
  const adding = keyForm(session, () => {
    for (const verdict of list.element.querySelectorAll("[role=status]")) verdict.replaceChildren();
  });
  const master = h("div");
  const about = "An OpenRouter key reaches every vendor. Any other reaches its own models.";
  const update = (state) => {
    list.update(state);
    adding.update(state);
    reconcile(master, [state.master_key], masterKeyNote);
  };
  return { element: section("API keys", about, list.element, adding.element, master), update };
}
