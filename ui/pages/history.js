// The heading that runs and conversations share.

import { h, heading } from "../lib/dom.js";

const VIEWS = { runs: "Runs", conversations: "Conversations" };

export function historyHeading(current) {
  const links = Object.entries(VIEWS).map(([name, title]) =>
    h("a", { href: `#/${name}`, "aria-current": name === current && "page" }, title),
  );
  return heading(VIEWS[current], h("nav", { class: "views", "aria-label": "History" }, links));
}
