// What comes before the lobby: a name, a password if one is wanted, or why we were shut out.

import { h, submitted } from "../dom.js";
import { codeIn } from "../net/links.js";
import { button } from "../parts.js";
import { tabStore } from "../storage.js";

const MAX_NAME = 32;

export function door({ client }) {
  const logo = [h("img.logo", { src: "icon.svg", alt: "" }), h("h1", "twisted", h("em", "games"))];
  return h("main.door", logo, content(client));
}

function content(client) {
  const { status, trouble } = client;
  if (status !== "closed") return [h(".spinner"), h("p.dim", trouble?.message ?? "Connecting…")];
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
  const code = codeIn(location.hash).slice(0, 12);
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
    h("button.primary", code ? `Join room ${code}` : "Let’s play"),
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
