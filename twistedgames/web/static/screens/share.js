// A room's code, link and QR code.

import { h } from "../dom.js";
import { roomLink } from "../net/links.js";
import { button, panel } from "../parts.js";
import { toast } from "../toasts.js";

const RETRIES = 8;

export function share(room, welcome) {
  const { link, reachable } = roomLink(room.room, welcome);
  const src = `qr.svg?link=${encodeURIComponent(link)}`;
  const picture = reachable
    ? h("img.qr", { key: src, src, alt: "QR code of the room's link", onerror: retry })
    : h("p.dim", "This server listens on this computer only, so the link works only here.");
  return panel(
    room.private ? "Invite to this private room" : "Invite",
    h(
      ".share",
      h("strong.code", room.room),
      picture,
      h("a.link", { href: link, target: "_blank" }, link),
      button("Copy link", copy),
    ),
  );
}

// The daemon draws only so many a second.
function retry({ target }) {
  target.dataset.tries = Number(target.dataset.tries ?? 0) + 1;
  if (target.dataset.tries > RETRIES) return;
  setTimeout(
    () => target.setAttribute("src", target.getAttribute("src")),
    200 + Math.random() * 1000,
  );
}

// navigator.clipboard needs https.
function copy({ target }) {
  getSelection().selectAllChildren(target.parentNode.querySelector(".link"));
  toast(document.execCommand("copy") ? "Link copied." : "The link is selected, ready to copy.");
}
