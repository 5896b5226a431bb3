// Who is asked: a tier, or panellists picked one by one.

import { field, h, select } from "../lib/dom.js";
import { onEnter } from "../lib/picker.js";

const MOST_OFFERED = 16;
const PICKED = "*";

function memberRow(method, draft, member, onRemove) {
  const { model } = member;
  const stance = h("input", {
    list: "stances",
    placeholder: "Stance, or a sentence",
    "aria-label": `Stance of ${model}`,
  });
  const remove = { type: "button", class: "quiet", "aria-label": `Remove ${model}` };
  return h(
    "li",
    {},
    h("span", {}, model),
    method.members === "models" && draft.bind(stance, member, "stance"),
    h("button", { ...remove, onclick: onRemove }, "×"),
  );
}

function memberPicker(method, draft, { usable, stances }) {
  const entry = h("input", {
    placeholder: "An alias, provider/model or cli/agent",
    autocomplete: "off",
  });
  const members = h("ul", { class: "members", "aria-label": "Panellists" });
  const offers = h("ul", { class: "chips", "aria-label": "Available panellists" });
  const edit = (change) => {
    change();
    entry.value = "";
    entry.focus();
    draft.changed();
    drawMembers();
    drawOffers();
  };
  const add = (model) => model && edit(() => draft.members.push({ model, stance: "" }));
  const addTyped = () => add(entry.value.trim());
  function drawMembers() {
    const row = (member, index) =>
      memberRow(method, draft, member, () => edit(() => draft.members.splice(index, 1)));
    members.replaceChildren(...draft.members.map(row));
  }
  function drawOffers() {
    const typed = entry.value.trim().toLowerCase();
    const isFree = (name) => !draft.members.some(({ model }) => model === name);
    const names = usable.filter((name) => isFree(name) && name.toLowerCase().includes(typed));
    const offer = (name) =>
      h("li", {}, h("button", { type: "button", class: "offer", onclick: () => add(name) }, name));
    offers.replaceChildren(...names.slice(0, MOST_OFFERED).map(offer));
  }

  entry.addEventListener("input", drawOffers);
  onEnter(entry, addTyped);
  drawMembers();
  drawOffers();
  return h(
    "div",
    { class: "stack tight" },
    members,
    h(
      "div",
      { class: "row fields" },
      h("div", { class: "grow" }, field("Add a panellist", entry)),
      h("button", { type: "button", onclick: addTyped }, "Add"),
    ),
    offers,
    h(
      "datalist",
      { id: "stances" },
      stances.map((value) => h("option", { value })),
    ),
  );
}

function tierChoices(method, { tiers, defaultTier }) {
  if (method.ownPanel) return [["", method.ownPanel]];
  const label = ({ name, members }) => `${name}: ${members.join(", ") || "nobody is available"}`;
  return tiers
    .filter(({ name, members }) => members.length || name === defaultTier)
    .map((tier) => [tier.name === defaultTier ? "" : tier.name, label(tier)]);
}

export function panelSection(method, draft, facts) {
  const choices = [...tierChoices(method, facts), [PICKED, "Choose panellists…"]];
  if (!method.ownPanel && !choices.some(([name]) => name === draft.tier)) draft.tier = "";
  const panel = select(choices, draft.isPicked ? PICKED : method.ownPanel ? "" : draft.tier);
  const picker = memberPicker(method, draft, facts);
  picker.hidden = !draft.isPicked;
  panel.addEventListener("change", () => {
    draft.isPicked = panel.value === PICKED;
    if (!draft.isPicked) draft.tier = panel.value;
    picker.hidden = !draft.isPicked;
    draft.changed();
  });
  return h("section", { class: "card stack" }, field("Who is asked", panel), picker);
}
