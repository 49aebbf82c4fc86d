// What the operator says. It stays until it has been read, above the screen and not over it.

import { h } from "../dom.js";
import { button } from "../parts.js";
import { sounds } from "../sound.js";
import { tabStore } from "../storage.js";

const MAX_UNREAD = 10;

export class Announcements {
  #unread = tabStore.get("announcements") ?? [];

  heard({ announcement, text }) {
    if (!announcement) return;
    this.#keep([...this.#unread, text].slice(-MAX_UNREAD));
    sounds.chat();
  }

  view() {
    const [text, ...later] = this.#unread;
    if (text === undefined) return null;
    const read = button(later.length > 0 ? "Next" : "OK", () => this.#keep(later));
    return h("aside.announcement", h("p", { role: "alert" }, h("bdi", text)), read);
  }

  #keep(unread) {
    this.#unread = unread;
    tabStore.set("announcements", unread);
  }
}
