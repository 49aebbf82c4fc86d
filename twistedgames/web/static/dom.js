// A screen is a function from state to a tree of `h`; `render` makes the page match the tree.
// Elements are kept from one render to the next, so focus, typing and a half-made tap survive.
// A string child is always a text node: nothing here can turn a name into markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);
const described = new WeakMap();

/** `h("button.primary", {onclick}, "Play")`. Children may be nested, null, false or real nodes. */
export function h(selector, ...rest) {
  const given = rest[0]?.constructor === Object ? rest.shift() : {};
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, given.class].flat().filter(Boolean).join(" ");
  return new Description(tag || "div", { ...given, class: names || null }, rest, selector);
}

class Description {
  constructor(tag, props, children, selector) {
    Object.assign(this, { tag, props, children, identity: `${selector} ${props.key ?? ""}` });
  }
}

export function render(parent, ...children) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    const identity = described.get(node)?.identity ?? node.nodeName;
    spare.set(identity, [...(spare.get(identity) ?? []), node]);
  }
  const nodes = children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => realise(child, spare, parent));
  for (const node of [...parent.childNodes]) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index]);
  });
}

function realise(child, spare, parent) {
  if (child instanceof Node) return child;
  if (!(child instanceof Description)) {
    const text = spare.get("#text")?.shift() ?? document.createTextNode("");
    if (text.data !== String(child)) text.data = child;
    return text;
  }
  const namespace = child.tag === "svg" ? SVG : parent.namespaceURI;
  const element =
    spare.get(child.identity)?.shift() ?? document.createElementNS(namespace, child.tag);
  const before = described.get(element)?.props ?? {};
  described.set(element, child);
  render(element, child.children);
  for (const name of Object.keys({ ...before, ...child.props })) {
    if (child.props[name] !== before[name]) assign(element, name, child.props[name]);
  }
  return element;
}

function assign(element, name, value) {
  if (name === "key") return;
  if (name === "autofocus" && value) queueMicrotask(() => offerFocus(element));
  // A handler's result is dropped, because a stray `false` would cancel the event.
  else if (name.startsWith("on")) element[name] = value ? (event) => void value(event) : null;
  else if (PROPERTIES.has(name)) {
    // Setting what is there already would move the caret, or wipe a number that is half typed.
    if (element[name] !== value) element[name] = value;
  } else if (name === "style") {
    // Through the object model, which the content security policy allows.
    element.style.cssText = "";
    for (const rule of Object.entries(value ?? {})) element.style.setProperty(...rule);
  } else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
  else if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

function offerFocus(element) {
  if (!document.activeElement?.matches("input")) element.focus({ preventScroll: true });
}

/** A form's `onsubmit`, given the form's fields by name. */
export function submitted(handle) {
  return (event) => {
    event.preventDefault();
    handle(Object.fromEntries(new FormData(event.target)), event.target);
  };
}
