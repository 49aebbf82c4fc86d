// A double click acts once. By its second half, the first may have put something else under the
// pointer: the next turn, the next bot's button, or another screen.

const DOUBLE_CLICK_MS = 500;
// For presses that the browser does not count: every tap, and any event but a click.
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 16;

/** The latest press of a pointer, and the last one that did something. */
let press = null;
let acted = null;

function isSecondHalf(event) {
  if (acted === null || acted === press) return false;
  const elapsed = press.timeStamp - acted.timeStamp;
  if (press.pointerType === "mouse" && event.type === "click") {
    return event.detail > 1 && elapsed < DOUBLE_CLICK_MS;
  }
  const distance = Math.hypot(press.clientX - acted.clientX, press.clientY - acted.clientY);
  return elapsed < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
}

/** Ask before acting on the event in hand. False if it is the second half of a double click. */
export function mayAct(event = window.event) {
  const byKey = event?.type === "click" && event.detail === 0;
  if (!(event instanceof MouseEvent) || byKey) return true;
  if (isSecondHalf(event)) return false;
  acted = press;
  return true;
}

/** For the page's own controls. A scene gets every click, and `stage.act` asks for it. */
export function guardClicks() {
  window.addEventListener("pointerdown", (event) => (press = event), { capture: true });
  window.addEventListener("click", stopSecondHalf, { capture: true });
}

function stopSecondHalf(event) {
  const { target } = event;
  const control = target.closest("a, button") || target.matches("dialog");
  if (!control || target.closest(".stage") || mayAct(event)) return;
  event.preventDefault();
  event.stopPropagation();
}
