// The match that this tab is playing or watching: what the daemon last said of it.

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

  constructor(client) {
    const { game, seat, seats, options } = client.room;
    this.#client = client;
    Object.assign(this, { game: client.game(game), seat, options });
    this.names = seats.map(({ name }) => name);
  }

  get asked() {
    return this.#ask !== null && !this.#unconfirmed && !this.over;
  }

  /** Until a bot answers for whoever has not; null outside a turn. */
  get secondsLeft() {
    return this.#deadline && Math.max(0, this.#deadline - performance.now()) / 1000;
  }

  act(action) {
    if (this.asked && this.#client.send({ type: "act", ask: this.#ask, action })) {
      this.#unconfirmed = true;
      this.answer = action;
    }
  }

  input(action, step) {
    this.#client.send({ type: "input", seq: ++this.#seq, action, step });
  }

  refused() {
    if (this.#unconfirmed) this.answer = null;
    this.#unconfirmed = false;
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
