import { PLANE_Y, SIZE, WAVE_STEPS } from "./motion/sky.js";
import {
  DIM,
  Sparks,
  box,
  countdown,
  disc,
  glow,
  hearts,
  onRise,
  seatName,
  write,
} from "./paint.js";

export { predict } from "./motion/sky.js";
export const glide = { planes: 3000, banks: 80, bullets: 500, enemies: 500 };

const SIDE = 700;
const BAND = 76;
const FOOT = BAND + SIDE;
const BANNER_STEPS = 100;
const WING = new Path2D("M0-16L36 12v8L7 14l9 14v5L0 28z");
const BODY = new Path2D("M0-42C7-30 8-8 6 26H-6C-8-8-7-30 0-42z");
const ENEMY = new Path2D("M0 19L8 5l13 5-2-24-10 8-9-6-9 6-10-8-2 24 13-5z");

const across = (x) => (x * SIDE) / SIZE;
const down = (y) => FOOT - across(y);

export default function shooter(stage) {
  const pen = stage.canvas(SIDE, FOOT);
  const sparks = new Sparks();
  const count = countdown(stage, pen, SIDE / 2, SIDE * 0.4);
  const stars = Array.from({ length: 70 }, () => [
    Math.random() * SIDE,
    Math.random() * SIDE,
    Math.random(),
  ]);
  const newWave = onRise(() =>
    [520, 660, 780].forEach((hertz, index) => stage.tone(hertz, 110, { after: index * 100 })),
  );
  const blasts = [];
  const dusk = pen.createLinearGradient(0, BAND, 0, FOOT);
  dusk.addColorStop(0, "#0d0e22");
  dusk.addColorStop(1, "#271d4e");
  let [time, alarm] = [0, 0];
  stage.steerSideways(pen, SIZE, (view) => view.planes[stage.seat]);

  function explode(x, y) {
    sparks.burst(across(x), down(y), "#ffd469", 12, 170);
    sparks.burst(across(x), down(y), "#ff687c", y ? 10 : 40, y ? 110 : 320);
    if (y) stage.tone(340, 130, { to: 90, wave: "sawtooth", volume: 0.4 });
    else stage.tone(150, 300, { to: 60, wave: "sawtooth" });
    if (!y) alarm = 1;
  }

  function drawSky() {
    box(pen, 0, 0, SIDE, FOOT, 0, dusk);
    for (const [x, y, near] of stars) {
      pen.globalAlpha = 0.15 + near * 0.5;
      disc(pen, x, BAND + ((y + time * (15 + near * 60)) % SIDE), 0.6 + near, "#cfe6ff");
    }
    const ground = pen.createLinearGradient(0, FOOT - 120, 0, FOOT);
    ground.addColorStop(0, "#0000");
    ground.addColorStop(1, alarm > 0 ? "#ff687c" : "#64c8ff");
    pen.globalAlpha = 0.16 + alarm * 0.6;
    box(pen, 0, FOOT - 120, SIDE, 120, 0, ground);
    pen.globalAlpha = 1;
  }

  function drawStanding(view) {
    box(pen, 0, 0, SIDE, BAND, 0, "#1a1c36");
    write(pen, view.score, 22, 27, { size: 30, align: "left" });
    write(pen, `Wave ${view.wave}`, SIDE / 2, 26, { colour: DIM });
    hearts(pen, view.lives, SIDE - 32, 26);
    view.kills.forEach((kills, seat) => {
      const style = { size: 17, colour: stage.colour(seat), align: "left", most: 155 };
      write(pen, `${kills}  ${seatName(stage, seat, 14)}`, 22 + 168 * seat, 58, style);
    });
    const since = view.clock % WAVE_STEPS;
    box(pen, 0, BAND - 3, (SIDE * since) / WAVE_STEPS, 3, 0, "#ffd469");
    if (view.clock > 0 && view.lives > 0 && since < BANNER_STEPS) {
      write(pen, `Wave ${view.wave}`, SIDE / 2, SIDE * 0.4, {
        size: 60,
        alpha: Math.min(0.8, 2 - (2 * since) / BANNER_STEPS),
      });
    }
  }

  return {
    draw(view, seconds) {
      time += seconds;
      alarm = Math.max(0, alarm - seconds * 1.5);
      newWave(view.wave);
      view.blasts.forEach(([times, x, y], slot) => (blasts[slot] ??= onRise(explode))(times, x, y));
      drawSky();
      for (const [x, y] of view.bullets.flat().filter(Boolean)) {
        box(pen, across(x) - 5, down(y) - 11, 10, 26, 5, "#6ee2a030");
        box(pen, across(x) - 2, down(y) - 8, 4, 16, 2, "#8dffbe");
      }
      for (const [x, y] of view.enemies.filter(Boolean)) drawEnemy(pen, across(x), down(y));
      // The player's own plane goes on top.
      const seats = [...view.planes.keys()].sort((a, b) => (a === stage.seat) - (b === stage.seat));
      for (const seat of seats) {
        const x = across(view.planes[seat]);
        drawPlane(pen, x, down(PLANE_Y), view.banks[seat], stage.colour(seat));
        if (seat === stage.seat && seats.length > 1)
          write(pen, "you", x, FOOT - 14, { size: 15, colour: stage.colour(seat) });
      }
      sparks.draw(pen, seconds);
      drawStanding(view);
      count(view.pause);
    },
  };
}

function drawEnemy(pen, x, y) {
  glow(pen, x, y, 34, "#ff4060");
  pen.save();
  pen.translate(x, y);
  pen.fillStyle = "#ff566c";
  pen.fill(ENEMY);
  disc(pen, 0, 1, 4.5, "#ffe3b0");
  pen.restore();
}

function drawPlane(pen, x, y, degrees, colour) {
  const bank = (degrees * Math.PI) / 180;
  pen.save();
  pen.translate(x, y);
  pen.rotate(bank / 3);
  glow(pen, 0, 32, 18 + Math.random() * 6, "#ffb060");
  box(pen, -3, 22, 6, 14 + Math.random() * 8, 3, "#ffd469");
  // The wing that dips is farther away: shorter, and in shadow.
  for (const side of [-1, 1]) {
    const dip = Math.sin(bank) * side;
    pen.save();
    pen.scale(side * Math.cos(bank) * (1 - dip * 0.45), 1);
    pen.fillStyle = colour;
    pen.fill(WING);
    pen.fillStyle = `rgb(0 0 20 / ${Math.max(0, 0.18 + dip * 0.5)})`;
    pen.fill(WING);
    pen.restore();
  }
  pen.fillStyle = colour;
  pen.fill(BODY);
  box(pen, Math.sin(bank) * 4 - 3, -24, 6, 17, 3, "#0b0c1ac0");
  pen.restore();
}
