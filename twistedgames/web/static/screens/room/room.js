// The frame of a room: its bar, its chat and the way out, around the seats or the match.
// It is one element from start to end, so what is being typed in it outlasts any change of phase.

import { h } from "../../dom.js";
import { button, iconButton } from "../../parts.js";
import { toast } from "../../toasts.js";
import { Chat } from "./chat.js";
import { dialog } from "../dialog.js";
import { MatchScreen } from "./match.js";
import { Waiting } from "./waiting.js";

export class RoomScreen {
  #app;
  #confirming = false;
  #watching = null;

  constructor(app) {
    this.#app = app;
    this.chat = new Chat(app);
    this.waiting = new Waiting(app);
    this.match = new MatchScreen(app, this);
  }

  heard(message) {
    const { room, status } = this.#app.client;
    for (const part of [this.chat, this.waiting, this.match]) part.heard(message);
    if (!room) this.#confirming = false;
    const watching = room?.seat === null ? room.room : null;
    if (watching && watching !== this.#watching) toast("You are watching this room.");
    if (status === "online") this.#watching = watching;
  }

  askToLeave() {
    this.#confirming = true;
  }

  /** For a press that can mean nothing else. A forfeit still takes a second one. */
  async leave() {
    if (this.#forfeits) this.askToLeave();
    else await this.#app.client.request({ type: "leave" });
  }

  view() {
    const app = this.#app;
    const { room, game, seat, spectators } = app.client.room;
    const { showing } = this.match;
    const title = h(
      ".title",
      iconButton("back", "Leave (Esc)", () => this.leave()),
      h("h1", app.client.game(game).title),
      h("code.wide", room),
    );
    const watching = seat === null && h("span.watching", "Watching");
    const status = h("p.status", watching, showing && this.match.turn());
    const audience = spectators > 0 && h("small.wide", `${spectators} watching`);
    const news = app.news(showing && this.match.standing());
    return h(
      ".screen",
      { class: showing ? "match" : "room" },
      app.bar([title, status, showing && news], audience, this.chat.toggle()),
      showing ? this.match.view() : [this.waiting.view(), news],
      this.chat.view(),
      this.#confirming && this.#confirmation(),
    );
  }

  get #forfeits() {
    const { match } = this.#app.client;
    return Boolean(match && !match.over && match.seat !== null);
  }

  #confirmation() {
    const stay = () => {
      this.#confirming = false;
      this.#app.redraw();
    };
    const leave = () => {
      stay();
      this.#app.client.request({ type: "leave" });
    };
    return dialog(
      this.#forfeits ? "Leave this match?" : "Leave this room?",
      stay,
      this.#forfeits && h("p.dim", "You would forfeit it."),
      h(
        ".buttons",
        button(this.#forfeits ? "Keep playing" : "Stay", stay),
        button("Leave", leave, { class: "danger" }),
      ),
    );
  }
}
