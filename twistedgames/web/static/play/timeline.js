// The step that the page is showing, which runs a little ahead of the daemon's.
//
// A port of client/match/timeline.py, which gives the reasons. The vectors in tests/vectors hold
// the two to the same answers. Times are in seconds.

// Time runs up to this much faster or slower to get back in step. Nobody sees a tenth.
const SLEW = 0.1;
const JUMP_SECONDS = 0.25;
export const ROUND_TRIPS_KEPT = 10;
const OFFSETS_KEPT = 15;
const MARGIN_SECONDS = 1 / 60;
const MAX_SECONDS_AHEAD = 0.5;
// The daemon refuses an input that is further ahead.
const MAX_STEPS_AHEAD = 30;

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const sorted = (numbers) => [...numbers].sort((a, b) => a - b);

function median(numbers) {
  const [order, middle] = [sorted(numbers), (numbers.length - 1) / 2];
  return (order[Math.floor(middle)] + order[Math.ceil(middle)]) / 2;
}

/** What nearly every round trip stays under. The slowest is left out, as a fluke. */
export const slowRoundTrip = (roundTrips) =>
  sorted(roundTrips.slice(-ROUND_TRIPS_KEPT)).slice(-2)[0] ?? 0;

/** How many steps ahead of the states a player's inputs must be stamped. */
export const playerLead = (roundTrip, rate) => (roundTrip + MARGIN_SECONDS) * rate + 1;

export class Timeline {
  #rate;
  #offsets = [];
  #ahead = 0;
  #step = null;
  #readAt = 0;

  constructor(stepsPerSecond) {
    this.#rate = stepsPerSecond;
  }

  /** A state came. `lead` is how many steps ahead of the states to be. */
  heard(step, now, lead) {
    this.#offsets = [...this.#offsets, step - now * this.#rate].slice(-OFFSETS_KEPT);
    this.#ahead = median(this.#offsets) + lead;
  }

  at(now) {
    const wanted = now * this.#rate + this.#ahead;
    const passed = (now - this.#readAt) * this.#rate;
    const step = this.#step === null ? wanted : this.#step + passed;
    const error = wanted - step;
    const jumps = Math.abs(error) > JUMP_SECONDS * this.#rate;
    this.#step = step + (jumps ? error : clamp(error, -SLEW * passed, SLEW * passed));
    this.#readAt = now;
    return this.#step;
  }

  /** Steps from the newest state to the picture. */
  aheadOf(newest, now) {
    const most = Math.min(MAX_STEPS_AHEAD, MAX_SECONDS_AHEAD * this.#rate + 1);
    return clamp(this.at(now) - newest, 0, most);
  }
}
