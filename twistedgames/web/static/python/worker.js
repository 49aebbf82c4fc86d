// Runs Pyodide, and in it one game's Python.
//
// A worker has no page and no web storage, which is where players' keys are. This one is served
// with a policy that allows no connection either, so the page fetches everything and hands it over.

import { font } from "./fonts.js";

const LIBRARY = "/library";
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
let pyodide = null;
let python = null;
let loads = 0;

const jobs = {
  async start({ loader, engine, files }) {
    const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
      import(loader),
      import(engine),
    ]);
    const headers = { "Content-Type": "application/wasm" };
    self.fetch = async (url) => new Response(files[`${url}`.split("/").at(-1)], { headers });
    const lockFileContents = await new Response(files["lock.json"]).json();
    const indexURL = new URL(".", loader).href;
    pyodide = await loadPyodide({ indexURL, createPyodideModule, lockFileContents });
    delete self.fetch;
    for (const name of ["wheels.zip", "library.zip"]) await unpack(files[name], LIBRARY);
    pyodide.pyimport("sys").path.insert(0, LIBRARY);
    python = pyodide.pyimport("twistedgames_clients.browser.worker").Worker(textWidth);
  },

  async unpack(archive) {
    const folder = `/games/${++loads}`;
    await unpack(archive, folder);
    return folder;
  },

  read: (paths) => paths.map((path) => new Blob([pyodide.FS.readFile(path)])),

  call: (text) => python(text),
};

async function unpack(blob, extractDir) {
  pyodide.unpackArchive(await blob.arrayBuffer(), "zip", { extractDir });
}

function textWidth(text, size, bold) {
  ruler.font = font(size, bold);
  return Math.ceil(ruler.measureText(text).width);
}

self.onmessage = async ({ data: [id, job, argument] }) => {
  try {
    postMessage([id, await jobs[job](argument)]);
  } catch (error) {
    postMessage([id, null, `${error}`]);
  }
};
