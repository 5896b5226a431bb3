// Adding documents, with a result for each file.

import { call } from "../lib/api.js";
import { badge, field, h, select, sentence } from "../lib/dom.js";
import { dropZone, mebibytes, takeDrops, upload } from "../lib/files.js";
import { count } from "../lib/format.js";

const IF_EXISTS = [
  ["skip", "Skip the file"],
  ["replace", "Replace the document"],
  ["allow", "Keep both"],
];

/** `[state, tone, detail]` */
function outcome({ uploaded: [stored], errors: [fault], embeddingError }) {
  if (fault) return ["failed", "bad", fault.error];
  if (!stored) return ["skipped", "warn", "A document of this name was uploaded before."];
  const notes = [
    `${count(stored.chunkCount, "passage")}.`,
    stored.redacted && `${count(stored.redacted.length, "secret")} left out.`,
    stored.notice,
    embeddingError,
  ];
  return [stored.replaced ? "replaced" : "added", "good", notes.filter(Boolean).join(" ")];
}

function resultRow(file) {
  const row = h("li");
  const show = (state, tone, detail = "") => {
    const rest = detail.startsWith(file.name) ? detail.slice(file.name.length) : ` ${detail}`;
    const about = h("span", { class: "muted" }, sentence(rest));
    row.replaceChildren(badge(state, tone), h("span", {}, h("strong", {}, file.name), about));
  };
  show("waiting");
  return { file, row, show };
}

/** It goes on if the user moves to another page of the app. */
async function store({ file, show }, limit, choices) {
  show("reading", "busy");
  try {
    const { path } = await upload(file, limit);
    show(...outcome(await call("store_upload", { path, ...choices })));
  } catch (error) {
    show("failed", "bad", error.message);
  }
}

export function uploadSection(root, page, { max_document_bytes: limit }, onStored) {
  const folder = h("input", { list: "folders", placeholder: "None", autocomplete: "off" });
  const ifExists = select(IF_EXISTS, "skip");
  const results = h("ul", { class: "results", "aria-label": "Uploads", "aria-live": "polite" });
  let queue = Promise.resolve();
  let waiting = 0;

  const addFiles = (files) => {
    const choices = { ifExists: ifExists.value, folder: folder.value.trim() || null };
    if (!waiting) results.replaceChildren();
    waiting += files.length;
    for (const job of files.map(resultRow)) {
      results.append(job.row);
      queue = queue.then(async () => {
        await store(job, limit, choices);
        waiting--;
        onStored();
      });
    }
  };
  takeDrops(root, page.signal, addFiles);
  return h(
    "section",
    { class: "card stack" },
    h("h2", {}, "Add documents"),
    dropZone(`or drop them here: text, code, PDF or DOCX, ${mebibytes(limit)} each`, addFiles),
    h(
      "div",
      { class: "row fields" },
      field("Into folder", folder),
      field("If the name is taken", ifExists),
    ),
    results,
  );
}
