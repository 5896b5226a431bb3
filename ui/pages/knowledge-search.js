// Trying a search, to see what a consultation would be given.

import { action, badge, field, h, notice } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { documentPicker, onEnter } from "../lib/picker.js";
import { place, showPassages } from "./knowledge-passages.js";

const MODES = { keyword: "by words alone", hybrid: "by words and meaning" };

function hitRow(page, hit) {
  const open = action(hit.title, () => showPassages(page, hit.documentId, hit.chunkIndex), {
    class: "link",
  });
  return h(
    "li",
    {},
    h(
      "div",
      { class: "row" },
      h("span", { class: "grow" }, open, hit.stale && [" ", badge("stale", "warn")]),
      h("meter", { value: hit.score, "aria-label": "Score" }),
      h("span", { class: "number small" }, hit.score.toFixed(2)),
    ),
    h("p", { class: "hint" }, place(hit)),
    h("p", { class: "small snippet" }, hit.snippet),
  );
}

function results(page, { hits, mode, notice: remark }) {
  const tally = hits.length ? count(hits.length, "passage") : "No passage scores enough";
  return [
    h("p", { class: "small" }, badge(mode), ` ${tally}, searching ${MODES[mode]}.`),
    remark && notice(remark, "warn"),
    h(
      "ol",
      { class: "entries", "aria-label": "Passages found" },
      hits.map((hit) => hitRow(page, hit)),
    ),
  ].filter(Boolean);
}

export function searchSection(page) {
  const query = h("input", { type: "search", required: true });
  const topK = h("input", { type: "number", min: 1, max: 1000, value: 4 });
  const minScore = h("input", { type: "number", min: 0, max: 1, step: "any", value: 0.35 });
  const chosen = [];
  const found = h("div", { class: "stack tight", role: "status", hidden: true });

  const search = async () => {
    if (![query, topK, minScore].every((input) => input.reportValidity())) return;
    const result = page.call("rag_search", {
      query: query.value,
      topK: topK.value || null,
      minScore: minScore.value || null,
      docIds: chosen.length ? chosen.map(({ id }) => id) : null,
    });
    const failure = (error) => [notice(error.message, "bad")];
    found.replaceChildren(...(await result.then((done) => results(page, done), failure)));
    found.hidden = false;
  };
  const submit = action("Search", search, { class: "primary" });
  for (const input of [query, topK, minScore]) onEnter(input, () => submit.click());
  const documents = documentPicker(page, {
    label: "Only in",
    placeholder: "Every document, or type part of a title",
    chosen,
    onChange: () => query.value && submit.click(),
  });
  return h(
    "section",
    { class: "card stack" },
    h("h2", {}, "Try a search"),
    field("Query", query),
    documents,
    h("div", { class: "row fields" }, field("topK", topK), field("minScore", minScore), submit),
    found,
  );
}
