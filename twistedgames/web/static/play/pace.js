// Which step to show: far enough ahead of the daemon that an input stamped with it arrives in time.
//
// A state is already half a round trip old when it arrives, and an input needs another half to get
// back. So we show the step that the arriving states suggest, plus a round trip, plus a margin that
// grows with their jitter. The result is approached gently, and never runs backwards.

const STEP_MS = 1000 / 60;

const SAMPLES = 60;
// One step since an input is stamped with a whole step, and one for the daemon's own lateness.
const MARGIN = 2;
const MAX_JITTER = 8;
const JUMP_BEYOND = 6;
const STEERING = 0.05;

export class Pace {
  #offsets = [];
  #lead = 0;
  #position = null;
  #time = 0;

  heard(step, now) {
    this.#offsets = [...this.#offsets, step - now / STEP_MS].slice(-SAMPLES);
    const sorted = [...this.#offsets].sort((a, b) => a - b);
    // The states that came soonest tell the daemon's clock; the late ones tell the jitter.
    const [late, soonest] = [sorted[Math.floor(sorted.length / 20)], sorted.at(-1)];
    this.#lead = soonest + Math.min(soonest - late, MAX_JITTER) + MARGIN;
  }

  /** The step to show, with its fraction, from `earliest` to `latest`. */
  position(now, roundTrip, earliest, latest) {
    const goal = (now + roundTrip) / STEP_MS + this.#lead;
    const elapsed = Math.max(0, now - this.#time) / STEP_MS;
    const behind = this.#position === null ? Infinity : goal - this.#position - elapsed;
    const rate = Math.max(0.5, 1 + behind * STEERING);
    const next = behind > JUMP_BEYOND ? goal : this.#position + elapsed * rate;
    this.#time = now;
    this.#position = Math.max(earliest, Math.min(next, latest));
    return this.#position;
  }
}
