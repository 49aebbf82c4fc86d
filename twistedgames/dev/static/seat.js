// Starts the ordinary browser client in a frame, as the player that the address names.

import { readCatalog } from "../play/catalog.js";
import { browserStore, tabStore } from "../storage.js";

const RETRY_MS = 500;

// Frames share their page's storage and history, and each must be a browser of its own.
for (const store of [browserStore, tabStore]) {
  const kept = new Map();
  store.get = (name) => kept.get(name) ?? null;
  store.set = (name, value) => kept.set(name, value);
}
history.pushState = history.replaceState = history.go = () => {};

const name = new URLSearchParams(location.search).get("name");
browserStore.set("identity.0", { name, key: `dev ${name}` });

document.head.append(
  Object.assign(document.createElement("link"), { rel: "stylesheet", href: "dev/seat.css" }),
);

window.addEventListener("error", ({ error, message, filename, lineno }) => {
  const line = `  File "${filename}", line ${lineno}\n`;
  const python = /^ {2}File "/m.test(error?.message);
  parent.postMessage({ traceback: python ? error.message : line + message }, location.origin);
});

const { app } = await import("../main.js");
const { client } = app;

/** The server hangs up when the game has been saved. */
async function comeBack() {
  let scenes;
  try {
    scenes = await (await fetch("scenes.json")).json();
    await readCatalog();
  } catch {
    return setTimeout(comeBack, RETRY_MS);
  }
  // A module cannot be imported twice, and Python takes too long to start again.
  if (client.welcome.games.some((game) => scenes[game.name]?.script)) location.reload();
  else client.start();
}

client.subscribe(() => {
  if (client.status !== "reconnecting") return;
  client.stop();
  comeBack();
});

for (const type of ["focus", "blur"]) {
  window.addEventListener(type, () => frameElement?.classList.toggle("focused", type === "focus"));
}
