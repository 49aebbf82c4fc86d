// Form controls for typed values: a game's options, and the fields of its action's JSON Schema.
// A field is {name, title, type, minimum, maximum, choices, optional, nullable}.

import { h } from "../dom.js";

const MAX_LISTED = 12;

export const label = (name) =>
  String(name)
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase());

/** Each shape that an action may take: the values that name it, and the fields to fill in. */
export function alternatives(root) {
  const resolve = (schema) => {
    const target = schema.$ref
      ?.split("/")
      .slice(1)
      .reduce((at, key) => at?.[key], root);
    return { ...target, title: undefined, ...schema };
  };
  const members = (schema) => {
    const { anyOf, oneOf, ...rest } = resolve(schema);
    return (anyOf ?? oneOf)?.flatMap(members).map((member) => ({ ...rest, ...member })) ?? [rest];
  };
  const field = (name, schema, required) => {
    const all = members(schema);
    const [first = {}] = all.filter(({ type }) => type !== "null");
    const { minimum, maximum, enum: choices, title = label(name || "action") } = first;
    const type = all.some((member) => member.type === "number") ? "number" : first.type;
    const nullable = all.some((member) => member.type === "null");
    return { name, title, type, minimum, maximum, choices, nullable, optional: !required };
  };
  return members(root).map((shape) => {
    if (!shape.properties) return { fixed: {}, fields: [field("", shape, true)] };
    const all = Object.entries(shape.properties).map(([name, schema]) =>
      field(name, schema, shape.required?.includes(name)),
    );
    const tags = all.filter(({ choices }) => choices?.length === 1);
    const fixed = Object.fromEntries(tags.map(({ name, choices }) => [name, choices[0]]));
    return { fixed, fields: all.filter((each) => !tags.includes(each)) };
  });
}

/** Every value that a field may have, if they are few enough to list; else null. */
export function choicesOf({ type, choices, minimum, maximum }) {
  if (choices) return choices;
  if (type === "boolean") return [false, true];
  const count = type === "integer" ? (maximum ?? Infinity) - (minimum ?? -Infinity) + 1 : Infinity;
  return count <= MAX_LISTED ? Array.from({ length: count }, (_, index) => minimum + index) : null;
}

export const wording = (value) =>
  typeof value === "boolean" ? (value ? "Yes" : "No") : value === null ? "None" : label(value);

export function control(field, current, props = {}) {
  const { name, type, minimum, maximum } = field;
  const required = !field.optional && !field.nullable;
  const choices = type === "boolean" ? choicesOf(field) : field.choices;
  const common = { name: `field-${name}`, required, ...props };
  if (choices) {
    const options = choices.map((choice) =>
      h("option", { value: JSON.stringify(choice) }, wording(choice)),
    );
    const value = current === null ? "" : JSON.stringify(current ?? choices[0]);
    return h(
      "select",
      { ...common, value },
      !required && h("option", { value: "" }, "None"),
      options,
    );
  }
  const value = current == null ? "" : type === "string" ? current : JSON.stringify(current);
  const placeholder = required ? null : "none";
  if (type === "integer" || type === "number") {
    const step = type === "integer" ? 1 : "any";
    return h("input", {
      ...common,
      type: "number",
      min: minimum,
      max: maximum,
      step,
      placeholder,
      value,
    });
  }
  const hint = type === "string" ? placeholder : "JSON, such as [1, 2]";
  return h("input", {
    ...common,
    required: required && type !== "string",
    autocomplete: "off",
    placeholder: hint,
    value,
  });
}

/** What a field's control holds: `{value}`, or a `{fault}` that says what it should be. */
export function readField(field, input) {
  const { title, type, choices, nullable, optional } = field;
  const text = input.value;
  const numeric = !choices && (type === "integer" || type === "number");
  if (numeric && !input.validity.valid) return { fault: `${title} must be ${range(field)}.` };
  if (text === "" && (nullable || optional)) return { value: nullable ? null : undefined };
  if (numeric) return { value: Number(text) };
  if (!choices && type === "string") return { value: text };
  try {
    return { value: JSON.parse(text) };
  } catch {
    return { fault: `${title} must be JSON, such as [1, 2].` };
  }
}

function range({ type, minimum, maximum }) {
  const number = type === "integer" ? "a whole number" : "a number";
  if (minimum != null && maximum != null) return `${number} from ${minimum} to ${maximum}`;
  if (minimum != null) return `${number}, at least ${minimum}`;
  return maximum != null ? `${number}, at most ${maximum}` : number;
}
