// The page's end of a worker that runs Python. It ends one that has stopped answering.

const WORKER = new URL("worker.js", import.meta.url).href;
const HOOK_SECONDS = 5;
const IMPORT_SECONDS = 30;
const START_SECONDS = 180;

// The page lets no string become a script. This lets one, and only this address.
const policy = globalThis.trustedTypes?.createPolicy("python", { createScriptURL: () => WORKER });

/** Its message is for a player, and its `stack` has the traceback. */
export class PythonFault extends Error {
  constructor({ message, traceback = message }) {
    super(message);
    this.stack = traceback;
  }

  toString() {
    return this.message;
  }
}

export class Interpreter {
  /** Why it was stopped, if it was. */
  stopped = null;
  #worker = new Worker(policy?.createScriptURL("") ?? WORKER, { type: "module" });
  #jobs = new Map();
  #count = 0;
  // Counting, since the clock goes on while a phone sleeps.
  #watchdog = setInterval(() => this.#countDown(), 1000);

  constructor() {
    this.#worker.onmessage = ({ data: [id, value, error] }) => {
      const job = this.#jobs.get(id);
      this.#jobs.delete(id);
      if (error) job?.reject(new PythonFault({ message: error }));
      else job?.resolve(value);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.stop(`Python does not run in this browser. ${event.message ?? ""}`);
    };
  }

  /** `parts` has the addresses of Pyodide's two scripts, and the other files as blobs. */
  start(parts) {
    return this.#ask("start", parts, "Python's start", START_SECONDS);
  }

  /** Import a game from its archive. Resolves to what `Worker.load` says of it. */
  async load(archive, game) {
    const folder = await this.#ask("unpack", archive, "Unpacking it", IMPORT_SECONDS);
    return answerIn(await this.call(null, "load", [folder, game], IMPORT_SECONDS)).value;
  }

  /** Resolves to the files as blobs. */
  read(paths) {
    return this.#ask("read", paths, "Reading its files", IMPORT_SECONDS);
  }

  /** A method of a numbered `Seat`, or else of the `Worker`. Resolves to text for `answerIn`. */
  call(seat, method, values, seconds = HOOK_SECONDS) {
    const text = JSON.stringify([performance.now() / 1000, seat, method, values]);
    const what = { load: "Importing it", frame: "Drawing a frame" }[method] ?? `Its ${method}`;
    return this.#ask("call", text, what, seconds);
  }

  stop(message) {
    this.stopped ??= new PythonFault({ message });
    this.#worker.terminate();
    clearInterval(this.#watchdog);
    for (const { reject } of this.#jobs.values()) reject(this.stopped);
    this.#jobs.clear();
  }

  #ask(job, argument, what, seconds) {
    if (this.stopped) return Promise.reject(this.stopped);
    return new Promise((resolve, reject) => {
      this.#jobs.set(++this.#count, { resolve, reject, what, seconds, waited: 0 });
      this.#worker.postMessage([this.#count, job, argument]);
    });
  }

  #countDown() {
    const [oldest] = this.#jobs.values();
    if (oldest && ++oldest.waited > oldest.seconds) {
      this.stop(`${oldest.what} did not end within ${oldest.seconds} seconds.`);
    }
  }
}

/** A call's `value` and `outbox`. It throws what Python raised. */
export function answerIn(text) {
  const answer = JSON.parse(text);
  if (answer.fault) throw new PythonFault(answer.fault);
  return answer;
}
