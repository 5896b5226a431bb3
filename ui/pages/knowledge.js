// The library of the project that the server was started in.

import { h, heading } from "../lib/dom.js";
import { Documents } from "./knowledge-documents.js";
import { memoriesSection } from "./knowledge-memories.js";
import { searchSection } from "./knowledge-search.js";
import { uploadSection } from "./knowledge-upload.js";

export async function mount(root, page) {
  const where = h("p", { class: "muted small project" });
  root.append(heading("Knowledge", where));
  const facts = await page.call("describe_project");
  where.append("Project ", h("code", {}, facts.project));

  const onChange = async () => (await started)();
  const documents = new Documents(page, onChange);
  const memories = memoriesSection(page, facts, onChange);
  const refresh = async () => {
    const [stored, notes] = await Promise.all([
      page.call("rag_list_docs"),
      page.call("rag_list_memories"),
    ]);
    documents.show(stored.documents.filter((item) => !item.category));
    memories.show(notes.memories);
  };
  const layout = h(
    "div",
    { class: "knowledge", hidden: true },
    h("div", { class: "stack" }, uploadSection(root, page, facts, onChange), documents.element),
    h("div", { class: "stack" }, searchSection(page), memories.element),
  );
  root.append(layout);
  // Each run writes to the store several times a second, and the lists may be long.
  const started = page.live(refresh, { on: "store", restMs: 750 });
  await started;
  layout.hidden = false;
}
