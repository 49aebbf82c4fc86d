// Names and values as a player reads them. A game's own text is never changed.

/** Only a name in plain lower-case words is changed: `e4`, `x` and `iPhone` mean themselves. */
export const label = (name) =>
  /^[a-z]{2,}(_[a-z0-9]+)*$/.test(name)
    ? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ")
    : name;

export function wording(value, nested = false) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return value.trim() ? value : `“${value}”`;
  if (value === null || typeof value !== "object") return String(value ?? "None");
  const parts = Array.isArray(value)
    ? value.map((item) => wording(item, true))
    : Object.entries(value).map(([key, item]) => `${key}: ${wording(item, true)}`);
  return nested || parts.length === 0 ? `(${parts.join(", ")})` : parts.join(", ");
}
