// The scene of a game that has none: the view laid out as it is, and a form made from the action's type.

import { h, submitted } from "../dom.js";
import { button, helpedMark, named, table } from "../parts.js";
import { toast } from "../toasts.js";
import { alternatives, choicesOf, control, label, readField } from "./schema.js";

const MAX_BUTTONS = 12;

export default function plain(stage) {
  const shapes = alternatives(stage.game.action ?? {});
  const send = (action, taken) =>
    stage.realtime ? stage.steer(action) : stage.act(action, { taken });

  function offer({ fixed, fields }) {
    // Only the buttons, so that a field keeps the focus through a refusal and others' turns.
    const disabled = !stage.asked && !stage.realtime;
    const name = Object.values(fixed).map(label).join(" ");
    const choices = fields.length === 1 ? choicesOf(fields[0]) : null;
    if (choices && choices.length <= MAX_BUTTONS) {
      const [field] = fields;
      const pick = (value) => send(field.name ? { ...fixed, [field.name]: value } : value);
      const buttons = choices.map((value) => button(text(value), () => pick(value), { disabled }));
      return h(".offer", h("span.dim", `${name} ${field.title}`), buttons);
    }
    const onsubmit = submitted((_, form) => {
      const read = fields.map((field) => readField(field, form.elements[`field-${field.name}`]));
      const { fault } = read.find((each) => each.fault) ?? {};
      if (fault) return toast(fault, "trouble");
      const values = Object.fromEntries(fields.map(({ name }, at) => [name, read[at].value]));
      send("" in values ? values[""] : { ...fixed, ...values }, () => form.reset());
    });
    const inputs = fields.map((field) => h("label", field.title, control(field)));
    return h("form.offer", { onsubmit }, inputs, h("button.primary", { disabled }, name || "Play"));
  }

  return {
    update(view) {
      const players = stage.names.map((name, seat) =>
        h(
          "li",
          { style: { color: stage.colour(seat) }, class: seat === stage.seat && "you" },
          `${seat} · `,
          named(name),
          stage.helped[seat] && helpedMark(),
        ),
      );
      const actions = stage.seat !== null && h("fieldset", shapes.map(offer));
      stage.render(h(".plain", h(".view", shown(view)), actions, h("ul", players)));
    },
  };
}

const simple = (value) => value === null || typeof value !== "object";
const yesOrNo = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : value);
const text = (value) => String(yesOrNo(value) ?? "·");
const isGrid = (value) =>
  value.length > 0 && value.every((row) => Array.isArray(row) && row.every(simple));

const isRecord = (value) => !simple(value) && !Array.isArray(value);
const areAlike = (items) =>
  items.every(isRecord) && new Set(items.map((item) => Object.keys(item).join())).size === 1;

function shown(value) {
  if (simple(value)) return h("span.value", { class: value === null && "dim" }, text(value));
  if (!Array.isArray(value)) {
    return h(
      "dl",
      Object.entries(value).map(([key, item]) => [h("dt", label(key)), h("dd", shown(item))]),
    );
  }
  if (isGrid(value)) {
    return h(
      "table.grid",
      h(
        "tbody",
        value.map((row) =>
          h(
            "tr",
            row.map((cell) => h("td", text(cell))),
          ),
        ),
      ),
    );
  }
  if (areAlike(value)) {
    const rows = value.map((item) => ({ cells: Object.values(item).map(shown) }));
    return table(Object.keys(value[0]).map(label), rows);
  }
  return value.length ? h(".items", value.map(shown)) : h("span.dim", "none");
}
