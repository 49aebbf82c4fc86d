// Turns 30 states a second into a smooth picture in which the player's own moves are immediate.
//
// Each frame starts from the last state and predicts up to the step being shown, using the inputs
// that were stamped for those steps. The daemon applies them at the same steps, so a ball that is
// seen to meet the paddle has met it. When a state proves a guess wrong, the gap fades out.

import { Pace } from "./pace.js";

// The daemon refuses an input that is more than 30 steps ahead.
const MAX_AHEAD = 28;
const FADE_MS = 60;

export class Timeline {
  #pace = new Pace();
  #first = 0;
  /** The last state's view, then one guess for each step after it. */
  #views = [];
  #inputs = [];
  #wish;
  #position = null;
  #drawn = null;
  #gap = {};
  #time = 0;

  /** `glide` names the view's positions, each with the longest move that is not a jump. */
  constructor({ predict = (view) => view, glide = {}, seat, send }) {
    Object.assign(this, { predict, glide, seat, send });
  }

  /** Hold an action, or what a function makes of the view at the step where it takes effect. */
  steer(wish) {
    this.#wish = wish;
  }

  heard(step, view, now) {
    this.#pace.heard(step, now);
    this.#first = step;
    this.#views = [view];
    while (this.#inputs[1]?.step <= step) this.#inputs.shift();
    if (this.#drawn && this.#position >= step - MAX_AHEAD) {
      const meant = this.#at(Math.max(this.#position, step));
      const gaps = (is, was, limit) => (Math.abs(was - is) > limit ? 0 : was - is);
      this.#gap = this.#glided(meant, this.#drawn, gaps, 0);
    }
  }

  frame(now, roundTrip) {
    this.#position = this.#pace.position(now, roundTrip, this.#first, this.#first + MAX_AHEAD);
    this.#stamp(Math.floor(this.#position));
    const left = Math.exp((this.#time - now) / FADE_MS);
    this.#time = now;
    this.#gap = this.#glided(this.#gap, this.#gap, (gap) => gap * left);
    const view = this.#at(this.#position);
    this.#drawn = { ...view, ...this.#glided(view, this.#gap, (value, gap) => value + gap) };
    return this.#drawn;
  }

  #stamp(step) {
    const last = this.#inputs.at(-1);
    if (this.#wish === undefined || last?.step >= step) return;
    if (typeof this.#wish === "function") this.#wish = this.#wish(this.#guess(step));
    if (JSON.stringify(this.#wish) === JSON.stringify(last?.action)) return;
    this.#inputs.push({ step, action: this.#wish });
    this.#views.length = Math.min(this.#views.length, step - this.#first + 1);
    this.send(this.#wish, step);
  }

  #guess(step) {
    for (let from = this.#first + this.#views.length - 1; from < step; from += 1) {
      const held = this.#inputs.findLast((input) => input.step <= from)?.action ?? null;
      this.#views.push(this.predict(this.#views.at(-1), this.seat, held));
    }
    return this.#views[step - this.#first];
  }

  #at(position) {
    const step = Math.floor(position);
    const [view, next] = [this.#guess(step), this.#guess(step + 1)];
    const between = (from, to, limit) =>
      Math.abs(to - from) > limit ? from : from + (to - from) * (position - step);
    return { ...view, ...this.#glided(view, next, between) };
  }

  /** The gliding fields of `a`, with each number combined with its counterpart in `b`. */
  #glided(a, b, combine, unmatched) {
    const zip = (x, y, limit) => {
      if (typeof x === "number")
        return typeof y === "number" ? combine(x, y, limit) : (unmatched ?? x);
      if (Array.isArray(x)) return x.map((item, index) => zip(item, y?.[index], limit));
      if (x === null || typeof x !== "object") return x;
      return Object.fromEntries(Object.keys(x).map((key) => [key, zip(x[key], y?.[key], limit)]));
    };
    const fields = Object.entries(this.glide);
    return Object.fromEntries(fields.map(([name, limit]) => [name, zip(a[name], b[name], limit)]));
  }
}
