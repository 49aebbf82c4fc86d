// Gets a game's Python ready to run: fetches the runtime and the game, and starts an interpreter.

import { Interpreter } from "./interpreter.js";
import { decodeMedia } from "./media.js";
import { Progress } from "./progress.js";
import { PythonScene } from "./scene.js";

const TRIES = 3;
const RETRY_MS = 1000;

/** By name. Each game has its own interpreter, so one that hangs takes no other with it. */
const games = new Map();

/** Resolves to a scene module. `entry` is the game's part of scenes.json. */
export function importPython(entry) {
  const { name } = entry.game;
  for (const [other, game] of games) {
    if (other !== name && game.idle) game.interpreter.stop("Another game was chosen.");
    if (game.interpreter.stopped) games.delete(other);
  }
  if (!games.has(name)) games.set(name, new PythonGame());
  return games.get(name).module(entry);
}

class PythonGame {
  interpreter = new Interpreter();
  #started = null;
  #archive = null;
  #module = null;
  /** Its scenes that are showing, and its loads that are under way. */
  #users = 0;

  get idle() {
    return this.#users === 0;
  }

  /** A changed archive is loaded into the same interpreter. */
  module(entry) {
    const archive = entry.archive.urls.join();
    if (archive !== this.#archive) [this.#archive, this.#module] = [archive, this.#load(entry)];
    return this.#module;
  }

  async #load({ parts, archive, game }) {
    const progress = new Progress([archive, ...(this.#started ? [] : Object.values(parts))]);
    // Each load replaces the files of the one before, which must be done with them.
    const earlier = Promise.allSettled([this.#module]);
    this.#users += 1;
    try {
      const starting = (this.#started ??= this.#start(parts, progress));
      const [files] = await Promise.all([this.#fetch(archive, progress), starting, earlier]);
      const { keys, pictures, sounds } = await this.interpreter.load(files, game);
      const media = await decodeMedia(pictures, sounds, (paths) => this.interpreter.read(paths));
      return { default: (stage, show) => this.#mount(stage, show, keys, media) };
    } finally {
      this.#users -= 1;
      progress.end();
    }
  }

  async #start(parts, progress) {
    const fetching = Object.entries(parts).map(async ([name, part]) => [
      name,
      await this.#fetch(part, progress),
    ]);
    const files = Object.fromEntries(await Promise.all(fetching));
    // The worker imports these two itself, and by now finds them in the cache.
    const address = (name) => new URL(parts[name].urls[0], location.href).href;
    const scripts = { loader: address("pyodide.mjs"), engine: address("pyodide.asm.mjs") };
    await this.interpreter.start({ ...scripts, files });
  }

  /** After a failure, the next message about the room starts again, from what is cached. */
  async #fetch({ urls }, progress) {
    const pieces = [];
    try {
      for (const url of urls) {
        pieces.push(await fetchPiece(url));
        progress.add(pieces.at(-1).size);
      }
    } catch (error) {
      this.interpreter.stop(`Its Python could not be fetched: ${error.message}`);
      throw this.interpreter.stopped;
    }
    return new Blob(pieces);
  }

  #mount(stage, show, keys, media) {
    this.#users += 1;
    stage.signal.addEventListener("abort", () => (this.#users -= 1));
    return new PythonScene(stage, show, { interpreter: this.interpreter, keys, media });
  }
}

async function fetchPiece(url, tries = TRIES) {
  try {
    const response = await fetch(url, { priority: "low" });
    if (!response.ok) throw new Error(`the server said ${response.status}`);
    return await response.blob();
  } catch (error) {
    if (tries === 1) throw error;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return fetchPiece(url, tries - 1);
  }
}
