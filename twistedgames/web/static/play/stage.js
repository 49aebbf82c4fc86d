// All that a scene is given. It is public: docs/browser.md describes each member.

import { mayAct } from "../clicks.js";
import { h, render } from "../dom.js";
import { giveKeys } from "../keyboard.js";
import { seatColour } from "../parts.js";
import { qrCode } from "../screens/share.js";
import { tone } from "../sound.js";

const SIDES = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };
const MAX_PIXEL_RATIO = 2;
const OF_THE_MATCH = [
  ...["game", "seat", "names", "teams", "helped", "options", "realtime"],
  ...["asked", "waiting", "answer", "seconds", "secondsLeft", "elapsed", "story"],
];

export function makeStage(match, { element, signal, steer, seen, changed }) {
  const listen = (target, type, handle) => target.addEventListener(type, handle, { signal });
  const stage = {
    element,
    signal,
    h,
    tone,
    steer,
    colour: seatColour,
    render: (...children) => render(element, children),

    get invitation() {
      const { code, link, reachable } = match.address;
      return { code, link, qr: reachable ? qrCode({ link, reachable }) : null };
    },

    act(action, options) {
      if (!match.asked || !mayAct()) return;
      match.act(action).then((taken) => {
        if (signal.aborted) return;
        if (taken) options?.taken?.();
        else changed();
      });
      changed();
    },

    command(command, { thisAsk, taken } = {}) {
      const accepted = taken && (() => signal.aborted || taken());
      return match.command(command, { thisAsk, seen: seen(), taken: accepted });
    },

    onKey(handle) {
      giveKeys((event) => !element.closest("[inert]") && handle(event), signal);
    },

    canvas(width, height) {
      const canvas = element.appendChild(document.createElement("canvas"));
      const context = canvas.getContext("2d");
      canvas.style.setProperty("--shape", width / height);
      Object.assign(canvas, { width, height });
      const fit = new ResizeObserver(() => {
        const scale = (canvas.clientWidth * Math.min(devicePixelRatio, MAX_PIXEL_RATIO)) / width;
        if (Math.min(width, height) * scale < 1) return;
        resize(context, width, height, scale);
        changed();
      });
      fit.observe(canvas);
      listen(signal, "abort", () => fit.disconnect());
      return context;
    },

    steerSideways(context, width, position) {
      if (match.seat === null) return;
      const point = ({ clientX }) => {
        const box = context.canvas.getBoundingClientRect();
        const share = Math.max(0, Math.min(1, (clientX - box.left) / box.width));
        if (held.length === 0) steer({ target: Math.round(share * width) });
      };
      // A held key aims at the wall, and its release at where the player then is.
      let held = [];
      const hold = (keys) => {
        if (keys.join() === held.join()) return;
        held = keys;
        if (held.length) steer({ target: SIDES[held.at(-1)] < 0 ? 0 : width });
        else steer((view) => ({ target: position(view) }));
      };
      stage.onKey(({ code }) => {
        if (code in SIDES && !held.includes(code)) hold([...held, code]);
        return code in SIDES;
      });
      listen(window, "keyup", ({ code }) => hold(held.filter((key) => key !== code)));
      listen(window, "blur", () => hold([]));
      // A mouse that overshoots the stage still steers; a finger elsewhere means something else.
      listen(window, "pointermove", (event) => {
        if (event.pointerType === "mouse" || element.contains(event.target)) point(event);
      });
      listen(element, "pointerdown", point);
      element.classList.add("steered");
    },
  };
  for (const name of OF_THE_MATCH) {
    Object.defineProperty(stage, name, { enumerable: true, get: () => match[name] });
  }
  return stage;
}

/** A canvas forgets its picture and its settings when its size is set, so both are put back. */
function resize(context, width, height, scale) {
  const { canvas } = context;
  const picture = canvas.cloneNode();
  picture.getContext("2d").drawImage(canvas, 0, 0);
  const settings = {};
  for (const name in context) {
    if (name !== "canvas" && typeof context[name] !== "function") settings[name] = context[name];
  }
  Object.assign(canvas, { width: width * scale, height: height * scale });
  context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  context.drawImage(picture, 0, 0, width, height);
  Object.assign(context, settings);
}
