// Who gets a key. The focus decides: a dialog, a field or a button that has it keeps its keys.
// The rest go to the game's scene, and what that leaves goes to the page's shortcuts.
//
// Only the player moves the focus onto something that acts, so a key never presses a button that
// has just appeared. A pointer leaves no focus behind on the buttons that it presses.

const PRESSES = ["Enter", " "];
const sceneHandlers = new Set();

const inField = (element) => element.matches("input, select, textarea, [contenteditable]");
const onSceneButton = (element) => element.matches(".stage button");

/** `handle(event)` returns true for a key that it has used. */
export function giveKeys(handle, signal) {
  sceneHandlers.add(handle);
  signal.addEventListener("abort", () => sceneHandlers.delete(handle));
}

/** `shortcuts` has `mute`, `chat`, `back`, `pause`, and `escaped`, which is given the field that was left. */
export function routeKeys(shortcuts) {
  window.addEventListener("keydown", (event) => route(event, shortcuts) && event.preventDefault());
  window.addEventListener("click", releaseButton, { capture: true });
  window.addEventListener("pointermove", bringCursor);
}

/** True if the browser should do nothing more with the key. */
function route(event, shortcuts) {
  const { key, repeat } = event;
  const focused = document.activeElement ?? document.body;
  const once = (action) => {
    if (!repeat) action(focused);
    return true;
  };
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return false;
  if (key === "F1") return once(shortcuts.mute);
  // A key that is held down presses nothing a second time.
  const echo = repeat && (inField(focused) ? key === "Enter" : PRESSES.includes(key));
  if (document.querySelector("dialog[open]")) return echo || (repeat && key === "Escape");
  if (inField(focused)) return key === "Escape" ? once(shortcuts.escaped) : echo;
  if (PRESSES.includes(key) && focused.matches(":is(a, button):not(.stage *)")) return echo;
  if ([...sceneHandlers].filter((handle) => handle(event)).length > 0) return true;
  if (key === "Escape") return once(shortcuts.back);
  if (event.code === "KeyP") return once(shortcuts.pause);
  if (key === "Enter" && focused === document.body) return once(shortcuts.chat);
  return echo;
}

function releaseButton({ detail, target }) {
  if (detail > 0) target.closest("button")?.blur();
}

/** Once the keys have put a cursor in a scene, the mouse moves that same cursor. */
function bringCursor({ pointerType, target }) {
  if (pointerType === "touch" || !onSceneButton(document.activeElement ?? document.body)) return;
  target.closest?.(".stage button")?.focus({ preventScroll: true });
}
