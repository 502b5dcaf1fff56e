"use strict";

/** An element. Children that are strings become text, so nothing here is ever parsed as HTML. */
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child));
  return node;
}

/** The data that `pack` in page.py wrote. */
function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const grouped = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const [INK, MUTED, LINE, WALL_COLOUR, BLUE, RED] = ["ink", "muted", "line", "wall", "blue", "red"].map(themed);

/** The page's state in its address, after the "#". A notebook's frame has no address. */
const addressBar = {
  exists: location.protocol !== "about:",
  recent: 0,
  read: () => new URLSearchParams(location.hash.slice(1)),

  /** Browsers refuse a flood of changes, so after a burst only the latest is written, a moment later. */
  write(hash, atOnce = this.recent < 20) {
    this.waiting = hash;
    if (!atOnce) return (this.timer ??= setTimeout(() => this.write(this.waiting, true), 400));
    this.cancel();
    if (!this.exists || (history.state && location.hash === hash)) return;
    history.replaceState("written", "", hash || location.href.split("#")[0]);
    this.recent++;
    setTimeout(() => this.recent--, 10_000);
  },

  cancel() {
    this.timer = clearTimeout(this.timer);
  },
};

/** A cleared canvas, sharp on any screen, to draw on in CSS pixels. */
function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

function write(pen, text, x, y, { colour = MUTED, size = 11, align = "center", weight = 400 } = {}) {
  Object.assign(pen, { fillStyle: colour, font: `${weight} ${size}px system-ui, sans-serif`, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y);
}

/** Stroke each of `lines`, a list of [x, y] points. */
function stroke(pen, lines, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: dashes.length ? "butt" : "square" });
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const points of lines) points.forEach(([x, y], index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y)));
  pen.stroke();
}

/** While the pointer is pressed on `canvas`, call `report` with its place and how far it has just moved, in CSS pixels. */
function onDrag(canvas, report) {
  let before;
  const moved = ({ offsetX: x, offsetY: y, pointerType }) => {
    report({ x, y, right: x - (before?.[0] ?? x), down: y - (before?.[1] ?? y), finger: pointerType === "touch" });
    before = [x, y];
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    before = null;
    moved(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && moved(event);
}
