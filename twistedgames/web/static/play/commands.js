// The commands that a player has made, until the daemon says that it has taken them.
//
// The daemon takes any command whose `seq` is above the last. So that none is skipped, each
// connection starts from the oldest that it could be missing.

// Over half a minute of drawing, at one command a frame.
const MAX_WAITING = 2000;

export class Commands {
  #send;
  #waiting = [];
  #seq = 0;
  /** False on a new connection, until its first state says what is needed. */
  #flowing = false;

  /** `send(message, accepted)` may drop a message only if its connection is lost. */
  constructor(send) {
    this.#send = send;
  }

  /** False if too many wait. */
  add(fields, accepted) {
    if (this.#waiting.length >= MAX_WAITING) return false;
    // A copy, since a scene may change its value before it has to be sent again.
    const message = JSON.parse(JSON.stringify({ type: "command", ...fields, seq: ++this.#seq }));
    this.#waiting.push({ message, accepted });
    if (this.#flowing) this.#send(message, accepted);
    return true;
  }

  taken(seq) {
    this.#seq = Math.max(this.#seq, seq);
    while (this.#waiting[0]?.message.seq <= seq) this.#waiting.shift();
  }

  connectionLost() {
    this.#flowing = false;
  }

  stateCame(taken) {
    this.taken(taken);
    if (this.#flowing) return;
    this.#flowing = true;
    for (const { message, accepted } of this.#waiting) this.#send(message, accepted);
  }
}
