// Rebuilds a view from a difference. wire/differences.py and wire/packing.py have the formats, and
// tests/vectors/differences.json holds both languages to them.

import { unpack } from "./msgpack.js";

const MAX_VIEW = 16 * 1024 * 1024;

/** The newer packed view. Throws unless the edits fit. */
export function apply(old, edits) {
  const parts = [];
  let [cursor, size] = [0, 0];
  const write = (part) => {
    if ((size += part.length) > MAX_VIEW) throw new RangeError("a difference grows too large");
    parts.push(part);
    cursor += part.length;
  };
  const copy = (count) => {
    if (!(Number.isInteger(count) && count >= 0 && cursor >= 0 && cursor + count <= old.length)) {
      throw new RangeError("a difference copies what is not there");
    }
    write(old.subarray(cursor, cursor + count));
  };
  for (const piece of edits.length ? unpack(edits) : []) {
    if (piece instanceof Uint8Array) write(piece);
    else if (Array.isArray(piece)) cursor += piece[0];
    else copy(piece);
  }
  copy(old.length - cursor);

  const fresh = new Uint8Array(size);
  parts.reduce((at, part) => (fresh.set(part, at), at + part.length), 0);
  return fresh;
}

/** A packed view as JSON would have given it. */
export const readView = (packed, layout) => named(unpack(packed), layout);

function named(value, layout) {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (value === null || typeof value !== "object") return value;
  if (value instanceof Date) return value.toISOString().replace(".000Z", "Z");
  if (value instanceof Uint8Array) {
    return btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join(""));
  }
  if (!Array.isArray(value)) {
    const entries = Object.entries(value).map(([key, item]) => [key, named(item, layout?.each)]);
    return Object.fromEntries(entries);
  }
  const items = value.map((item, index) => named(item, layout?.each ?? layout?.parts[index]));
  if (!layout?.names) return items;
  return { ...layout.tag, ...Object.fromEntries(layout.names.map((name, n) => [name, items[n]])) };
}
