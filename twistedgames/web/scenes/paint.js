// Brushes that the real-time scenes share.

const TEXT = "#ecefff";
export const DIM = "#969dc6";

const HEART = new Path2D("M0 9C-16-2-7-13 0-5 7-13 16-2 0 9z");
const touch = matchMedia("(pointer: coarse)");

export function write(
  pen,
  text,
  x,
  y,
  { size = 20, colour = TEXT, align = "center", alpha = 1, most } = {},
) {
  // Small print grows on a small screen.
  const readable = Math.max(
    size,
    (12 * pen.canvas.width) / pen.getTransform().a / pen.canvas.clientWidth,
  );
  pen.save();
  pen.font = `700 ${readable}px system-ui, sans-serif`;
  Object.assign(pen, {
    fillStyle: colour,
    textAlign: align,
    textBaseline: "middle",
    globalAlpha: alpha,
  });
  pen.fillText(text, x, y, most);
  pen.restore();
}

/** A name of at most so many letters, and the mark of a seat that a bot has played for. */
export function seatName({ names, helped }, seat, most = Infinity) {
  const letters = [...names[seat]];
  const name = letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : names[seat];
  return helped[seat] ? `${name} +bot` : name;
}

export function box(pen, x, y, width, height, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

export function disc(pen, x, y, radius, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** `colour` is #rrggbb. */
export function glow(pen, x, y, radius, colour) {
  const fade = pen.createRadialGradient(x, y, 0, x, y, radius);
  fade.addColorStop(0, `${colour}70`);
  fade.addColorStop(1, `${colour}00`);
  disc(pen, x, y, radius, fade);
}

/** Lives, leftwards from `x`. */
export function hearts(pen, count, x, y) {
  const drawn = count > 6 ? 1 : count;
  if (drawn < count) write(pen, `${count} ×`, x - 20, y, { align: "right" });
  pen.fillStyle = "#ff687c";
  for (let index = 0; index < drawn; index += 1) {
    pen.save();
    pen.translate(x - 28 * index, y);
    pen.fill(HEART);
    pen.restore();
  }
}

/** Three, two, one, with a word on the controls. */
export function countdown(stage, pen, x, y) {
  let sounded = null;
  let counting = false;
  return (pause) => {
    // A pause of a second or less is only the wait for a serve.
    counting = pause > 60 || (counting && pause > 0);
    if (!counting) return;
    const number = Math.ceil(pause / 60);
    const fresh = pause / 60 - (number - 1);
    if (number < (sounded ?? Infinity)) stage.tone(440, 90, { volume: 0.6 });
    sounded = Math.min(number, sounded ?? number);
    write(pen, number, x, y, { size: 90 + 24 * fresh ** 3, alpha: 0.35 + 0.65 * fresh });
    const hint = touch.matches ? "Slide a finger to move" : "Move with the mouse, ← → or A D";
    if (stage.seat !== null) write(pen, hint, x, y + 72, { colour: DIM });
  };
}

export class Sparks {
  #sparks = [];

  burst(x, y, colour, count = 12, speed = 220) {
    for (let index = 0; index < count; index += 1) {
      const [angle, pace] = [Math.random() * 2 * Math.PI, speed * (0.3 + Math.random())];
      const life = 0.25 + Math.random() * 0.35;
      this.#sparks.push({
        x,
        y,
        vx: pace * Math.cos(angle),
        vy: pace * Math.sin(angle),
        colour,
        life,
      });
    }
  }

  draw(pen, seconds) {
    this.#sparks = this.#sparks.filter((spark) => (spark.life -= seconds) > 0);
    for (const spark of this.#sparks) {
      spark.x += spark.vx * seconds;
      spark.y += spark.vy * seconds;
      pen.globalAlpha = Math.min(1, spark.life * 3);
      disc(pen, spark.x, spark.y, 1 + spark.life * 6, spark.colour);
    }
    pen.globalAlpha = 1;
  }
}

/** Calls `happened` when a counter has risen, but not twice for a guess that was taken back and remade. */
export function onRise(happened, wrap = Infinity) {
  let [last, heard, when] = [null, null, 0];
  return (count, ...details) => {
    const rise = last === null ? 0 : count - last;
    const rose = (rise > 0 && rise < wrap / 2) || rise < -wrap / 2;
    last = count;
    if (!rose || (count === heard && performance.now() - when < 250)) return;
    [heard, when] = [count, performance.now()];
    happened(...details);
  };
}
