// All that a scene is given. It is public: docs/browser.md describes each member.

import { mayAct } from "../clicks.js";
import { h, render } from "../dom.js";
import { giveKeys } from "../keyboard.js";
import { seatColour } from "../parts.js";
import { tone } from "../sound.js";

const SIDES = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };
const MAX_PIXEL_RATIO = 2;

export function makeStage(match, { element, signal, steer, changed }) {
  const listen = (target, type, handle) => target.addEventListener(type, handle, { signal });
  const stage = {
    element,
    signal,
    h,
    tone,
    steer,
    colour: seatColour,
    game: match.game,
    seat: match.seat,
    names: match.names,
    options: match.options,
    get asked() {
      return match.asked;
    },
    get helped() {
      return match.helped;
    },
    get waiting() {
      return match.waiting;
    },
    get answer() {
      return match.answer;
    },
    get realtime() {
      return match.realtime;
    },
    render: (...children) => render(element, children),

    act(action, options) {
      if (!match.asked || !mayAct()) return;
      match.act(action).then((taken) => {
        if (signal.aborted) return;
        if (taken) options?.taken?.();
        else changed();
      });
      changed();
    },

    onKey(handle) {
      giveKeys((event) => !element.closest("[inert]") && handle(event), signal);
    },

    canvas(width, height) {
      const canvas = element.appendChild(document.createElement("canvas"));
      const context = canvas.getContext("2d");
      canvas.style.setProperty("--shape", width / height);
      const fit = new ResizeObserver(() => {
        const scale = (canvas.clientWidth * Math.min(devicePixelRatio, MAX_PIXEL_RATIO)) / width;
        Object.assign(canvas, { width: width * scale, height: height * scale });
        context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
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
  return stage;
}
