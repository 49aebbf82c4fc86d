// What the browser remembers. Stored names and shapes outlive releases: change them under a new prefix.

const PREFIX = "twistedgames.1.";

function store(area) {
  // Where site data is blocked or full, everything still works until the page is closed.
  const unsaved = new Map();
  return {
    get(name) {
      try {
        return unsaved.get(name) ?? JSON.parse(window[area].getItem(PREFIX + name));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        window[area].setItem(PREFIX + name, JSON.stringify(value));
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

export const browserStore = store("localStorage");
export const tabStore = store("sessionStorage");
