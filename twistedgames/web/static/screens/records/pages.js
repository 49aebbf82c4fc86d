// A list that the daemon gives a page at a time, newest first.

import { h } from "../../dom.js";
import { button } from "../../parts.js";

export class Pages {
  #app;
  #request;
  #field;
  #number;
  #items = null;
  #more = false;

  /** The answer to `request` has the items in `field`, and each has its number in `number`. */
  constructor(app, request, field, number) {
    this.#app = app;
    this.#request = request;
    this.#field = field;
    this.#number = number;
  }

  /** The older pages stay, unless so much is new that there would be a gap before them. */
  async refresh(options) {
    const page = await this.#app.client.query(this.#request, options);
    if (!page) return;
    const newest = page[this.#field];
    const joint =
      this.#items?.findIndex((item) => item[this.#number] === newest.at(-1)?.[this.#number]) ?? -1;
    this.#items = joint < 0 ? newest : [...newest, ...this.#items.slice(joint + 1)];
    if (joint < 0) this.#more = page.more;
    this.#app.redraw();
  }

  view(row) {
    if (!this.#items?.length) return h("p.empty", this.#items ? "None yet." : "Loading…");
    return [
      h("ul.rooms", this.#items.map(row)),
      this.#more && button(`Older ${this.#field}`, () => this.#older()),
    ];
  }

  async #older() {
    const last = () => this.#items.at(-1)?.[this.#number];
    const before = last();
    const page = await this.#app.client.query({ ...this.#request, before });
    if (!page || before !== last()) return;
    this.#items = [...this.#items, ...page[this.#field]];
    this.#more = page.more;
    this.#app.redraw();
  }
}
