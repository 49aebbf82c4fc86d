// The player's own dialog: their name, and being the same player on another device.

import { h } from "../../dom.js";
import { linkTo } from "../../net/links.js";
import { button, duration } from "../../parts.js";
import { ASK_FOR_CODE } from "../door.js";
import { qrCode } from "../share.js";

export function playerMenu(app) {
  const { client, dialogs } = app;
  return () => [
    client.welcome.name,
    button("Change your name", () => client.stop()),
    button("Play on another device too", () => offerTransfer(app)),
    button("I have a code from another device", () => client.stop(ASK_FOR_CODE)),
    h(
      "small",
      "Only this browser knows who you are, and Safari forgets a site after a week away. ",
      "A second device can give you your ratings and history back.",
    ),
    dialogs.closer(),
  ];
}

async function offerTransfer({ client, dialogs }) {
  const transfer = await client.query({ type: "transfer" });
  if (!transfer) return dialogs.close();
  const address = linkTo(`transfer=${transfer.code}`, client.welcome);
  const life = duration(transfer.seconds).replace(/ 0 s$/, "");
  dialogs.open(() => [
    "On your other device",
    h(".share", h("strong.code", transfer.code.replace(/^.{4}/, "$&-")), qrCode(address)),
    h("p", `Scan this, or open ${address.page} and choose “I have a code from another device”.`),
    h("small", `It works once, within ${life}. Whoever has it can play as you.`),
    dialogs.closer(),
  ]);
}
