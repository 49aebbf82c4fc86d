// Passing news. It has a place of its own on each screen, so it covers nothing.

import { h } from "./dom.js";

const SHORTEST_MS = 4500;
const MS_PER_LETTER = 70;
const MAX_KEPT = 8;

let toasts = [];
let changed = () => {};

export function onToasts(listener) {
  changed = listener;
}

/** `kind` is "news", "trouble", or "said" for a chat line. */
export function toast(text, kind = "news") {
  const item = { text, kind };
  const stale = (older) => older.text === text || (kind === "said" && older.kind === "said");
  toasts = [...toasts.filter((older) => !stale(older)), item].slice(-MAX_KEPT);
  const expire = () => {
    toasts = toasts.filter((other) => other !== item);
    changed();
  };
  setTimeout(expire, Math.max(SHORTEST_MS, kind === "said" ? 0 : text.length * MS_PER_LETTER));
  changed();
}

/** The one that matters most: the newest, but chat never hides what the daemon said. */
export function latestToast() {
  const item = toasts.findLast(({ kind }) => kind !== "said") ?? toasts.at(-1);
  return item && h("p.toast", { key: item.text, class: item.kind }, item.text);
}
