// The code, link and QR code of a room or a tournament.

import { h } from "../dom.js";
import { linkTo } from "../net/links.js";
import { button, icon } from "../parts.js";
import { toast } from "../toasts.js";

const RETRIES = 8;

export function share(code, welcome) {
  const address = linkTo(code, welcome);
  return h(
    ".share",
    h("strong.code", code),
    qrCode(address),
    h("a.link", { href: address.link, target: "_blank" }, address.link),
    h(".buttons", button("Copy link", copy), bigScreenLink(code)),
  );
}

export function qrCode({ link, reachable }) {
  const src = `qr.svg?link=${encodeURIComponent(link)}`;
  return reachable
    ? h("img.qr", { key: src, src, alt: "QR code of the link", onerror: retry })
    : h("p.dim", "This server listens on this computer only, so the link works only here.");
}

export const bigScreenLink = (code) =>
  h(
    "a.button",
    { href: code ? `screen?room=${code}` : "screen", target: "_blank" },
    icon("screen"),
    "Big screen",
  );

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
  getSelection().selectAllChildren(target.closest(".share").querySelector(".link"));
  toast(document.execCommand("copy") ? "Link copied." : "The link is selected, ready to copy.");
}
