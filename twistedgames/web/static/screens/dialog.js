import { h } from "../dom.js";

/** A modal dialog, open for as long as it is rendered. */
export function dialog(title, onclose, ...children) {
  queueMicrotask(() => document.querySelector("dialog:not([open])")?.showModal());
  const onclick = ({ target }) => target.tagName === "DIALOG" && onclose();
  return h(
    "dialog",
    { onclose, onclick, "aria-label": title },
    h(".sheet", h("h2", title), children),
  );
}
