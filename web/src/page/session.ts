// What the page comes back with after a reload. It is stored with the page's entry in the browser's history, so a link that is
// opened in the same tab or in another never gets it.

import type { Session } from "../messages";

/** Browsers limit how often the history may be written. */
const INTERVAL_MS = 400;
/** How long the page that is being reloaded may take to let go of its recovery copy. */
const HANDOVER_MS = 1500;

let [latest, timer]: [Session | null, number | null] = [history.state, null];

function store(): void {
  timer = null;
  history.replaceState(latest, "");
}

export function remember(session: Session | null): void {
  const isUrgent = session?.copy !== latest?.copy;
  latest = session;
  if (isUrgent) store();
  else timer ??= setTimeout(store, INTERVAL_MS);
}

export async function recall(): Promise<Session | null> {
  if (latest?.copy && isSecureContext) {
    // If another page has the copy, the window says so.
    await navigator.locks.request(latest.copy, { signal: AbortSignal.timeout(HANDOVER_MS) }, () => {}).catch(() => {});
  }
  return latest;
}

/** For a worker that has been ended. It keeps the edits, but not the step or the view, which may be what kept that busy. */
export async function takeOverEdits(): Promise<void> {
  remember(latest && { copy: latest.copy, view: null, step: null });
  // The browser takes some seconds to end a busy worker, and only then frees its locks.
  if (latest?.copy && isSecureContext) await navigator.locks.request(latest.copy, { steal: true }, () => {});
}

addEventListener("beforeunload", (event) => {
  if (timer !== null) store();
  // The star marks edits that are in no file. If they are in no recovery copy either, the browser asks before it leaves.
  if (document.title.startsWith("*") && !latest?.copy) event.preventDefault();
});
