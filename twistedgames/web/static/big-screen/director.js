// Decides what the big screen shows: its subject, and which of the running matches.

import { Watcher } from "./watcher.js";

const PANES = 4;
const PANES_BESIDE_A_TOURNAMENT = 2;
const RESULTS_MS = 6000;
// With more matches than panes, each has a pane for this long.
const TURN_MS = 45_000;
const BOARD_MS = 12_000;
// A server's screen shows a tournament's outcome for this long. Nobody is there to press OK, so
// the same goes for what the operator says.
const NEWS_MS = 120_000;

const isRunning = ({ phase }) => ["playing", "paused"].includes(phase);

export class Director {
  /** Watches the room or tournament that the page is about, and lists the server's rooms. */
  subject;
  /** The code in the page's address. Once that has closed, the page is about the server. */
  wanted;
  /** The wanted code, if there turned out to be no such room or tournament. */
  missing = null;
  people = null;
  board = null;
  #changed;
  #panes = [];
  #announcement = null;
  /** By code: when each running match was last given a pane. */
  #shown = new Map();
  #tournamentPlayed = 0;
  #boardAsked = -Infinity;
  #boardIndex = 0;
  #listed = false;

  constructor(code, changed) {
    this.wanted = code;
    this.#changed = changed;
    this.subject = new Watcher(changed);
    this.subject.watch(code);
    this.subject.client.subscribe((message) => this.#heard(message));
  }

  /** The watchers that have a match to show. */
  get live() {
    return this.#panes.filter(({ code, show }) => code && show);
  }

  get announcement() {
    return performance.now() < this.#announcement?.until ? this.#announcement.text : null;
  }

  tick() {
    const { subject } = this;
    for (const watcher of [subject, ...this.#panes]) watcher.tick();
    if (subject.client.status !== "online") return;
    if (this.wanted && !subject.code) [this.missing, this.wanted] = [this.wanted, null];
    if (!this.wanted) this.#surveyServer();
    this.#fillPanes();
  }

  #heard(message) {
    if (message.type === "welcome") this.#listed = false;
    if (message.type === "people") this.people = message;
    if (message.announcement)
      this.#announcement = { text: message.text, until: performance.now() + NEWS_MS };
  }

  #surveyServer() {
    const { client } = this.subject;
    if (!this.#listed) for (const type of ["list", "who"]) client.request({ type });
    this.#listed = true;
    const now = performance.now();
    const listed = client.rooms?.tournaments ?? [];
    if (client.tournament?.phase === "playing") this.#tournamentPlayed = now;
    const best = listed.find(isRunning) ?? listed.find(({ phase }) => phase === "waiting");
    const phase = client.tournament?.phase;
    const stays =
      phase === "playing" || (phase === "over" && now - this.#tournamentPlayed < NEWS_MS);
    if (!stays) this.subject.watch(best?.code ?? null);
    if (!client.tournament && now - this.#boardAsked > BOARD_MS) this.#nextBoard();
  }

  /** Of the next game that has anyone on it. */
  async #nextBoard() {
    const { client } = this.subject;
    const { games } = client.welcome;
    this.#boardAsked = performance.now();
    for (let tried = 0; tried < games.length; tried += 1) {
      const { name } = games[this.#boardIndex++ % games.length];
      const board = await client.query({ type: "leaderboard", game: name });
      if (!board) return;
      if (board.standings.length > 0) return void (this.board = board);
    }
    this.board = null;
  }

  /** The codes of the matches that could be shown, with a tournament's first. */
  #running() {
    const { rooms, tournament } = this.subject.client;
    const own = tournament?.matches.filter(isRunning) ?? [];
    const others =
      this.wanted || tournament?.phase === "playing" ? [] : (rooms?.rooms.filter(isRunning) ?? []);
    return [...new Set([...own, ...others].map(({ room }) => room))];
  }

  #fillPanes() {
    const count = this.subject.client.tournament ? PANES_BESIDE_A_TOURNAMENT : PANES;
    const running = this.#running();
    this.#shown = new Map(running.map((code) => [code, this.#shown.get(code) ?? 0]));
    const waiting = running
      .filter((code) => !this.#panes.some((pane) => pane.code === code))
      .sort((a, b) => this.#shown.get(a) - this.#shown.get(b));
    for (let index = 0; index < PANES; index += 1) {
      const pane = this.#panes[index];
      if (index >= count) pane?.watch(null);
      if (index >= count || (pane && isWorthKeeping(pane, running, waiting.length > 0))) continue;
      const code = waiting.shift() ?? null;
      if (code) this.#shown.set(code, performance.now());
      if (code || pane) (this.#panes[index] ??= new Watcher(this.#changed)).watch(code);
    }
  }
}

function isWorthKeeping({ code, client, arrived, show, age, resultsAge }, running, othersWait) {
  if (arrived && show?.match.over) return resultsAge < RESULTS_MS;
  const runs = running.includes(code) || (arrived && client.running);
  return runs && !(othersWait && age > TURN_MS);
}
