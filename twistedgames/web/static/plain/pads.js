// A real-time action as buttons that are held, each with a key. The pygame client has the same.

import { h, submitted } from "../dom.js";
import { Constant, Entry, Numeral, attempt } from "../forms/entry.js";
import { clamp } from "../play/timeline.js";
import { fieldsOf, form } from "./offers.js";

const [LEFT, RIGHT, UP, DOWN] = [
  { sign: "←", codes: ["ArrowLeft", "KeyA"], words: /\b(left|west)$/i },
  { sign: "→", codes: ["ArrowRight", "KeyD"], words: /\b(right|east)$/i },
  { sign: "↑", codes: ["ArrowUp", "KeyW"], words: /\b(up|north)$/i },
  { sign: "↓", codes: ["ArrowDown", "KeyS"], words: /\b(down|south)$/i },
];
const SPARE = [
  { sign: "Space", codes: ["Space"] },
  ...Array.from("123456789", (digit) => ({ sign: digit, codes: [`Digit${digit}`] })),
];
const AT_REST = /\b(none|stop|stay|still|idle|wait)$/i;
const UPRIGHT = /\b(y|dy|vy|vertical)$/i;
// A wide range is crossed in so many presses. One that is as good as endless goes by tens.
const [NUDGES, WIDEST, OPEN_NUDGE] = [20, 10_000, 10];

export const keySign = (key) => key && h("kbd", { "aria-hidden": true }, key.sign);

export class Pads {
  #entry;
  #rows;
  #steer;
  #changed;
  #fault = null;
  /** Each `{pad, by}`, the latest last. `by` is a key's code or a pointer's id. */
  #held = [];
  #free = [LEFT, RIGHT, UP, DOWN, ...SPARE];

  constructor(schema, { steer, changed }) {
    this.#entry = new Entry(schema, "Action");
    this.#rows = fieldsOf(this.#entry).map(rowFor);
    [this.#steer, this.#changed] = [steer, changed];
    for (const pad of this.#pads) pad.key = this.#claim((key) => key.words?.test(pad.name));
    const axes = this.#rows.filter(({ axis }) => axis);
    for (const { field, pads } of axes) {
      const upright = UPRIGHT.test(field.title) || !this.#free.includes(LEFT);
      const [less, more] = upright ? [UP, DOWN] : [LEFT, RIGHT];
      pads[0].key ??= this.#claim((key) => key === less);
      pads.at(-1).key ??= this.#claim((key) => key === more);
    }
    for (const pad of this.#pads) pad.key ??= this.spareKey();
  }

  get #pads() {
    return this.#rows.flatMap(({ pads }) => pads);
  }

  spareKey() {
    return this.#claim((key) => SPARE.includes(key));
  }

  /** True if the key is a pad's. */
  keyDown({ code, repeat }) {
    const pad = this.#pads.find(({ key }) => key?.codes.includes(code));
    if (pad && (!repeat || pad.nudge)) this.#press(pad, code);
    return Boolean(pad);
  }

  /** With no argument, everything is let go. */
  release(by) {
    const still = this.#held.filter((hold) => by !== undefined && hold.by !== by);
    if (still.length === this.#held.length) return;
    const freed = this.#held.filter((hold) => !still.includes(hold));
    this.#held = still;
    for (const { pad } of freed) {
      const { field, rest } = pad.row;
      const next = still.findLast((hold) => hold.pad.row === pad.row)?.pad ?? rest;
      if (next && !pad.nudge) field.set(next.value);
    }
    this.#send();
  }

  view() {
    const rows = this.#rows.filter(({ pads }) => pads.length > 0);
    const onsubmit = submitted(() => this.#send());
    const fields = this.#rows.filter(({ whole }) => !whole).map(({ field }) => field);
    const controls = { onsubmit, changed: this.#changed, fault: this.#fault, fields };
    return [
      rows.map(({ field, pads }) =>
        h(
          ".offer.pads",
          h("span.dim", field.title),
          pads.map((pad) => this.#button(pad)),
        ),
      ),
      fields.length > 0 && form(this.#entry, controls, h("button.primary", "Hold")),
    ];
  }

  #button(pad) {
    const pressed = !pad.nudge && same(attempt(pad.row.field).value, pad.value);
    const props = {
      type: "button",
      "aria-pressed": pressed,
      onpointerdown: ({ pointerId }) => this.#press(pad, pointerId),
      oncontextmenu: (event) => event.preventDefault(),
      // Enter, or a screen reader, cannot hold a button: it stays down until it is pressed again.
      onclick: ({ detail }) => detail === 0 && this.#toggle(pad),
    };
    return h("button", props, pad.label, keySign(pad.key));
  }

  #toggle(pad) {
    const down = this.#held.some((hold) => hold.by === pad);
    if (down) this.release(pad);
    else this.#press(pad, pad);
  }

  #press(pad, by) {
    const { field } = pad.row;
    if (!pad.nudge) this.#held = [...this.#held.filter((hold) => hold.by !== by), { pad, by }];
    field.set(pad.nudge ? pad.nudge(attempt(field).value) : pad.value);
    this.#send();
  }

  #send() {
    const { value, fault } = attempt(this.#entry);
    this.#fault = fault && { ...fault, of: this.#entry };
    if (!fault) this.#steer(value);
    this.#changed();
  }

  #claim(suits) {
    const key = this.#free.find(suits);
    this.#free = this.#free.filter((other) => other !== key);
    return key;
  }
}

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** A field's pads, and the value at `rest` that it returns to. With none it stays as it was put. */
function rowFor(field) {
  const few = field.few()?.filter(({ value }) => value !== undefined);
  const number = !few && field.ways.length === 1 && field.way instanceof Numeral && field.way;
  const { least, most } = number;
  const pushed = least < 0 && most > 0 && most - least <= WIDEST;
  const values = few ?? (pushed ? [least, 0, most].map(constant) : []);
  const signed = values.some(({ value }) => value < 0) && values.some(({ value }) => value > 0);
  const rest = values.find(
    ({ value, label }) => value === false || (value === 0 && signed) || AT_REST.test(label),
  );
  const moving = values.filter((each) => each !== rest);
  if (signed) moving.sort((a, b) => a.value - b.value);
  const pads = number && !signed ? nudges(number) : moving;
  const row = { field, rest, whole: Boolean(few), axis: signed || number };
  const name = ({ value, label }) => (value === true ? field.title : label);
  row.pads = pads.map((pad) => ({ ...pad, row, name: name(pad) }));
  if (rest) field.set(rest.value);
  return row;
}

const constant = (value) => new Constant(value);

function nudges({ least, most, whole }) {
  const round = whole ? Math.round : (value) => Number(value.toPrecision(6));
  const bounded = least !== null && most !== null && most - least <= WIDEST;
  return [-1, 1].map((side) => ({
    label: side < 0 ? "Less" : "More",
    nudge(value) {
      const [start, size] = bounded
        ? [(least + most) / 2, (most - least) / NUDGES]
        : [0, OPEN_NUDGE];
      return clamp(round((value ?? start) + side * size), least ?? -Infinity, most ?? Infinity);
    },
  }));
}
