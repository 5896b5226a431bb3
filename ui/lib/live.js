// News of changes. A browser allows six connections to a server, so a stream for each tab would
// starve the seventh. The tab that holds a lock listens, and tells the others.

const RETRY_MS = 2000;
const EVERYTHING = { store: true, settings: true };

const others = new BroadcastChannel("consult");

/** Fires `news`, whose detail has `store`, `settings` or `offline`. */
export const live = new EventTarget();

function hear(detail) {
  live.dispatchEvent(new CustomEvent("news", { detail }));
}

function announce(detail) {
  hear(detail);
  others.postMessage(detail);
}

/** Resolves when the stream has broken, or when `signal` is aborted. */
function stream(signal) {
  return new Promise((resolve) => {
    const source = new EventSource("events");
    const end = () => {
      source.close();
      resolve();
    };
    // Anything may have changed while nobody listened.
    source.onopen = () => announce(EVERYTHING);
    source.addEventListener("changed", (event) => announce(JSON.parse(event.data)));
    source.onerror = () => {
      announce({ offline: true });
      end();
    };
    signal.onabort = end;
  });
}

async function lead(signal) {
  while (!signal.aborted) {
    await stream(signal);
    if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

// A hidden tab may be frozen at any time, so only one that is in view stands for the lock.
let candidacy;

function standIfVisible() {
  candidacy?.abort();
  if (document.hidden) return;
  const { signal } = (candidacy = new AbortController());
  navigator.locks.request("consult-events", { signal }, () => lead(signal)).catch(() => {});
}

export function listen() {
  others.onmessage = (message) => hear(message.data);
  document.addEventListener("visibilitychange", () => {
    standIfVisible();
    if (!document.hidden) hear(EVERYTHING);
  });
  standIfVisible();
}
