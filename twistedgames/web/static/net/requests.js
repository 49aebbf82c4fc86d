// What became of each request: taken, refused, or still to be repeated at another node.
//
// An error does not name its request. It belongs to the oldest one that is not yet answered in full.

const MAX_KEPT = 64;
const ENTRIES = ["quick", "create", "join", "watch"];
// These may also answer an input or a command that is no request of ours.
const MOVE_ERRORS = ["bad_action", "bad_step", "illegal", "late"];

export const OFFLINE = {
  type: "error",
  code: "offline",
  message: "Not connected yet. Try again in a moment.",
};

export const isEntry = ({ type }) => ENTRIES.includes(type);
const isMove = ({ type }) => type === "act" || type === "command";

class Request {
  /** Its place among the messages of its connection. */
  number = null;
  open = true;
  #resolve;
  outcome = new Promise((resolve) => (this.#resolve = resolve));

  constructor(message, quiet) {
    Object.assign(this, { message, quiet });
  }

  settle(error = null) {
    this.open = false;
    this.#resolve(error);
  }
}

export class Requests {
  #send;
  #sent = [];
  #kept = [];
  /** The number of the last request that has been answered in full. */
  #answered = 0;

  /** `send(message)` returns the message's number on its connection. */
  constructor(send) {
    this.#send = send;
  }

  /** Does a request that passes this test still wait for its answer? */
  awaits(test) {
    return [...this.#sent, ...this.#kept].some(({ open, message }) => open && test(message));
  }

  send(message, quiet) {
    return this.#transmit(new Request(message, quiet));
  }

  /** For the node that we are on our way to. */
  keep(message, quiet) {
    return this.#keep(new Request(message, quiet));
  }

  /** The request that this error answers, if there is one. */
  refused(error) {
    const request = this.#sent.find(({ number }) => number > this.#answered);
    if (request && MOVE_ERRORS.includes(error.code) && !isMove(request.message)) return null;
    request?.settle(error);
    return request;
  }

  answered(number) {
    this.#answered = number;
    for (const request of this.#sent) if (request.number <= number) request.settle();
    this.#sent = this.#sent.filter(({ open }, index, all) => open || all.length - index < MAX_KEPT);
  }

  /** `taken` is how many messages took effect, if the redirect says. */
  redirected(taken) {
    for (const request of this.#hangUp()) {
      if (taken == null ? request.open : request.number > taken) this.#keep(request);
      else request.settle();
    }
  }

  /** Say what was kept, at the new node. */
  arrived() {
    for (const request of this.#kept.splice(0)) this.#transmit(request);
  }

  /** Being sent to a node that has just died is no reason to give up on the way. */
  lost({ detour }) {
    if (detour) return this.redirected();
    for (const request of [...this.#hangUp(), ...this.#kept.splice(0)]) request.settle(OFFLINE);
  }

  #hangUp() {
    this.#answered = 0;
    return this.#sent.splice(0);
  }

  #transmit(request) {
    request.number = this.#send(request.message);
    this.#sent.push(request);
    return request.outcome;
  }

  #keep(request) {
    // The next node's first state asks for a move anew, and says which commands it lacks.
    if (isMove(request.message) || this.#kept.length >= MAX_KEPT) request.settle(OFFLINE);
    else this.#kept.push(request);
    return request.outcome;
  }
}
