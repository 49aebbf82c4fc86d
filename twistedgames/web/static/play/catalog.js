// The browser scenes that the daemon has: for each game a script, and perhaps a style and a picture.

import * as plain from "./plain.js";

let scenes = {};
const loading = new Map();

export async function readCatalog() {
  scenes = await (await fetch("scenes.json")).json();
}

export const pictureOf = (game) => scenes[game]?.picture ?? "icon.svg";

/** A game's scene module, or the plain one if it has none that loads. */
export function loadScene(game) {
  if (!loading.has(game)) loading.set(game, load(game));
  return loading.get(game);
}

async function load(game) {
  if (!Object.hasOwn(scenes, game)) return plain;
  const { script, style } = scenes[game];
  try {
    const [module] = await Promise.all([
      import(new URL(script, location.href)),
      style && link(style),
    ]);
    return module;
  } catch (error) {
    reportError(error);
    loading.delete(game);
    return plain;
  }
}

function link(href) {
  return new Promise((onload, onerror) => {
    const props = { rel: "stylesheet", href, onload, onerror };
    document.head.append(Object.assign(document.createElement("link"), props));
  });
}
