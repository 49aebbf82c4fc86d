// The address bar always names the room, so a link joins it and a reload returns to it.
// A room or the records is one history entry above the lobby's, so Back stays in the site.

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

const linked = () => codeIn(location.hash);

/** A room's link, and whether another machine could open it. */
export function roomLink(code, welcome) {
  const here = location.origin + location.pathname;
  const page = LOOPBACK.test(location.hostname) ? (welcome.web ?? here) : here;
  return { link: `${page}#${code}`, reachable: !LOOPBACK.test(new URL(page).hostname) };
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

  heard({ type, room, seat }) {
    if (type === "welcome" && !this.#app.client.awaits(isEntry)) this.#follow(room);
    if (type === "room") tabStore.set("watching", seat === null ? room : null);
  }

  /** Make the address and the history agree with the screen. */
  show() {
    const { client, records } = this.#app;
    if (!client.settled || this.#errands > 0 || this.#travelling) return;
    const place = client.room ? "room" : records.showing ? "records" : null;
    const code = client.room?.room ?? "";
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
    const { client, records, room } = this.#app;
    if (this.#travelling) this.#travelling = false;
    else if (linked() || history.state) this.#follow(client.room?.room);
    else {
      // An address that ends so was typed, and has no entry ahead of it.
      this.#cameBack = !location.href.endsWith("#");
      await this.#errand(() => (client.room ? room.leave() : records.back()));
    }
    this.#app.redraw();
  }

  /** Go where the address says. */
  #follow(current) {
    const { client, records } = this.#app;
    const room = linked();
    if (client.status !== "online") return;
    if (history.state === "records" && !current && !records.showing) records.open();
    if (!room || room === current) return;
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
