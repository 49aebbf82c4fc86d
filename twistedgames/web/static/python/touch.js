// A scene's `touch_controls`. They hold keys, each under a finger of its own.

import { h } from "../dom.js";

// Of the stick's radius.
const DEAD_ZONE = 0.2;
// Eight equal sectors: a direction counts until the thumb is this far round from it.
const DIAGONAL = Math.sin(Math.PI / 8);
const ARROWS = { left: "‹", right: "›", up: "‹", down: "›" };

export function touchControls(controls, held) {
  const of = (kind) => controls.filter((control) => control.kind === kind);
  const sticks = of("Stick").map((stick) => {
    const ways = Object.keys(ARROWS).filter((way) => stick[way] !== null);
    const arrows = ways.map((way) => h(`i.${way}`, ARROWS[way]));
    const handlers = holding(stick, held, (x, y) => pushed(stick, x, y));
    return h(".stick", handlers, arrows, h("b"));
  });
  const buttons = of("Button").map((button) =>
    h(
      ".key",
      holding(button, held, () => [button.key]),
      button.label,
    ),
  );
  return h(".touch", { "aria-hidden": true }, sticks, h(".keys", buttons));
}

/** `keysAt(x, y)` is told where the finger is, from -1 to 1 across the control. */
function holding(control, held, keysAt) {
  const follow = ({ currentTarget: element, clientX, clientY, pointerId }) => {
    if (!element.hasPointerCapture(pointerId)) return;
    const { left, top, width, height } = element.getBoundingClientRect();
    const [x, y] = [(2 * (clientX - left)) / width - 1, (2 * (clientY - top)) / height - 1];
    const reach = Math.max(1, Math.hypot(x, y));
    element.style.cssText = `--x: ${x / reach}; --y: ${y / reach}; --held: 1`;
    held.hold(control, keysAt(x, y));
  };
  const end = ({ currentTarget: element }) => {
    element.style.cssText = "";
    held.hold(control, []);
  };
  return {
    onpointerdown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      follow(event);
    },
    onpointermove: follow,
    onpointerup: end,
    onpointercancel: end,
    oncontextmenu: (event) => event.preventDefault(),
  };
}

function pushed(stick, x, y) {
  const reach = Math.hypot(x, y);
  if (reach < DEAD_ZONE) return [];
  const ways = Object.entries({ left: -x, right: x, up: -y, down: y })
    .filter(([way, push]) => stick[way] !== null && push > reach * DIAGONAL)
    .sort(([, a], [, b]) => b - a);
  return ways.slice(0, stick.diagonals ? 2 : 1).map(([way]) => stick[way]);
}
