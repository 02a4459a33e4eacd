// The one search that may run at a time, its progress bar and its Cancel button.

import { byId } from "./dom.ts";
import type { Watch } from "./engine/search.ts";
import { report } from "./messages.ts";
import { counted } from "./words.ts";

let running: AbortController | null = null;

function show(state: "running" | "cancelled" | "idle", text: string): void {
  byId("status").dataset.state = state;
  byId("status-text").textContent = text;
  byId("cancel").textContent = state === "cancelled" ? "Search again" : "Cancel";
  byId("results").ariaBusy = String(state === "running");
}

/** Stops the search before it, so that an old answer can never follow a newer one. */
export async function runAlone(work: (watch: Watch) => Promise<void>): Promise<void> {
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  const bar = byId<HTMLProgressElement>("progress");
  bar.value = 0;
  show("running", "Searching");
  const progress = (done: number, workers: number) => {
    if (signal.aborted) return;
    bar.value = done;
    byId("status-text").textContent = `Searching on ${counted(workers, "core")}: ${Math.floor(100 * done)}%`;
  };
  try {
    await work({ signal, progress });
  } catch (cause) {
    if (!signal.aborted) report(cause, "search");
  }
  if (signal.aborted) return;
  running = null;
  show("idle", "");
}

export function watchCancel(again: () => void): void {
  byId("cancel").onclick = () => {
    if (!running) return again();
    running.abort();
    running = null;
    show("cancelled", "Cancelled. Any answer shown is the one from before.");
  };
}
