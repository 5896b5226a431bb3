// Figures as the command line writes them.

/** A cost that is not known is a worst case, and is marked with a tilde. */
export function usd(amount, known = true) {
  // Two digits that mean something, unless the amount is exact without them.
  const isEnough = (places) => amount >= 10 ** (1 - places) || +amount.toFixed(places) === amount;
  const places = [2, 3, 4, 5].find(isEnough) ?? 6;
  return `${known ? "" : "~"}$${amount.toFixed(places)}`;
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
