// Conversations, from every project. Each opens at its latest answer.

import { badge, empty, h, reconcile } from "../lib/dom.js";
import { count, when } from "../lib/format.js";
import { historyHeading } from "./history.js";

function nextStep({ conversationId, ended, remainingMessages, here }) {
  if (ended) return badge("ended");
  if (!remainingMessages) return badge("full");
  if (!here) return badge("elsewhere");
  return h("a", { href: `#/ask?${new URLSearchParams({ conversation: conversationId })}` }, "Continue");
}

function conversationRow(conversation) {
  const { run_id, title, project, messages, updatedAt } = conversation;
  return h(
    "li",
    {},
    h("a", { href: `#/runs/${run_id}` }, title),
    h("span", { class: "about" }, project),
    h("span", { class: "state" }, nextStep(conversation)),
    h("span", { class: "number muted" }, count(messages, "message")),
    h("time", { class: "number muted", datetime: updatedAt }, when(updatedAt)),
  );
}

function nothing() {
  return empty("No conversations yet", "Begin one with Chat on the Ask page, or `consult chat`.");
}

export async function mount(root, page) {
  const list = h("ul", { class: "history conversations", "aria-label": "Conversations" });
  const none = h("div");
  root.append(historyHeading("conversations"), h("div", { class: "card flush" }, list, none));
  const refresh = async () => {
    const { conversations } = await page.call("list_conversations", { all: true });
    reconcile(list, conversations, conversationRow);
    reconcile(none, conversations.length ? [] : [null], nothing);
  };
  await page.live(refresh, { on: "store", restMs: 1000 });
}
