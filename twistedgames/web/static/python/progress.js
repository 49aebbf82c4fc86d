// How far the loading of a game's Python has come, at the foot of whichever screen is showing.

import { h, render } from "../dom.js";

const href = new URL("python.css", import.meta.url);
document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));

export class Progress {
  #element = Object.assign(document.createElement("label"), { className: "python-progress" });
  #max;
  #value = 0;

  constructor(downloads) {
    this.#max = downloads.reduce((sum, { bytes }) => sum + bytes, 0);
    document.body.append(this.#element);
    this.add(0);
  }

  add(bytes) {
    const [value, max] = [(this.#value += bytes), this.#max];
    const words = `Loading the game: ${Math.floor((100 * value) / max)}%`;
    // With no value, the bar shows that something of unknown length is going on.
    const starting = ["Starting the game…", h("progress.endless")];
    render(this.#element, value < max ? [words, h("progress", { value, max })] : starting);
  }

  end() {
    this.#element.remove();
  }
}
