// Paints what a `DrawList` holds, as the pygame client's `SurfacePainter` would. All is in pixels.

import { font } from "./fonts.js";

const MAX_SPRITES = 512;
const MAX_PIXELS = 16_000_000;
const GLOW_PIXELS = 128;
const GLOW_STOPS = 16;

export const css = ([red, green, blue]) => `rgb(${red},${green},${blue})`;

export class Painter {
  #pictures;
  #sprites = new Map();
  #pixels = 0;

  constructor(pictures) {
    this.#pictures = pictures;
  }

  paint(context, items) {
    for (const [kind, ...values] of items) this[kind](context, ...values);
  }

  rect(context, [x, y, w, h], colour, opacity, corner, line) {
    context.globalAlpha = opacity;
    context.fillStyle = css(colour);
    // In so small a rectangle, round corners would not show.
    if (!line && (!corner || w * h <= 4)) return context.fillRect(x, y, w, h);
    context.beginPath();
    context.roundRect(x, y, w, h, corner);
    if (line && 2 * line < Math.min(w, h)) {
      context.roundRect(x + line, y + line, w - 2 * line, h - 2 * line, Math.max(0, corner - line));
    }
    context.fill("evenodd");
  }

  gradient(context, [x, y, w, h], top, bottom) {
    const sprite = this.#sprite(`${[w, h, top, bottom]}`, w, h, (inner) => {
      inner.fillStyle = inner.createLinearGradient(0, 0, 0, h);
      inner.fillStyle.addColorStop(0, css(top));
      inner.fillStyle.addColorStop(1, css(bottom));
      inner.fillRect(0, 0, w, h);
    });
    context.globalAlpha = 1;
    context.drawImage(sprite, x, y);
  }

  glow(context, at, light) {
    // Stretching is slow where there is no GPU, so small ones are kept at their own size.
    const [w, h] = [Math.min(at[2], GLOW_PIXELS), Math.min(at[3], GLOW_PIXELS)];
    const sprite = this.#sprite(`${[w, h, light]}`, w, h, (inner) => {
      inner.setTransform(w / 2, 0, 0, h / 2, w / 2, h / 2);
      inner.fillStyle = inner.createRadialGradient(0, 0, 0, 0, 0, 1);
      for (let stop = 0; stop <= GLOW_STOPS; stop += 1) {
        const level = (1 - (stop / GLOW_STOPS) ** 2) ** 4;
        inner.fillStyle.addColorStop(stop / GLOW_STOPS, css(light.map((part) => part * level)));
      }
      inner.fillRect(-1, -1, 2, 2);
    });
    context.globalAlpha = 1;
    context.globalCompositeOperation = "lighter";
    context.drawImage(sprite, ...at);
    context.globalCompositeOperation = "source-over";
  }

  shape(context, [left, top], colour, opacity, points, scale, line) {
    context.globalAlpha = opacity;
    context.beginPath();
    for (const [x, y] of points) context.lineTo(left + x * scale, top + y * scale);
    if (line) return stroke(context, colour, line * scale, "round");
    context.fillStyle = css(colour);
    context.fill("evenodd");
  }

  line(context, start, end, colour, opacity, width) {
    context.globalAlpha = opacity;
    context.beginPath();
    context.moveTo(...start);
    context.lineTo(...end);
    stroke(context, colour, width, "butt");
  }

  text(context, [x, y], colour, opacity, text, size, bold) {
    context.globalAlpha = opacity;
    context.fillStyle = css(colour);
    context.font = font(size, bold);
    context.fillText(text, Math.round(x), Math.round(y));
  }

  image(context, [x, y, w, h], path, opacity, angle, flip, part) {
    const picture = this.#pictures.get(path);
    if (!picture) throw new Error(`This browser cannot read ${path.split("/").at(-1)}.`);
    context.globalAlpha = opacity;
    context.translate(x + w / 2, y + h / 2);
    context.rotate((angle * Math.PI) / 180);
    context.scale(flip ? -1 : 1, 1);
    context.drawImage(part ? this.#cut(path, ...part) : picture, -w / 2, -h / 2, w, h);
    context.resetTransform();
  }

  stamp(context, [x, y, w, h], opacity, items) {
    const paint = (inner) => this.paint(inner, JSON.parse(items));
    context.globalAlpha = opacity;
    context.drawImage(this.#sprite(`${w} ${h} ${items}`, w, h, paint), x, y);
  }

  qrCode(context, [x, y, w, h], link) {
    const src = `qr.svg?link=${encodeURIComponent(link)}`;
    const picture = this.#cached(src, () => Object.assign(new Image(), { src }));
    const side = Math.min(w, h);
    this.rect(context, [x + (w - side) / 2, y + (h - side) / 2, side, side], [255, 255, 255], 1);
    if (picture.naturalWidth === 0) return;
    context.drawImage(picture, x + (w - side) / 2, y + (h - side) / 2, side, side);
  }

  /** Stretched straight from its sheet, a frame would take on its neighbours' colours. */
  #cut(path, x, y, w, h) {
    const paint = (inner) => inner.drawImage(this.#pictures.get(path), -x, -y);
    return this.#sprite(`${[path, x, y, w, h]}`, w, h, paint);
  }

  #sprite(key, width, height, paint) {
    return this.#cached(key, () => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      this.#pixels += width * height;
      paint(canvas.getContext("2d"));
      return canvas;
    });
  }

  #cached(key, make) {
    if (!this.#sprites.has(key)) {
      if (this.#sprites.size >= MAX_SPRITES || this.#pixels >= MAX_PIXELS) {
        this.#sprites.clear();
        this.#pixels = 0;
      }
      this.#sprites.set(key, make());
    }
    return this.#sprites.get(key);
  }
}

function stroke(context, colour, lineWidth, lineCap) {
  Object.assign(context, { strokeStyle: css(colour), lineWidth, lineCap, lineJoin: "round" });
  context.stroke();
}
