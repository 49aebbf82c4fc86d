// Reads one connection's frames. The binary ones are updates, which become `state` messages again.

import { apply, readView } from "./differences.js";

const UPDATE = 5;
const HEAD_BYTES = 7;

export class Updates {
  #send;
  #layout = null;
  /** The last `state` that came as JSON, which has the rest of the step and the others' acks. */
  #state = null;
  #step = 0;
  /** A stream loses nothing, so each difference is against the update before. */
  #baseline = null;
  #asked = false;

  constructor(send) {
    this.#send = send;
  }

  /** A frame's message, or null. `seq` is that of the last input which `seat` has sent. */
  read(frame, { seat = null, seq = 0 }) {
    if (typeof frame === "string") return this.#noted(JSON.parse(frame));
    try {
      return this.#rebuild(frame, seat, seq);
    } catch {
      if (!this.#asked) this.#send({ type: "resync" });
      this.#asked = true;
      return null;
    }
  }

  #noted(message) {
    if (message.type === "layout") [this.#layout, this.#baseline] = [message, null];
    else if (message.type === "state") [this.#state, this.#step] = [message, message.step];
    return message;
  }

  #rebuild(buffer, seat, seq) {
    const head = new DataView(buffer);
    if (head.getUint8(0) !== UPDATE) return null;
    const [epoch, low] = [head.getUint16(1, true), head.getUint16(3, true)];
    const [ack, back] = [head.getUint8(5), head.getUint8(6)];
    const step = this.#step + (((low - this.#step) << 16) >> 16);
    let packed = new Uint8Array(buffer, HEAD_BYTES);
    if (back === 0) this.#asked = false;
    else if (this.#baseline?.step === step - back) packed = apply(this.#baseline.packed, packed);
    else throw new RangeError("an update is against a state that never came");
    const view = readView(packed, this.#layout.view);
    [this.#baseline, this.#step] = [{ step, packed }, step];
    if (this.#state?.epoch !== epoch) return null;
    const acks = [...this.#state.acks];
    if (seat !== null) acks[seat] = Math.max(0, seq - ((seq - ack) & 0xff));
    return { type: "state", step, view, ask: null, acks, epoch };
  }
}
