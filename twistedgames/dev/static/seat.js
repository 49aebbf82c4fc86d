// Starts the ordinary browser client in a frame, as the player that the address names.

import { hasScene, loadScene, loadsSlowly, readCatalog } from "../play/catalog.js";
import { PythonFault } from "../python/interpreter.js";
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
const identity = { name, key: `dev ${name}` };
browserStore.set("identity.0", identity);

document.head.append(
  Object.assign(document.createElement("link"), { rel: "stylesheet", href: "dev/seat.css" }),
);

const tellPage = (press) => parent.postMessage(press, location.origin);

window.addEventListener("error", ({ error, message, filename, lineno }) => {
  const inScript = `  File "${filename}", line ${lineno}\n${message}`;
  tellPage({ what: "blame", traceback: error instanceof PythonFault ? error.stack : inScript });
});

/** A match waits for its players, so none is played while the scene loads. Resolves to the game. */
async function prepare() {
  try {
    const game = await (await fetch("dev/game.txt")).text();
    const scenes = await readCatalog();
    await loadScene(game);
    // Nothing tells a frame of a save while it is loading.
    return JSON.stringify(await readCatalog()) === JSON.stringify(scenes) ? game : prepare();
  } catch {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return prepare();
  }
}

await prepare();
const { client } = (await import("../main.js")).app;

// There is one pause, the page's.
const request = client.request.bind(client);
client.request = async (message, options) =>
  message.type === "pause" ? tellPage({ what: "pause" }) : request(message, options);

// The server hangs up when the game has been saved.
client.subscribe(async () => {
  if (client.status !== "reconnecting") return;
  document.body.classList.add("reloading");
  client.stop();
  const game = await prepare();
  // A script cannot be imported twice, and Python takes too long to start again.
  if (hasScene(game) && !loadsSlowly(game)) return location.reload();
  client.identity.remember(identity);
  client.start();
  document.body.classList.remove("reloading");
});

for (const type of ["focus", "blur"]) {
  window.addEventListener(type, () => frameElement?.classList.toggle("focused", type === "focus"));
}
