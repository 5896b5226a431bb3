// Tiers: panels with a name.

import { action, badge, confirmed, field, h, reconcile, toast } from "../lib/dom.js";
import { usd } from "../lib/format.js";
import {
  KINDS,
  completions,
  editButton,
  errorLine,
  form,
  newName,
  partList,
  section,
  settingForms,
  splitNames,
  textInput,
  usableModels,
} from "./providers-forms.js";

const MEMBERS_HINT = "Models, with commas between: an alias, `provider/model` or `cli/NAME`.";

const named = (state, name) => state.catalog.tiers.find((tier) => tier.name === name);

// A tier is a list, or an object that holds one. A member is a name, or an object that holds one.
const membersOf = (definition = []) => definition.members ?? definition;
const nameOf = (member) => member.model ?? member;

/** The definition with these members, keeping all that the page does not show, such as stances. */
function withMembers(definition, names) {
  const unmatched = [...membersOf(definition)];
  const members = names.map((name) => {
    const index = unmatched.findIndex((member) => nameOf(member) === name);
    return index < 0 ? name : unmatched.splice(index, 1)[0];
  });
  return Array.isArray(definition) ? members : { ...definition, members };
}

function summary({ tier, isDefault }) {
  const listed = membersOf(tier.definition).map(nameOf);
  const absent = tier.members.length ? tier.left_out : listed;
  const cost =
    tier.typical_usd !== null && `About ${usd(tier.typical_usd, tier.cost_known)} a question.`;
  const notes = [
    !tier.definition && "The strongest that can be asked, of different families.",
    cost,
    absent.length && `Cannot be asked now: ${absent.join(", ")}.`,
  ];
  return h(
    "div",
    {},
    h(
      "p",
      { class: "members" },
      isDefault && badge("Default", "good"),
      tier.members.map((name) => badge(name)),
    ),
    h("p", { class: "hint" }, notes.filter(Boolean).join(" ")),
  );
}

function membersRow(session, name, isBuiltIn) {
  const key = `tiers.${name}`;
  const definition = (state) => state.settings.get(key)?.value ?? named(state, name).definition;
  const read = ({ value }) =>
    JSON.stringify(withMembers(definition(session.state), splitNames(value)));
  const item = (state) => ({
    value: membersOf(definition(state)).map(nameOf),
    source: state.settings.get(key)?.source ?? "default",
  });
  // The tier's summary says already who cannot be asked.
  const kind = { ...KINDS.models, read, models: () => [] };
  return {
    key,
    label: `Members of ${name}`,
    hint: MEMBERS_HINT,
    kind,
    item,
    reset: isBuiltIn ? "Reset" : "",
  };
}

function tierEntry(session, name, afterRemoval) {
  const { definition, built_in: isBuiltIn } = named(session.state, name);
  const forms = definition && settingForms(session, [membersRow(session, name, isBuiltIn)]);
  const about = h("div", { class: "about" });
  const runRemoval = async () => {
    if (!(await confirmed(`Remove the tier ${name}?`, "Remove"))) return;
    await session.change(`tiers.${name}`, "");
    afterRemoval();
  };
  const remove = action("Remove", runRemoval, { class: "danger", "aria-label": `Remove ${name}` });
  const buttons = h("div", { class: "row" }, forms && editButton(name, forms.element), remove);

  const update = (state) => {
    const isDefault = state.settings.get("defaults.tier").value === name;
    reconcile(about, [{ tier: named(state, name), isDefault }], summary);
    remove.hidden = isBuiltIn || state.settings.get(`tiers.${name}`)?.source !== "config.json";
    forms?.update(state);
  };
  return { element: h("li", {}, h("h3", {}, name), about, buttons, forms?.element), update };
}

export function tierNames({ catalog, settings }) {
  const own = [...settings.keys()].filter((key) => key.startsWith("tiers."));
  const builtIn = catalog?.tiers.filter((tier) => tier.built_in).map((tier) => tier.name) ?? [];
  return [...new Set(["auto", ...builtIn, ...own.map((key) => key.slice("tiers.".length))])];
}

function tierForm(session) {
  const name = textInput({ required: true });
  const members = textInput({ required: true });
  const problem = errorLine();
  const submit = async () => {
    const added = newName(name.value, tierNames(session.state));
    await session.change(`tiers.${added}`, JSON.stringify(splitNames(members.value)));
    element.reset();
    toast(`The tier ${added} is added.`);
  };
  const element = form(
    { submit, problem, blame: (message) => (message.includes("name") ? name : members) },
    h(
      "div",
      { class: "add" },
      field("Name", name),
      field("Members", members),
      h("button", { class: "primary" }, "Add tier"),
    ),
    problem.element,
    completions(members, () => usableModels(session.state)),
  );
  return element;
}

export function tiersSection(session) {
  const opener = h("summary", {}, "Add a tier");
  const listed = (state) => tierNames(state).filter((name) => named(state, name));
  const list = partList(listed, (name) => tierEntry(session, name, () => opener.focus()));
  const about =
    "A tier is a panel with a name. A member that cannot be asked is left out of the run.";
  const adding = h("details", {}, opener, tierForm(session));
  return { element: section("Tiers", about, list.element, adding), update: list.update };
}
