// A blob follows the keys or the mouse. A finger is a stick, centred where it came down.

import { FULL_TILT } from "./motion/arena.js";

const WAYS = [
  [["KeyA", "ArrowLeft"], -1, 0],
  [["KeyD", "ArrowRight"], 1, 0],
  [["KeyW", "ArrowUp"], 0, -1],
  [["KeyS", "ArrowDown"], 0, 1],
];
const MOUSE_REACH = 70;
export const STICK_REACH = 40;

/** Returns a function that gives the finger's stick, in the canvas's CSS pixels, or null. */
export function steerBlob(stage, canvas) {
  const listen = (target, type, handle) =>
    target.addEventListener(type, handle, { signal: stage.signal });
  const held = new Set();
  let stick = null;

  /** In fives, so that a trembling hand sends little. */
  function head(x, y, reach) {
    const scale = FULL_TILT / 5 / Math.max(reach, Math.hypot(x, y));
    stage.steer({ dx: 5 * Math.round(x * scale) || 0, dy: 5 * Math.round(y * scale) || 0 });
  }

  function followKeys() {
    const ways = WAYS.filter(([codes]) => codes.some((code) => held.has(code)));
    const sum = (axis) => ways.reduce((total, way) => total + way[axis], 0);
    head(sum(1), sum(2), 1);
  }

  function followPointer({ clientX, clientY, pointerId, pointerType, type }) {
    const box = canvas.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top];
    if (pointerType === "mouse") {
      if (held.size === 0) head(x - box.width / 2, y - box.height / 2, MOUSE_REACH);
      return;
    }
    if (type === "pointerdown") stick = { pointerId, x, y };
    if (stick?.pointerId !== pointerId) return;
    Object.assign(stick, { dx: x - stick.x, dy: y - stick.y });
    head(stick.dx, stick.dy, STICK_REACH);
  }

  function lift({ pointerId }) {
    if (stick?.pointerId !== pointerId) return;
    stick = null;
    followKeys();
  }

  stage.onKey(({ code }) => {
    if (!WAYS.some(([codes]) => codes.includes(code))) return false;
    held.add(code);
    followKeys();
    return true;
  });
  listen(window, "keyup", ({ code }) => held.delete(code) && followKeys());
  listen(window, "blur", () => {
    held.clear();
    followKeys();
  });
  listen(canvas, "pointerdown", followPointer);
  listen(window, "pointermove", followPointer);
  for (const type of ["pointerup", "pointercancel"]) listen(window, type, lift);
  return () => stick;
}
