// What a page is given: see ../README.md.

import { call } from "./api.js";
import { h, notice } from "./dom.js";
import { live } from "./live.js";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Page {
  #leaving = new AbortController();
  #failures = new Map();

  signal = this.#leaving.signal;
  /** Where failures are shown. */
  alerts = h("div", { class: "stack tight", hidden: true });

  constructor(id, query) {
    this.id = id;
    this.query = query;
  }

  leave() {
    this.#leaving.abort();
  }

  setTitle(text) {
    if (!this.signal.aborted) document.title = `${text} · consult`;
  }

  call(op, args) {
    return call(op, args, this.signal);
  }

  /** Does the work, and shows its failure until it next succeeds. */
  async attempt(work) {
    const before = this.#failures.get(work);
    try {
      await work();
      this.#failures.delete(work);
    } catch (error) {
      if (this.signal.aborted) return;
      if (!error.code) reportError(error);
      // The frame says so already.
      if (error.code !== "unreachable") this.#failures.set(work, error.message);
    }
    if (before === this.#failures.get(work)) return;
    const messages = [...new Set(this.#failures.values())];
    this.alerts.replaceChildren(...messages.map((message) => notice(message, "bad")));
    this.alerts.hidden = !messages.length;
  }

  async live(refresh, { on, everyMs, restMs = 100 } = {}) {
    let isBusy = true;
    let isStale = false;
    const catchUp = async () => {
      isBusy = true;
      while (isStale && !this.signal.aborted) {
        isStale = false;
        await this.attempt(refresh);
        await pause(restMs);
      }
      isBusy = false;
    };
    const ask = () => {
      isStale = true;
      if (!isBusy) catchUp();
    };
    const askIfSeen = () => document.hidden || ask();
    const hear = ({ detail }) => (on ? detail[on] : !detail.offline) && askIfSeen();

    live.addEventListener("news", hear, { signal: this.signal });
    if (everyMs) {
      const timer = setInterval(askIfSeen, everyMs);
      this.signal.addEventListener("abort", () => clearInterval(timer));
    }
    await this.attempt(refresh);
    catchUp();
    return ask;
  }
}
