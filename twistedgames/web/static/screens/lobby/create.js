// The dialogs for a new room and a new tournament.

import { h, submitted } from "../../dom.js";
import { chooser } from "../../parts.js";
import { OptionForm } from "../options.js";

const USUAL_TABLE = 4;
const MAX_ROUNDS = 127;
const FORMATS = [
  ["knockout", "Knockout"],
  ["league", "League"],
];

export const canCompete = ({ rated, teams, max_seats: most }) => rated && !teams && most > 1;

export function newRoom(app, game) {
  const form = new CreateForm(app, game);
  return () => [`New room: ${game.title}`, form.view()];
}

export function newTournament(app) {
  const games = app.client.welcome.games.filter(canCompete);
  let form = new CreateForm(app, games[0]);
  let format = "knockout";
  let table = null;
  const choose = (chosen) => {
    form = new CreateForm(
      app,
      games.find(({ name }) => name === chosen),
    );
    table = null;
  };
  return () => {
    const { name, min_seats, max_seats: most } = form.game;
    const least = Math.max(2, min_seats);
    const sizes = Array.from({ length: most - least + 1 }, (_, n) => [least + n, least + n]);
    table ??= Math.max(least, Math.min(USUAL_TABLE, most));
    const rounds = { type: "number", name: "rounds", min: 1, max: MAX_ROUNDS, placeholder: "all" };
    const rows = [
      chooser(
        "Game",
        games.map((game) => [game.name, game.title]),
        name,
        choose,
      ),
      chooser("Format", FORMATS, format, (chosen) => (format = chosen)),
      most > least && chooser("Players at a table", sizes, table, (chosen) => (table = chosen)),
      format === "league"
        ? h("div", { key: "rounds" }, h("label.option", "Rounds", h("input", rounds)))
        : table === 2 && h("div", { key: "third" }, checkbox("third", "A match for third place")),
    ];
    const rules = (typed) => ({
      tournament: format,
      table,
      third_place: "third" in typed,
      rounds: typed.rounds ? Number(typed.rounds) : null,
    });
    return ["New tournament", form.view(rows, rules)];
  };
}

const checkbox = (name, label) => h("label.option", label, h("input", { type: "checkbox", name }));

class CreateForm {
  #app;
  #options;
  /** A refusal that names no option. */
  #trouble = null;

  constructor(app, game) {
    this.#app = app;
    this.game = game;
    this.#options = new OptionForm(game);
  }

  /** `more(typed)` gives the fields of the request that `rows` ask for. */
  view(rows = [], more = () => ({})) {
    const app = this.#app;
    const onsubmit = submitted((typed, element) => {
      if (this.#options.marked) element.querySelector("[aria-invalid=true]").focus();
      else if (element.reportValidity())
        this.#create({ private: "private" in typed, ...more(typed) });
    });
    return h(
      "form",
      { onsubmit, novalidate: true },
      rows,
      h(
        "div",
        { key: this.game.name },
        this.#options.rows({}, () => app.redraw()),
      ),
      h("div", { key: "private" }, checkbox("private", "Private: only by its code or link")),
      this.#trouble && h("p.fault", { role: "alert" }, this.#trouble),
      h(
        ".buttons",
        app.dialogs.closer("Cancel"),
        h("button.primary", { autofocus: true }, "Create"),
      ),
    );
  }

  async #create(fields) {
    const request = {
      type: "create",
      game: this.game.name,
      options: this.#options.changes,
      ...fields,
    };
    const error = await this.#app.client.request(request, { quiet: true });
    this.#trouble = error && !this.#options.mark(error) && error.message;
    this.#app.redraw();
  }
}
