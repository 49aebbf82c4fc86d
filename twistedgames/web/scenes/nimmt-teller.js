// The rules finish a turn in an instant. This tells it again card by card, slowly enough to follow.

const BEATS = { reveal: 1000, place: 480, warn: 800, take: 650, deal: 1500 };
// Any further behind, and we skip to the present.
const MAX_BACKLOG = 3;

const turnOf = ({ last }) => last && `${last.deal}.${last.turn}`;

export class Teller {
  /** What is on the table now: rows, heads, revealed (by seat), deal, turn, and the `play` in hand. */
  table = null;
  busy = false;
  #stage;
  #shown;
  #queue = [];
  #told = null;
  #hurried = false;
  #wake = () => {};

  constructor(stage, shown) {
    this.#stage = stage;
    this.#shown = shown;
  }

  tell(view) {
    if (this.table === null) this.#told = turnOf(view);
    if (this.#queue.at(-1) !== view) this.#queue.push(view);
    if (!this.busy) this.#run();
  }

  hurry() {
    this.#hurried = this.busy;
    this.#wake();
  }

  async #run() {
    while (this.#queue.length && !this.#stage.signal.aborted) {
      const view = this.#queue.shift();
      if (turnOf(view) !== this.#told) {
        this.#told = turnOf(view);
        this.busy = true;
        await this.#replay(view);
      }
      this.busy = this.#queue.length > 0;
      if (view.revealed.length && this.table?.revealed.length === 0)
        this.#stage.tone(520, 90, { to: 700 });
      const { rows, heads, revealed, deal, turn } = view;
      this.table = { rows, heads, revealed, deal, turn };
      this.#shown();
    }
    this.#hurried = false;
  }

  async #replay(view) {
    const { deal, turn, plays } = view.last;
    const { tone } = this.#stage;
    const [rows, heads, revealed] = [[...view.last.rows], [...view.heads], []];
    for (const play of plays) {
      heads[play.seat] -= play.heads;
      revealed[play.seat] = play.card;
    }
    const show = (beat, more, sound) =>
      this.#beat(beat, { rows, heads, revealed, deal, turn, ...more }, sound);
    if (!this.table.revealed.length) await show("reveal", {}, () => tone(520, 90, { to: 700 }));
    for (const play of plays) {
      const took = play.took.length > 0;
      if (took) await show("warn", { play, taking: true }, () => tone(240, 260, { to: 130 }));
      rows[play.row] = took ? [play.card] : [...rows[play.row], play.card];
      heads[play.seat] += play.heads;
      revealed[play.seat] = null;
      await show(took ? "take" : "place", { play }, () => tone(300 + play.card * 3, 55));
    }
    if (view.deal !== deal)
      await show("deal", { dealing: view.deal }, () => tone(400, 250, { to: 800 }));
  }

  async #beat(name, table, sound) {
    this.table = table;
    if (this.#hurried || document.hidden || this.#stage.signal.aborted) return;
    if (new Set(this.#queue.map(turnOf)).size > MAX_BACKLOG) return;
    sound();
    this.#shown();
    await new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, BEATS[name]);
    });
  }
}
