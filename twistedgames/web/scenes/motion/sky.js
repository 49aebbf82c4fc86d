// A port of twistedgames/games/shooter/sky.py. It tests every bullet, which a client can afford.

import { chase, floorDivide, retarget } from "./steering.js";

export const SIZE = 10000;
export const PLANE_Y = 1000;
export const WAVE_STEPS = 900;

const PLANE_SPEED = 100;
const MAX_BANK = 40;
const BANK_RATE = 3;
const RELOAD = 15;
const MUZZLE_Y = 2000;
const BULLET_SPEED = 50;
const HIT_RADIUS = 200;
const FIRST_FALL = 10;
const FALL_PER_WAVE = 4;

export function predict(view, seat, action) {
  const targets = retarget(view.targets, seat, action, 0, SIZE);
  const planes = chase(view.planes, targets, PLANE_SPEED);
  const banks = view.banks.map((old, index) => bank(old, planes[index] - view.planes[index]));
  const moved = { ...view, targets, planes, banks };
  if (view.pause) return { ...moved, pause: view.pause - 1 };
  if (!view.lives) return moved;

  const bullets = view.bullets.map((slots, index) => fire(slots, planes[index], view.clock));
  const blasts = [...view.blasts];
  const enemies = view.enemies.map((enemy, slot) => {
    if (!enemy) return null;
    const [x, y] = [enemy[0], enemy[1] - FIRST_FALL - FALL_PER_WAVE * (view.wave - 1)];
    if (y > 0 && !spendBullet(bullets, x, y)) return [x, y];
    blasts[slot] = [blasts[slot][0] + 1, x, Math.max(y, 0)];
    return null;
  });
  const clock = view.clock + 1;
  return { ...moved, bullets, enemies, blasts, clock, wave: floorDivide(clock, WAVE_STEPS) + 1 };
}

function bank(old, moved) {
  if (moved === 0) return old - Math.sign(old);
  return Math.max(-MAX_BANK, Math.min(MAX_BANK, old + Math.sign(moved) * BANK_RATE));
}

function fire(slots, x, clock) {
  const flying = slots.map((at) => (at && at[1] < SIZE ? [at[0], at[1] + BULLET_SPEED] : null));
  if (clock % RELOAD === 0) flying[(clock / RELOAD) % slots.length] = [x, MUZZLE_Y];
  return flying;
}

function spendBullet(bullets, x, y) {
  for (const slots of bullets) {
    const hit = slots.findIndex(
      (at) => at && (at[0] - x) ** 2 + (at[1] - y) ** 2 <= HIT_RADIUS ** 2,
    );
    if (hit < 0) continue;
    slots[hit] = null;
    return true;
  }
  return false;
}
