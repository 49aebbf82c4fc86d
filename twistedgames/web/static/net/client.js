// A player's side of the protocol: what the daemon has said so far, kept current.

import { Playing } from "../play/playing.js";
import { tabStore } from "../storage.js";
import { Dialer, socketAddress } from "./dialer.js";
import { reload, reloadIfUpgraded } from "./reload.js";
import { OFFLINE, Requests, isEntry } from "./requests.js";

const PROTOCOL = 1;
const MAX_REDIRECTS = 8;
// Nodes may disagree for a moment, so all but the first few redirects are followed slowly.
const PROMPT_REDIRECTS = 3;
const REDIRECT_PAUSE_MS = 300;
// Dialling again would only get the same answer, or push out whoever replaced us.
const FINAL = [
  ...["replaced", "banned", "kicked"],
  ...["bad_protocol", "bad_name", "bad_password", "bad_transfer"],
];
const EVICTIONS = ["room_closed", "game_failed"];
// What inputs get that were on their way when the match or the seat went.
const STRAY = ["no_room", "no_seat", "no_match", "not_asked"];
const ALREADY_ENTERING = { type: "error", code: "entering", message: "One room at a time." };

const isRunning = (room) => ["playing", "paused"].includes(room?.phase);

export class Client {
  /** "closed", "connecting", "online" or "reconnecting". */
  status = "closed";
  /** The error that closed the connection or kept us out. */
  trouble = null;
  welcome = null;
  rooms = null;
  room = null;
  match = null;
  /** The one that we follow, with the moment at which we `heard` of it. */
  tournament = null;
  /** The last message of each type. */
  #latest = new Map();
  #startsAt = null;
  /** The last state of a match that has ended, until its `over` says who sat where. */
  #lastState = null;
  #expectingRoom = false;
  #redirects = 0;
  #earlier = 0;
  #listeners = [];
  #dialer = new Dialer({
    opened: () => this.#sayHello(),
    received: (message) => this.#receive(message),
    answered: (number) => this.#answered(number),
    lost: () => this.#lost(),
    match: () => (this.match?.over ? null : this.match),
  });
  #requests = new Requests((message) => this.#dialer.ask(message));

  constructor(identity) {
    this.identity = identity;
  }

  get roundTrips() {
    return this.#dialer.roundTrips;
  }

  /** Seconds until a quick room starts or a paused match moves again, or null. */
  get startsIn() {
    return this.#startsAt && Math.max(0, this.#startsAt - performance.now()) / 1000;
  }

  /** The room has a match that has not ended. */
  get running() {
    return isRunning(this.room);
  }

  /** We are online, and on our way to no room. */
  get settled() {
    return this.status === "online" && !this.#expectingRoom && !this.awaits(isEntry);
  }

  /** Does a request that passes this test still wait for its answer? */
  awaits(test) {
    return this.#requests.awaits(test);
  }

  game(name) {
    return (
      this.welcome.games.find((game) => game.name === name) ?? { name, title: name, options: [] }
    );
  }

  /** Hear of each message, and of each change of status or request that is settled as `{type: "status"}`. */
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
    this.#requests.lost({ detour: false });
    this.trouble = trouble;
    this.tournament = null;
    this.#exit();
    this.#become("closed");
  }

  /**
   * Resolves to null once the daemon has taken the message, or else to an error. Listeners hear of
   * that error too, marked `quiet` if the caller will show it.
   */
  async request(message, { quiet = false } = {}) {
    if (isEntry(message) && this.awaits(isEntry)) return ALREADY_ENTERING;
    if (this.status === "online") return this.#requests.send(message, quiet);
    const onTheWay = this.status === "connecting" && this.#redirects > 0;
    if (onTheWay) return this.#requests.keep(message, quiet);
    queueMicrotask(() => this.#publish({ ...OFFLINE, quiet }));
    return OFFLINE;
  }

  /** For a request that is answered by a message of its own type. Resolves to that, or to null. */
  async query(message, options) {
    const error = await this.request(message, options);
    return error ? null : (this.#latest.get(message.type) ?? null);
  }

  /** An input or a command, with no wait for an answer. After a `leave` it would be an error. */
  post(message) {
    if (this.status !== "online" || this.awaits(({ type }) => type === "leave")) return;
    this.#dialer.send(message);
  }

  #answered(number) {
    this.#requests.answered(number);
    this.#publish({ type: "status" });
  }

  #lost() {
    this.#requests.lost({ detour: this.#redirects > 0 });
    // Being sent to a node that has just died is no loop.
    this.#redirects = Math.min(this.#redirects, 1);
    this.#become(this.welcome ? "reconnecting" : "connecting");
  }

  #sayHello() {
    const { taken, greeting } = this.identity;
    if (taken) return this.stop({ code: "replaced", message: "You are playing in another tab." });
    const password = tabStore.get("password");
    const playing = Boolean(this.match && !this.match.over);
    const abilities = { protocol: PROTOCOL, differences: true };
    this.#dialer.send({ type: "hello", ...abilities, ...greeting, password, playing });
  }

  #receive(message) {
    switch (message.type) {
      case "welcome":
        return this.#welcomed(message);
      case "rooms":
        this.rooms = message;
        if (!message.current) this.#exit();
        break;
      case "room":
        this.#enter(message);
        break;
      case "state":
        if (!this.running) return void (this.#lastState = message);
        this.match ??= new Playing(this);
      // falls through
      case "answered":
        this.match?.update(message);
        break;
      case "taken":
        return this.match?.update(message);
      case "over":
        this.#ended(message);
        break;
      case "tournament":
        this.tournament = message.closed ? null : { ...message, heard: performance.now() };
        break;
      case "redirect":
        return this.#follow(message);
      case "error":
        return this.#refused(message);
    }
    this.#publish(message);
  }

  #welcomed(welcome) {
    this.identity.remember(welcome);
    Object.assign(this, { welcome, trouble: null, status: "online" });
    // It comes again if we are still in it. With no seat, it stays while we ask to watch again.
    if (welcome.room) this.tournament = null;
    if (welcome.room) this.match?.resumed();
    else this.#exit();
    this.#expectingRoom = Boolean(welcome.room);
    // A spectator asks to watch again on hearing this, and what was kept has to follow that.
    this.#publish(welcome);
    this.#requests.arrived();
    if (!this.awaits(isEntry)) this.#redirects = 0;
    reloadIfUpgraded();
  }

  #enter(room) {
    // The last match may have ended while we were away, and with it our seat's number.
    const earlier = room.stats?.matches ?? 0;
    const rematch = isRunning(room) && (this.match?.over || earlier !== this.#earlier);
    if (isRunning(room)) this.#earlier = earlier;
    const reseated = isRunning(room) && this.match && this.match.seat !== room.seat;
    const elsewhere = room.room !== this.room?.room || room.game !== this.room.game;
    if (rematch || reseated || elsewhere) this.#exit();
    this.room = room;
    this.match?.update(room);
    this.#startsAt = room.starts_in == null ? null : performance.now() + room.starts_in * 1000;
    this.#expectingRoom = false;
    this.#redirects = 0;
  }

  #exit() {
    this.room = this.match = this.#lastState = null;
    this.#expectingRoom = false;
  }

  /** If it ended while we were away, it need not be the match that we last saw. */
  #ended(over) {
    if (!this.room || this.match?.over?.match === over.match) return;
    if (!this.running) {
      this.match = new Playing(this, over.seat, over.results);
      if (this.#lastState) this.match.update(this.#lastState);
    }
    this.#lastState = null;
    this.match?.update(over);
  }

  #follow({ url, taken }) {
    if (!url || ++this.#redirects > MAX_REDIRECTS) {
      const why = url
        ? "The servers keep sending you to one another."
        : "That room's server takes no browsers.";
      return this.stop({ code: "redirect", message: why });
    }
    this.#requests.redirected(taken);
    this.status = "connecting";
    const delay = this.#redirects > PROMPT_REDIRECTS ? REDIRECT_PAUSE_MS : 0;
    this.#dialer.divert(socketAddress(url), delay);
  }

  #refused(error) {
    const { code } = error;
    let quiet = true;
    this.#redirects = 0;
    if (code === "bad_protocol") reload();
    // A refused transfer is not tried again, whatever the cause: each try counts as a guess.
    if (FINAL.includes(code) || (this.identity.transfer && code === "too_fast")) this.stop(error);
    else if (code === "shutdown" || this.status !== "online") this.trouble = error;
    else if (EVICTIONS.includes(code)) {
      // A tournament closes its rooms as a matter of course.
      quiet = Boolean(this.tournament && this.room?.tournament && !this.running);
      this.#exit();
    } else quiet = this.#requests.refused(error)?.quiet ?? STRAY.includes(code);
    this.#publish({ ...error, quiet });
  }

  #become(status) {
    this.status = status;
    this.#publish({ type: "status" });
  }

  #publish(message) {
    this.#latest.set(message.type, message);
    for (const listener of this.#listeners) listener(message);
  }
}
