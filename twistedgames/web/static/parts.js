// Small pieces that several screens share.

import { h } from "./dom.js";

const SEAT_COLOURS = [
  ...["#64c8ff", "#ff9664", "#6ee2a0", "#b896ff", "#ffd469"],
  ...["#ff8cc8", "#5ae1dc", "#c4e264", "#8ca0ff", "#debea5"],
];
const ICONS = {
  back: "M15 5l-7 7 7 7",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  check: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
  help: "M8.5 8.5a3.5 3.5 0 115.3 3c-1.2.8-1.8 1.5-1.8 3M12 19v.1",
  more: "M5 11.5v1M12 11.5v1M19 11.5v1",
  muted: "M4 9v6h4l5 4V5L8 9zM17 9l5 6M22 9l-5 6",
  pause: "M9 5v14M15 5v14",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8zM4 21c1-8 15-8 16 0",
  screen: "M3 4h18v12H3zM12 16v4M8 20h8",
  sound: "M4 9v6h4l5 4V5L8 9zM16 9c2 2 2 4 0 6M19 6c4 4 4 8 0 12",
  trophy: "M7 4h10v6a5 5 0 01-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
};

export const seatColour = (seat) => SEAT_COLOURS[seat % SEAT_COLOURS.length];

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

export const button = (label, onclick, props = {}) =>
  h("button", { type: "button", onclick, ...props }, label);

export const iconButton = (name, label, onclick, props = {}) =>
  h(
    "button.round",
    { type: "button", onclick, title: label, "aria-label": label, ...props },
    icon(name),
  );

export const panel = (title, ...children) => h("section.panel", h("h2", title), children);

/** A name in a sentence. `bdi` keeps a right-to-left name from reordering its neighbours. */
export const named = (name) => h("bdi.name", name);

/** "A, B and C". */
export const listed = (names) =>
  names.map((name, index) => [
    index > 0 && (index === names.length - 1 ? " and " : ", "),
    named(name),
  ]);

export const teamName = (team) => `Team ${team + 1}`;

/** A labelled list to choose from. `choices` are pairs of a value and its wording. */
export const chooser = (label, choices, current, chosen) =>
  h(
    "label.option.choice",
    label,
    h(
      "select",
      {
        value: String(current),
        onchange: ({ target }) => chosen(choices[target.selectedIndex][0]),
      },
      choices.map(([value, wording]) => h("option", { key: value, value }, wording)),
    ),
  );

/** The lasting mark on a seat that a bot has played for. */
export const helpedMark = () => h("small.helped", { title: "A bot has played for them" }, "+bot");

export const table = (headings, rows) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        headings.map((heading) => h("th", heading)),
      ),
    ),
    h(
      "tbody",
      rows.map(({ cells, you }) =>
        h(
          "tr",
          { class: you && "you" },
          cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count} ${count === 1 ? noun : plural}`;

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

export const ordinal = (rank) =>
  rank + ({ one: "st", two: "nd", few: "rd" }[ORDINALS.select(rank)] ?? "th");

export const clock = (seconds = 0) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export const seatRange = ({ min_seats: least, max_seats: most }) =>
  least === most ? counted(most, "player") : `${least} to ${most} players`;

export function duration(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
