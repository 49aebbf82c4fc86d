// The browser scenes that the daemon has: for each game a script, and perhaps a style and a picture.
// A game with no script may have its Python instead.

let scenes = {};

export async function readCatalog() {
  scenes = await (await fetch("scenes.json")).json();
  return scenes;
}

export const hasScene = (game) => Object.hasOwn(scenes, game);

export const pictureOf = (game) => scenes[game]?.picture ?? "icon.svg";

/** The address of a game's style sheet, if it has one. */
export const styleOf = (game) => scenes[game]?.style;

/** Resolves to a game's scene module, or to null if it has none. */
export async function importScene(game) {
  if (!hasScene(game)) return null;
  const { script, python } = scenes[game];
  if (!python) return import(new URL(script, location.href));
  return (await import("../python/games.js")).importPython(python);
}

/** Python takes seconds to load, so a match may begin before it has. */
export const loadsSlowly = (game) => Boolean(scenes[game]?.python);

/** Ahead of the match, which is where a failure is shown. */
export const loadScene = (game) => importScene(game).catch(() => null);
