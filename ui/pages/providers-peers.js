// The switches for the ways in which agents work together, and what they did to hook files.

import { badge, h, reconcile, sentence } from "../lib/dom.js";
import { KINDS, section, settingForms } from "./providers-forms.js";

const SWITCHES = [
  {
    key: "sessions",
    label: "Live sessions",
    hint:
      "An agent may list your other sessions and question a read-only fork of one. A fork can " +
      "reveal the whole conversation, with anything pasted into it, to another vendor's model.",
    kind: KINDS.choice,
    choices: () => [
      ["off", "Off"],
      ["repo", "Within each repository"],
      ["machine", "On the whole machine"],
    ],
  },
  {
    key: "messages",
    label: "Messages",
    hint: "An agent may write to those sessions, and wake them. This adds hooks to its settings.",
    kind: KINDS.switch,
  },
  {
    key: "tasks",
    label: "Tasks",
    hint: "An agent may start Codex or Grok workers, which edit files and run commands.",
    kind: KINDS.switch,
  },
];

const ACTIONS = { added: "added to", updated: "updated in", removed: "removed from" };

function hookEntry({ title, file, action, problem, notes }) {
  const outcome = problem ?? `Hooks ${ACTIONS[action]} ${file}. Restart ${title} to take this up.`;
  return h(
    "li",
    {},
    h("h3", {}, title),
    h("p", { class: "about hint" }, sentence([outcome, ...notes].join(" "))),
    problem && badge("Left alone", "warn"),
  );
}

export function peersSection(session) {
  const forms = settingForms(session, SWITCHES);
  const files = h("ul", { class: "entries", "aria-label": "Hook files", "aria-live": "polite" });
  const update = (state) => {
    forms.update(state);
    const changed = state.hooks?.filter((row) => row.action !== "unchanged") ?? [];
    reconcile(files, changed, hookEntry);
    files.hidden = !changed.length;
  };
  const about = "What your agents may do with each other. Only you can turn these on.";
  return { element: section("Agents together", about, forms.element, files), update };
}
