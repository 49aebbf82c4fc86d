// One past match, told step by step.

import { h } from "../../dom.js";
import { button, clock, duration, panel } from "../../parts.js";
import { resultsTable } from "../results.js";

export const when = (seconds) =>
  new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export class Story {
  #app;
  #record;
  #lines = [];
  #pruned = false;
  /** Where the next part starts. Null at the end, and while a part is on its way. */
  #rest = 0;

  constructor(app, record) {
    this.#app = app;
    this.#record = record;
    this.#readOn();
  }

  view() {
    const record = this.#record;
    const line = ({ step, text, seconds }, index) => {
      const first = step !== this.#lines[index - 1]?.step;
      return h(
        "li",
        { class: first && "step" },
        h("time.dim", first && clock(seconds)),
        h("span", text),
      );
    };
    return h(
      "main.story",
      panel(
        `${this.#app.client.game(record.game).title}, match ${record.match}`,
        h("p.dim", `${when(record.started)} · ${duration(record.seconds)}`),
        resultsTable(record),
        h("ol", this.#lines.map(line)),
        this.#pruned && h("p.empty", "This match is too old to have its story."),
        this.#rest !== null && button("Read on", () => this.#readOn()),
      ),
    );
  }

  async #readOn() {
    const start = this.#rest;
    this.#rest = null;
    const part = await this.#app.client.query({ type: "story", match: this.#record.match, start });
    this.#rest = part ? (part.rest ?? null) : start;
    this.#lines = this.#lines.concat(part?.lines ?? []);
    this.#pruned = Boolean(part?.pruned);
    this.#app.redraw();
  }
}
