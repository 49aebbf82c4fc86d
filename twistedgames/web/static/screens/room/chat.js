// The room's chat: a column on a wide screen, and on a narrow one a drawer that the game makes room for.

import { h, submitted } from "../../dom.js";
import { iconButton, named, seatColour } from "../../parts.js";
import { sounds } from "../../sound.js";
import { tabStore } from "../../storage.js";
import { toast } from "../../toasts.js";

const MAX_CHAT = 500;
const LINES_KEPT = 200;

const input = () => document.querySelector(".chat input");
const focused = () => document.activeElement === input();

export class Chat {
  #app;
  /** The player and room that the lines and the draft belong to. */
  #owner = null;
  #lines = [];
  #draft = "";
  #open = false;
  #unread = false;
  /** The page may have reloaded itself in the middle of a word. */
  #interrupted = tabStore.get("typing");

  constructor(app) {
    this.#app = app;
    if (tabStore.get("chat")) [this.#owner, this.#lines] = tabStore.get("chat");
    this.#draft = tabStore.get("draft") ?? "";
    window.addEventListener("pagehide", () => tabStore.set("typing", focused()));
  }

  heard({ type, name, text, member, announcement }) {
    const { room, welcome } = this.#app.client;
    if (!room) return;
    const owner = `${welcome.player} in ${room.room}`;
    if (owner !== this.#owner) {
      this.#owner = owner;
      this.#keep([]);
      this.#write("");
      this.#open = this.#unread = false;
    }
    if (this.#interrupted && this.#draft) this.focus();
    this.#interrupted = false;
    if (type !== "chat" && type !== "notice") return;
    const key = (this.#lines.at(-1)?.key ?? 0) + 1;
    this.#keep([...this.#lines, { key, name, text, member }]);
    if (member === welcome.player || announcement) return;
    const hidden = !input()?.offsetParent;
    this.#unread ||= hidden;
    if (type !== "chat" || document.querySelector(".stage .projected")) return;
    sounds.chat();
    if (hidden) toast(`${name}: ${text}`, "said");
  }

  focus() {
    this.#open = true;
    this.#unread = false;
    this.#app.redraw();
    queueMicrotask(() => input()?.focus());
  }

  /** The keys go back to the game. */
  close() {
    this.#open = false;
    input()?.blur();
  }

  /** Something needs the screen. Whoever is typing goes on typing. */
  makeWay() {
    const typing = focused() && (this.#draft || !this.#urgent);
    if (!typing) this.close();
  }

  toggle() {
    return iconButton("chat", "Chat (Enter)", () => (this.#open ? this.close() : this.focus()), {
      class: ["narrow", this.#unread && "unread"],
      "aria-expanded": this.#open,
    });
  }

  view() {
    const { room, welcome } = this.#app.client;
    const muted = room.members?.find(({ member }) => member === welcome.player)?.muted;
    const field = h("input", {
      name: "text",
      value: this.#draft,
      oninput: ({ target }) => this.#write(target.value),
      // A window that narrows must not hide the field under the player's fingers.
      onfocus: () => (this.#open = true),
      placeholder: muted ? "The host has muted you" : "Say something",
      "aria-label": "Chat message",
      maxlength: MAX_CHAT,
      autocomplete: "off",
      dir: "auto",
    });
    const lines = this.#lines.map((line) => this.#line(line));
    return h(
      "aside.chat",
      { class: this.#open && "open" },
      h("h2", "Chat"),
      welcome.chat_logged && h("small.logged", "This server logs the chat."),
      h(".log", h("ul", { role: "log" }, lines)),
      h(
        "form.inline",
        { onsubmit: submitted(({ text }) => this.#say(text)) },
        field,
        h("button", "Send"),
        iconButton("close", "Close the chat", () => this.close(), { class: "narrow" }),
      ),
    );
  }

  /** The game cannot wait for its keys. */
  get #urgent() {
    const { match } = this.#app.client;
    return Boolean(match?.realtime && !match.over && match.seat !== null);
  }

  #line({ key, name, text, member }) {
    const seat = this.#app.client.room.seats.findIndex((info) => member && info.member === member);
    const style = seat < 0 ? {} : { color: seatColour(seat) };
    const speaker = name && h("b", { style }, named(name));
    return h("li", { key, class: !name && "dim" }, speaker, " ", h("bdi", text));
  }

  async #say(text) {
    const owner = this.#owner;
    this.#write("");
    if (this.#urgent || !text.trim()) this.close();
    else input().focus();
    if (!text.trim()) return;
    const error = await this.#app.client.request({ type: "chat", text });
    if (!error || owner !== this.#owner) return;
    this.#write([text, this.#draft].filter(Boolean).join(" "));
    this.#app.redraw();
  }

  #keep(lines) {
    this.#lines = lines.slice(-LINES_KEPT);
    tabStore.set("chat", [this.#owner, this.#lines]);
  }

  #write(draft) {
    this.#draft = draft;
    tabStore.set("draft", draft);
  }
}
