// A tournament's screen: what the reader is to do next, where it stands, and the organiser's jobs.

import { h } from "../../dom.js";
import { button, clock, counted, iconButton, listed, named, ordinal, panel } from "../../parts.js";
import { sounds } from "../../sound.js";
import { toast } from "../../toasts.js";
import { howToPlay } from "../how-to-play.js";
import { optionList } from "../options.js";
import { share } from "../share.js";
import { isOrganiser, matchDialog, mayWatch } from "./match-dialog.js";
import { overview } from "./overview.js";
import { eventName, isIn, rivals, roundName, verdict } from "./wording.js";

const MAX_OFFERED = 6;

export class TournamentScreen {
  #app;
  /** The last room to which we were called. */
  #called = null;
  /** The card in the bracket that was last brought into view. */
  #found = null;

  constructor(app) {
    this.#app = app;
  }

  heard({ type, closed, reason, code, room, tournament, seat }) {
    const { client } = this.#app;
    if (type === "tournament" && closed && !client.awaits((request) => request.type === "leave")) {
      toast(`Tournament ${code} has closed: ${reason}.`);
    }
    if (type === "room" && tournament && seat !== null && room !== this.#called) {
      this.#called = room;
      sounds.yourTurn();
      document.querySelector("main.tournament")?.scrollTo(0, 0);
    }
  }

  async leave() {
    const { client, dialogs } = this.#app;
    const { code, phase } = client.tournament;
    const go = async () => {
      if (this.#stillIn && (await client.request({ type: "withdraw" }))) return;
      if (client.room) await client.request({ type: "leave" });
      if (client.tournament) await client.request({ type: "leave" });
    };
    if (!this.#stillIn && (!isOrganiser(client) || phase === "over")) return go();
    const text = this.#stillIn
      ? "You would be withdrawn from it."
      : `You stay its organiser. Its code is ${code}.`;
    dialogs.confirm({ title: "Leave this tournament?", text, yes: "Leave", no: "Stay" }, go);
  }

  view() {
    const app = this.#app;
    const { tournament, welcome } = app.client;
    const { code, phase } = tournament;
    const game = app.client.game(tournament.game);
    const title = h(
      ".title",
      iconButton("back", "Leave (Esc)", () => this.leave()),
      h("h1", eventName(tournament, app.client)),
      h("code.wide", code),
    );
    const open = ({ number }) => app.dialogs.open(() => matchDialog(app, number));
    const about = [
      h("p.dim", "Organised by ", named(tournament.organiser_name)),
      this.#options(game),
      howToPlay(app, game),
      this.#cancel(),
    ];
    const main = h(
      "main.tournament",
      phase === "waiting" ? this.#beforeTheDraw(game) : this.#next(),
      this.#running(),
      phase !== "waiting" && overview(tournament, welcome.player, open),
      h(".columns", this.#entrants(), panel("Invite", share(code, welcome)), panel("About", about)),
    );
    queueMicrotask(() => this.#findOwnMatch());
    return h(".screen", app.bar(title), main, app.news());
  }

  /** In a large bracket, an entrant's latest match would be hard to find. */
  #findOwnMatch() {
    const card = [...document.querySelectorAll(".pan .fixture:has(.you)")].at(-1);
    if (!card || card === this.#found) return;
    this.#found = card;
    const pan = card.closest(".pan");
    const across = card.offsetLeft - (pan.clientWidth - card.offsetWidth) / 2;
    pan.scrollTo(across, card.offsetTop - pan.clientHeight / 2 + card.offsetHeight);
  }

  get #entry() {
    const { tournament, welcome } = this.#app.client;
    return tournament.standings.find(({ member }) => member === welcome.player);
  }

  get #ownMatches() {
    const { tournament, welcome } = this.#app.client;
    return tournament.matches.filter((match) => isIn(match, welcome.player));
  }

  get #stillIn() {
    if (!this.#entry || this.#entry.withdrawn) return false;
    const drawn = this.#app.client.tournament.phase !== "waiting";
    return !drawn || this.#ownMatches.some(({ phase }) => phase !== "over");
  }

  #beforeTheDraw(game) {
    const { client } = this.#app;
    const { code, standings, organiser_name: organiser } = client.tournament;
    const missing = Math.max(2, game.min_seats) - standings.length;
    const request = (message) => () => client.request(message);
    const start = request({ type: "start", tournament: true });
    const news =
      missing > 0
        ? `Waiting for ${counted(missing, "more entrant")}.`
        : isOrganiser(client)
          ? "Start it when everyone has entered."
          : ["Waiting for ", named(organiser), " to start it."];
    return h(
      "section.panel.controls",
      h("p", this.#entry && "You have entered. ", news),
      h(
        ".buttons",
        this.#entry
          ? button("Withdraw", request({ type: "withdraw" }))
          : button("Enter", request({ type: "join", room: code }), {
              class: !isOrganiser(client) && "primary",
            }),
        isOrganiser(client) && button("Start", start, { class: "primary", disabled: missing > 0 }),
      ),
    );
  }

  /** For an entrant: how their last match went, and whom they play next and when. */
  #next() {
    const { room, tournament, welcome } = this.#app.client;
    const [entry, own, you] = [this.#entry, this.#ownMatches, welcome.player];
    if (!entry) return null;
    const last = own.findLast(({ phase }) => phase === "over");
    // In a large tournament, the room that calls us comes before the news of it.
    const called =
      room?.tournament === tournament.code && room.phase === "waiting" && room.seat !== null;
    const match = called
      ? own.find((each) => each.room === room.room)
      : (own.find((each) => each.room) ?? own.find(({ phase }) => phase !== "over"));
    const heading = match
      ? [roundName(tournament, match.round), ": you play ", rivals(match, you)]
      : called
        ? "Your match is ready."
        : this.#fate(entry);
    return h(
      "section.panel.controls.next",
      { class: called && "called", role: "status" },
      last && h("p.dim", verdict(last, you)),
      h("h2", heading),
      called ? this.#call(match) : match && this.#when(match),
    );
  }

  #fate({ withdrawn, out, rank }) {
    const { phase, standings } = this.#app.client.tournament;
    if (withdrawn) return "You have been withdrawn.";
    if (phase === "over") return `You finished ${ordinal(rank)} of ${standings.length}.`;
    return out ? "You are out." : "You have no more matches to play.";
  }

  #call(match) {
    const { client } = this.#app;
    const { ready } = client.room.seats[client.room.seat];
    const left = match?.starts_in - (performance.now() - client.tournament.heard) / 1000;
    const time = h("time", { "aria-hidden": true }, clock(Math.ceil(left)));
    const toggle = () => client.request({ type: "ready", ready: !ready });
    return [
      match?.note && h("p.won", match.note),
      left > 0 &&
        h(
          "p",
          ready
            ? ["The others have ", time, " to be ready."]
            : ["Be ready within ", time, ", or you lose."],
        ),
      h(".buttons", button(ready ? "Not ready" : "Ready", toggle, { class: !ready && "primary" })),
    ];
  }

  #when(match) {
    const join = () => this.#app.client.request({ type: "join", room: match.room });
    if (match.phase === "due")
      return h(".buttons", button("Take your seat", join, { class: "primary" }));
    return h("p", match.phase === "playing" ? "It is being played." : this.#hindrance(match));
  }

  /** A match waits for those that feed it, and for its players' earlier ones. */
  #hindrance(match) {
    const feeds = ({ number }) => match.slots.some(({ source }) => source === number);
    const shares = (other) => match.slots.some(({ member }) => member && isIn(other, member));
    const before = this.#app.client.tournament.matches.filter(
      (other) =>
        other !== match &&
        other.phase !== "over" &&
        (feeds(other) || ((other.room || other.number < match.number) && shares(other))),
    );
    if (before.length === 0) return "It starts in a moment.";
    const numbers = listed(before.map(({ number }) => String(number)));
    return before.length > 1
      ? ["It starts when matches ", numbers, " are over."]
      : ["It starts when match ", numbers, " is over."];
  }

  #running() {
    const { client } = this.#app;
    const running = client.tournament.matches.filter(({ phase }) => phase === "playing");
    const row = ({ number, room, slots }) =>
      h(
        "li",
        { key: number },
        h(
          ".about",
          h("b", listed(slots.map(({ name }) => name).filter(Boolean))),
          h("small", `Match ${number}`),
        ),
        button("Watch", () => client.request({ type: "watch", room })),
      );
    const more =
      running.length > MAX_OFFERED && h("small", "Press any other match below to watch it.");
    return (
      running.length > 0 &&
      mayWatch(client) &&
      panel("Playing now", h("ul.rooms", running.slice(0, MAX_OFFERED).map(row)), more)
    );
  }

  #entrants() {
    const { client, dialogs } = this.#app;
    const { standings, phase } = client.tournament;
    const row = ({ member, name, seed, rank, out, withdrawn }) => {
      const question = {
        title: `Withdraw ${name}?`,
        text: phase === "playing" && "They lose every match that they have left.",
        yes: "Withdraw",
      };
      const withdraw = () =>
        dialogs.confirm(question, () => client.request({ type: "withdraw", member }));
      const notes = [
        member === client.welcome.player && "you",
        phase === "over" && ordinal(rank),
        `seed ${seed}`,
        withdrawn ? "withdrew" : out && phase !== "over" && "out",
      ];
      return h(
        "li",
        { key: member },
        h(".about", h("b", named(name)), h("small", notes.filter(Boolean).join(" · "))),
        isOrganiser(client) &&
          !out &&
          phase !== "over" &&
          iconButton("close", `Withdraw ${name}`, withdraw),
      );
    };
    return panel(counted(standings.length, "entrant"), h("ul.seats.crowd", standings.map(row)));
  }

  /** The daemon does not say whether a tournament's secret options are the game's own. */
  #options(game) {
    const options = game.options.filter(({ secret }) => !secret);
    return optionList({ options }, this.#app.client.tournament);
  }

  #cancel() {
    const { client, dialogs } = this.#app;
    const question = {
      title: "Cancel this tournament?",
      text: "Its matches stop, and it has no winner.",
      yes: "Cancel it",
      no: "Keep it",
    };
    const ask = () => dialogs.confirm(question, () => client.request({ type: "cancel" }));
    return (
      isOrganiser(client) &&
      client.tournament.phase !== "over" &&
      button("Cancel the tournament", ask)
    );
  }
}
