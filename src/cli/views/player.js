// @ts-check
// Plays an animation. A step holds only what changed, so seeking applies or reverses steps in plain
// arrays, and then touches just the elements that were affected.

import { Camera } from "./camera.js";
import { element } from "./element.js";
import { Trail } from "./trail.js";

/**
 * @typedef {number[]} Placing `[piece, look, row, column]`, or `[piece]` once it has left. A fifth
 * entry says that the piece has only changed its role, and is not to be marked.
 */
/** @typedef {[name: string, board: number, placings: Placing[]]} Step The first is the start. */
/**
 * @typedef {object} Data
 * @property {number} cell The side of a cell, in SVG units.
 * @property {boolean} isText Whether the pieces are lines of a state's text.
 * @property {boolean} isTour Whether one piece makes every move.
 * @property {number} widestLine Of a route, in cells.
 * @property {number[][]} sizes The rows and columns of each look.
 * @property {Step[]} steps
 */

/** The moves listed at a time. */
const LISTED = 60;
const SVG = "http://www.w3.org/2000/svg";

/** @type {Data} */
const { cell, isText, isTour, widestLine, sizes, steps } = JSON.parse(element("animation", HTMLScriptElement).text);
const last = steps.length - 1;
const pieces = element("pieces", SVGGElement);
const slider = element("slider", HTMLInputElement);
const numberBox = element("number", HTMLInputElement);
const speed = element("speed", HTMLSelectElement);
const play = element("play", HTMLButtonElement);
const statusLine = element("status", HTMLElement);
const list = element("moves", HTMLOListElement);
const trail = new Trail(tourStops(), widestLine * cell);
const camera = new Camera(cell, !isText, (scale) => trail.setScale(scale));

/** @type {SVGUseElement[]} */
const sprites = [];
/** @type {Placing[][]} What each step that has been played replaced. */
const replaced = [];
/** @type {Placing[]} */
const placings = [];
let position = -1;
let firstListed = 0;
/** Whether the focus was last moved with Tab, and not with a click. */
let hasTabbed = false;
/** @type {ReturnType<typeof setInterval> | undefined} */
let timer;

/** @type {Record<string, () => number>} Where each button goes. */
const targets = {
  first: () => 0,
  back: () => position - 1,
  next: () => position + 1,
  last: () => last,
};
/** @type {Record<string, string | undefined>} */
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };

/** @param {number} wanted */
function seek(wanted) {
  const target = Math.max(0, Math.min(last, wanted));
  const glides = !isText && position >= 0 && Math.abs(target - position) === 1;
  const seconds = timer === undefined ? 0.25 : Math.min(0.4, 0.8 / Number(speed.value));
  pieces.style.setProperty("--glide", `${glides ? seconds : 0}s`);

  /** @type {Set<number>} */
  const touched = new Set();
  /** @param {Placing} placing */
  const put = (placing) => {
    placings[placing[0]] = placing;
    touched.add(placing[0]);
  };
  while (position < target) {
    const [, , changes] = steps[++position];
    replaced[position] ??= changes.map(([piece]) => placings[piece] ?? [piece]);
    changes.forEach(put);
  }
  while (position > target) replaced[position--].forEach(put);
  for (const piece of touched) draw(placings[piece]);
  mark();
  trail.drawTo(position);
  camera.follow(boxOfMove());
  describe();
  listMoves();
}

/** @param {Placing} placing */
function draw([piece, look, row, column]) {
  sprites[piece] ??= pieces.appendChild(document.createElementNS(SVG, "use"));
  const sprite = sprites[piece];
  const isShown = look !== undefined;
  // A piece that arrives fades in where it stands, and does not glide from where another left.
  sprite.style.transitionProperty = sprite.style.opacity === "1" ? "" : "opacity";
  sprite.style.opacity = isShown ? "1" : "0";
  if (!isShown) return;
  sprite.setAttribute("href", `#p${look}`);
  sprite.style.transform = `translate(${column * cell}px, ${row * cell}px)`;
}

/**
 * The pieces that a move is marked by: where they stand after it, and where they stood before it.
 * @param {Placing[]} changes
 * @param {Placing[]} earlier What each change replaces.
 */
function endsOfMove(changes, earlier) {
  const isMarked = (/** @type {Placing} */ _, /** @type {number} */ at) => !isText && changes[at].length < 5;
  /** @param {Placing[]} all */
  const shown = (all) => all.filter(isMarked).filter((placing) => placing.length > 1);
  return { now: shown(changes), before: shown(earlier) };
}

const lastMove = () => (position === 0 ? endsOfMove([], []) : endsOfMove(steps[position][2], replaced[position]));

/** As seen from the start. With no moves, it is all the pieces. */
function firstMove() {
  const changes = steps[Math.min(1, last)][2];
  return endsOfMove(changes, changes.map(([piece]) => placings[piece] ?? [piece]));
}

function mark() {
  /** @param {Placing} placing */
  const outline = ([, look, row, column]) => {
    const use = document.createElementNS(SVG, "use");
    use.setAttribute("href", `#o${look}`);
    use.setAttribute("transform", `translate(${column * cell} ${row * cell})`);
    return use;
  };
  const { now, before } = lastMove();
  element("marks", SVGGElement).replaceChildren(...now.map(outline));
  // When several pieces move, where each was is only clutter.
  element("origins", SVGGElement).replaceChildren(...(now.length > 1 ? [] : before).map(outline));
}

/**
 * @param {Placing} placing
 * @returns {import("./camera.js").Box}
 */
function boxOf([, look, row, column]) {
  const [rows, columns] = sizes[look];
  return { x: column * cell, y: row * cell, width: columns * cell, height: rows * cell };
}

/** The box round both ends of the last move, or at the start, of the first. */
function boxOfMove() {
  const { now, before } = position === 0 ? firstMove() : lastMove();
  const boxes = [...now, ...before].map(boxOf);
  if (boxes.length === 0) return undefined;
  const x = boxes.reduce((least, box) => Math.min(least, box.x), Infinity);
  const y = boxes.reduce((least, box) => Math.min(least, box.y), Infinity);
  const right = boxes.reduce((most, box) => Math.max(most, box.x + box.width), 0);
  const bottom = boxes.reduce((most, box) => Math.max(most, box.y + box.height), 0);
  return { x, y, width: right - x, height: bottom - y };
}

/** Where the piece that makes every move is at each step, if there is one. */
function tourStops() {
  if (!isTour) return [];
  const arrivals = steps.slice(1).flatMap(([, , changes]) => changes.filter((it) => it.length > 1));
  const origin = steps[0][2].filter(([piece]) => piece === arrivals[0][0]);
  const boxes = [...origin, ...arrivals].map(boxOf);
  return boxes.map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
}

function describe() {
  const [name, board] = steps[position];
  const move = position === 0 ? "Start" : `Move ${position} of ${last}: ${name}`;
  const text = last === 0 ? "Solved at the start" : position === last ? `${move} · Solved` : move;
  statusLine.textContent = text;
  statusLine.classList.toggle("solved", position === last);
  if (document.activeElement !== numberBox) numberBox.value = String(position);
  slider.value = String(position);
  slider.setAttribute("aria-valuetext", text);
  const shownBoard = element("board", SVGUseElement);
  if (shownBoard.href.baseVal !== `#b${board}`) shownBoard.href.baseVal = `#b${board}`;
  for (const [id, target] of Object.entries(targets)) {
    // A button that is really disabled would drop the keyboard's focus.
    const isIdle = target() === position || target() < 0 || target() > last;
    element(id, HTMLButtonElement).setAttribute("aria-disabled", String(isIdle));
  }
}

function listMoves() {
  const first = 1 + LISTED * Math.floor(Math.max(0, position - 1) / LISTED);
  if (first !== firstListed) {
    firstListed = list.start = first;
    list.replaceChildren();
    steps.slice(first, first + LISTED).forEach(([name], index) => {
      const button = document.createElement("button");
      // The slider reaches every move, without a tab stop for each.
      Object.assign(button, { textContent: name, title: `Move ${first + index}`, tabIndex: -1 });
      button.addEventListener("click", () => go(first + index));
      const number = Object.assign(document.createElement("span"), { textContent: `${first + index}.` });
      list.appendChild(document.createElement("li")).append(number, button);
    });
  }
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.querySelectorAll("button")[position - first]?.setAttribute("aria-current", "step");
}

/** @param {boolean} plays */
function setPlaying(plays) {
  clearInterval(timer);
  timer = undefined;
  play.textContent = plays ? "Pause" : "Play";
  // A screen reader could not keep up.
  statusLine.setAttribute("aria-live", plays ? "off" : "polite");
  if (!plays) return;
  if (position === last) seek(0);
  const rate = Number(speed.value);
  const stride = Math.ceil(rate / 40);
  timer = setInterval(() => {
    seek(position + stride);
    if (position === last) setPlaying(false);
  }, (1000 * stride) / rate);
}

/** @param {number} target */
function go(target) {
  setPlaying(false);
  seek(target);
}

const toggle = () => setPlaying(timer === undefined && last > 0);

for (const [id, target] of Object.entries(targets)) {
  element(id, HTMLButtonElement).addEventListener("click", () => go(target()));
}
play.addEventListener("click", toggle);
slider.addEventListener("input", () => go(slider.valueAsNumber));
speed.addEventListener("change", () => setPlaying(timer !== undefined));
numberBox.addEventListener("focus", () => {
  setPlaying(false);
  numberBox.select();
});
numberBox.addEventListener("input", () => numberBox.value && go(Math.trunc(numberBox.valueAsNumber)));
numberBox.addEventListener("blur", describe);
document.addEventListener("pointerdown", () => (hasTabbed = false));
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  hasTabbed ||= key === "Tab";
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (target === numberBox) {
    if (key !== "Enter" && key !== " ") return;
    numberBox.blur();
  }
  // Space works a control that was reached with Tab, since a keyboard's user expects that.
  const presses = hasTabbed && (target instanceof HTMLButtonElement || target === speed);
  const button = keys[key];
  if (button) go(targets[button]());
  else if (key === " " && !presses) toggle();
  else return;
  event.preventDefault();
});

pieces.replaceChildren();
seek(0);
