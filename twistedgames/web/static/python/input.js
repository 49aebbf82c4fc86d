// Turns keys, the mouse and fingers into the calls that a Python scene knows.

import { mayAct } from "../clicks.js";

const [WIDTH, HEIGHT] = [800, 600];

/** Each key is down for as long as anything holds it: a key of the keyboard, a stick or a button. */
export class HeldKeys {
  #call;
  #byHolder = new Map();

  constructor(call) {
    this.#call = call;
  }

  hold(holder, keys) {
    const before = this.#down;
    this.#byHolder.set(holder, keys);
    const after = this.#down;
    for (const key of before) if (!after.has(key)) this.#call("key_released", key);
    for (const key of after) if (!before.has(key)) this.#call("key", key);
  }

  releaseAll() {
    for (const holder of this.#byHolder.keys()) this.hold(holder, []);
  }

  get #down() {
    return new Set([...this.#byHolder.values()].flat());
  }
}

/** `keys` has the number of each key that a scene gets, by its `code`. */
export function followKeys(stage, keys, held, call) {
  const { signal } = stage;
  stage.onKey(({ code, repeat }) => {
    if (!Object.hasOwn(keys, code)) return false;
    if (repeat && code.startsWith("Arrow")) call("key", keys[code]);
    held.hold(code, [keys[code]]);
    return true;
  });
  addEventListener("keyup", ({ code }) => held.hold(code, []), { signal });
  addEventListener("blur", () => held.releaseAll(), { signal });
  const leaving = ({ target }) => target.matches?.("input, textarea, dialog *") && held.releaseAll();
  addEventListener("focusin", leaving, { signal });
}

/** A scene has one pointer: the mouse, or the first finger on its picture. */
export function followPointer(stage, canvas, call) {
  const { signal } = stage;
  let pressing = null;
  const tell = (hook, { clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    if (width) call(hook, ((clientX - left) / width) * WIDTH, ((clientY - top) / height) * HEIGHT);
  };
  const down = (event) => {
    if (event.button !== 0 || pressing !== null || !(stage.realtime || mayAct(event))) return;
    pressing = event.pointerId;
    canvas.setPointerCapture(pressing);
    tell("point", event);
    tell("click", event);
  };
  const move = (event) => {
    const hovering = pressing === null && event.pointerType === "mouse";
    if (hovering || event.pointerId === pressing) tell("point", event);
  };
  const up = (event) => {
    if (event.pointerId !== pressing) return;
    pressing = null;
    tell("pointer_released", event);
  };
  canvas.addEventListener("pointerdown", down, { signal });
  addEventListener("pointermove", move, { signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, up, { signal });
}
