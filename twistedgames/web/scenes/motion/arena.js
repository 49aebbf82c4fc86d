// A port of twistedgames/games/arena/world.py.

export const FULL_TILT = 100;

const isqrt = (number) => Math.floor(Math.sqrt(number));
export const radius = (mass) => isqrt(25 * mass);
export const canEat = (mass, other) => 4 * mass >= 5 * other;

function velocity(mass, { dx, dy }) {
  const speed = Math.max(5, 11 - Math.floor(radius(mass) / 20));
  const length = Math.max(FULL_TILT, isqrt(dx * dx + dy * dy));
  return [dx, dy].map((tilt) => Math.floor((2 * tilt * speed + length) / (2 * length)));
}

function moved(blob, heading, size) {
  const [vx, vy] = heading ? velocity(blob.mass, heading) : [blob.vx, blob.vy];
  const inside = (at) => Math.min(Math.max(at, 0), size - 1);
  return { ...blob, x: inside(blob.x + vx), y: inside(blob.y + vy), vx, vy };
}

export function predict(view, seat, heading) {
  if (!view.seconds) return view;
  const blobs = Object.entries(view.blobs).map(([each, blob]) => [
    each,
    moved(blob, Number(each) === seat ? heading : null, view.size),
  ]);
  return { ...view, blobs: Object.fromEntries(blobs) };
}
