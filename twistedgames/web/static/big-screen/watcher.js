// One connection of the big screen. It watches the room or tournament that it is told to, and
// finds it again after a restart.

import { Client } from "../net/client.js";
import { Show } from "../play/show.js";

const RETRY_MS = 3000;
// Long enough to see the last move before the results cover it.
const LINGER_MS = 1500;
// Asking again would not help.
const GONE = ["unknown_room", "bad_message"];

/** A screen is nobody: it has no key, no seat and no chat. */
const NOBODY = { greeting: { name: "Big screen", screen: true }, hold() {}, remember() {} };

export class Watcher {
  client = new Client(NOBODY);
  /** What it is to watch. This becomes null when that has closed. */
  code = null;
  show = null;
  #changed;
  #chosen = 0;
  #ended = null;
  #lastAction = 0;
  #asked = -Infinity;

  constructor(changed) {
    this.#changed = changed;
    this.client.subscribe((message) => this.#heard(message));
    this.client.start();
  }

  /** How long it has had its present `code`, in milliseconds. */
  get age() {
    return performance.now() - this.#chosen;
  }

  /** For how long its match's results have been due, in milliseconds. Negative until they are. */
  get resultsAge() {
    return this.show?.match.over ? performance.now() - this.#lastAction - LINGER_MS : -1;
  }

  get arrived() {
    const { room, tournament } = this.client;
    return this.code !== null && [room?.room, tournament?.code].includes(this.code);
  }

  watch(code) {
    if (code === this.code) return;
    this.code = code;
    this.#chosen = performance.now();
    if (code) this.#ask();
    else if (this.client.room || this.client.tournament) this.client.request({ type: "leave" });
  }

  tick() {
    const { status, trouble } = this.client;
    // Nobody is there to press "Try again".
    if (status === "closed" && trouble?.code === "redirect") this.client.start();
    if (this.show?.busy && this.resultsAge < 0) this.#lastAction = performance.now();
    if (!this.arrived && performance.now() - this.#asked > RETRY_MS) this.#ask();
  }

  async #ask() {
    const { client, code } = this;
    if (!code || client.status !== "online") return;
    this.#asked = performance.now();
    const error = await client.request({ type: "watch", room: code });
    if (code === this.code && GONE.includes(error?.code)) this.#gone();
  }

  #gone() {
    this.client.tournament = null;
    this.watch(null);
  }

  #heard(message) {
    const { client } = this;
    const { type, code, closed } = message;
    if (type === "welcome") this.#ask();
    if (type === "tournament" && closed && code === this.code) this.#gone();
    // A result is told again after a restart.
    if (type === "over" && message.match !== this.#ended) {
      [this.#ended, this.#lastAction] = [message.match, performance.now()];
    }
    if (client.match !== (this.show?.match ?? null)) {
      this.show?.end();
      this.show = client.match && new Show(client, this.#changed);
      if (this.show) this.show.element.inert = true;
      this.#changed();
    }
    this.show?.heard(message);
    if (type !== "state" || !client.match?.realtime) this.#changed();
  }
}
