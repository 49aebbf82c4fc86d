// The numbers in a view that glide, as a scene's `glide` names them: read, moved and put back.
//
// Each has a path. An item of a list is known by its `id` if it has one, so that it keeps its path
// while others come and go.

export class Positions {
  #glide;

  constructor(glide) {
    this.#glide = glide;
  }

  /** By path: the `value`, the `limit` of a move that is no jump, and the `thing` that it is in. */
  read(view) {
    const found = new Map();
    walk(view, this.#glide, "", "", (value, path, thing, limit) => {
      found.set(path, { value, thing, limit });
    });
    return found;
  }

  /** A copy of the view. `shift(path)` is how far to move each number. */
  shifted(view, shift) {
    return walk(view, this.#glide, "", "", (value, path) => value + (shift(path) ?? 0));
  }
}

/** By path, how far each number has gone. The numbers of one thing glide or jump together. */
export function moves(before, after) {
  const [moved, jumped] = [new Map(), new Set()];
  for (const [path, { value, thing, limit }] of before) {
    const move = (after.get(path)?.value ?? value) - value;
    if (Math.abs(move) > limit) jumped.add(thing);
    else if (move) moved.set(path, move);
  }
  for (const path of moved.keys()) if (jumped.has(before.get(path).thing)) moved.delete(path);
  return moved;
}

/** `glide` is a limit for every number in the value, or else names the fields of its records. */
function walk(value, glide, path, thing, visit) {
  if (typeof value === "number" && typeof glide === "number") {
    return visit(value, path, thing || path, glide);
  }
  if (value === null || typeof value !== "object") return value;
  const within = (item, key, part = glide) => walk(item, part, `${path}/${key}`, path, visit);
  if (Array.isArray(value)) {
    const met = new Map();
    return value.map((item, index) => {
      if (item?.id === undefined) return within(item, index);
      const id = JSON.stringify(item.id);
      met.set(id, (met.get(id) ?? 0) + 1);
      return within(item, `${id}#${met.get(id)}`);
    });
  }
  const named = Object.keys(glide).filter((name) => Object.hasOwn(value, name));
  const copy = { ...value };
  for (const key of named.length || !path ? named : Object.keys(value)) {
    copy[key] = within(value[key], key, named.length ? glide[key] : glide);
  }
  return copy;
}
