// Any view, laid out as it is. What differs from the view before is marked.

import { h } from "../dom.js";
import { wording } from "../forms/words.js";
import { table } from "../parts.js";

const MAX_ITEMS = 200;

const simple = (value) => value === null || typeof value !== "object";
const text = (value) => (value === null ? "·" : wording(value));
const isRecord = (value) => !simple(value) && !Array.isArray(value);
const isGrid = (rows) => rows.every((row) => Array.isArray(row) && row.every(simple));
const areAlike = (items) =>
  items.every(isRecord) && new Set(items.map((item) => Object.keys(item).join())).size === 1;

/** Each class's fields, in the order that its author gave them. */
export function asDeclared(value, orders) {
  if (simple(value)) return value;
  if (Array.isArray(value)) return value.map((item) => asDeclared(item, orders));
  const keys = Object.keys(value);
  const fits = (order) => order.length === keys.length && order.every((name) => name in value);
  return Object.fromEntries(
    (orders.find(fits) ?? keys).map((key) => [key, asDeclared(value[key], orders)]),
  );
}

export function shown(value, before) {
  if (simple(value)) {
    return h(
      "span.value",
      { class: [value === null && "dim", value !== before && "new"] },
      text(value),
    );
  }
  const entries = Object.entries(value);
  if (entries.length === 0) return h("span.dim", "none");
  const more =
    entries.length > MAX_ITEMS && h("span.dim", `and ${entries.length - MAX_ITEMS} more`);
  const each = (lay) =>
    entries.slice(0, MAX_ITEMS).map(([key, item]) => lay(item, before?.[key], key));
  const cells = (row, was) => Object.entries(row).map(([key, cell]) => shown(cell, was?.[key]));
  if (isRecord(value)) {
    return [
      h(
        "dl",
        each((item, was, key) => [h("dt", key), h("dd", shown(item, was))]),
      ),
      more,
    ];
  }
  if (isGrid(value)) {
    const rows = each((row, was) =>
      h(
        "tr",
        cells(row, was).map((cell) => h("td", cell)),
      ),
    );
    return [h("table.grid", h("tbody", rows)), more];
  }
  if (areAlike(value)) {
    return [
      table(
        Object.keys(value[0]),
        each((row, was) => ({ cells: cells(row, was) })),
      ),
      more,
    ];
  }
  // Taking a card from a hand does not make the later ones new.
  const earlier = (item, was) => (Array.isArray(before) && before.includes(item) ? item : was);
  return h(
    ".items",
    each((item, was) => h("div", shown(item, earlier(item, was)))),
    more,
  );
}
