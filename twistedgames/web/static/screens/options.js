// A game's options as form rows, made from its description alone.

import { h } from "../dom.js";
import { entryRows } from "../forms/controls.js";
import { Entry, attempt } from "../forms/entry.js";
import { wording } from "../forms/words.js";
import { describeSecret, secretRow } from "./secret.js";

export const optionList = (game, { options, secrets = {} }) =>
  game.options.map(({ name, title, secret }) =>
    h(".option", title, h("b", secret ? describeSecret(secrets[name]) : wording(options[name]))),
  );

/** A node that is not yet upgraded gives no schema, and only describes the simple types. */
function olderSchema({ minimum, maximum, choices, nullable, default: value }) {
  const whole = minimum != null || Number.isInteger(value);
  if (!choices && !whole) return {};
  const simple = choices ? { enum: choices } : { type: "integer", minimum, maximum };
  return nullable ? { anyOf: [simple, { type: "null" }] } : simple;
}

/** Each row shows the value that is in force, or else what was typed and why it is not. */
export class OptionForm {
  #fields;
  /** By option: the `value` entered, or its `fault`. `pending` until it is in force. */
  #edits = new Map();

  constructor(game) {
    this.#fields = game.options.map((option) => ({
      ...option,
      entry: new Entry(option.schema ?? olderSchema(option), option.title),
    }));
  }

  /** The title of a marked option, if there is one. */
  get marked() {
    return this.#fields.find(({ name }) => this.#edits.get(name)?.fault)?.title;
  }

  get changes() {
    return Object.fromEntries([...this.#edits].map(([name, { value }]) => [name, value]));
  }

  /** Mark the option that the daemon's error names. False if it names none of ours. */
  mark({ field: name, message }) {
    const option = this.#fields.find((known) => known.name === name);
    if (!option) return false;
    this.#edits.set(name, { value: option.default, ...this.#edits.get(name), fault: message });
    return true;
  }

  /** `edited(name, edit)` hears of each keystroke, and of each file. */
  rows({ options: values = {}, secrets = {} }, edited) {
    return this.#fields.map((option) => {
      const { name } = option;
      const current = name in values ? values[name] : option.default;
      const edit = this.#edits.get(name);
      const fault = edit?.fault && h("p.fault", { role: "alert" }, edit.fault);
      if (option.secret) {
        const bring = (brought) => this.#edit(name, brought, edited);
        const forget = () => this.#edits.delete(name);
        return secretRow(option, { length: secrets[name], edit, fault, bring, forget });
      }
      const { entry } = option;
      const inForce = JSON.stringify(edit?.value) === JSON.stringify(current);
      if (!(edit?.pending || edit?.fault || inForce)) entry.set(current);
      const changed = () => {
        const { value, fault } = attempt(entry);
        this.#edit(name, fault ? { fault: fault.message } : { value }, edited);
      };
      const faulty = edit?.fault && (attempt(entry).fault?.entry ?? entry);
      const rows = entryRows(entry, { changed, faulty, name: `field-${name}` });
      return h("div", { key: name }, rows, fault);
    });
  }

  /** An option that the daemon refused is tried again too, since it may fit the new value. */
  #edit(changed, change, edited) {
    const refused = [...this.#edits].filter(
      ([name, edit]) => name !== changed && edit.fault && "value" in edit,
    );
    const again = refused.map(([name, { value, typed }]) => [name, { value, typed }]);
    for (const [name, edit] of [[changed, change], ...again]) {
      this.#edits.set(name, Object.assign(edit, { pending: true }));
      edited(name, edit);
    }
  }
}
