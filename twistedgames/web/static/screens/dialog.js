// The page has one modal dialog at a time.

import { h } from "../dom.js";
import { button } from "../parts.js";

export class Dialogs {
  #app;
  #describe = null;
  #place = null;

  constructor(app) {
    this.#app = app;
  }

  /** At each redraw `describe()` gives the title and then the content, or nothing to close it. */
  open(describe) {
    this.#describe = describe;
    this.#app.redraw();
  }

  close() {
    this.open(null);
  }

  confirm({ title, text, yes, no = "Cancel" }, act) {
    const agree = () => {
      this.close();
      act();
    };
    this.open(() => [
      title,
      text && h("p.dim", text),
      h(".buttons", this.closer(no), button(yes, agree, { class: "danger" })),
    ]);
  }

  closer(label = "Close") {
    return button(label, () => this.close());
  }

  /** A dialog is about where it was opened, and must not cover a match that begins. */
  heard() {
    const { room, tournament, running, status } = this.#app.client;
    const place = [room?.room, room ? running : tournament?.code, status === "closed"].join();
    if (place !== this.#place) this.#describe = null;
    this.#place = place;
  }

  view() {
    const [title, ...content] = this.#describe?.() || [];
    if (!title) return (this.#describe = null);
    queueMicrotask(() => document.querySelector("dialog:not([open])")?.showModal());
    const onclick = ({ target }) => target.tagName === "DIALOG" && this.close();
    return h(
      "dialog",
      { key: title, onclose: () => this.close(), onclick, "aria-label": title },
      h(".sheet", h("h2", title), content),
    );
  }
}
