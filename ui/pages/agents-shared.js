// What the Agents page and a task's page have in common.

import { badge, empty, h } from "../lib/dom.js";

export const SWITCHES = "#/providers?show=peers";

export const TASKS_OFF = [
  "Tasks are off",
  "With them on, you or your agent can hand work to Codex or Grok, which edits files in the " +
    "background.",
];

const TONES = { running: "busy", succeeded: "good", failed: "bad", cancelled: "warn" };

export function taskBadge(state) {
  return badge(state, TONES[state]);
}

export function firstLine(text) {
  if (!text) return "(text removed)";
  const [line] = text.trim().split("\n");
  const letters = [...line];
  return letters.length > 120 ? `${letters.slice(0, 119).join("")}…` : line;
}

export function switchedOff(title, text) {
  return empty(title, text, h("a", { class: "button", href: SWITCHES }, "Turn on in Providers"));
}

/**
 * Keeps each reader live. One is `page.live`'s options with a `refresh`, which is given what the
 * user has turned on, and runs again when that changes.
 */
export async function watchFeatures(page, readers) {
  let features;
  let asks = [];
  async function readFeatures() {
    const { settings } = await page.call("settings");
    const value = (key) => settings.find((item) => item.key === key).value;
    features = { sessions: value("sessions"), messages: value("messages"), tasks: value("tasks") };
    for (const ask of asks) ask();
  }
  await page.live(readFeatures, { on: "settings" });
  asks = await Promise.all(
    readers.map(({ refresh, ...options }) =>
      page.live(() => features && refresh(features), options),
    ),
  );
}
