// The frame of a room: its bar, its chat and the way out, around the seats or the match.
// It is one element from start to end, so what is being typed in it outlasts any change of phase.

import { h } from "../../dom.js";
import { button, iconButton } from "../../parts.js";
import { toast } from "../../toasts.js";
import { Chat } from "./chat.js";
import { MatchScreen } from "./match.js";
import { roomMenu } from "./menu.js";
import { ownMember } from "./people.js";
import { Waiting } from "./waiting.js";

export class RoomScreen {
  #app;
  #watching = null;

  constructor(app) {
    this.#app = app;
    this.chat = new Chat(app);
    this.waiting = new Waiting(app);
    this.match = new MatchScreen(app, this);
  }

  /** Before and after its match, a tournament's room gives way to the tournament's own screen. */
  get showing() {
    const { room, tournament, running } = this.#app.client;
    if (!room) return false;
    return running || this.match.showing || !tournament || room.tournament !== tournament.code;
  }

  heard(message) {
    const { room, status } = this.#app.client;
    for (const part of [this.chat, this.waiting, this.match]) part.heard(message);
    const watching = room?.seat === null ? room.room : null;
    if (watching && watching !== this.#watching) {
      const queued = ownMember(this.#app.client).queue;
      toast(queued ? "You are in line for a seat." : "You are watching this room.");
    }
    if (status === "online") this.#watching = watching;
  }

  askToLeave() {
    const { client, dialogs } = this.#app;
    if (this.#closing) return this.match.dismiss();
    const cost = client.match?.game.drop_in
      ? "You would give up your seat."
      : "You would forfeit it.";
    const question = this.#playing
      ? { title: "Leave this match?", text: cost, no: "Keep playing" }
      : { title: "Leave this room?", no: "Stay" };
    dialogs.confirm({ ...question, yes: "Leave" }, () => client.request({ type: "leave" }));
  }

  /** For a press that can mean nothing else. A forfeit still takes a second one. */
  async leave() {
    if (this.#playing || this.#closing) this.askToLeave();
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
    const news = app.news(showing && (this.#invitation() || this.match.standing()));
    const tools = showing && [
      this.match.pausable && iconButton("pause", "Pause (P)", () => this.match.togglePause()),
      iconButton("more", "Rules, players and link", () => app.dialogs.open(() => roomMenu(app))),
    ];
    return h(
      ".screen",
      { class: showing ? "match" : "room" },
      app.bar([title, status, showing && news], audience, tools, this.chat.toggle()),
      showing ? this.match.view() : [this.waiting.view(), news],
      this.chat.view(),
    );
  }

  get #playing() {
    const { match } = this.#app.client;
    return Boolean(match && !match.over && match.seat !== null);
  }

  /** It closes by itself, and a `leave` that came after that would mean the tournament. */
  get #closing() {
    const { room, tournament, match } = this.#app.client;
    return Boolean(match?.over && tournament && room.tournament === tournament.code);
  }

  /** A way into the match, for whoever is not playing it and could be. */
  #invitation() {
    const { client } = this.#app;
    const { room, match, running } = client;
    if (!running || match.over) return null;
    if (room.seat === null) return match.game.drop_in && this.waiting.seatButton(match.game);
    const back = () => client.request({ type: "ready" });
    return (
      room.seats[room.seat].stand_in &&
      button("A bot plays for you. I’m back", back, { class: "primary" })
    );
  }
}
