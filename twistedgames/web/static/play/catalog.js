// The browser scenes that the daemon has: for each game a script, and perhaps a style and a picture.

let scenes = {};

export async function readCatalog() {
  scenes = await (await fetch("scenes.json")).json();
}

export const hasScene = (game) => Object.hasOwn(scenes, game);

export const pictureOf = (game) => scenes[game]?.picture ?? "icon.svg";

/** The address of a game's style sheet, if it has one. */
export const styleOf = (game) => scenes[game]?.style;

/** Resolves to a game's scene module, or to null if it has none. */
export async function importScene(game) {
  return hasScene(game) ? import(new URL(scenes[game].script, location.href)) : null;
}

/** Ahead of the match, which is where a failure is shown. */
export const loadScene = (game) => importScene(game).catch(() => null);
