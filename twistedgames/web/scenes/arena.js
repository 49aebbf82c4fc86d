// The arena. A player's screen follows their blob, and a spectator's follows the leader.

import { STICK_REACH, steerBlob } from "./arena-steering.js";
import { canEat, radius } from "./motion/arena.js";
import { DIM, Sparks, disc, write } from "./paint.js";

export { predict } from "./motion/arena.js";
export const glide = { blobs: { x: 150, y: 150 } };

// Along the screen's longer side. The edge of what a player is sent stays off the screen.
const PLAYER_SIGHT = 920;
const SPECTATOR_SIGHT = 1700;
// A pellet that the predicted blob has passed over is hidden until the daemon agrees.
const SWALLOWED_MS = 700;
const [GRID, PELLET] = [200, 6];
const HURRY_SECONDS = 10;
const MAX_PIXEL_RATIO = 2;

export default function arena(stage) {
  const { h } = stage;
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  const sparks = new Sparks();
  const swallowed = new Map();
  const stick = stage.seat === null ? () => null : steerBlob(stage, canvas);
  let [before, watched, overview] = [null, null, false];
  canvas.onclick = () => (overview = !overview);
  stage.onKey(({ code }) => code === "Space" && !canvas.click());

  function react(view) {
    for (const [seat, blob] of Object.entries(view.blobs)) {
      const was = before.blobs[seat];
      if (was && blob.safe && !was.safe) sparks.burst(was.x, was.y, stage.colour(seat), 30, 400);
    }
    const [was, own] = [before.blobs[stage.seat], view.blobs[stage.seat]];
    if (!was || !own) return;
    if (own.safe && !was.safe) stage.tone(330, 400, { to: 80 });
    else if (own.mass > was.mass + 10) stage.tone(300, 220, { to: 900 });
    else if (own.mass > was.mass) stage.tone(700, 35, { to: 900, volume: 0.25 });
  }

  function scoreboard({ leaders, rank, blobs }) {
    const rows = leaders.map((leader, index) => [index + 1, ...leader]);
    const own = blobs[stage.seat];
    if (own) rows.splice(5, Infinity, ...(rank > 5 ? [[rank, stage.seat, own.mass]] : []));
    const row = ([place, seat, mass]) =>
      h(
        "li",
        { class: seat === stage.seat && "you" },
        h("span.dim", place),
        h("bdi", { style: { color: stage.colour(seat) } }, stage.names[seat]),
        h("b", mass),
      );
    return h("ol.scoreboard", { "aria-label": "Scoreboard" }, rows.map(row));
  }

  function invitation() {
    const { code, qr } = stage.invitation;
    return h("aside.join", qr, h("p", "Join ", h("code", code)));
  }

  function camera(view, own, width, height, seconds) {
    const longer = Math.max(width, height);
    if (own) return { x: own.x, y: own.y, zoom: longer / PLAYER_SIGHT };
    const leader = view.blobs[view.leaders[0]?.[0]];
    const middle = view.size / 2;
    if (overview || !leader) {
      return { x: middle, y: middle, zoom: Math.min(width, height) / view.size };
    }
    const [zoom, share] = [longer / SPECTATOR_SIGHT, 1 - Math.exp(-2 * seconds)];
    const follow = (axis, side) => {
      const from = (watched ?? leader)[axis];
      const slack = Math.max(0, middle - side / zoom / 2);
      const wanted = Math.min(Math.max(leader[axis], middle - slack), middle + slack);
      return from + (wanted - from) * share;
    };
    watched = { x: follow("x", width), y: follow("y", height), zoom };
    return watched;
  }

  function drawFloor({ size }, zoom) {
    pen.beginPath();
    for (let line = GRID; line < size; line += GRID) {
      pen.rect(line, 0, 1 / zoom, size);
      pen.rect(0, line, size, 1 / zoom);
    }
    pen.fillStyle = "#272a4e";
    pen.fill();
    Object.assign(pen, { strokeStyle: DIM, lineWidth: 3 / zoom });
    pen.strokeRect(0, 0, size, size);
  }

  function drawPellets({ pellets }, own) {
    const now = performance.now();
    for (const [key, when] of swallowed) if (now - when > SWALLOWED_MS) swallowed.delete(key);
    for (const [x, y] of pellets) {
      const key = `${x} ${y}`;
      if (own && Math.hypot(x - own.x, y - own.y) < radius(own.mass)) swallowed.set(key, now);
      if (!swallowed.has(key)) disc(pen, x, y, PELLET, stage.colour(x + y));
    }
  }

  function drawBlobs({ blobs }, own) {
    for (const [seat, blob] of Object.entries(blobs).sort((a, b) => a[1].mass - b[1].mass)) {
      const [{ x, y }, reach] = [blob, radius(blob.mass)];
      const threat = own && canEat(blob.mass, own.mass);
      pen.globalAlpha = blob.safe ? 0.45 : 1;
      disc(pen, x, y, reach - 2, stage.colour(seat));
      pen.strokeStyle = blob === own ? "#fff" : threat ? "#ff687c" : "#0b0c1a4d";
      pen.lineWidth = 4;
      pen.stroke();
      pen.globalAlpha = 1;
      write(pen, stage.names[seat] ?? "", x, y + reach + 14, { size: own ? 14 : 22 });
    }
  }

  function drawMap({ blobs, size }, width, height) {
    const side = Math.min(width, height) / 5;
    const [left, top, scale] = [width - side - 10, height - side - 10, side / size];
    Object.assign(pen, { fillStyle: "#0b0c1ac0", strokeStyle: "#363a66", lineWidth: 1 });
    pen.fillRect(left, top, side, side);
    pen.strokeRect(left, top, side, side);
    for (const [seat, { x, y, mass }] of Object.entries(blobs)) {
      const colour = Number(seat) === stage.seat ? "#fff" : stage.colour(seat);
      disc(pen, left + x * scale, top + y * scale, 1.5 + radius(mass) * scale, colour);
    }
  }

  function drawStick({ x, y, dx, dy }) {
    const share = STICK_REACH / Math.max(STICK_REACH, Math.hypot(dx, dy));
    disc(pen, x, y, STICK_REACH + 12, "#ffffff1a");
    disc(pen, x + dx * share, y + dy * share, 20, "#ffffff66");
  }

  return {
    update(view) {
      if (before) react(view);
      before = view;
      const { seconds, eaten_by: eater } = view;
      const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      stage.render(
        h(
          ".arena",
          { class: stage.seat === null && "projected" },
          canvas,
          h("time", { class: seconds <= HURRY_SECONDS && "trouble" }, clock),
          scoreboard(view),
          h("p.news", { role: "status" }, eater !== null && [h("bdi", stage.names[eater]), " ate you"]),
          stage.seat === null && invitation(),
          view.blobs[stage.seat]?.safe && h("p.hint", "Drag anywhere to steer"),
        ),
      );
    },

    draw(view, seconds) {
      const { clientWidth: width, clientHeight: height } = canvas;
      const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
      const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
      if (canvas.width !== pixels.width || canvas.height !== pixels.height) {
        Object.assign(canvas, pixels);
      }
      const own = view.blobs[stage.seat];
      const { x, y, zoom } = camera(view, own, width, height, seconds);
      pen.setTransform(ratio, 0, 0, ratio, 0, 0);
      pen.clearRect(0, 0, width, height);
      pen.save();
      pen.transform(zoom, 0, 0, zoom, width / 2 - x * zoom, height / 2 - y * zoom);
      drawFloor(view, zoom);
      drawPellets(view, own);
      drawBlobs(view, own);
      sparks.draw(pen, seconds);
      pen.restore();
      drawMap(view, width, height);
      if (stick()) drawStick(stick());
    },
  };
}
