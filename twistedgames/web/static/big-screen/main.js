// The big screen: a page that is left on a projector. It only watches, and moves on by itself.

import { h, render } from "../dom.js";
import { codeIn } from "../net/links.js";
import { button } from "../parts.js";
import { readCatalog } from "../play/catalog.js";
import { door } from "../screens/door.js";
import { speaker } from "../sound.js";
import { Director } from "./director.js";
import { page } from "./page.js";

// What is shown moves on without a message to prompt it.
const TICK_MS = 500;

let queued = false;

function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    const { client } = director.subject;
    const content =
      client.status === "closed" || !client.welcome
        ? door({ client })
        : [page(director), controls()];
    render(document.getElementById("app"), content);
  });
}

function controls() {
  const fill = () => document.documentElement.requestFullscreen();
  const offered = document.fullscreenEnabled && !document.fullscreenElement;
  return offered && h(".fill", button("Full screen", fill));
}

/** Browsers allow this only over https or on localhost, and take it back from a hidden page. */
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});

await readCatalog();
const code = codeIn(new URLSearchParams(location.search).get("room") ?? "") || null;
/** Exported so that a console or a test can look inside. */
export const director = new Director(code, redraw);
setInterval(() => {
  director.tick();
  // Several matches at once would be a din.
  speaker.muted = !director.subject.client.room;
  redraw();
}, TICK_MS);
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
redraw();
