// The history of every process, a page at a time.

import { badge, empty, h, reconcile, select } from "../lib/dom.js";
import { duration, usd, when } from "../lib/format.js";
import { historyHeading } from "./history.js";

const PAGE_SIZE = 50;
const TYPING_MS = 200;

const TONES = { running: "busy", done: "good", failed: "bad" };

function stateBadge(run) {
  if (run.dry_run) return badge("dry run");
  if (run.state === "done" && run.partial) return badge("partial", "warn");
  return badge(run.state, TONES[run.state] ?? "warn");
}

function members(models) {
  const names = models.map((model) => model.split("/").at(-1));
  const rest = names.length > 5 ? ` and ${names.length - 4} more` : "";
  return (rest ? names.slice(0, 4) : names).join(", ") + rest;
}

function runRow(run, titles) {
  const about = [titles[run.tool] ?? run.tool, members(run.models)].filter(Boolean).join(" · ");
  return h(
    "li",
    {},
    h("a", { href: `#/runs/${run.run_id}` }, run.title || "(text removed)"),
    h("span", { class: "about" }, about),
    h("span", { class: "state" }, stateBadge(run)),
    h("span", { class: "number" }, usd(run.cost_usd, run.cost_known)),
    h("span", { class: "number muted" }, run.state === "running" ? "" : duration(run.wall_ms)),
    h("time", { class: "number muted", datetime: run.created_at }, when(run.created_at)),
  );
}

function nothing(isFiltered) {
  if (isFiltered) return empty("No run matches", "Try fewer words, or another method.");
  return empty(
    "No runs yet",
    "Whatever you or your agents ask appears here as it happens.",
    h("a", { class: "button primary", href: "#/ask" }, "Ask a panel"),
  );
}

/** The filter lives in the address, so that Back returns to it. */
function address(filter) {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value));
  return `#/runs${query.size ? "?" : ""}${query}`;
}

function pager(filter, nextBefore) {
  const links = [
    filter.before && { text: "Newest", href: address({ ...filter, before: null }) },
    nextBefore && { text: "Older", href: address({ ...filter, before: nextBefore }) },
  ];
  return links.filter(Boolean);
}

function filterControls(filter, titles, onChange) {
  const search = h("input", {
    type: "search",
    class: "grow",
    "aria-label": "Search runs",
    placeholder: "Search questions, verdicts and models",
    value: filter.search,
  });
  const methods = [["", "Every method"], ...Object.entries(titles)];
  const tool = select(methods, filter.tool, { "aria-label": "Method" });
  const apply = () => onChange({ search: search.value || null, tool: tool.value || null });
  let timer;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(apply, TYPING_MS);
  });
  tool.addEventListener("change", apply);
  return h("div", { class: "row", role: "search" }, search, tool);
}

export async function mount(root, page) {
  const { query } = page;
  const { methods } = await page.call("list_methods");
  const titles = Object.fromEntries(methods.map(({ name, title }) => [name, title]));
  let filter = { search: query.get("search"), tool: query.get("tool"), before: query.get("before") };
  const list = h("ul", { class: "history runs", "aria-label": "Runs" });
  const none = h("div", { role: "status" });
  const links = h("nav", { class: "row", "aria-label": "More runs" });

  const refresh = async () => {
    const { runs, next_before } = await page.call("list_runs", { ...filter, limit: PAGE_SIZE });
    reconcile(list, runs, (run) => runRow(run, titles));
    reconcile(none, runs.length ? [] : [Boolean(filter.search || filter.tool)], nothing);
    reconcile(links, pager(filter, next_before), ({ text, href }) =>
      h("a", { class: "button", href }, text),
    );
  };
  const controls = filterControls(filter, titles, async (changed) => {
    if (page.signal.aborted) return;
    filter = changed;
    history.replaceState(null, "", address(filter));
    (await started)();
  });
  root.append(historyHeading("runs"), controls, h("div", { class: "card flush" }, list, none), links);
  // A run whose owner is killed changes nothing in the store.
  const started = page.live(refresh, { on: "store", everyMs: 5000, restMs: 250 });
  await started;
}
