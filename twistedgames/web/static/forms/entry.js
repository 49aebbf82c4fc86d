// A value that is being entered, of any type that a JSON Schema describes.
//
// An entry offers one or more ways of giving its value: each constant, and each other member of a
// union. A way may hold further entries. The pygame client's plain/entries.py does the same.

import { label, wording } from "./words.js";

/** No more values than this are offered as buttons. */
const FEW = 16;
// A type may hold itself.
const DEEPEST_FEW = 3;
const ANYTHING = ["string", "number", "boolean", "null", "array", "object"].map((type) => ({
  type,
}));
const FORMATS = {
  date: "2030-12-31",
  time: "23:59:00",
  "date-time": "2030-12-31T23:59:00",
  duration: "PT90S",
};

/** What an entry holds is no value. Its message is for the player. */
class Fault extends Error {
  constructor(message, entry) {
    super(message);
    this.entry = entry;
  }
}

/** `{value}`, or else a `{fault}` with its `message` and its `entry`. */
export function attempt(entry) {
  try {
    return { value: entry.read() };
  } catch (error) {
    if (error instanceof Fault) return { fault: { message: error.message, entry: error.entry } };
    throw error;
  }
}

export class Entry {
  /** One of `ways`, or null until the player has chosen. */
  way = null;

  /** An `optional` one starts at its default. If the schema gives none, it reads as undefined. */
  constructor(schema, title, { root = schema, optional = false } = {}) {
    this.title = title;
    const within = members(schema, root);
    // `int | float` needs one box.
    const covered = (member) =>
      member.type === "integer" &&
      within.some(
        (other) => JSON.stringify(other) === JSON.stringify({ ...member, type: "number" }),
      );
    const ways = within.flatMap((member) => (covered(member) ? [] : waysOf(member, root, title)));
    const known = "default" in schema;
    const [number, ...others] = ways.toSorted((a, b) => (a.value === null) - (b.value === null));
    if (number instanceof Numeral && others.length < 2 && others.every((w) => w.value === null)) {
      // An empty box is None if that is allowed, and otherwise the default.
      if (others.length) number.blank = others[0];
      else if (optional) number.blank = new Constant(schema.default, schema.default ?? "Default");
      ways.splice(0, 2, number);
    }
    if (optional && !known && ways[0].blank?.label !== "Default") {
      ways.unshift(new Constant(undefined, "Default"));
    }
    for (const way of ways) {
      const twin = ways.some((other) => other !== way && other.label === way.label);
      if (twin && typeof way.value === "string") way.label = `“${way.label}”`;
    }
    this.ways = ways;
    if (ways.length === 1 || (optional && !known)) this.way = ways[0];
    if (known) this.set(schema.default);
  }

  /** False if it is no value of this type. */
  set(value) {
    const way = this.ways.find((each) => each.set(value));
    this.way = way ?? this.way;
    return Boolean(way);
  }

  read() {
    if (!this.way) throw new Fault(`${this.title} has not been chosen.`, this);
    return this.way.read(this);
  }

  /** Every value, each as a `Constant`, if they are few. Else null. */
  few(depth = 0) {
    const each = this.ways.map((way) => way.few?.(depth));
    return each.every(Boolean) && each.flat().length <= FEW ? each.flat() : null;
  }
}

export class Constant {
  constructor(value, name = wording(value)) {
    [this.value, this.label] = [value, String(name)];
  }

  set(value) {
    return value === this.value;
  }

  read() {
    return this.value;
  }

  few() {
    return [this];
  }
}

export class Numeral {
  /** null for what is no number, which a browser does not hand over. */
  text = "";
  /** The `Constant` that an empty box stands for, if any. */
  blank = null;

  constructor({ type, minimum, maximum, exclusiveMinimum, exclusiveMaximum }) {
    this.whole = type === "integer";
    this.label = this.whole ? "Whole number" : "Number";
    // The daemon judges the very ends of an open range of fractions.
    this.least = minimum ?? (exclusiveMinimum == null ? null : exclusiveMinimum + this.whole);
    this.most = maximum ?? (exclusiveMaximum == null ? null : exclusiveMaximum - this.whole);
  }

  get range() {
    const { least, most } = this;
    if (least !== null && most !== null) return `${least} to ${most}`;
    return least !== null ? `at least ${least}` : most !== null ? `at most ${most}` : "";
  }

  set(value) {
    if (this.blank?.set(value)) this.text = "";
    else if (this.#fits(value)) this.text = String(value);
    else return false;
    return true;
  }

  read(entry) {
    if (this.text === "" && this.blank) return this.blank.value;
    const value = this.text ? Number(this.text) : NaN;
    if (this.#fits(value)) return value;
    const range = this.range && `${this.range.startsWith("at") ? "," : " from"} ${this.range}`;
    throw new Fault(`${entry.title} must be a ${this.label.toLowerCase()}${range}.`, entry);
  }

  few() {
    const length = (this.most ?? Infinity) - (this.least ?? -Infinity) + 1;
    if (!this.whole || length > FEW) return null;
    const values = Array.from({ length }, (_, index) => new Constant(this.least + index));
    return this.blank?.value === null ? [...values, this.blank] : values;
  }

  #fits(value) {
    const inRange = value >= (this.least ?? value) && value <= (this.most ?? value);
    return (this.whole ? Number.isSafeInteger(value) : Number.isFinite(value)) && inRange;
  }
}

export class Words {
  label = "Text";
  text = "";

  constructor({ format, contentEncoding }) {
    this.hint = FORMATS[format] ?? format ?? contentEncoding;
  }

  set(value) {
    if (typeof value === "string") this.text = value;
    return typeof value === "string";
  }

  read() {
    return this.text;
  }
}

/** A list, or the pairs of a dict. */
export class Items {
  #make;
  #keyed;
  entries = [];

  constructor(schema, root, title) {
    this.#keyed = schema.type === "object";
    const key = { title: "Key", ...(schema.propertyNames ?? {}) };
    const pair = [
      key.enum || key.$ref ? key : { type: "string", ...key },
      { title: "Value", ...schema.additionalProperties },
    ];
    const item = this.#keyed ? { prefixItems: pair, minItems: 2 } : (schema.items ?? {});
    this.#make = () => new Entry(item, "", { root });
    [this.label, this.title] = [this.#keyed ? "Pairs" : "List", title];
    this.most = schema.maxItems ?? schema.maxProperties ?? Infinity;
    for (let count = 0; count < Math.min(schema.minItems ?? 0, FEW); count += 1) this.add();
  }

  add() {
    this.entries.push(this.#make());
    this.#number();
    return this.entries.at(-1);
  }

  remove(entry) {
    this.entries = this.entries.filter((other) => other !== entry);
    this.#number();
  }

  set(value) {
    if (value?.constructor !== (this.#keyed ? Object : Array)) return false;
    this.entries = [];
    for (const item of this.#keyed ? Object.entries(value) : value) this.add().set(item);
    return true;
  }

  read(entry) {
    const items = this.entries.map((each) => each.read());
    if (!this.#keyed) return items;
    const pairs = Object.fromEntries(items);
    if (Object.keys(pairs).length === items.length) return pairs;
    throw new Fault(`${entry.title} has the same key twice.`, entry);
  }

  #number() {
    this.entries.forEach((entry, index) => (entry.title = `${this.title} ${index + 1}`));
  }
}

/** A class or a tuple. A field with one value, such as a union's tag, names it and is not shown. */
export class Fields {
  #make;
  #made = null;
  #tuple;
  #tags;

  constructor(schema, root, title) {
    this.#tuple = !schema.properties;
    const parts = Object.entries(schema.properties ?? schema.prefixItems);
    const isTag = ([, part]) => part.enum?.length === 1;
    this.#tags = parts.filter(isTag).map(([key, part]) => [key, part.enum[0]]);
    this.tag = this.#tags.map(([, value]) => wording(value)).join(" ");
    this.label = this.tag || (schema.title ?? "Values");
    const entry = (key, part) => {
      const [name, optional] = this.#tuple
        ? [`${title} ${Number(key) + 1}`.trim(), key >= schema.minItems]
        : [label(key), !schema.required?.includes(key)];
      return new Entry(part, part.title ?? name, { root, optional });
    };
    this.#make = () => parts.filter((each) => !isTag(each)).map(([k, p]) => [k, entry(k, p)]);
  }

  /** Pairs of a key and its entry. They are made when needed, since a type may hold itself. */
  get fields() {
    return (this.#made ??= this.#make());
  }

  get entries() {
    return this.fields.map(([, entry]) => entry);
  }

  set(value) {
    if (value?.constructor !== (this.#tuple ? Array : Object)) return false;
    if (this.#tags.some(([key, tag]) => value[key] !== tag)) return false;
    for (const [key, entry] of this.fields) if (key in value) entry.set(value[key]);
    return true;
  }

  read() {
    return this.#assemble(this.entries.map((entry) => entry.read()));
  }

  few(depth) {
    let rows = [[]];
    for (const entry of this.entries) {
      const values = depth < DEEPEST_FEW && entry.few(depth + 1);
      if (!values || rows.length * values.length > FEW) return null;
      rows = rows.flatMap((row) => values.map((value) => [...row, value]));
    }
    return rows.map((row) => {
      const bare = row.length === 1 && typeof row[0].value === "string";
      const words = row.map((each, at) => (bare ? "" : `${this.entries[at].title} `) + each.label);
      const name = `${this.tag} ${words.join(", ")}`.trim() || this.label;
      return new Constant(this.#assemble(row.map(({ value }) => value)), name);
    });
  }

  #assemble(values) {
    const pairs = [...this.#tags, ...this.fields.map(([key], at) => [key, values[at]])];
    const given = Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
    return this.#tuple ? Object.values(given) : given;
  }
}

function members(schema, root) {
  if (schema.$ref) return members(root.$defs[schema.$ref.split("/").at(-1)], root);
  if (schema.anyOf) return schema.anyOf.flatMap((member) => members(member, root));
  return schema.type || schema.enum || schema.prefixItems ? [schema] : ANYTHING;
}

function waysOf(schema, root, title) {
  const { type } = schema;
  const values = schema.enum ?? { boolean: [false, true], null: [null] }[type];
  if (values) return values.map((value) => new Constant(value));
  if (schema.properties || schema.prefixItems) return [new Fields(schema, root, title)];
  if (type === "array" || type === "object") return [new Items(schema, root, title)];
  return [type === "string" ? new Words(schema) : new Numeral(schema)];
}
