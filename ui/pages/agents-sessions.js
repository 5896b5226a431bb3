// A live session's row, with the form that asks a fork of it or sends it a message.

import { action, field, h, reconcile, toast } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { patch } from "../lib/patch.js";
import { SWITCHES } from "./agents-shared.js";

const AGENTS = { claude: "Claude Code", codex: "Codex", grok: "Grok" };

const FORMS = {
  ask: {
    opener: "Ask a fork",
    label: "Question",
    hint: "A read-only copy of the session answers. The session itself is not disturbed.",
    verb: "Ask",
    async send(page, session_id, question) {
      const { run_id } = await page.call("ask_session", { session_id, question });
      location.hash = `#/runs/${run_id}`;
    },
  },
  message: {
    opener: "Send a message",
    label: "Message",
    hint: "It arrives marked as a peer's, and so without your authority.",
    verb: "Send",
    async send(page, session_id, message) {
      await page.call("send_message", { session_id, message });
      toast("The message is queued.");
    },
  },
};

function createForm(page, id, { opener: name, label, hint, verb, send }, onToggle) {
  const text = h("textarea", { rows: 3, required: true });
  const opener = h("button", { "aria-expanded": "false", onclick: onToggle }, name);
  const submit = action(
    verb,
    async () => {
      if (!text.reportValidity()) return;
      await send(page, id, text.value);
      text.value = "";
      setOpen(false);
      opener.focus();
    },
    { class: "primary" },
  );
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit.click();
  });
  const parts = [field(label, text, hint), h("div", { class: "row" }, submit)];
  const element = h("div", { class: "stack tight", hidden: true }, parts);

  function setOpen(isOpen) {
    element.hidden = !isOpen;
    opener.ariaExpanded = isOpen;
    if (isOpen) text.focus();
  }
  return { element, opener, setOpen };
}

function describe({ agent, title, cwd, branch, last_active }) {
  const about = [AGENTS[agent] ?? agent, cwd, branch, `active ${when(last_active)}`];
  return h(
    "div",
    { class: "grow" },
    h("h3", {}, title || "Untitled session"),
    h("p", { class: "muted small" }, about.filter(Boolean).join(" · ")),
  );
}

const REMARKS = {
  outside: "Outside this repository",
  silent: "Messages are off",
};

/** The row has an `update(session, features)`, which leaves what the user has typed alone. */
export function sessionRow(page, id) {
  const forms = new Map();
  const toggle = (chosen) =>
    forms.forEach((form, name) => form.setOpen(name === chosen && form.element.hidden));
  for (const [name, kind] of Object.entries(FORMS))
    forms.set(name, createForm(page, id, kind, () => toggle(name)));

  const summary = h("div");
  const controls = h("div", { class: "row" });
  const boxes = [...forms.values()].map((form) => form.element);
  const top = h("div", { class: "row" }, summary, controls);
  const row = h("li", { class: "stack tight" }, top, boxes);
  const control = (name) =>
    forms.get(name)?.opener ?? h("a", { class: "small muted", href: SWITCHES }, REMARKS[name]);

  row.update = (session, { messages }) => {
    const offered = session.inScope ? ["ask", messages ? "message" : "silent"] : ["outside"];
    patch(summary, describe(session));
    reconcile(controls, offered, control);
    forms.forEach((form, name) => offered.includes(name) || form.setOpen(false));
  };
  return row;
}
