// Leaderboards, past matches and past tournaments, kept fresh while they are looked at.

import { h } from "../../dom.js";
import {
  button,
  chooser,
  counted,
  duration,
  iconButton,
  listed,
  named,
  panel,
} from "../../parts.js";
import { pictureOf } from "../../play/catalog.js";
import { outcome } from "../results.js";
import { overview } from "../tournament/overview.js";
import { eventName } from "../tournament/wording.js";
import { exportButtons } from "./export.js";
import { leaderboard } from "./leaderboard.js";
import { Pages } from "./pages.js";
import { Story, when } from "./story.js";

const REFRESH_MS = 10_000;
const MAX_NAMED = 4;

export class Records {
  showing = false;
  #app;
  #game = null;
  #season = null;
  #seasons = [];
  #mine = false;
  #board = null;
  #history = null;
  #tournaments = null;
  /** A match or a tournament that has been opened. It has a `view`. */
  #detail = null;

  constructor(app) {
    this.#app = app;
    const due = () => this.showing && !this.#detail && !document.hidden;
    setInterval(() => due() && this.#refresh({ quiet: true }), REFRESH_MS);
  }

  open() {
    this.showing = true;
    this.#detail = null;
    this.#game ??= this.#app.client.welcome.games[0]?.name;
    this.#tournaments = new Pages(this.#app, { type: "tournaments" }, "tournaments", "number");
    this.#chooseHistory(this.#mine);
    this.#chooseBoard(this.#game);
    this.#tournaments.refresh();
  }

  leave() {
    if (this.#detail) this.#detail = null;
    else this.showing = false;
  }

  heard({ type }) {
    if (type === "room" || type === "tournament") this.showing = false;
    if (type === "welcome" && this.showing) this.#refresh();
  }

  view() {
    const { client } = this.#app;
    const title = h(
      ".title",
      iconButton("back", "Back (Esc)", () => this.leave()),
      h("h1", "Records"),
    );
    const games = client.welcome.games.map(({ name, title }) => [name, title]);
    const whose = [
      [false, "Everyone’s"],
      [true, "Yours"],
    ];
    const season = this.#season;
    const content =
      this.#detail?.view() ??
      h(
        "main",
        h(
          ".column",
          panel(
            "Leaderboard",
            this.#seasonChooser(),
            tabs(games, this.#game, (game) => this.#chooseBoard(game)),
            leaderboard(this.#board),
            exportButtons(client, { of: "leaderboard", game: this.#game, season }),
          ),
          panel(
            "Tournaments",
            this.#tournaments.view((each) => this.#tournamentRow(each)),
          ),
        ),
        panel(
          "Matches",
          tabs(whose, this.#mine, (mine) => this.#chooseHistory(mine)),
          this.#history.view((record) => this.#matchRow(record)),
          exportButtons(client, { of: "history", mine: this.#mine, season }),
        ),
      );
    return h(".screen.records", this.#app.bar(title), content, this.#app.news());
  }

  #refresh(options) {
    this.#readBoard(options);
    this.#history.refresh(options);
    this.#tournaments.refresh(options);
  }

  #chooseBoard(game) {
    this.#game = game;
    this.#board = null;
    this.#readBoard();
  }

  async #readBoard(options) {
    const [game, season] = [this.#game, this.#season];
    const board =
      game && (await this.#app.client.query({ type: "leaderboard", game, season }, options));
    if (!board || game !== this.#game || season !== this.#season) return;
    this.#board = board;
    this.#seasons = board.seasons ?? [];
    this.#app.redraw();
  }

  #chooseHistory(mine) {
    this.#mine = mine;
    this.#history = new Pages(
      this.#app,
      { type: "history", mine, season: this.#season },
      "matches",
      "match",
    );
    this.#history.refresh();
  }

  #seasonChooser() {
    const [present, ...past] = this.#seasons;
    if (past.length === 0) return null;
    const choices = [["", present.name], ...past.map(({ season, name }) => [season, name])];
    return chooser("Season", choices, this.#season ?? "", (season) => {
      this.#season = season === "" ? null : season;
      this.#chooseBoard(this.#game);
      this.#chooseHistory(this.#mine);
    });
  }

  #matchRow(record) {
    const game = this.#app.client.game(record.game);
    const { headline, mood } = outcome(record, game);
    const names = record.results.map(({ name }) => name);
    const who = names.length > MAX_NAMED ? counted(names.length, "player") : listed(names);
    return row(
      record.match,
      game.name,
      [`${game.title} · `, h("span", { class: mood }, headline)],
      [who, ` · ${when(record.started)} · ${duration(record.seconds)}`],
      button("Story", () => (this.#detail = new Story(this.#app, record))),
    );
  }

  #tournamentRow(record) {
    const { client } = this.#app;
    const { number, game, winner, entrants, ended } = record;
    const open = async () => {
      const past = await client.query({ type: "past_tournament", number });
      if (!past) return;
      const heading = h("h2", `${eventName(record, client)}, ${when(ended)}`);
      this.#detail = {
        view: () => h("main.tournament", heading, overview(past.tournament, client.welcome.player)),
      };
      this.#app.redraw();
    };
    return row(
      number,
      game,
      [eventName(record, client), winner && [" · ", named(winner), " won"]],
      `${counted(entrants, "entrant")} · ${when(ended)}`,
      button("Open", open),
    );
  }
}

const tabs = (choices, current, choose) =>
  h(
    ".tabs",
    choices.map(([value, title]) =>
      button(title, () => choose(value), { "aria-pressed": value === current }),
    ),
  );

const row = (key, game, headline, details, opener) =>
  h(
    "li",
    { key },
    h("img", { src: pictureOf(game), alt: "" }),
    h(".about", h("b", headline), h("small", details)),
    opener,
  );
