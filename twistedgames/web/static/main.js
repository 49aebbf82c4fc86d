// Joins the client to the screens: every message changes state, and the page is drawn from state.

import { guardClicks } from "./clicks.js";
import { h, render } from "./dom.js";
import { routeKeys } from "./keyboard.js";
import { Client } from "./net/client.js";
import { Identity } from "./net/identity.js";
import { Links, linkedTransfer } from "./net/links.js";
import { iconButton } from "./parts.js";
import { readCatalog } from "./play/catalog.js";
import { Announcements } from "./screens/announcements.js";
import { Dialogs } from "./screens/dialog.js";
import { door } from "./screens/door.js";
import { Lobby } from "./screens/lobby/lobby.js";
import { Records } from "./screens/records/records.js";
import { RoomScreen } from "./screens/room/room.js";
import { TournamentScreen } from "./screens/tournament/tournament.js";
import { sounds, speaker } from "./sound.js";
import { latestToast, onToasts, toast } from "./toasts.js";

// Countdowns move without a message to prompt them.
const REDRAW_MS = 200;

class App {
  #queued = false;

  constructor(client) {
    this.client = client;
    this.announcements = new Announcements();
    this.dialogs = new Dialogs(this);
    this.lobby = new Lobby(this);
    this.records = new Records(this);
    this.room = new RoomScreen(this);
    this.tournament = new TournamentScreen(this);
    this.links = new Links(this);
    client.subscribe((message) => this.#heard(message));
    onToasts(() => this.redraw());
    setInterval(() => client.room && this.redraw(), REDRAW_MS);
    guardClicks();
    routeKeys({
      mute: () => speaker.toggle(),
      chat: () => this.screen === this.room && this.room.chat.focus(),
      back: () => (this.screen === this.room ? this.room.askToLeave() : this.screen.leave?.()),
      pause: () => this.room.match.togglePause(),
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

  /** What is in front, once past the door. It has a `view`, and all but the lobby have `leave`. */
  get screen() {
    if (this.room.showing) return this.room;
    if (this.client.tournament) return this.tournament;
    return this.records.showing ? this.records : this.lobby;
  }

  redraw() {
    if (this.#queued) return;
    this.#queued = true;
    queueMicrotask(() => {
      this.#queued = false;
      render(document.getElementById("app"), this.announcements.view(), this.#page());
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
        iconButton(icon, label, () => speaker.toggle(), { class: "speaker" }),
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
    const { announcements, dialogs, links, lobby, records, room, tournament } = this;
    for (const part of [announcements, links, lobby, records, room, tournament, dialogs]) {
      part.heard(message);
    }
    if (message.type === "notice" && !message.announcement) toast(message.text);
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
    return [this.screen.view(), this.dialogs.view()];
  }
}

// A page that comes back from the browser's cache has given up its identity and its socket.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const [identity] = await Promise.all([Identity.claim(), readCatalog()]);
/** Exported so that a console or a test can look inside: `(await import("./main.js")).app`. */
export const app = new App(new Client(identity));
if (identity.name && linkedTransfer() === null) app.client.start();
app.redraw();
