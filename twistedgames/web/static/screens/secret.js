// A secret option's row: text that the host pastes or brings as a file, and nobody else is sent.

import { h } from "../dom.js";
import { button } from "../parts.js";

// As JSON. A message that was far over it would cost the connection.
const MAX_BYTES = 48 * 1024;
// No file above this can fit, even in UTF-16, so it is not read.
const MAX_FILE_BYTES = 4 * MAX_BYTES;

const figure = (number) => number.toLocaleString("en");

const tooLong = (bytes) => ({
  fault: `That text is too long: it takes ${figure(bytes)} bytes, and the limit is ${figure(MAX_BYTES)}.`,
});

export const describeSecret = (length) =>
  length ? `The host’s, ${figure(length)} characters` : "The game’s own";

/** `length` is that of the text in force. `bring` takes a `value` or a `fault`, and `forget` drops it. */
export function secretRow({ name, title }, { length, edit, fault, bring, forget }) {
  const choose = ({ target }) => target.closest(".secret").querySelector("input").click();
  const brought = edit?.pending && !fault ? edit.value.length : length;
  const onchange = async ({ target }) => {
    const [file] = target.files;
    if (file) bring(await read(file));
    // So that the same file can be chosen again once it is mended.
    target.value = "";
  };
  return h(
    ".secret",
    { key: name },
    h(".option", title, h("b", describeSecret(brought))),
    fault,
    h("input", { type: "file", hidden: true, onchange, "aria-label": `${title}: a file` }),
    h(
      ".buttons",
      button("Choose a file", choose, { "aria-invalid": !!fault }),
      fault && button("Do without it", forget),
      !fault && brought > 0 && button("Use the game’s own", () => bring({ value: "" })),
    ),
    h(
      "details",
      h("summary", "Or paste it"),
      h("textarea", {
        rows: 4,
        spellcheck: "false",
        "aria-label": `${title}: the text`,
        value: edit?.typed ?? "",
        oninput: ({ target }) => bring({ ...measured(target.value), typed: target.value }),
      }),
    ),
  );
}

function measured(value) {
  const bytes = new Blob([JSON.stringify(value)]).size - '""'.length;
  return bytes > MAX_BYTES ? tooLong(bytes) : { value };
}

/** Unlike `file.text()`, a FileReader obeys the byte order mark of UTF-16. */
function read(file) {
  if (file.size === 0) return { fault: `${file.name} is empty.` };
  if (file.size > MAX_FILE_BYTES) return tooLong(file.size);
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(measured(reader.result));
    reader.onerror = () => resolve({ fault: `${file.name} could not be read.` });
    reader.readAsText(file);
  });
}
