// Which player this tab is.
//
// The browser keeps numbered identities, and each open tab holds one. A tab takes the one it had
// before a reload, or else the first that is free: a returning visitor is the same player, and a
// second tab is another. A duplicated tab inherits the number, finds it held, and moves on.
//
// Web Locks would do this, but need https. So a holder leaves a mark, and because a crashed tab
// cannot remove its mark, a newcomer calls out and believes only a holder that answers.

import { browserStore, tabStore } from "../storage.js";

const ANSWER_MS = 1000;
const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
const tabs = new BroadcastChannel("twistedgames");

export class Identity {
  /** A code from another device, to be given in place of the key. */
  transfer = null;
  #number;

  static async claim({ except } = {}) {
    const free = async (number) => number !== except && !(await held(number));
    let number = tabStore.get("identity");
    if (number === null || !(await free(number))) {
      number = 0;
      while (!(await free(number))) number += 1;
    }
    return new Identity(number);
  }

  constructor(number) {
    this.#number = number;
    const { name = "", key = null } = browserStore.get(`identity.${number}`) ?? {};
    Object.assign(this, { name, key });
    tabStore.set("identity", number);
    tabs.onmessage = ({ data }) => data.ask === tab && tabs.postMessage({ here: tab });
    window.onpagehide = () => this.release();
    this.hold();
  }

  /** Another tab took this identity while ours was frozen. */
  get taken() {
    return ![tab, null].includes(browserStore.get(`holder.${this.#number}`));
  }

  /** Its part of a `hello`. */
  get greeting() {
    const { name, key, transfer } = this;
    return transfer ? { name: "", transfer } : { name, key };
  }

  hold() {
    browserStore.set(`holder.${this.#number}`, tab);
  }

  release() {
    if (!this.taken) browserStore.set(`holder.${this.#number}`, null);
  }

  remember({ name, key }) {
    Object.assign(this, { name, key, transfer: null });
    browserStore.set(`identity.${this.#number}`, { name, key });
  }

  another() {
    this.release();
    return Identity.claim({ except: this.#number });
  }
}

async function held(number) {
  const holder = browserStore.get(`holder.${number}`);
  if (holder === null) return false;
  const calling = new AbortController();
  const answered = await new Promise((resolve) => {
    const listen = ({ data }) => data.here === holder && resolve(true);
    tabs.addEventListener("message", listen, { signal: calling.signal });
    tabs.postMessage({ ask: holder });
    setTimeout(resolve, ANSWER_MS, false);
  });
  calling.abort();
  // Another newcomer may have been waiting too, and got there first.
  return answered || ![holder, null].includes(browserStore.get(`holder.${number}`));
}
