// One background task: what its worker does as it goes, and what it leaves.

import { action, confirmed, h, notice, reconcile } from "../lib/dom.js";
import { count, duration, number, usd, when } from "../lib/format.js";
import { patch } from "../lib/patch.js";
import { firstLine, switchedOff, taskBadge, TASKS_OFF, watchFeatures } from "./agents-shared.js";

// For the clock, and for a worker that is killed, which writes nothing.
const POLL_MS = 2000;
const KINDS = { command: "ran", edit: "edited", note: "said" };

function card(title, ...children) {
  const attributes = { class: "card stack tight", "aria-label": title };
  return h("section", attributes, h("h2", {}, title), children);
}

function header(task) {
  const facts = [
    ["Agent", [task.agent, task.model].filter(Boolean).join(" · ")],
    ["Started", when(task.started_at)],
    ["Time", duration(task.wall_ms)],
    ["Commands", number(task.commands_run)],
    ["Cost", usd(task.cost_usd, task.cost_known)],
  ].map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  const title = firstLine(task.task);
  const folder = h("span", { class: "muted small" }, task.cwd);
  const isCut = Boolean(task.task) && title !== task.task.trim();
  const whole = h("p", { class: "plain pane prompt" }, task.task);
  return h(
    "header",
    { class: "stack tight" },
    h("h1", {}, title),
    h("div", { class: "row" }, taskBadge(task.state), folder),
    h("dl", { class: "facts" }, facts),
    isCut && h("details", {}, h("summary", {}, "The whole task"), whole),
    task.error ? notice(task.error, task.state === "failed" ? "bad" : "warn") : null,
    task.note ? notice(task.note) : null,
  );
}

function lineCounts({ added, removed }) {
  return h(
    "span",
    { class: "number" },
    h("span", { class: "added" }, `+${number(added)}`),
    " ",
    h("span", { class: "removed" }, `−${number(removed)}`),
  );
}

function diffSummary(diff) {
  const unlisted = diff.files_changed - diff.files.length;
  const rows = diff.files.map((file) => h("li", {}, h("code", {}, file.path), lineCounts(file)));
  if (unlisted) rows.push(h("li", { class: "muted" }, `and ${number(unlisted)} more`));
  return [
    h("p", {}, `${count(diff.files_changed, "file")} changed, `, lineCounts(diff)),
    h("ul", { class: "task-files pane" }, rows),
  ];
}

function gitCommands({ branch, worktree, diff }) {
  // Git knows a worktree by its last name, which needs no quoting.
  const name = worktree.split("/").at(-1);
  const commands = [
    diff?.files_changed && ["Review", `git diff ...${branch}`],
    diff?.files_changed && ["Merge", `git merge ${branch}`],
    ["Discard", `git worktree remove --force ${name} && git branch -D ${branch}`],
  ].filter(Boolean);
  return [
    h("p", { class: "hint" }, "To run in the repository:"),
    commands.map(([purpose, command]) =>
      h("div", { class: "task-command" }, h("h3", {}, purpose), h("pre", {}, command)),
    ),
  ];
}

function branchCard(task) {
  return card(
    "Branch",
    h("p", { class: "small" }, h("code", {}, task.branch), " in ", task.worktree),
    task.diff ? diffSummary(task.diff) : null,
    task.state !== "running" && gitCommands(task),
  );
}

function changes(task) {
  const edited = task.files_edited.map((path) => h("li", {}, h("code", {}, path)));
  const list = edited.length
    ? h("ul", { class: "task-files pane" }, edited)
    : h("p", { class: "muted" }, "None.");
  return h(
    "div",
    { class: "stack" },
    !task.diff && card("Files edited", list),
    task.branch ? branchCard(task) : null,
  );
}

/** It keeps to its end, unless the reader has scrolled back. */
function updateLog() {
  const list = h("ol", { class: "task-updates pane", tabindex: 0 });
  const none = h("p", { class: "muted" }, "None.");
  const row = ({ kind, text }) =>
    h("li", { class: kind }, h("span", { class: "muted small" }, KINDS[kind]), h("span", {}, text));

  function add(updates) {
    const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 8;
    for (const update of updates) list.append(row(update));
    none.hidden = list.childElementCount > 0;
    if (isAtEnd) list.scrollTop = list.scrollHeight;
  }
  return { element: card("Updates", list, none), add };
}

function reportCard(page) {
  const prose = h("div", { class: "prose" });
  const element = Object.assign(card("Report", prose), { hidden: true });
  element.classList.add("verdict");
  async function show(markdown) {
    if (!element.hidden || !markdown?.trim()) return;
    prose.innerHTML = (await page.call("render_markdown", { markdown })).html;
    element.hidden = false;
  }
  return { element, show };
}

function actionBar(page) {
  const back = h("a", { href: "#/agents" }, "← All agents");
  const question = "Stop the worker? Files that it has changed stay changed.";
  async function stop() {
    if (await confirmed(question, "Stop it")) await page.call("cancel_task", { task_id: page.id });
  }
  const cancel = action("Cancel", stop, { class: "danger" });
  const controls = { back, cancel };
  const element = h("div", { class: "row run-actions" });
  function update(isRunning) {
    const hadFocus = document.activeElement === cancel;
    reconcile(element, isRunning ? ["back", "cancel"] : ["back"], (name) => controls[name]);
    if (hadFocus && !isRunning) back.focus({ preventScroll: true });
  }
  update(false);
  return { element, update };
}

export async function mount(root, page) {
  const [bar, report, log] = [actionBar(page), reportCard(page), updateLog()];
  const [head, changed] = [h("header"), h("div")];
  const columns = h("div", { class: "columns task-work" }, log.element, changed);
  const body = h("div", { class: "report stack", hidden: true }, head, report.element, columns);
  const off = h("div", { class: "card", hidden: true }, switchedOff(...TASKS_OFF));
  root.append(bar.element, off, body);
  let since = 0;
  let isComplete = false;

  async function refresh({ tasks: isOn }) {
    off.hidden = isOn;
    body.hidden = !isOn || !head.hasChildNodes();
    if (!isOn) return bar.update(false);
    if (isComplete) return;
    const task = await page.call("task_status", { task_id: page.id, since, wait_sec: 0 });
    since = task.next_since;
    body.hidden = false;
    page.setTitle(firstLine(task.task));
    bar.update(task.state === "running");
    patch(head, header(task));
    patch(changed, changes(task));
    log.add(task.updates);
    await report.show(task.result);
    isComplete = task.state !== "running";
  }
  await watchFeatures(page, [{ refresh, on: "store", everyMs: POLL_MS, restMs: 200 }]);
}
