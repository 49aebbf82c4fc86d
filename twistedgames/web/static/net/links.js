// The address bar always names the room, so a link joins it and a reload returns to it.

import { tabStore } from "../storage.js";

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
  #client;
  #joining = null;
  #inRoom = false;

  constructor(client) {
    this.#client = client;
    window.addEventListener("hashchange", () => this.#follow(client.room?.room));
  }

  /** Take a seat, or failing that watch. */
  join(room) {
    if (this.#client.send({ type: "join", room })) this.#joining = room;
  }

  /** True if the message was an error that has been dealt with. */
  heard(message) {
    const { room, status } = this.#client;
    if (message.type === "welcome") {
      this.#inRoom = false;
      if (!message.redirected) this.#follow(message.room);
    } else if (message.type === "room") {
      if (room.room === this.#joining) this.#joining = null;
      tabStore.set("watching", room.seat === null ? room.room : null);
      this.#show(room.room);
    } else if (message.type === "error" && this.#joining) {
      const code = this.#joining;
      this.#joining = null;
      if (NO_SEAT_FREE.includes(message.code) && !room) {
        return this.#client.send({ type: "watch", room: code });
      }
      this.#show(room?.room);
    } else if (message.code === "unknown_room" || (this.#inRoom && !room && status === "online")) {
      this.#show(room?.room);
    }
    return false;
  }

  #follow(current) {
    const room = linked();
    if (!room || room === current) return;
    if (tabStore.get("watching") === room) this.#client.send({ type: "watch", room });
    else this.join(room);
  }

  #show(code) {
    this.#inRoom = Boolean(code);
    if (!code) tabStore.set("watching", null);
    if ((code ?? "") !== linked())
      history.replaceState(null, "", code ? `#${code}` : location.pathname);
  }
}
