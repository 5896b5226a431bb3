// The agents at work on this machine: live sessions, and background tasks.

import { empty, h, heading, reconcile } from "../lib/dom.js";
import { count, duration, when } from "../lib/format.js";
import { sessionRow } from "./agents-sessions.js";
import { firstLine, switchedOff, taskBadge, TASKS_OFF, watchFeatures } from "./agents-shared.js";

// A session that opens or ends changes nothing in the store, and nor does a worker that is killed.
const POLL_MS = 4000;

const SESSIONS_OFF = [
  "Live sessions are off",
  "With them on, your open Claude Code, Codex and Grok sessions can see each other, and ask a " +
    "read-only fork of one another what it knows.",
];
const NO_SESSIONS = ["No live sessions", "Open Claude Code, Codex or Grok, and it appears here."];
const NO_TASKS = [
  "No tasks yet",
  'Have your agent hand one over, or run `consult tasks start codex "TASK"`.',
];

/** A list that says instead why it has nothing. Its `show` takes null when the feature is off. */
function section(title, listClass, { off, none }) {
  const list = h("ul", { class: listClass, "aria-label": title });
  const nothing = h("div", { role: "status" });
  const card = h("div", { class: "card flush" }, list, nothing);
  function show(items, render) {
    reconcile(list, items ?? [], render);
    reconcile(nothing, items?.length ? [] : [Boolean(items)], (isOn) =>
      isOn ? empty(...none) : switchedOff(...off),
    );
  }
  return { element: h("section", { class: "stack tight" }, h("h2", {}, title), card), list, show };
}

async function readSessions(page, features) {
  const { sessions } = await page.call("list_all_sessions");
  const near =
    features.sessions === "machine" ? sessions : (await page.call("list_sessions")).sessions;
  const inScope = new Set(near.map((session) => session.session_id));
  return sessions.map((session) => ({ ...session, inScope: inScope.has(session.session_id) }));
}

function sessionsSection(page) {
  const words = { off: SESSIONS_OFF, none: NO_SESSIONS };
  const { element, list, show } = section("Live sessions", "sessions", words);

  async function refresh(features) {
    if (features.sessions === "off") return show(null);
    const sessions = await readSessions(page, features);
    // Rows are kept by id, and in an order that activity does not change: one may hold a draft.
    sessions.sort((a, b) => b.started_at.localeCompare(a.started_at));
    const ids = sessions.map((session) => session.session_id);
    show(ids, (id) => sessionRow(page, id));
    sessions.forEach((session, index) => list.children[index].update(session, features));
  }
  return { element, refresh };
}

function taskSummary(task) {
  const files = task.diff?.files_changed ?? task.files_edited.length;
  const work = [count(task.commands_run, "command"), count(files, "file")];
  return {
    id: task.task_id,
    title: firstLine(task.task),
    about: [task.agent, ...work, task.branch ?? task.cwd].join(" · "),
    state: task.state,
    took: task.state === "running" ? "" : duration(task.wall_ms),
    started: task.started_at,
  };
}

function taskRow({ id, title, about, state, took, started }) {
  return h(
    "li",
    {},
    h("a", { href: `#/agents/${id}` }, title),
    h("span", { class: "about" }, about),
    h("span", { class: "state" }, taskBadge(state)),
    h("span", { class: "number muted" }, took),
    h("time", { class: "number muted", datetime: started }, when(started)),
  );
}

function tasksSection(page) {
  const { element, show } = section("Tasks", "history tasks", { off: TASKS_OFF, none: NO_TASKS });
  async function refresh(features) {
    show(features.tasks ? (await page.call("task_status")).tasks.map(taskSummary) : null, taskRow);
  }
  return { element, refresh };
}

export async function mount(root, page) {
  const sessions = sessionsSection(page);
  const tasks = tasksSection(page);
  root.append(heading("Agents"), sessions.element, tasks.element);
  await watchFeatures(page, [
    { refresh: sessions.refresh, on: "settings", everyMs: POLL_MS },
    { refresh: tasks.refresh, on: "store", everyMs: POLL_MS, restMs: 500 },
  ]);
}
