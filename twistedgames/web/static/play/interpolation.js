// What to draw of a game with lag compensation: the world a moment ago, between two states.
// Only what `predict` moves, the player's own part, is drawn ahead.
// client/match/interpolation.py does the same.

import { moves } from "./positions.js";
import { Timeline, clamp } from "./timeline.js";

const STATES_PER_SECOND = 30;
// Beyond the time between two states: enough for one of 30 a second to be late.
const SPARE_SECONDS = 0.035;
// Once the player's own part has stood still this long, its past is the same as its future.
const OWN_SECONDS = 1;
// A picture older than this is not what the player is aiming by.
const STALE_SECONDS = 0.25;
const STATES_KEPT = 16;

export class Interpolation {
  #delay;
  #timeline;
  #states = [];
  #ownUntil = new Map();
  #seen = { step: 0, at: -Infinity };

  constructor(rate) {
    this.#delay = Math.ceil(rate / STATES_PER_SECOND) + SPARE_SECONDS * rate;
    this.#timeline = new Timeline(rate);
  }

  heard(step, view, positions, now) {
    const earlier = this.#states.filter((state) => state.step < step);
    this.#states = [...earlier, { step, view, positions }].slice(-STATES_KEPT);
    this.#timeline.heard(step, now, -this.#delay);
  }

  /** The step of the picture that is on the screen, or null. */
  seen(now) {
    return now - this.#seen.at < STALE_SECONDS ? this.#seen.step : null;
  }

  /** The part of a guess that prediction has lately moved from the newest state's. */
  own(guess, now) {
    const newest = this.#states.at(-1).positions;
    for (const [path, until] of this.#ownUntil) if (until <= now) this.#ownUntil.delete(path);
    for (const [path, { value }] of guess) {
      if (value !== (newest.get(path)?.value ?? value)) this.#ownUntil.set(path, now + OWN_SECONDS);
    }
    return new Map([...guess].filter(([path]) => this.#ownUntil.has(path)));
  }

  /** The state to draw, and `shift(path)`: how far each of its positions has gone since. */
  world(now) {
    const states = this.#states;
    const step = clamp(this.#timeline.at(now), states[0].step, states.at(-1).step);
    this.#seen = { step: Math.round(step * 100) / 100, at: now };
    const before = states.findLast((state) => state.step <= step);
    const after = states.find((state) => state.step >= step);
    const fraction = (step - before.step) / (after.step - before.step || 1);
    const moved = moves(before.positions, after.positions);
    return { ...before, shift: (path) => fraction * (moved.get(path) ?? 0) };
  }
}
