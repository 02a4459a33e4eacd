// The browser's history: an entry for each question, so that Back goes to the one before.

import { type View, writeView } from "./link.ts";

/** Safari refuses more than about 100 changes of the address in 30 seconds, so the map's wait. */
const SETTLE_MS = 400;

let question = "";
let view = "";
/** What the entry was made by. The next question of the same maker takes its place. */
let maker: object | null = null;
/** The address as the page last wrote or followed it. */
let known = "";
let timer: number | undefined;

type How = "pushState" | "replaceState";

function store(how: How): void {
  clearTimeout(timer);
  timer = undefined;
  try {
    history[how](null, "", question ? question + view : location.pathname + location.search);
    known = location.hash;
  } catch {
    // Safari has had too many. It takes them again after a while.
    storeAfter(10 * SETTLE_MS, how);
  }
}

/** By then the address may hold a link that the page has yet to follow, which must stay. */
function storeAfter(ms: number, how: How): void {
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    timer = undefined;
    if (location.hash === known) store(how);
  }, ms);
}

/** The browser has gone to another entry. Its own link, however it is written anew, stays in it. */
export function arrived(by: object, linked: View | undefined): void {
  clearTimeout(timer);
  [question, view, maker, timer] = ["", linked ? writeView(linked) : "", by, undefined];
  known = location.hash;
}

/** An empty `link` is a page with no world. */
export function record(link: string, by: object | null): void {
  if (link === question) return;
  const isNew = !by || by !== maker;
  if (isNew && timer !== undefined) store("replaceState");
  if (question) view = "";
  [question, maker] = [link, by];
  store(isNew ? "pushState" : "replaceState");
}

export function moved(to: View): void {
  if (!question || view === writeView(to)) return;
  view = writeView(to);
  storeAfter(SETTLE_MS, "replaceState");
}
