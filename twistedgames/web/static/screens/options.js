// A game's options as form rows, made from its description alone.

import { h } from "../dom.js";
import { control, readField, wording } from "../play/schema.js";
import { describeSecret, secretRow } from "./secret.js";

function field(option) {
  const sample = option.default ?? option.choices?.[0] ?? 0;
  const whole = Number.isInteger(sample) && (option.minimum ?? option.maximum) != null;
  return { ...option, type: whole ? "integer" : typeof sample };
}

export const optionList = (game, { options, secrets = {} }) =>
  game.options.map(({ name, title, secret }) =>
    h(".option", title, h("b", secret ? describeSecret(secrets[name]) : wording(options[name]))),
  );

/** Each row shows the value that is in force, or else what was typed and why it is not. */
export class OptionForm {
  #fields;
  /** By option: the `text` typed, and its `value` or its `fault`. `pending` until it is in force. */
  #edits = new Map();

  constructor(game) {
    this.#fields = game.options.map(field);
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
      const { name, title } = option;
      const current = name in values ? values[name] : option.default;
      const edit = this.#edits.get(name);
      const fault = edit?.fault && h("p.fault", { role: "alert" }, edit.fault);
      if (option.secret) {
        const bring = (brought) => this.#edit(name, brought, edited);
        const forget = () => this.#edits.delete(name);
        return secretRow(option, { length: secrets[name], edit, fault, bring, forget });
      }
      const live = edit && (edit.pending || edit.fault || edit.value === current);
      const oninput = ({ target }) =>
        this.#edit(name, { ...readField(option, target), text: target.value }, edited);
      const typed = live && edit.text !== undefined && { value: edit.text };
      const input = control(option, current, { ...typed, oninput, "aria-invalid": !!edit?.fault });
      return h("div", { key: name }, h("label.option", title, input), fault);
    });
  }

  /** An option that the daemon refused is tried again too, since it may fit the new value. */
  #edit(changed, change, edited) {
    const refused = [...this.#edits].filter(
      ([name, edit]) => name !== changed && edit.fault && "value" in edit,
    );
    const edits = [
      [changed, change],
      ...refused.map(([name, { value, text }]) => [name, { value, text }]),
    ];
    for (const [name, edit] of edits) {
      this.#edits.set(name, Object.assign(edit, { pending: true }));
      edited(name, edit);
    }
  }
}
