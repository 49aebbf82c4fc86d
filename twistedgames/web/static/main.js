// Joins the client to the screens: every message changes state, and the page is drawn from state.

import { h, render } from "./dom.js";
import { Client } from "./net/client.js";
import { Identity } from "./net/identity.js";
import { Links } from "./net/links.js";
import { iconButton, toast } from "./parts.js";
import { readCatalog } from "./play/catalog.js";
import { Chat } from "./screens/chat.js";
import { door } from "./screens/door.js";
import { Lobby } from "./screens/lobby.js";
import { MatchScreen } from "./screens/match.js";
import { Records } from "./screens/records.js";
import { roomScreen } from "./screens/room.js";
import { sounds, speaker } from "./sound.js";

// Countdowns move without a message to prompt them.
const REDRAW_MS = 200;

class App {
  #queued = false;

  constructor(client) {
    this.client = client;
    this.links = new Links(client);
    this.chat = new Chat(this);
    this.lobby = new Lobby(this);
    this.records = new Records(this);
    this.match = new MatchScreen(this);
    client.subscribe((message) => this.#heard(message));
    setInterval(() => client.room && this.redraw(), REDRAW_MS);
    window.addEventListener("keydown", (event) => this.#key(event));
    // A handler may have changed what a screen holds; its own render follows it.
    for (const type of ["click", "submit", "change"])
      window.addEventListener(type, () => this.redraw());
    window.addEventListener(
      "click",
      ({ target }) => target.closest("button:not(.stage *)") && sounds.click(),
    );
  }

  send(message) {
    if (!this.client.send(message)) toast("Not connected yet. Try again in a moment.", "trouble");
  }

  redraw() {
    if (this.#queued) return;
    this.#queued = true;
    queueMicrotask(() => {
      this.#queued = false;
      render(document.getElementById("app"), this.#page());
    });
  }

  /** The bar at the top of every screen but the door. */
  bar(left, ...right) {
    const [icon, label] = speaker.muted ? ["muted", "Turn sound on (F1)"] : ["sound", "Mute (F1)"];
    return h(
      "header",
      left,
      h(
        ".tools",
        right,
        iconButton(icon, label, () => speaker.toggle()),
      ),
    );
  }

  #heard(message) {
    const { client } = this;
    const settled = this.links.heard(message);
    for (const screen of [this.chat, this.lobby, this.records, this.match]) screen.heard(message);
    if (message.type === "notice") toast(message.text);
    if (message.type === "error" && !settled && client.status === "online") {
      toast(message.message, "trouble");
      sounds.trouble();
    }
    if (message.type !== "state" || !client.match?.realtime) this.redraw();
  }

  #key(event) {
    if (event.key === "F1") speaker.toggle();
    else if (event.key === "Escape" && !document.querySelector("dialog[open]")) this.#back(event);
    else if (event.key === "Enter" && event.target === document.body) this.chat.focus();
    else return;
    event.preventDefault();
    this.redraw();
  }

  #back({ target }) {
    if (target.matches("input")) target.blur();
    else if (this.client.room) this.match.leave();
    else this.records.back();
  }

  #page() {
    const { status, welcome, room, trouble } = this.client;
    const place = room ? `${this.client.game(room.game).title} ${room.room}` : welcome?.server;
    document.title = [this.client.match?.asked && "Your turn", place, "twistedgames"]
      .filter(Boolean)
      .join(" · ");
    if (status === "closed" || !welcome) return door(this);
    const notice = `${trouble?.message ?? "The connection was lost."} Reconnecting…`;
    return [this.#screen(), status === "reconnecting" && h(".offline", { role: "alert" }, notice)];
  }

  #screen() {
    if (this.client.room) return this.match.showing ? this.match.view() : roomScreen(this);
    return this.records.showing ? this.records.view() : this.lobby.view();
  }
}

// A page that comes back from the browser's cache has given up its identity and its socket.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const [identity] = await Promise.all([Identity.claim(), readCatalog()]);
/** Exported so that a console or a test can look inside: `(await import("./main.js")).app`. */
export const app = new App(new Client(identity));
if (identity.name) app.client.start();
app.redraw();
