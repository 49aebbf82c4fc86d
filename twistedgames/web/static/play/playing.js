// The match that this tab is playing or watching: what the daemon last said of it.

import { linkTo } from "../net/links.js";
import { Commands } from "./commands.js";

export class Playing {
  step = 0;
  view = null;
  /** The last `state`, whole. */
  state = null;
  waiting = [];
  answer = null;
  story = [];
  /** The whole length of a timed ask, or null. */
  seconds = null;
  realtime = false;
  over = null;
  /** By seat. They are changed in place, and never shrink: a leaver may still be in the picture. */
  names = [];
  teams = [];
  helped = [];
  /** Rises with each new connection, which knows nothing of what was held. */
  epoch = 0;
  /** That of the last input which was sent. */
  seq = 0;
  #client;
  #commands = new Commands((message, accepted) => this.#sendCommand(message, accepted));
  #ask = null;
  #unconfirmed = false;
  #answering = null;
  #deadline = null;
  #newestTick = 0;

  /** `seats` are the room's, or the results of a match that has ended. */
  constructor(client, seat = client.room.seat, seats = client.room.seats) {
    const { game, options } = client.room;
    this.#client = client;
    Object.assign(this, { game: client.game(game), seat, options });
    this.#seat(seats);
  }

  /** The room's code and link, and whether another machine could open that. */
  get address() {
    const { room, welcome } = this.#client;
    return { code: room?.room ?? "", ...linkTo(room?.room ?? "", welcome) };
  }

  get asked() {
    return this.#ask !== null && !this.#unconfirmed && !this.over;
  }

  /** Until a timed ask ends, or else a bot answers for whoever has not; null outside a turn. */
  get secondsLeft() {
    return this.#deadline && Math.max(0, this.#deadline - performance.now()) / 1000;
  }

  /** Seconds since a timed ask was put. Otherwise 0. */
  get elapsed() {
    return this.seconds === null || this.over ? 0 : this.seconds - this.secondsLeft;
  }

  /** Resolves to whether the daemon took it. */
  async act(action) {
    if (!this.asked) return false;
    const ask = (this.#answering = this.#ask);
    this.#unconfirmed = true;
    this.answer = action;
    const error = await this.#client.request({ type: "act", ask, action });
    if (this.#answering === ask) this.#answering = null;
    if (error && this.#unconfirmed && ask === this.#ask) {
      this.#unconfirmed = false;
      this.answer = null;
    }
    return !error;
  }

  /** `step` is when it applies, or null for at once. It goes in the short form. */
  input(action, step) {
    this.#client.post([[++this.seq, step, action]]);
  }

  /** It is kept and sent again until the daemon has it. False if none can be made now. */
  command(command, { thisAsk = false, seen = null, taken } = {}) {
    if (this.seat === null || this.over) return false;
    const ask = thisAsk && !this.realtime ? this.step + 1 : undefined;
    const lagging = this.realtime && this.game.lag_compensation;
    const fields = { command, ask, seen: lagging ? (seen ?? this.step) : undefined };
    return this.#commands.add(fields, taken);
  }

  resumed() {
    this.epoch += 1;
    this.#newestTick = 0;
    this.#answering = null;
    this.#commands.connectionLost();
  }

  update(message) {
    switch (message.type) {
      case "state":
        this.state = message;
        return this.#takeState(message);
      case "answered":
        this.waiting = this.waiting.filter((seat) => seat !== message.seat);
        break;
      case "taken":
        return this.#commands.taken(message.seq);
      case "room":
        if (!this.over && this.#client.running) this.#seat(message.seats);
        break;
      case "over":
        Object.assign(this, { over: message, waiting: [] });
        this.#deadline = null;
        this.#seat(message.results);
    }
  }

  #takeState({ step, view, ask, waiting, answer, deadline, seconds, acks, taken, story = [] }) {
    this.#commands.stateCame(taken ?? 0);
    // One that waited for the daemon's store may have been overtaken.
    if (acks && step < this.#newestTick) return;
    this.#newestTick = acks ? step : 0;
    Object.assign(this, { step, view, story, waiting: waiting ?? [], seconds: seconds ?? null });
    this.realtime = Boolean(acks);
    this.#ask = ask;
    // Another's command or arrival repeats the ask, perhaps while our answer is on its way.
    if (ask === null || ask !== this.#answering) {
      this.#unconfirmed = false;
      this.answer = answer ?? null;
    }
    this.#deadline = deadline == null ? null : performance.now() + deadline * 1000;
    this.seq = Math.max(this.seq, acks?.[this.seat] ?? 0);
    // A state may overtake the news of who has taken a new seat.
    this.#widen(acks?.length ?? 0);
  }

  #seat(seats) {
    seats.forEach(({ name, team, helped, seat }, index) => {
      const at = seat ?? index;
      this.#widen(at + 1);
      [this.names[at], this.teams[at], this.helped[at]] = [name, team ?? null, Boolean(helped)];
    });
  }

  #widen(count) {
    for (let at = this.names.length; at < count; at += 1) {
      [this.names[at], this.teams[at], this.helped[at]] = ["", null, false];
    }
  }

  /** To learn what became of a message costs a second one, so only those who ask pay for it. */
  async #sendCommand(message, accepted) {
    if (!accepted || this.#client.status !== "online") this.#client.post(message);
    else if (!(await this.#client.request(message))) accepted();
  }
}
