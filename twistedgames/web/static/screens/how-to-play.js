// A game's rules, as the game itself words them.

import { h } from "../dom.js";
import { button, icon } from "../parts.js";

export function showRules({ dialogs }, { title, how_to_play: rules }) {
  const paragraphs = rules.split("\n").filter((line) => line.trim());
  // The focus starts on the text, so that a long one opens at its top and the keys scroll it.
  const text = h(
    ".prose",
    { tabindex: 0 },
    paragraphs.map((line) => h("p", line)),
  );
  dialogs.open(() => [`How to play ${title}`, text, dialogs.closer()]);
}

export const howToPlay = (app, game) =>
  game.how_to_play && button([icon("help"), "How to play"], () => showRules(app, game));
