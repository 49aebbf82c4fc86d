// The match that this tab is playing or watching: what the daemon last said of it.

const bySeat = (seats) => [...seats].sort((a, b) => a.seat - b.seat || 0);

export class Playing {
  step = 0;
  view = null;
  waiting = [];
  answer = null;
  realtime = false;
  over = null;
  /** Rises with each new connection, which knows nothing of what was held. */
  epoch = 0;
  #client;
  #ask = null;
  #unconfirmed = false;
  #deadline = null;
  #seq = 0;

  /** `seats` are the room's, or the results of a match that has ended. */
  constructor(client, seat = client.room.seat, seats = client.room.seats) {
    const { game, options } = client.room;
    this.#client = client;
    Object.assign(this, { game: client.game(game), seat, options });
    this.names = bySeat(seats).map(({ name }) => name);
  }

  /** By seat, whether a bot has played for that person in this match. */
  get helped() {
    const seats = this.over?.results ?? this.#client.room?.seats ?? [];
    return bySeat(seats).map(({ helped }) => Boolean(helped));
  }

  get asked() {
    return this.#ask !== null && !this.#unconfirmed && !this.over;
  }

  /** Until a bot answers for whoever has not; null outside a turn. */
  get secondsLeft() {
    return this.#deadline && Math.max(0, this.#deadline - performance.now()) / 1000;
  }

  /** Resolves to whether the daemon took it. */
  async act(action) {
    if (!this.asked) return false;
    const ask = this.#ask;
    this.#unconfirmed = true;
    this.answer = action;
    const error = await this.#client.request({ type: "act", ask, action });
    if (error && this.#unconfirmed && ask === this.#ask) {
      this.#unconfirmed = false;
      this.answer = null;
    }
    return !error;
  }

  input(action, step) {
    this.#client.input({ seq: ++this.#seq, action, step });
  }

  resumed() {
    this.epoch += 1;
  }

  update(message) {
    if (message.type === "answered") {
      this.waiting = this.waiting.filter((seat) => seat !== message.seat);
    } else if (message.type === "over") {
      this.over = message;
      this.waiting = [];
      this.#deadline = null;
    } else {
      const { step, view, ask, waiting = [], answer = null, deadline, acks } = message;
      Object.assign(this, { step, view, waiting, answer, realtime: Boolean(acks) });
      this.#ask = ask;
      this.#unconfirmed = false;
      this.#deadline = deadline == null ? null : performance.now() + deadline * 1000;
      this.#seq = Math.max(this.#seq, acks?.[this.seat] ?? 0);
    }
  }
}
