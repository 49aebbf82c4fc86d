// All that an action's or a command's type allows: a button for each of few values, or else a form.

import { h, submitted } from "../dom.js";
import { entryRows } from "../forms/controls.js";
import { Entry, Fields, attempt } from "../forms/entry.js";
import { button } from "../parts.js";

const MAX_BUTTONS = 64;

export class Offer {
  #fresh;
  #send;
  #changed;
  #fault = null;

  /** `send(value, taken)` is to call `taken` once the forms may be emptied. */
  constructor(schema, { title, send, changed }) {
    const { ways } = new Entry(schema, title);
    const each = ways.map((way) => way.few?.(0));
    const listed = each.flat().filter(Boolean);
    const only = (index) => {
      const entry = new Entry(schema, title);
      return Object.assign(entry, { way: entry.ways[index], ways: [entry.ways[index]] });
    };
    const many = listed.length > MAX_BUTTONS;
    this.buttons = many ? [] : listed;
    this.#fresh = many
      ? [() => new Entry(schema, title)]
      : each.flatMap((values, index) => (values ? [] : [() => only(index)]));
    this.forms = this.#fresh.map((make) => make());
    // Buttons for several fields make a grid, with the last field across.
    const { entries = [] } = ways.length === 1 && each[0] ? ways[0] : {};
    this.across = entries.length > 1 ? entries.at(-1).few().length : null;
    [this.#send, this.#changed] = [send, changed];
  }

  /** Only buttons are disabled, so that a field keeps the focus through others' turns. */
  view(verb, { disabled = false, keyOf = () => null } = {}) {
    const buttons = this.buttons.map((each) =>
      button([each.label, keyOf(each)], () => this.#send(each.value), { disabled }),
    );
    const grid = this.across && { class: "across", style: { "--across": this.across } };
    return [
      buttons.length > 0 && h(".offer", grid || {}, buttons),
      this.forms.map((entry, index) => {
        const onsubmit = submitted(() => disabled || this.#submit(index));
        const name = (entry.ways.length === 1 && entry.way.tag) || verb;
        const submit = h("button.primary", { disabled }, name);
        return form(entry, { onsubmit, changed: this.#edited, fault: this.#fault }, submit);
      }),
    ];
  }

  #edited = () => {
    this.#fault = null;
    this.#changed();
  };

  #submit(index) {
    const entry = this.forms[index];
    const { value, fault } = attempt(entry);
    this.#fault = fault && { ...fault, of: entry };
    this.#changed();
    if (fault) return;
    this.#send(value, () => {
      // The player may have begun the next one already.
      if (JSON.stringify(attempt(entry).value) !== JSON.stringify(value)) return;
      this.forms[index] = this.#fresh[index]();
      this.#changed();
    });
  }
}

/** A class needs no row of its own. */
export const fieldsOf = (entry) =>
  entry.ways.length === 1 && entry.way instanceof Fields ? entry.way.entries : [entry];

export function form(entry, { onsubmit, changed, fault, fields = fieldsOf(entry) }, submit) {
  const rows = fields.map((each) => entryRows(each, { changed, faulty: fault?.entry }));
  const trouble = fault?.of === entry && h("p.fault", { role: "alert" }, fault.message);
  return h("form", { onsubmit, novalidate: true }, rows, trouble, submit);
}
