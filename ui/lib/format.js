// Figures as the command line writes them.

/** A cost that is not known is a worst case, and is marked with a tilde. */
export function usd(amount, known = true) {
  const digits = amount === 0 || amount >= 0.1 ? 2 : 4;
  const text = amount > 0 && amount < 0.0001 ? "<$0.0001" : `$${amount.toFixed(digits)}`;
  return known ? text : `~${text}`;
}

export function duration(ms) {
  const seconds = Math.floor(ms / 1000);
  if (seconds < 60) return `${(Math.floor(ms / 100) / 10).toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${String(seconds % 60).padStart(2, "0")} s`;
}

export function number(value) {
  return value.toLocaleString("en");
}

export function count(value, noun, plural = `${noun}s`) {
  return `${number(value)} ${value === 1 ? noun : plural}`;
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** The time alone for today, and the year only for another year. */
export function when(iso) {
  const then = new Date(iso);
  const now = new Date();
  if (then.toDateString() === now.toDateString()) return TIME.format(then);
  if (then.getFullYear() !== now.getFullYear()) return DATE.format(then);
  return `${DAY.format(then)}, ${TIME.format(then)}`;
}
