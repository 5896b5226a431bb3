// Choosing a few things out of many.

import { field, h, reconcile } from "./dom.js";

const MOST_OFFERED = 8;

/** A chosen thing, with a button that takes it away again. */
export function chip(text, onRemove) {
  const remove = { type: "button", class: "quiet", "aria-label": `Remove ${text}` };
  return h(
    "li",
    { class: "chip" },
    h("span", {}, text),
    h("button", { ...remove, onclick: onRemove }, "×"),
  );
}

/** Has a plain Enter in `input` do `work`, and not submit a form. */
export function onEnter(input, work) {
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    work();
  });
}

/** The documents whose title or folder holds every word of `text`. */
export function matching(documents, text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  return documents.filter(({ title, folder }) => {
    const name = `${title} ${folder ?? ""}`.toLowerCase();
    return words.every((word) => name.includes(word));
  });
}

/** Keeps `chosen`, an array of `{ id, title }`, as the user picks from the stored documents. */
export function documentPicker(page, { label, placeholder, chosen, onChange }) {
  const input = h("input", { type: "search", placeholder, autocomplete: "off" });
  const offers = h("ul", { class: "chips", "aria-label": "Matching documents" });
  const chips = h("ul", { class: "chips", "aria-label": "Chosen documents" });
  let stored = null;

  const change = (edit) => {
    edit();
    input.value = "";
    input.focus();
    draw();
    onChange();
  };
  const offer = (item) => {
    if (!item) return h("li", { class: "hint" }, "No stored document matches.");
    const onclick = () => change(() => chosen.push(item));
    return h("li", {}, h("button", { type: "button", class: "offer", onclick }, item.title));
  };
  const place = ({ id }) => chosen.findIndex((item) => item.id === id);
  function draw() {
    const isAsking = stored && input.value.trim();
    const found = isAsking ? matching(stored, input.value).filter((item) => place(item) < 0) : [];
    const shown = found.slice(0, MOST_OFFERED).map(({ id, title }) => ({ id, title }));
    reconcile(offers, isAsking && !shown.length ? [null] : shown, offer);
    reconcile(chips, chosen, (item) =>
      chip(item.title, () => change(() => chosen.splice(place(item), 1))),
    );
  }
  const load = async () => {
    ({ documents: stored } = await page.call("rag_list_docs"));
    draw();
  };

  input.addEventListener("focus", () => page.attempt(load));
  input.addEventListener("input", draw);
  onEnter(input, () => offers.querySelector("button")?.click());
  draw();
  return h("div", { class: "stack tight" }, field(label, input), offers, chips);
}
