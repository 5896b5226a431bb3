// A document's passages, as they are stored and sent to models.

import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";

const BATCH = 50;

/** Where a passage is: for a chunk or a hit. */
export function place({ chunkIndex, heading, page, line }) {
  const parts = [
    `Passage ${chunkIndex + 1}`,
    page && `page ${page}`,
    line && `line ${line}`,
    heading,
  ];
  return parts.filter(Boolean).join(" · ");
}

function passage(chunk) {
  return h(
    "li",
    { tabindex: -1 },
    h("p", { class: "hint" }, place(chunk)),
    h("p", { class: "plain small" }, chunk.content),
  );
}

/** With `chunkIndex`, it opens at that passage. */
export async function showPassages(page, documentId, chunkIndex = 0) {
  const { title, chunks } = await page.call("rag_get_doc_chunks", { documentId });
  const list = h("ol", { class: "entries" });
  const more = h("button", { type: "button" }, "Show more");
  const extend = (by) => {
    const batch = chunks.slice(list.children.length, list.children.length + by).map(passage);
    list.append(...batch);
    more.hidden = list.children.length === chunks.length;
    return batch;
  };
  more.addEventListener("click", () => extend(BATCH)[0].focus());
  extend(chunkIndex + BATCH);

  const close = h("button", { type: "button", onclick: () => dialog.close() }, "Close");
  const name = h(
    "h2",
    { class: "grow" },
    title,
    " ",
    h("span", { class: "hint" }, count(chunks.length, "passage")),
  );
  const dialog = h(
    "dialog",
    { class: "card passages", "aria-label": title, onclose: () => dialog.remove() },
    h("div", { class: "stack" }, h("div", { class: "row" }, name, close), list, more),
  );
  page.signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  if (chunkIndex) list.children[chunkIndex]?.focus();
}
