// Joins the client to the screens: every message changes state, and the page is drawn from state.

import { guardClicks } from "./clicks.js";
import { h, render } from "./dom.js";
import { routeKeys } from "./keyboard.js";
import { Client } from "./net/client.js";
import { Identity } from "./net/identity.js";
import { Links } from "./net/links.js";
import { iconButton } from "./parts.js";
import { readCatalog } from "./play/catalog.js";
import { door } from "./screens/door.js";
import { Lobby } from "./screens/lobby.js";
import { Records } from "./screens/records.js";
import { RoomScreen } from "./screens/room/room.js";
import { sounds, speaker } from "./sound.js";
import { latestToast, onToasts, toast } from "./toasts.js";

// Countdowns move without a message to prompt them.
const REDRAW_MS = 200;

class App {
  #queued = false;

  constructor(client) {
    this.client = client;
    this.lobby = new Lobby(this);
    this.records = new Records(this);
    this.room = new RoomScreen(this);
    this.links = new Links(this);
    client.subscribe((message) => this.#heard(message));
    onToasts(() => this.redraw());
    setInterval(() => client.room && this.redraw(), REDRAW_MS);
    guardClicks();
    routeKeys({
      mute: () => speaker.toggle(),
      chat: () => client.room && this.room.chat.focus(),
      back: () => (client.room ? this.room.askToLeave() : this.records.back()),
      escaped: (field) => (field.closest(".chat") ? this.room.chat.close() : field.blur()),
    });
    // A handler may have changed what a screen holds; its own render follows it.
    for (const type of ["click", "submit", "input", "change", "keydown"])
      window.addEventListener(type, () => this.redraw());
    window.addEventListener(
      "click",
      ({ target }) => target.closest("button:not(.stage *)") && sounds.click(),
    );
  }

  redraw() {
    if (this.#queued) return;
    this.#queued = true;
    queueMicrotask(() => {
      this.#queued = false;
      render(document.getElementById("app"), this.#page());
      this.links.show();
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

  /** The line for a lost connection, or else a toast, or else what the screen has to say. */
  news(standing = null) {
    const { status, trouble } = this.client;
    const notice = `${trouble?.message ?? "The connection was lost."} Reconnecting…`;
    const offline = status === "reconnecting" && h("p.offline", { role: "alert" }, notice);
    return h("div", { id: "toasts", role: "status" }, offline || latestToast() || standing);
  }

  #heard(message) {
    const { client } = this;
    for (const part of [this.links, this.lobby, this.records, this.room]) part.heard(message);
    if (message.type === "notice") toast(message.text);
    if (message.type === "error" && !message.quiet) {
      toast(message.message, "trouble");
      sounds.trouble();
    }
    if (message.type !== "state" || !client.match?.realtime) this.redraw();
  }

  #page() {
    const { status, welcome, room } = this.client;
    const place = room ? `${this.client.game(room.game).title} ${room.room}` : welcome?.server;
    document.title = [this.client.match?.asked && "Your turn", place, "twistedgames"]
      .filter(Boolean)
      .join(" · ");
    if (status === "closed" || !welcome) return door(this);
    if (room) return this.room.view();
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
