// A match: the game's scene, whose turn it is, and what covers the scene when play stops.

import { h } from "../../dom.js";
import { button, counted, named } from "../../parts.js";
import { hasScene } from "../../play/catalog.js";
import { Show } from "../../play/show.js";
import { sounds } from "../../sound.js";
import { tabStore } from "../../storage.js";
import { outcome, resultsTable } from "../results.js";

// Long enough to see the last move before the results cover it.
const LINGER_MS = 1100;
const HURRY_SECONDS = 10;

export class MatchScreen {
  #app;
  #room;
  #show = null;
  #lastAction = 0;
  #wasAsked = false;
  #announced = false;

  constructor(app, room) {
    this.#app = app;
    this.#room = room;
  }

  get showing() {
    const match = this.#show?.match;
    if (!match) return false;
    return match.over ? tabStore.get("dismissed") !== this.#label : this.#app.client.running;
  }

  heard(message) {
    const { client } = this.#app;
    if (client.match !== (this.#show?.match ?? null)) {
      this.#show?.end();
      this.#show = client.match && new Show(client, () => this.#app.redraw());
      this.#wasAsked = this.#announced = false;
      if (client.match) this.#room.chat.makeWay();
      this.#app.redraw();
    }
    this.#show?.heard(message);
    if (message.type === "over") this.#lastAction = performance.now();
    // Whoever has asked for a rematch that lacks players needs the room's link and its bots.
    const { phase, seats, seat } = client.room ?? {};
    const wanting = phase === "waiting" && seats[seat]?.ready;
    if (message.type === "room" && wanting && this.#announced) this.dismiss();
  }

  get pausable() {
    const { room, running } = this.#app.client;
    return Boolean(running && room.pausable && room.seat !== null);
  }

  togglePause() {
    const { client } = this.#app;
    if (this.pausable) client.request({ type: "pause", paused: !client.room.on_hold });
  }

  /** For the bar: whether it is our turn, and how long the turn has left. */
  turn() {
    const { match, busy } = this.#show;
    if (this.#timed) return null;
    const { secondsLeft } = match;
    const hurry = secondsLeft <= HURRY_SECONDS && "hurry";
    return [
      match.asked && !busy && h("span.asked", "Your turn"),
      secondsLeft !== null &&
        h("time", { class: hurry, "aria-hidden": true }, `${Math.ceil(secondsLeft)} s`),
    ];
  }

  /** Who is awaited, and whom a bot plays or has played for. */
  standing() {
    const { match, busy } = this.#show;
    if (match.over) return null;
    const { seats } = this.#app.client.room;
    const awaited = seats.filter((_, seat) => seat !== match.seat && match.waiting.includes(seat));
    const sentences = [
      ["Waiting for ", busy || match.asked || this.#timed ? [] : awaited],
      ["A bot plays for ", seats.filter((info) => info.stand_in)],
      ["A bot has played for ", seats.filter((info) => info.helped && !info.stand_in)],
    ].filter(([, who]) => who.length > 0);
    // One name fits. With more to say, the scene has the names.
    const say = sentences.length > 1 ? howMany : some;
    return h(
      "p.standing",
      sentences.map(([words, who]) => [words, say(who), ". "]),
    );
  }

  view() {
    const { match, busy, element } = this.#show;
    const asked = match.asked && !busy && !this.#timed;
    if (asked && !this.#wasAsked) sounds.yourTurn();
    this.#wasAsked = asked;
    const results = match.over && this.#results(match);
    element.inert = Boolean(results);
    return h("main", element, match.over ? results : this.#paused());
  }

  /** Kept in the tab, so that a reload does not bring the results back. */
  dismiss() {
    tabStore.set("dismissed", this.#label);
  }

  /** The ask has a length of its own, so the game's scene shows the clock and who has answered. */
  get #timed() {
    const { seconds, game } = this.#show.match;
    return seconds !== null && hasScene(game.name);
  }

  get #label() {
    return `${this.#app.client.room.room} ${this.#show.match.over.match}`;
  }

  #paused() {
    const { room, startsIn } = this.#app.client;
    if (room.phase !== "paused") return null;
    const away = room.seats.filter((info) => !info.connected && !info.bot && !info.left);
    const content =
      startsIn !== null
        ? [h("strong.count", Math.max(1, Math.ceil(startsIn))), h("p.dim", "Get ready")]
        : [
            h("h2", "Paused"),
            room.on_hold &&
              this.pausable &&
              button("Resume", () => this.togglePause(), { class: "primary" }),
            away.length > 0 && h("p.dim", "Waiting for ", some(away), " to come back"),
          ];
    return h(".cover.paused", { class: startsIn !== null && "resuming" }, h(".sheet", content));
  }

  #results(match) {
    if (this.#show.busy && !this.#announced) this.#lastAction = performance.now();
    if (!this.#announced && performance.now() - this.#lastAction < LINGER_MS) return null;
    const { headline, mood } = outcome(match.over, match.game);
    if (!this.#announced) {
      sounds[mood === "lost" ? "lose" : "win"]();
      queueMicrotask(() => this.#room.chat.makeWay());
    }
    this.#announced = true;
    return h(
      ".cover.results",
      h(
        ".sheet",
        h("h2", { class: mood }, headline),
        resultsTable(match.over),
        this.#whatNext(match.game),
      ),
    );
  }

  #whatNext(game) {
    const { room, tournament } = this.#app.client;
    const leave = (label, props) => button(label, () => this.#room.leave(), props);
    if (room.tournament) {
      return h(".buttons", leave(tournament ? "To the tournament" : "Leave", { class: "primary" }));
    }
    return [
      this.#room.waiting.controls(game),
      h(
        ".buttons",
        button("Back to the room", () => this.dismiss()),
        leave("Leave"),
      ),
    ];
  }
}

const howMany = (seats) => counted(seats.length, "player");
const some = (seats) => (seats.length === 1 ? named(seats[0].name) : howMany(seats));
