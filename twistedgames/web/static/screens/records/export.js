// Saves records as a file. The daemon writes its text, so a name stays text in a spreadsheet.

import { h } from "../../dom.js";
import { button } from "../../parts.js";

// Long enough for a browser that first asks where to save it.
const KEPT_MS = 60_000;

export const exportButtons = (client, what) =>
  h(
    ".tabs.export",
    h("small", "Save as"),
    ["csv", "json"].map((format) =>
      button(format.toUpperCase(), () => save(client, { type: "export", ...what, format }), {
        "aria-label": `Save the ${what.of} as ${format.toUpperCase()}`,
      }),
    ),
  );

async function save(client, request) {
  const texts = [];
  let part = { rest: 0 };
  while (part.rest != null) {
    part = await client.query({ ...request, start: part.rest });
    if (!part) return;
    texts.push(part.text);
  }
  const href = URL.createObjectURL(new Blob(texts));
  Object.assign(document.createElement("a"), { href, download: part.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
