// What comes before the lobby: a name, a password if one is wanted, or why we were shut out.

import { h, submitted } from "../dom.js";
import { linked, linkedTransfer } from "../net/links.js";
import { button, named } from "../parts.js";
import { tabStore } from "../storage.js";

const MAX_NAME = 32;
/** For `client.stop`, to bring up the form for a transfer code. */
export const ASK_FOR_CODE = { code: "bad_transfer", message: "" };

export function door({ client }) {
  const logo = [h("img.logo", { src: "icon.svg", alt: "" }), h("h1", "twisted", h("em", "games"))];
  return h("main.door", logo, content(client));
}

function content(client) {
  const { status, trouble } = client;
  if (status !== "closed") return [h(".spinner"), h("p.dim", trouble?.message ?? "Connecting…")];
  if (linkedTransfer() !== null || trouble?.code === "bad_transfer") return askTransfer(client);
  if (!trouble || trouble.code === "bad_name") return askName(client);
  if (trouble.code === "bad_password") return askPassword(client);
  if (trouble.code === "replaced") return replaced(client);
  return [h("p", { role: "alert" }, trouble.message), button("Try again", () => client.start())];
}

function askName(client) {
  const onsubmit = submitted(({ name }) => {
    client.identity.remember({ name, key: client.identity.key });
    client.start();
  });
  const code = linked().slice(0, 12);
  const { name: value } = client.identity;
  const props = { name: "name", value, maxlength: MAX_NAME, autocomplete: "nickname", dir: "auto" };
  return h(
    "form.name",
    { onsubmit },
    h(
      "label",
      "What shall we call you?",
      h("input", { ...props, required: true, autofocus: true }),
    ),
    client.trouble && h("p.trouble", { role: "alert" }, client.trouble.message),
    h("button.primary", code ? `Join ${code}` : "Let’s play"),
    button("I have a code from another device", () => client.stop(ASK_FOR_CODE), {
      class: "quiet",
    }),
  );
}

/** A link only fills the form in: a scanner's preview of it must not spend the code. */
function askTransfer(client) {
  const { identity, trouble } = client;
  const leave = (transfer) => {
    if (linkedTransfer() !== null) history.replaceState(null, "", location.pathname);
    identity.transfer = transfer;
    if (transfer || identity.name) client.start();
    else client.stop();
  };
  const value = linkedTransfer() ?? identity.transfer ?? "";
  const props = { name: "code", value, maxlength: 32, autocomplete: "off", spellcheck: "false" };
  return h(
    "form.transfer",
    { onsubmit: submitted(({ code }) => leave(code)) },
    h(
      "label",
      "The code from your other device",
      h("input", { ...props, autocapitalize: "characters", required: true, autofocus: true }),
    ),
    trouble?.message
      ? h("p.trouble", { role: "alert" }, trouble.message)
      : h("small", "There, press your name in the lobby to get one."),
    identity.key && h("small", "This browser will forget ", named(identity.name), "."),
    h("button.primary", "Be that player"),
    button("Cancel", () => leave(null), { class: "quiet" }),
  );
}

function askPassword(client) {
  const onsubmit = submitted(({ password }) => {
    tabStore.set("password", password);
    client.start();
  });
  const props = { name: "password", type: "password", autocomplete: "current-password" };
  return h(
    "form.password",
    { onsubmit },
    h(
      "label",
      "This server has a password",
      h("input", { ...props, required: true, autofocus: true }),
    ),
    tabStore.get("password") !== null && h("p.trouble", { role: "alert" }, client.trouble.message),
    h("button.primary", "Enter"),
  );
}

function replaced(client) {
  async function asAnother() {
    client.identity = await client.identity.another();
    if (client.identity.name) client.start();
    else client.stop();
  }
  return [
    h("p", { role: "alert" }, "You are playing somewhere else now."),
    button("Play here instead", () => client.start(), { class: "primary" }),
    button("Be another player", asAnother),
  ];
}
