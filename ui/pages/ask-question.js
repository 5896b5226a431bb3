// The question, or a sequence's questions, and a method's own options.

import { field, h, select } from "../lib/dom.js";

const MOST_STEPS = 25;

function steps(draft) {
  const list = h("div", { class: "stack tight" });
  const edit = (change, focusAt) => {
    change();
    draft.changed();
    draw();
    list.querySelectorAll("textarea")[focusAt].focus();
  };
  const addStep = () => edit(() => draft.texts.push(""), draft.texts.length);
  const add = h("button", { type: "button", onclick: addStep }, "Add a step");
  const step = (_, index) => {
    const onclick = () => edit(() => draft.texts.splice(index, 1), Math.max(index - 1, 0));
    const remove = {
      type: "button",
      class: "quiet",
      "aria-label": `Remove step ${index + 1}`,
      onclick,
    };
    return h(
      "div",
      { class: "step" },
      field(`Step ${index + 1}`, draft.bind(h("textarea", { rows: 2 }), draft.texts, index)),
      draft.texts.length > 1 && h("button", remove, "×"),
    );
  };
  function draw() {
    list.replaceChildren(...draft.texts.map(step));
    add.hidden = draft.texts.length >= MOST_STEPS;
  }
  draw();
  return [list, h("div", {}, add)];
}

function option(draft, { name, label, choices, offers, type, ...attributes }) {
  const bound = (control) => draft.bind(control, draft.options, name);
  if (choices) return field(label, bound(select(choices)));
  if (type === "checkbox")
    return h("label", { class: "check" }, bound(h("input", { type })), " ", label);
  if (type === "textarea")
    return h("div", { class: "whole" }, field(label, bound(h("textarea", { rows: 4 }))));
  const list = offers && `offers-${name}`;
  return [
    field(label, bound(h("input", { type, list, ...attributes }))),
    offers &&
      h(
        "datalist",
        { id: list },
        offers.map((value) => h("option", { value })),
      ),
  ];
}

export function questionSection(method, draft) {
  const box = () =>
    field(
      method.isTextOptional ? `${method.label} (optional)` : method.label,
      draft.bind(h("textarea", { rows: method.isTextOptional ? 3 : 6 }), draft.texts, 0),
    );
  const options = method.options.map((row) => option(draft, row));
  return h(
    "section",
    { class: "card stack" },
    method.hasSteps ? steps(draft) : box(),
    options.length > 0 && h("div", { class: "row fields" }, options),
  );
}
