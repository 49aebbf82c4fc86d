// A player's side of the protocol: what the daemon has said so far, kept current.

import { Playing } from "../play/playing.js";
import { tabStore } from "../storage.js";
import { Dialer, socketAddress } from "./dialer.js";

const PROTOCOL = 1;
const MAX_REDIRECTS = 8;
// Nodes may disagree for a moment, so all but the first few redirects are followed slowly.
const PROMPT_REDIRECTS = 3;
const REDIRECT_PAUSE_MS = 300;
// Dialling again would only get the same answer, or push out whoever replaced us.
const FINAL = ["replaced", "bad_protocol", "bad_name", "bad_password", "banned", "kicked"];
const ENTERING = ["quick", "create", "join", "watch"];

export class Client {
  /** "closed", "connecting", "online" or "reconnecting". */
  status = "closed";
  /** The error that closed the connection or kept us out. */
  trouble = null;
  welcome = null;
  rooms = null;
  room = null;
  match = null;
  #startsAt = null;
  #entering = null;
  #redirects = 0;
  #earlier = 0;
  #listeners = [];
  #dialer = new Dialer({
    opened: () => this.#sayHello(),
    received: (message) => this.#receive(message),
    lost: () => this.#lost(),
    inMatch: () => Boolean(this.match && !this.match.over),
  });

  constructor(identity) {
    this.identity = identity;
  }

  get roundTrip() {
    return this.#dialer.roundTrip;
  }

  /** Seconds until a quick room starts or a paused match moves again, or null. */
  get startsIn() {
    return this.#startsAt && Math.max(0, this.#startsAt - performance.now()) / 1000;
  }

  game(name) {
    return (
      this.welcome.games.find((game) => game.name === name) ?? { name, title: name, options: [] }
    );
  }

  /** Hear of each message, and of each change of status as `{type: "status"}`. */
  subscribe(listener) {
    this.#listeners.push(listener);
  }

  start() {
    this.identity.hold();
    this.trouble = null;
    this.#redirects = 0;
    this.#become("connecting");
    this.#dialer.dial();
  }

  stop(trouble = null) {
    this.#dialer.stop();
    this.trouble = trouble;
    this.room = this.match = null;
    this.#become("closed");
  }

  /** Offline, the message is dropped and the result is false. */
  send(message) {
    if (this.status !== "online") return false;
    if (ENTERING.includes(message.type)) this.#entering = message;
    this.#dialer.send(message);
    return true;
  }

  #lost() {
    // Being sent to a node that has just died is no loop.
    this.#redirects = Math.min(this.#redirects, 1);
    this.#become(this.welcome ? "reconnecting" : "connecting");
  }

  #sayHello() {
    const { name, key, taken } = this.identity;
    if (taken) return this.stop({ code: "replaced", message: "You are playing in another tab." });
    const password = tabStore.get("password");
    const playing = Boolean(this.match && !this.match.over);
    this.#dialer.send({ type: "hello", protocol: PROTOCOL, name, key, password, playing });
  }

  #receive(message) {
    switch (message.type) {
      case "welcome":
        this.#welcomed(message);
        break;
      case "rooms":
        this.rooms = message;
        if (!message.current) this.room = this.match = null;
        break;
      case "room":
        this.#enter(message);
        break;
      case "state":
        if (this.room) this.match ??= new Playing(this);
      // falls through
      case "answered":
      case "over":
        this.match?.update(message);
        break;
      case "redirect":
        return this.#follow(message);
      case "error":
        this.#refused(message);
    }
    this.#publish(message);
  }

  #welcomed(welcome) {
    this.identity.remember(welcome);
    Object.assign(this, { welcome, trouble: null, status: "online" });
    if (welcome.room) this.match?.resumed();
    else this.room = this.match = null;
    const repeat = this.#redirects > 0 && this.#entering;
    if (repeat) this.send(repeat);
    else this.#redirects = 0;
    welcome.redirected = Boolean(repeat);
  }

  #enter(room) {
    const running = ["playing", "paused"].includes(room.phase);
    // The last match may have ended while we were away, and with it our seat's number.
    const earlier = room.stats?.matches ?? 0;
    const rematch = running && (this.match?.over || earlier !== this.#earlier);
    if (running) this.#earlier = earlier;
    if (rematch || room.room !== this.room?.room) this.match = null;
    this.room = room;
    this.#startsAt = room.starts_in == null ? null : performance.now() + room.starts_in * 1000;
    this.#entering = null;
    this.#redirects = 0;
  }

  #follow({ url }) {
    if (!url || ++this.#redirects > MAX_REDIRECTS) {
      this.#entering = null;
      const why = url
        ? "The servers keep sending you to one another."
        : "That room's server takes no browsers.";
      return this.stop({ code: "redirect", message: why });
    }
    this.status = "connecting";
    const delay = this.#redirects > PROMPT_REDIRECTS ? REDIRECT_PAUSE_MS : 0;
    this.#dialer.divert(socketAddress(url), delay);
  }

  #refused(error) {
    this.#entering = null;
    this.#redirects = 0;
    this.match?.refused();
    if (FINAL.includes(error.code)) this.stop(error);
    else if (["room_closed", "game_failed"].includes(error.code)) this.room = this.match = null;
    else if (error.code === "shutdown" || this.status !== "online") this.trouble = error;
  }

  #become(status) {
    this.status = status;
    this.#publish({ type: "status" });
  }

  #publish(message) {
    for (const listener of this.#listeners) listener(message);
  }
}
