// The page loads itself again when it no longer fits the daemon. Its seat and chat outlast that.

import { tabStore } from "../storage.js";

// Any sooner, and the last reload did not help.
const RELOAD_MS = 10_000;

/** A digest of every file that the daemon serves, or null if it does not answer. */
async function edition() {
  try {
    const response = await fetch("edition.txt");
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  }
}

const ours = edition();

/** But only if there is a page to be had. */
export async function reload() {
  if ((await edition()) === null || Date.now() - tabStore.get("reloaded") < RELOAD_MS) return;
  tabStore.set("reloaded", Date.now());
  location.reload();
}

export async function reloadIfUpgraded() {
  if ((await edition()) !== (await ours)) await reload();
}
