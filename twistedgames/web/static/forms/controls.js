// An entry as rows of controls.

import { h } from "../dom.js";
import { button, iconButton } from "../parts.js";
import { Items, Numeral, Words } from "./entry.js";

/** `changed()` hears of each edit. `faulty` is the entry to mark, and `name` is the first box's. */
export function entryRows(entry, { changed, faulty, name }, remove = null) {
  const { title, ways, way } = entry;
  const editing = (edit) => (event) => {
    edit(event.target);
    changed();
  };
  const marks = { "aria-invalid": entry === faulty, "aria-label": title };
  const box = boxFor(way, { ...marks, name }, editing);
  const chooser =
    ways.length > 1 &&
    h(
      "select",
      {
        ...(box ? { "aria-label": `Kind of ${title}` } : { ...marks, name }),
        value: String(way ? ways.indexOf(way) : ""),
        oninput: editing(({ value }) => (entry.way = ways[value])),
      },
      h("option", { value: "", hidden: true, disabled: true }, "Choose…"),
      ways.map((each, index) => h("option", { value: String(index) }, each.label)),
    );
  const listing = way instanceof Items;
  const add =
    listing &&
    button(
      "Add",
      editing(() => way.add()),
      { disabled: way.entries.length >= way.most, "aria-label": `Add to ${title}` },
    );
  const inner = (way?.entries ?? []).map((each) =>
    entryRows(each, { changed, faulty }, listing && editing(() => way.remove(each))),
  );
  const removal = remove && iconButton("close", `Remove ${title}`, remove);
  return h(
    ".entry",
    h(".line", h("span", title), h(".given", chooser, box, add, removal)),
    inner.length > 0 && h(".within", inner),
  );
}

function boxFor(way, props, editing) {
  if (way instanceof Words) {
    const oninput = editing(({ value }) => (way.text = value));
    const exact = { autocomplete: "off", autocapitalize: "off", autocorrect: "off" };
    return h("input.text", { ...props, ...exact, placeholder: way.hint, value: way.text, oninput });
  }
  if (!(way instanceof Numeral)) return null;
  return h("input", {
    ...props,
    type: "number",
    min: way.least,
    max: way.most,
    step: way.whole ? 1 : "any",
    placeholder: way.blank?.label ?? way.range,
    value: way.text ?? "",
    oninput: editing(({ value, validity }) => (way.text = validity.badInput ? null : value)),
  });
}
