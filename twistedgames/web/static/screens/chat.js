// The room's chat: a column on a wide screen, a drawer on a narrow one.

import { h, submitted } from "../dom.js";
import { iconButton, named, seatColour, toast } from "../parts.js";
import { sounds } from "../sound.js";

const MAX_CHAT = 500;
const LINES_KEPT = 200;

const input = () => document.querySelector(".chat input");

export class Chat {
  #app;
  #room = null;
  #lines = [];
  #count = 0;
  /** Kept here, because the field is made anew when a match starts or ends. */
  #draft = "";
  #open = false;
  #unread = false;

  constructor(app) {
    this.#app = app;
  }

  heard({ type, name, text }) {
    const { room, welcome } = this.#app.client;
    if (room && room.room !== this.#room) {
      this.#room = room.room;
      this.#lines = [];
      this.#open = this.#unread = false;
    }
    if (!room || (type !== "chat" && type !== "notice")) return;
    const seat = room.seats.findIndex((info) => info.name === name);
    this.#lines = [...this.#lines, { key: this.#count++, name, text, seat }].slice(-LINES_KEPT);
    if (type !== "chat" || name === welcome.name) return;
    sounds.chat();
    if (!input()?.offsetParent) {
      this.#unread = true;
      toast(`${name}: ${text}`, "said");
    }
  }

  focus() {
    this.#open = true;
    this.#unread = false;
    this.#app.redraw();
    queueMicrotask(() => input()?.focus());
  }

  toggle() {
    const flip = () => (this.#open ? (this.#open = false) : this.focus());
    return iconButton("chat", "Chat (Enter)", flip, {
      class: ["narrow", this.#unread && "unread"],
    });
  }

  view() {
    const onsubmit = submitted(({ text }) => {
      const { client } = this.#app;
      if (!text.trim() || client.send({ type: "chat", text })) this.#draft = "";
      // The keys belong to the game again.
      if (client.match?.realtime && !client.match.over) input().blur();
    });
    const lines = this.#lines.map(({ key, name, text, seat }) => {
      const style = seat < 0 ? {} : { color: seatColour(seat) };
      return h(
        "li",
        { key, class: !name && "dim" },
        name && h("b", { style }, named(name)),
        " ",
        h("bdi", text),
      );
    });
    const oninput = ({ target }) => {
      this.#draft = target.value;
      this.#app.redraw();
    };
    const props = {
      name: "text",
      value: this.#draft,
      oninput,
      placeholder: "Say something",
      "aria-label": "Chat message",
    };
    return h(
      "aside.chat",
      { class: this.#open && "open" },
      h("h2", "Chat"),
      h(".log", h("ul", { role: "log" }, lines)),
      h(
        "form.inline",
        { onsubmit },
        h("input", { ...props, maxlength: MAX_CHAT, autocomplete: "off", dir: "auto" }),
        h("button", "Send"),
      ),
    );
  }
}
