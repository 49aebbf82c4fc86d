// Turns a real-time match's states into a smooth picture in which the player's moves are immediate.
//
// Each frame starts from the last state and predicts up to the step being shown, using the inputs
// that were stamped for those steps. The daemon applies them at the same steps, so a ball that is
// seen to meet the paddle has met it. When a state proves a guess wrong, the gap fades out.
// client/match/prediction.py does the same. Times are in seconds.

import { Interpolation } from "./interpolation.js";
import { Positions, moves } from "./positions.js";
import { Timeline, playerLead } from "./timeline.js";

// A correction is down to a third after this long.
const GLIDE_SECONDS = 0.06;
const HIDDEN_SECONDS = 0.25;

export class Prediction {
  #rate;
  #seat;
  #predict;
  #send;
  #positions;
  #timeline;
  #past;
  #step = 0;
  /** The last state's `view` and `positions`, then one guess for each step after it. */
  #guesses = [];
  #inputs = [];
  #wish;
  #drawnAt = -Infinity;
  #errors = new Map();
  #correctedAt = 0;

  /** A scene with no `predict` stays at the newest state, and is only smoothed. */
  constructor({ game, seat, predict, glide = {}, send }) {
    this.#rate = game.steps_per_second;
    [this.#seat, this.#predict, this.#send] = [seat, predict, send];
    this.#positions = new Positions(glide);
    this.#timeline = new Timeline(this.#rate);
    this.#past = game.lag_compensation ? new Interpolation(this.#rate) : null;
  }

  /** Hold an action, or what a function makes of the view at the step where it takes effect. */
  steer(wish, now) {
    if (this.#seat === null) return;
    this.#wish = wish;
    if (this.#guesses.length > 0) this.#stamp(now);
  }

  /** With lag compensation: the step at which the last frame showed the others, or null. */
  seen(now) {
    return this.#past?.seen(now) ?? null;
  }

  /** The step that an input made now would apply at, and the view that is expected there. */
  expected(now) {
    const ahead = Math.floor(this.#ahead(now));
    return [this.#step + ahead, this.#guess(ahead).view];
  }

  heard(step, view, now, roundTrip) {
    const visible = now - this.#drawnAt < HIDDEN_SECONDS;
    const drawn = visible && this.#glided(this.#guessed(now), now);
    const positions = this.#positions.read(view);
    [this.#step, this.#guesses] = [step, [{ view, positions }]];
    while (this.#inputs[1]?.step <= step) this.#inputs.shift();
    this.#past?.heard(step, view, positions, now);
    this.#timeline.heard(step, now, this.#seat === null ? 0 : playerLead(roundTrip, this.#rate));
    if (visible) [this.#errors, this.#correctedAt] = [moves(this.#guessed(now), drawn), now];
    // A hidden tab gets no frames, and must still let go of its keys.
    else this.#stamp(now);
  }

  frame(now) {
    this.#stamp(now);
    this.#drawnAt = now;
    const own = this.#glided(this.#guessed(now), now);
    const world = this.#past?.world(now) ?? this.#guess(Math.floor(this.#ahead(now)));
    let { view, positions } = world;
    if (this.#past && this.#predict && this.#seat !== null) {
      // Whatever else follows the player's input at once, such as their aim.
      view = this.#predict(view, this.#seat, this.#inputs.at(-1)?.action ?? null);
      positions = this.#positions.read(view);
    }
    return this.#positions.shifted(view, (path) =>
      own.has(path) ? own.get(path).value - positions.get(path).value : world.shift?.(path),
    );
  }

  /** At most one input a step, however fast the pointer moves. */
  #stamp(now) {
    const step = this.#step + Math.floor(this.#timeline.aheadOf(this.#step, now));
    const last = this.#inputs.at(-1);
    if (this.#wish === undefined || last?.step >= step) return;
    if (typeof this.#wish === "function") this.#wish = this.#wish(this.expected(now)[1]);
    if (JSON.stringify(this.#wish) === JSON.stringify(last?.action)) return;
    this.#inputs.push({ step, action: this.#wish });
    this.#guesses.splice(Math.floor(this.#ahead(now)) + 1);
    this.#send(this.#wish, this.#predict ? step : null);
  }

  #ahead(now) {
    return this.#predict ? this.#timeline.aheadOf(this.#step, now) : 0;
  }

  #guess(ahead) {
    const guesses = this.#guesses;
    while (guesses.length <= ahead) {
      const from = this.#step + guesses.length - 1;
      const held = this.#inputs.findLast((input) => input.step <= from)?.action ?? null;
      const view = this.#predict(guesses.at(-1).view, this.#seat, held);
      guesses.push({ view, positions: this.#positions.read(view) });
    }
    return guesses[ahead];
  }

  /** The positions that are drawn ahead, at the fraction of a step that is being shown. */
  #guessed(now) {
    const ahead = this.#ahead(now);
    const [before, after] = [Math.floor, Math.ceil].map((to) => this.#guess(to(ahead)).positions);
    const guess = added(before, moves(before, after), ahead % 1);
    return this.#past?.own(guess, now) ?? guess;
  }

  #glided(positions, now) {
    return added(positions, this.#errors, Math.exp((this.#correctedAt - now) / GLIDE_SECONDS));
  }
}

function added(positions, moved, share) {
  const sum = new Map(positions);
  for (const [path, move] of moved) {
    const position = positions.get(path);
    if (position) sum.set(path, { ...position, value: position.value + share * move });
  }
  return sum;
}
