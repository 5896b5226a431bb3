// The frame: which page is shown.

import { UNREACHABLE } from "./lib/api.js";
import { empty, h, notice, sentence } from "./lib/dom.js";
import { listen, live } from "./lib/live.js";
import { Page } from "./lib/page.js";
import { offerThemes } from "./lib/theme.js";

// Each is pages/MODULE.js with styles/STYLE.css. `#/NAME/ID` opens a page's `item`.
const PAGES = [
  { name: "runs", title: "Runs", item: { module: "run", style: "report" } },
  { name: "conversations", title: "Conversations", under: "runs", style: "runs" },
  { name: "ask", title: "Ask" },
  { name: "agents", title: "Agents", item: { module: "task", style: "agents" } },
  { name: "spending", title: "Spending" },
  { name: "providers", title: "Providers" },
  { name: "knowledge", title: "Knowledge" },
];

const main = document.getElementById("main");
const styles = new Map();
let current;

function loadStyle(name) {
  if (!styles.has(name)) {
    const link = h("link", { rel: "stylesheet", href: `ui/styles/${name}.css` });
    styles.set(name, new Promise((resolve) => (link.onload = link.onerror = resolve)));
    document.head.append(link);
  }
  return styles.get(name);
}

async function load({ name, module = name, style = module }) {
  try {
    const [code] = await Promise.all([import(`./pages/${module}.js`), loadStyle(style)]);
    return code;
  } catch {
    return { mount: (root) => root.append(notice(`${UNREACHABLE} Then reload.`, "bad")) };
  }
}

function markInNavigation(name) {
  for (const link of document.querySelectorAll("#pages a"))
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
}

async function show() {
  const [, name, id, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)/s);
  const row = PAGES.find((candidate) => candidate.name === (name || "runs"));
  const isFirst = !current;
  current?.leave();
  const page = (current = new Page(id, new URLSearchParams(query)));
  page.setTitle(row?.title ?? "Not found");
  markInNavigation(row?.under ?? row?.name);
  if (!row) return main.replaceChildren(empty("No such page", "Choose one from the bar above."));

  const code = await load(id && row.item ? row.item : row);
  if (page.signal.aborted) return;
  const root = h("div", { class: "stack" });
  main.replaceChildren(h("div", { class: "stack" }, page.alerts, root));
  scrollTo(0, 0);
  if (!isFirst) main.focus({ preventScroll: true });
  await page.attempt(() => code.mount(root, page));
}

function setUpFrame() {
  const links = PAGES.filter((row) => !row.under).map((row) =>
    h("a", { href: `#/${row.name}` }, row.title),
  );
  document.getElementById("pages").append(...links);
  document.getElementById("skip").addEventListener("click", () => main.focus());
  offerThemes(document.getElementById("theme"));

  const offline = document.getElementById("offline");
  offline.append(...sentence(UNREACHABLE));
  live.addEventListener("news", ({ detail }) => (offline.hidden = !detail.offline));
}

setUpFrame();
listen();
addEventListener("hashchange", show);
show();
