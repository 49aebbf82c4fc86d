// The speaker. The page's own sounds are synthesised.

import { browserStore } from "./storage.js";

const LOUDNESS = 0.2;
let audio = null;

// Browsers start audio only from a gesture, and a phone suspends it again when it sleeps.
for (const gesture of ["pointerup", "keydown"]) {
  const start = () => (audio ??= new AudioContext()).resume().catch(() => {});
  window.addEventListener(gesture, start, { capture: true });
}

export const speaker = {
  muted: browserStore.get("muted") ?? false,
  toggle() {
    this.muted = !this.muted;
    browserStore.set("muted", this.muted);
  },
};

/** A note that dies away. With `to`, its pitch slides there; `after` delays it, in milliseconds. */
export function tone(
  hertz,
  milliseconds,
  { to = hertz, volume = 1, after = 0, wave = "triangle" } = {},
) {
  if (speaker.muted || audio?.state !== "running") return;
  const start = audio.currentTime + after / 1000;
  const end = start + milliseconds / 1000;
  const note = new OscillatorNode(audio, { type: wave });
  const envelope = new GainNode(audio, { gain: 0 });
  note.frequency.setValueAtTime(hertz, start).linearRampToValueAtTime(to, end);
  // A note that started or stopped at full strength would click.
  envelope.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(LOUDNESS * volume, start + 0.004)
    .linearRampToValueAtTime(0, end);
  note.connect(envelope).connect(audio.destination);
  note.start(start);
  note.stop(end);
}

/** Plays an `AudioBuffer`, if there is one. */
export function recorded(buffer, volume = 1) {
  if (!buffer || speaker.muted || audio?.state !== "running") return;
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(new GainNode(audio, { gain: Math.min(1, volume) })).connect(audio.destination);
  source.start();
}

export const sounds = {
  click: () => tone(660, 30, { volume: 0.35 }),
  chat: () => tone(990, 70, { volume: 0.4 }),
  trouble: () => tone(220, 160, { to: 170, volume: 0.7 }),
  yourTurn: () => tone(590, 120, { to: 790, volume: 0.6 }),
  win: () => tone(880, 400),
  lose: () => tone(330, 400, { to: 200 }),
};
