// What the run would cost, from a dry run, which the server does not keep.

import { h, notice } from "../lib/dom.js";
import { count, usd } from "../lib/format.js";

const TYPING_MS = 600;

function planTable(plan) {
  const rows = [...Map.groupBy(plan, (line) => line.model_id)].map(([model, lines]) =>
    h(
      "tr",
      {},
      h("td", {}, model),
      h("td", { class: "number muted" }, count(lines.length, "call")),
      h("td", { class: "number" }, usd(lines.reduce((sum, line) => sum + line.estimated_usd, 0))),
    ),
  );
  return h("table", { class: "plan small", "aria-label": "Calls" }, h("tbody", {}, rows));
}

/** What the dry run says beyond the sum. */
function warningIn({ partial_reason }) {
  return partial_reason
    .replace("dry_run: nobody was called. ", "")
    .replace(/It would cost about \S+\.( |$)/, "");
}

function show(result) {
  if (result instanceof Error) return [notice(result.message, "warn")];
  if (!result.plan) return [notice(result.partial_reason ?? "Nobody would be called.")];
  const warning = warningIn(result);
  return [
    h("p", { class: "sum" }, usd(result.estimated_usd, result.cost_known)),
    warning && notice(warning, "warn"),
    planTable(result.plan),
  ].filter(Boolean);
}

export class Estimate {
  element = h("div", { class: "stack tight estimate", role: "status", "aria-label": "Estimate" });
  #page;
  #request;
  #timer;
  #latest;

  /** `request` gives `[op, args]`, or a sentence that says why there is nothing to estimate. */
  constructor(page, request) {
    this.#page = page;
    this.#request = request;
  }

  /** Waits for a pause in the typing. */
  soon() {
    clearTimeout(this.#timer);
    this.element.ariaBusy = "true";
    this.#latest = null;
    this.#timer = setTimeout(() => this.now(), TYPING_MS);
  }

  /** Resolves to whether the run would be turned away for its cost. */
  async now() {
    clearTimeout(this.#timer);
    this.element.ariaBusy = "true";
    const asked = (this.#latest = this.#ask(this.#request()));
    const result = await asked;
    if (asked === this.#latest) {
      this.element.replaceChildren(...show(result));
      this.element.ariaBusy = null;
    }
    return result.over_cap === true;
  }

  async #ask(request) {
    if (typeof request === "string") return { partial_reason: request };
    const [op, args] = request;
    return this.#page.call(op, { ...args, dry_run: true }).catch((error) => error);
  }
}
