// The stored documents: filtered and paged in the browser, and moved or deleted in bulk.

import { action, badge, confirmed, empty, h, reconcile, toast } from "../lib/dom.js";
import { count, number, when } from "../lib/format.js";
import { matching, onEnter } from "../lib/picker.js";
import { showPassages } from "./knowledge-passages.js";

const PAGE_SIZE = 25;
const EVERY_FOLDER = "";
const NO_FOLDER = "/";

const folderOf = (item) => item.folder ?? NO_FOLDER;

function nothing(isFiltered) {
  if (isFiltered) return empty("No document matches", "Try fewer words, or another folder.");
  return empty("No documents yet", "Drop some above, or add a directory with `consult docs add`.");
}

export class Documents {
  #page;
  #onChange;
  #all = [];
  #chosen = new Set();
  #start = 0;

  #filter = h("input", {
    type: "search",
    class: "grow",
    placeholder: "Filter by title",
    "aria-label": "Filter documents",
  });
  #folder = h("select", { "aria-label": "Folder" });
  #folderNames = h("datalist", { id: "folders" });
  #every = h("input", { type: "checkbox", "aria-label": "Select all that match" });
  #rows = h("tbody");
  #none = h("div");
  #tally = h("span", { class: "small" });
  #range = h("span", { class: "muted small grow", role: "status" });
  #previous = h("button", { type: "button", onclick: () => this.#turn(-PAGE_SIZE) }, "Previous");
  #next = h("button", { type: "button", onclick: () => this.#turn(PAGE_SIZE) }, "Next");
  #bulk = this.#bulkActions();
  #table = h("table", { class: "documents", "aria-label": "Documents" }, this.#head(), this.#rows);
  #tools = h("div", { class: "row" }, this.#filter, this.#folder);
  #pager = h("div", { class: "row pager" }, this.#range, this.#previous, this.#next);

  constructor(page, onChange) {
    this.#page = page;
    this.#onChange = onChange;
    // What is out of sight must not be moved or deleted by surprise.
    this.#tools.addEventListener("input", () => {
      this.#start = 0;
      this.#chosen.clear();
      this.#draw();
    });
    this.#every.addEventListener("change", () => {
      this.#chosen = new Set(this.#every.checked ? this.#matches().map(({ id }) => id) : []);
      this.#draw();
    });
    const parts = [
      this.#tools,
      this.#table,
      this.#none,
      this.#bulk,
      this.#pager,
      this.#folderNames,
    ];
    this.element = h("section", { class: "card stack" }, h("h2", {}, "Documents"), parts);
  }

  show(documents) {
    this.#all = documents.toReversed();
    this.#drawFolders();
    const kept = this.#matches().filter(({ id }) => this.#chosen.has(id));
    this.#chosen = new Set(kept.map(({ id }) => id));
    this.#draw();
  }

  #matches() {
    const folder = this.#folder.value;
    const isInside = (item) => folder === EVERY_FOLDER || folderOf(item) === folder;
    return matching(this.#all.filter(isInside), this.#filter.value);
  }

  #drawFolders() {
    const groups = Map.groupBy(this.#all, folderOf);
    const names = [...groups.keys()].sort();
    const label = (name) =>
      `${name === NO_FOLDER ? "No folder" : name} (${number(groups.get(name).length)})`;
    const choices = [[EVERY_FOLDER, "Every folder"], ...names.map((name) => [name, label(name)])];
    const before = this.#folder.value;
    reconcile(this.#folder, choices, ([value, text]) => h("option", { value }, text));
    this.#folder.value = groups.has(before) ? before : EVERY_FOLDER;
    const named = names.filter((name) => name !== NO_FOLDER);
    reconcile(this.#folderNames, named, (value) => h("option", { value }));
  }

  #turn(by) {
    this.#start += by;
    this.#draw();
  }

  #draw() {
    const found = this.#matches();
    const lastStart = Math.floor((found.length - 1) / PAGE_SIZE) * PAGE_SIZE;
    this.#start = Math.max(Math.min(this.#start, lastStart), 0);
    const shown = found.slice(this.#start, this.#start + PAGE_SIZE);
    reconcile(this.#rows, shown, (item) => this.#row(item));
    reconcile(this.#none, found.length ? [] : [this.#all.length > 0], nothing);

    const chosen = this.#chosen.size;
    for (const box of this.#rows.querySelectorAll("input"))
      box.checked = this.#chosen.has(box.value);
    this.#every.checked = chosen > 0 && chosen === found.length;
    this.#every.indeterminate = chosen > 0 && chosen < found.length;
    this.#tally.textContent = `${number(chosen)} selected`;
    const range = [this.#start + 1, this.#start + shown.length].map(number).join("–");
    this.#range.textContent = `${range} of ${number(found.length)}`;
    this.#previous.ariaDisabled = this.#start === 0;
    this.#next.ariaDisabled = this.#start === lastStart;

    this.#tools.hidden = !this.#all.length;
    this.#table.hidden = !found.length;
    this.#none.hidden = found.length > 0;
    this.#bulk.hidden = !chosen;
    this.#pager.hidden = found.length <= PAGE_SIZE;
  }

  #head() {
    const figures = ["Passages", "Added"].map((name) => h("th", { class: "number wide" }, name));
    const cells = [this.#every, "Title", "Folder"].map((content) => h("th", {}, content));
    return h("thead", {}, h("tr", {}, cells, figures));
  }

  #row({ id, title, folder, chunkCount, createdAt, sourcePath, shared }) {
    const onchange = ({ target }) => {
      if (target.checked) this.#chosen.add(id);
      else this.#chosen.delete(id);
      this.#draw();
    };
    const open = action(title, () => showPassages(this.#page, id), {
      class: "link",
      title: sourcePath,
    });
    return h(
      "tr",
      {},
      h(
        "td",
        {},
        h("input", { type: "checkbox", value: id, "aria-label": `Select ${title}`, onchange }),
      ),
      h("td", {}, open, shared && [" ", badge("shared")]),
      h("td", { class: "muted" }, folder),
      h("td", { class: "number wide" }, number(chunkCount)),
      h("td", { class: "number muted wide" }, when(createdAt)),
    );
  }

  #bulkActions() {
    const to = h("input", {
      list: "folders",
      class: "grow",
      placeholder: "Folder, or none",
      "aria-label": "Move to folder",
    });
    const move = action("Move", () => this.#move(to.value.trim() || NO_FOLDER));
    onEnter(to, () => move.click());
    const remove = action("Delete", () => this.#delete(), { class: "danger" });
    return h("div", { class: "row bulk" }, this.#tally, to, move, remove);
  }

  async #move(folder) {
    const mappings = [...this.#chosen].map((documentId) => ({ documentId, folder }));
    const { updated } = await this.#page.call("rag_bulk_update_folders", { mappings });
    this.#finish(`Moved ${count(updated, "document")}.`);
  }

  async #delete() {
    const ids = [...this.#chosen];
    const what = count(ids.length, "document");
    if (!(await confirmed(`Delete ${what}? Your own files stay as they are.`, "Delete"))) return;
    for (const documentId of ids) await this.#page.call("rag_delete_document", { documentId });
    this.#finish(`Deleted ${what}.`);
  }

  #finish(news) {
    toast(news);
    this.#chosen.clear();
    this.#draw();
    this.#filter.focus();
    this.#onChange();
  }
}
