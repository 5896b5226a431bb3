// One run. The server draws it in pieces, and sends only those that have changed.

import { post } from "../lib/api.js";
import { action, h, reconcile } from "../lib/dom.js";
import { patch } from "../lib/patch.js";

// An owner that is killed writes nothing, so no news would come of it.
const POLL_MS = 2000;
const REST_MS = 200;

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

class Report {
  element = h("div", { class: "report stack" });
  #pieces = new Map();

  get hashes() {
    return Object.fromEntries([...this.#pieces].map(([name, { hash }]) => [name, hash]));
  }

  update(pieces) {
    const earlier = this.#pieces;
    this.#pieces = new Map();
    for (const { name, hash, html } of pieces) {
      const element = earlier.get(name)?.element ?? parse(html);
      if (html && earlier.has(name)) patch(element, parse(html));
      this.#pieces.set(name, { hash, element });
    }
    this.#place(pieces);
  }

  #place(pieces) {
    const find = ({ name }) => this.#pieces.get(name).element;
    const rows = Map.groupBy(pieces, ({ name, grid }) => (grid ? `${grid} cards` : name));
    const groups = [...rows.values()];
    reconcile(this.element, [...rows.keys()], (key) => {
      const [first] = rows.get(key);
      return first.grid ? h("div", { class: "answers" }) : find(first);
    });
    groups.forEach((group, index) => {
      const names = group.map(({ name }) => ({ name }));
      if (group[0].grid) reconcile(this.element.children[index], names, find);
    });
  }
}

function actionBar(act) {
  const cap = h("input", { type: "number", min: 0, step: "any", required: true });
  const capField = h("label", { class: "small" }, "Cap in $ ", cap);
  const cancel = action("Cancel", () => act("cancel_run"), { class: "danger" });
  const resume = action(
    "Resume",
    () => cap.reportValidity() && act("resume_run", { max_run_usd: cap.valueAsNumber }),
    { class: "primary" },
  );
  const download = h("a", { class: "button", download: true }, "Download report");
  const back = h("a", { href: "#/runs" }, "← All runs");
  const controls = { back, cancel, capField, resume, download };
  const element = h("div", { class: "row run-actions" });

  function update(run) {
    cap.defaultValue = run.max_run_usd;
    download.href = `report/file?run_id=${encodeURIComponent(run.run_id)}`;
    const offered = run.can_cancel ? ["cancel"] : run.can_resume ? ["capField", "resume"] : [];
    const hadFocus = element.contains(document.activeElement);
    reconcile(element, ["back", ...offered, "download"], (name) => controls[name]);
    if (hadFocus && !element.contains(document.activeElement))
      download.focus({ preventScroll: true });
  }
  return { element, update };
}

export async function mount(root, page) {
  let run = { run_id: page.id };
  const report = new Report();
  const bar = actionBar(async (op, args) => {
    // A step goes on, or stops, only as a part of its sequence.
    await page.call(op, { run_id: run.parent_id ?? run.run_id, ...args });
    refresh();
  });
  root.append(bar.element, report.element);

  const refresh = await page.live(
    async () => {
      const asked = { run_id: run.run_id, known: report.hashes };
      const news = await post("report/pieces", asked, page.signal);
      run = news.run;
      page.setTitle(run.title || run.run_id);
      bar.update(run);
      report.update(news.pieces);
    },
    { on: "store", restMs: REST_MS },
  );
  const timer = setInterval(() => run.can_cancel && !document.hidden && refresh(), POLL_MS);
  page.signal.addEventListener("abort", () => clearInterval(timer));
}
