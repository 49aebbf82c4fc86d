// The address bar always names the room or tournament, so a link joins it and a reload returns to it.
// Those and the records are one history entry above the lobby's, so Back stays in the site.

import { tabStore } from "../storage.js";
import { toast } from "../toasts.js";
import { isEntry } from "./requests.js";

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const NO_SEAT_FREE = ["room_full", "in_match"];

/** The room code in what someone typed or pasted, be it a code or a whole link. */
export const codeIn = (text) =>
  text
    .split("#")
    .at(-1)
    .replace(/\s|%20/g, "")
    .toUpperCase();

/** What follows `#transfer=` in the address, which may be nothing yet; else null. */
export const linkedTransfer = () => location.hash.match(/^#transfer=(.*)/)?.[1] ?? null;

export const linked = () => (linkedTransfer() === null ? codeIn(location.hash) : "");

/** The client's address, or a place in it, and whether another machine could open that. */
export function linkTo(place, welcome) {
  // The folder, since the big screen is a page beside the client.
  const here = new URL(".", location.href).href;
  const page = LOOPBACK.test(location.hostname) ? (welcome.web ?? here) : here;
  const reachable = !LOOPBACK.test(new URL(page).hostname);
  return { page, link: place ? `${page}#${place}` : page, reachable };
}

export class Links {
  #app;
  /** How many joins or steps back are under way. The address is left alone meanwhile. */
  #errands = 0;
  /** We have asked the browser for a step through its history, and it has not made it yet. */
  #travelling = false;
  /** Back was pressed, so the entry that we came from is still ahead. */
  #cameBack = false;

  constructor(app) {
    this.#app = app;
    window.addEventListener("popstate", () => this.#moved());
  }

  /** Take a seat, or failing that watch. */
  join(room) {
    const { client } = this.#app;
    return this.#errand(async () => {
      const error = await client.request({ type: "join", room }, { quiet: true });
      const watch = NO_SEAT_FREE.includes(error?.code) && !client.room;
      if (watch) await client.request({ type: "watch", room });
      else if (error) toast(error.message, "trouble");
    });
  }

  heard({ type, room, seat, code, closed }) {
    if (type === "welcome" && !this.#app.client.awaits(isEntry)) this.#returned(room);
    if (type === "tournament") tabStore.set("following", closed ? null : code);
    if (type === "room") tabStore.set("watching", seat === null ? room : null);
  }

  /** Make the address and the history agree with the screen. */
  show() {
    const { client, records } = this.#app;
    if (!client.settled || this.#errands > 0 || this.#travelling) return;
    const code = client.room?.room ?? client.tournament?.code ?? "";
    const place = code ? "room" : records.showing ? "records" : null;
    const lobby = location.pathname + location.search;
    const url = code ? `${lobby}#${code}` : lobby;
    const cameBack = this.#cameBack;
    this.#cameBack = false;
    if (!code && tabStore.get("watching")) tabStore.set("watching", null);
    if (place === history.state && code === linked()) return;
    if (Boolean(place) === Boolean(history.state)) history.replaceState(place, "", url);
    else if (!place) this.#travel(-1);
    // Browsers skip an entry that a page pushes in answer to Back.
    else if (cameBack) this.#travel(1);
    else {
      history.replaceState(null, "", lobby);
      history.pushState(place, "", url);
    }
  }

  #travel(steps) {
    this.#travelling = true;
    history.go(steps);
  }

  async #moved() {
    const { client } = this.#app;
    if (this.#travelling) this.#travelling = false;
    else if (linkedTransfer() !== null) client.stop();
    else if (linked() || history.state) this.#follow(client.room?.room);
    else {
      // An address that ends so was typed, and has no entry ahead of it.
      this.#cameBack = !location.href.endsWith("#");
      await this.#errand(() => this.#app.screen.leave?.());
    }
    this.#app.redraw();
  }

  /** The daemon forgets a tournament's spectator who drops. An entrant loses nothing by asking. */
  async #returned(seatedIn) {
    const { client } = this.#app;
    const code = tabStore.get("following");
    if (!code || seatedIn) {
      tabStore.set("following", null);
      return this.#follow(seatedIn);
    }
    await this.#errand(async () => {
      const error = await client.request({ type: "watch", room: code });
      if (error?.code === "unknown_room") tabStore.set("following", (client.tournament = null));
      if (error && linked().startsWith(code)) return;
      // An entrant whose match is due has just been seated.
      if (!client.room) this.#follow();
    });
  }

  /** Go where the address says. */
  #follow(current) {
    const { client, records } = this.#app;
    const room = linked();
    if (client.status !== "online") return;
    if (history.state === "records" && !current && !records.showing) records.open();
    if (!room || room === current || room === client.tournament?.code) return;
    if (tabStore.get("watching") === room) client.request({ type: "watch", room });
    else this.join(room);
  }

  async #errand(work) {
    this.#errands += 1;
    await work();
    this.#errands -= 1;
    this.#app.redraw();
  }
}
