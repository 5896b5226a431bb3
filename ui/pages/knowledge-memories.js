// Memories: short notes that are searched with the documents.

import { action, badge, confirmed, field, h, reconcile, select, toast } from "../lib/dom.js";

const BATCH = 10;

function adder(page, categories, onChange) {
  const title = h("input", { required: true });
  const category = select(categories, "other");
  const content = h("textarea", { rows: 3, required: true });
  const add = async () => {
    if (!title.reportValidity() || !content.reportValidity()) return;
    const memory = { title: title.value, category: category.value, content: content.value };
    const { redacted } = await page.call("rag_add_memory", memory);
    if (redacted) toast("What looked like a secret was left out of the memory.", "warn");
    title.value = content.value = "";
    title.focus();
    onChange();
  };
  return h(
    "details",
    {},
    h("summary", {}, "Add a memory"),
    h(
      "div",
      { class: "stack" },
      h(
        "div",
        { class: "row fields" },
        h("div", { class: "grow" }, field("Title", title)),
        field("Category", category),
      ),
      field("What to remember", content),
      h("div", {}, action("Remember", add)),
    ),
  );
}

/** Gives the section's `element`, and `show(memories)`. */
export function memoriesSection(page, { memory_categories }, onChange) {
  const list = h("ul", { class: "entries", "aria-label": "Memories" });
  const none = h(
    "p",
    { class: "muted" },
    "None yet. A memory is a short note, searched with the documents.",
  );
  const more = h("button", { type: "button", hidden: true }, "Show more");
  const form = adder(page, memory_categories, onChange);
  let all = [];
  let most = BATCH;

  const row = ({ id, title, category, content }) => {
    const forget = async () => {
      if (!(await confirmed(`Forget “${title}”?`, "Forget"))) return;
      await page.call("rag_delete_document", { documentId: id });
      form.querySelector("summary").focus();
      onChange();
    };
    return h(
      "li",
      {},
      h(
        "div",
        { class: "row" },
        h("span", { class: "grow" }, h("strong", {}, title), " ", badge(category)),
        action("Forget", forget, { class: "quiet small", "aria-label": `Forget ${title}` }),
      ),
      h("p", { class: "plain small" }, content),
    );
  };
  const show = (memories) => {
    all = memories;
    reconcile(list, all.toReversed().slice(0, most), row);
    none.hidden = all.length > 0;
    more.hidden = all.length <= most;
  };
  more.addEventListener("click", () => {
    most *= 4;
    show(all);
  });
  return {
    element: h("section", { class: "card stack" }, h("h2", {}, "Memories"), form, none, list, more),
    show,
  };
}
