// A game's options as form rows, made from its description alone.

import { h } from "../dom.js";
import { control, read, wording } from "../play/schema.js";

function field(option) {
  const sample = option.default ?? option.choices?.[0] ?? 0;
  const whole = Number.isInteger(sample) && (option.minimum ?? option.maximum) != null;
  return { ...option, type: whole ? "integer" : typeof sample };
}

export const optionInputs = (game, values = {}) =>
  game.options.map((option) => {
    const value = option.name in values ? values[option.name] : option.default;
    return h("label.option", option.title, control(field(option), value));
  });

export const optionList = (game, values) =>
  game.options.map(({ name, title }) => h(".option", title, h("b", wording(values[name]))));

export const readOptions = (game, form) =>
  read(game.options.map(field), Object.fromEntries(new FormData(form)), form);
