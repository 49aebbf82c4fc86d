// Leaderboards, the player's past matches, and the story of each.

import { h } from "../dom.js";
import { button, duration, iconButton, named, panel, table } from "../parts.js";
import { pictureOf } from "../play/catalog.js";
import { outcome, resultsTable } from "./results.js";

const when = (seconds) =>
  new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

const clock = (seconds = 0) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export class Records {
  showing = false;
  #app;
  #game = null;
  #board = null;
  #history = null;
  #story = null;
  /** While the next part of a long story is on its way. */
  #earlierLines = [];

  constructor(app) {
    this.#app = app;
  }

  open() {
    this.showing = true;
    this.#history = this.#story = null;
    this.#choose(this.#game ?? this.#app.client.welcome.games[0]?.name);
    this.#app.client.request({ type: "history", mine: true });
  }

  back() {
    this.#earlierLines = [];
    if (this.#story) this.#story = null;
    else this.showing = false;
  }

  heard(message) {
    if (message.type === "room") this.showing = false;
    if (message.type === "welcome" && this.showing) this.open();
    if (message.type === "leaderboard" && message.game === this.#game) this.#board = message;
    if (message.type === "story") {
      const before = this.#earlierLines.splice(0);
      this.#story = { ...message, lines: [...before, ...message.lines] };
    }
    if (message.type === "history") {
      const known = this.#history?.matches ?? [];
      const older = message.matches.filter(
        ({ match }) => !known.some((seen) => seen.match === match),
      );
      this.#history = { ...message, matches: [...known, ...older] };
    }
  }

  view() {
    const title = h(
      ".title",
      iconButton("back", "Back (Esc)", () => this.back()),
      h("h1", "Records"),
    );
    const content = this.#story
      ? h("main.story", this.#told(this.#story))
      : h(
          "main",
          panel("Leaderboard", this.#tabs(), this.#standings()),
          panel("Your matches", this.#matches()),
        );
    return h(".screen.records", this.#app.bar(title), content, this.#app.news());
  }

  #choose(game) {
    this.#game = game;
    this.#board = null;
    if (game) this.#app.client.request({ type: "leaderboard", game });
  }

  #tabs() {
    const tab = ({ name, title }) =>
      button(title, () => this.#choose(name), { "aria-pressed": name === this.#game });
    return h(".tabs", this.#app.client.welcome.games.map(tab));
  }

  #standings() {
    if (!this.#board) return h("p.empty", "Loading…");
    const { by, standings } = this.#board;
    const rated = by === "rating";
    if (!standings.length)
      return h(
        "p.empty",
        rated ? "No ratings yet. Play another person to get one." : "No scores yet.",
      );
    const rows = standings.map(({ rank, name, value, matches, you }) => ({
      you,
      cells: [rank, named(name), matches, value],
    }));
    return h(
      ".ranked",
      table(["Rank", "Player", "Matches", rated ? "Rating" : "Best score"], rows),
    );
  }

  #matches() {
    if (!this.#history) return h("p.empty", "Loading…");
    const { matches, more } = this.#history;
    if (!matches.length) return h("p.empty", "The matches that you finish will be here.");
    const older = () =>
      this.#app.client.request({ type: "history", mine: true, before: matches.at(-1).match });
    return [
      h(
        "ul.rooms",
        matches.map((record) => this.#row(record)),
      ),
      more && button("Older matches", older),
    ];
  }

  #row(record) {
    const game = this.#app.client.game(record.game);
    const { headline, mood } = outcome(record, game);
    return h(
      "li",
      { key: record.match },
      h("img", { src: pictureOf(game.name), alt: "" }),
      h(
        ".about",
        h("b", `${game.title} · `, h("span", { class: mood }, headline)),
        h("small", `${when(record.started)} · ${duration(record.seconds)}`),
      ),
      button("Story", () => this.#app.client.request({ type: "story", match: record.match })),
    );
  }

  #told({ record, lines, rest, pruned }) {
    const readOn = async () => {
      const story = this.#story;
      story.rest = null;
      this.#earlierLines = [...lines];
      if (await this.#app.client.request({ type: "story", match: record.match, start: rest })) {
        story.rest = rest;
        this.#earlierLines = [];
        this.#app.redraw();
      }
    };
    return panel(
      `${this.#app.client.game(record.game).title}, match ${record.match}`,
      h("p.dim", `${when(record.started)} · ${duration(record.seconds)}`),
      resultsTable(record),
      h(
        "ol",
        lines.map(({ step, text, seconds }, index) => {
          const first = step !== lines[index - 1]?.step;
          return h(
            "li",
            { class: first && "step" },
            h("time.dim", first && clock(seconds)),
            h("span", text),
          );
        }),
      ),
      pruned && h("p.empty", "This match is too old to have its story."),
      rest != null && button("Read on", readOn),
    );
  }
}
