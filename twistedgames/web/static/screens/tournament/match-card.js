// One match of a tournament, as the bracket and a league's list both draw it.

import { h } from "../../dom.js";
import { named } from "../../parts.js";
import { isThirdPlace } from "./wording.js";

const DOING = { due: "gathering", playing: "playing" };

export function matchCard(match, { you, onclick, style } = {}) {
  const { number, phase, slots, note, advance } = match;
  const best = (slot) =>
    slot.rank <= Math.max(1, advance) && slots.some(({ rank }) => rank !== slot.rank);
  const row = (slot) =>
    h(
      "span.slot",
      {
        class: [
          !slot.member ? "unknown" : phase === "over" && (best(slot) ? "through" : "beaten"),
          you && slot.member === you && "you",
        ],
      },
      named(slot.name || "Nobody"),
      h("span", slot.score ?? (phase === "over" && slot.member && best(slot) && "✓")),
    );
  const caption = [number, DOING[phase], note].filter(Boolean).join(" · ");
  const props = {
    key: number,
    class: [phase, isThirdPlace(match) && "third"],
    style,
    "data-match": number,
  };
  const content = [h("span.caption", h("small", caption)), h("span.slots", slots.map(row))];
  if (!onclick) return h(".fixture", props, content);
  return h("button.fixture", { ...props, type: "button", onclick: () => onclick(match) }, content);
}
