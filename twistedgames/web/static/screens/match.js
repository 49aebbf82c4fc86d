// A match: the game's scene, whose turn it is, and what covers the scene when play stops.

import { h } from "../dom.js";
import { button, counted, named } from "../parts.js";
import { Show } from "../play/show.js";
import { sounds } from "../sound.js";
import { dialog } from "./dialog.js";
import { outcome, resultsTable } from "./results.js";
import { controls, roomBar } from "./room.js";

// Long enough to see the last move before the results cover it.
const LINGER_MS = 1100;
const HURRY_SECONDS = 10;

export class MatchScreen {
  #app;
  #show = null;
  #lastAction = 0;
  #wasAsked = false;
  #announced = false;
  #dismissed = false;
  #confirming = false;

  constructor(app) {
    this.#app = app;
  }

  get showing() {
    return this.#show !== null && !this.#dismissed && this.#app.client.room.phase !== "waiting";
  }

  heard(message) {
    const { client } = this.#app;
    if (client.match !== (this.#show?.match ?? null)) {
      this.#show?.end();
      this.#show = client.match && new Show(client, () => this.#app.redraw());
      this.#wasAsked = this.#announced = this.#dismissed = this.#confirming = false;
      this.#app.redraw();
    }
    this.#show?.heard(message);
    if (message.type === "over") this.#lastAction = performance.now();
  }

  /** Leaving a match forfeits it, so that takes a second press. */
  leave() {
    const { match } = this.#app.client;
    if (match && !match.over && match.seat !== null) this.#confirming = true;
    else this.#app.send({ type: "leave" });
  }

  view() {
    const { match, busy, element } = this.#show;
    const asked = match.asked && !busy;
    if (asked && !this.#wasAsked) sounds.yourTurn();
    this.#wasAsked = asked;
    return h(
      ".screen.match",
      roomBar(this.#app, h("p.status", { class: asked && "asked" }, this.#status(match, busy))),
      h("main", element, match.over ? this.#results(match) : this.#paused()),
      this.#app.chat.view(),
      this.#confirming && !match.over && this.#confirmation(),
    );
  }

  #status({ seat, names, asked, waiting, secondsLeft, over }, busy) {
    if (over) return null;
    const standIns = this.#app.client.room.seats.filter((info) => info.stand_in);
    const others = waiting.filter((other) => other !== seat);
    let words = seat === null && "Watching";
    if (standIns.length) words = ["A bot plays for ", some(standIns.map(({ name }) => name))];
    if (others.length) words = ["Waiting for ", some(others.map((other) => names[other]))];
    if (asked) words = "Your turn";
    const hurry = secondsLeft <= HURRY_SECONDS && "hurry";
    return [
      h("span", !busy && words),
      secondsLeft !== null && h("time", { class: hurry }, `${Math.ceil(secondsLeft)} s`),
    ];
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
            away.length > 0 &&
              h("p.dim", "Waiting for ", some(away.map(({ name }) => name)), " to come back"),
          ];
    return h(".cover.paused", { class: startsIn !== null && "resuming" }, h(".sheet", content));
  }

  #results(match) {
    if (this.#show.busy && !this.#announced) this.#lastAction = performance.now();
    if (performance.now() - this.#lastAction < LINGER_MS) return null;
    const { headline, mood } = outcome(match.over, match.game);
    if (!this.#announced) sounds[mood === "lost" ? "lose" : "win"]();
    this.#announced = true;
    return h(
      ".cover.results",
      h(
        ".sheet",
        h("h2", { class: mood }, headline),
        resultsTable(match.over),
        controls(this.#app, match.game, true),
        h(
          ".buttons",
          button("Back to the room", () => (this.#dismissed = true)),
          button("Leave", () => this.leave()),
        ),
      ),
    );
  }

  #confirmation() {
    const stay = () => {
      this.#confirming = false;
      this.#app.redraw();
    };
    return dialog(
      "Leave this match?",
      stay,
      h("p.dim", "You would forfeit it."),
      h(
        ".buttons",
        button("Keep playing", stay),
        button("Leave", () => this.#app.send({ type: "leave" }), { class: "danger" }),
      ),
    );
  }
}

const some = (names) => (names.length === 1 ? named(names[0]) : counted(names.length, "player"));
