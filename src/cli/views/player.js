// @ts-check
// Plays an animation. A step holds only what changed, so seeking applies or reverses steps in plain
// arrays, and then touches just the elements that were affected.

/**
 * @typedef {number[]} Placing `[piece, look, row, column]`, or `[piece]` once it has left. A fifth
 * entry says that the piece has only changed its role, and is not to be marked.
 */
/** @typedef {[name: string, board: number, placings: Placing[]]} Step The first is the start. */
/**
 * @typedef {{cell: number, isText: boolean, sizes: number[][], trail: number[][], steps: Step[]}} Data
 * `sizes` has the rows and columns of each look.
 */

/** The moves listed at a time. */
const LISTED = 60;
/** In pixels. With smaller cells than the first, a move is ringed, and zoom enlarges them to the second. */
const [SMALL_CELL, ZOOMED_CELL] = [16, 28];
const SVG = "http://www.w3.org/2000/svg";

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {Data} */
const { cell, isText, sizes, trail, steps } = JSON.parse(element("animation", HTMLScriptElement).text);
const last = steps.length - 1;
const picture = element("picture", SVGSVGElement);
const { x: left, y: top, width, height } = picture.viewBox.baseVal;
const pieces = element("pieces", SVGGElement);
const slider = element("slider", HTMLInputElement);
const numberBox = element("number", HTMLInputElement);
const zoom = element("zoom", HTMLButtonElement);
const speed = element("speed", HTMLSelectElement);
const play = element("play", HTMLButtonElement);
const statusLine = element("status", HTMLElement);
const list = element("moves", HTMLOListElement);

/** @type {SVGUseElement[]} */
const sprites = [];
/** @type {Placing[][]} What each step that has been played replaced. */
const replaced = [];
/** @type {Placing[]} */
const placings = [];
let position = -1;
let firstListed = 0;
let isZoomed = false;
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
  const glides = position >= 0 && Math.abs(target - position) === 1;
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
  frame();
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

/** Where the pieces that the last move touched stand now, and where they stood before it. */
function lastMove() {
  const changes = position === 0 || isText ? [] : steps[position][2];
  const isMarked = (/** @type {Placing} */ _, /** @type {number} */ at) => changes[at]?.length < 5;
  /** @param {Placing[]} all */
  const shown = (all) => all.filter(isMarked).filter((placing) => placing.length > 1);
  return { now: shown(changes), before: shown(replaced[position]) };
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

/** Where cells are small, rings the last move, and if zoomed in, keeps it in the middle. */
function frame() {
  const shown = picture.getBoundingClientRect();
  const scale = Math.min(shown.width / width, shown.height / height);
  const isSmall = !isText && scale * cell < SMALL_CELL;
  zoom.hidden = !isSmall;
  zoom.setAttribute("aria-pressed", String(isZoomed));

  const { now, before } = lastMove();
  const moved = now.length > 0 ? now : before;
  /** @param {number} axis 0 for rows, and 1 for columns. */
  const span = (axis) => [
    cell * moved.reduce((least, it) => Math.min(least, it[2 + axis]), Infinity),
    cell * moved.reduce((most, it) => Math.max(most, it[2 + axis] + sizes[it[1]][axis]), 0),
  ];
  const [[y1, y2], [x1, x2]] = moved.length > 0 ? [span(0), span(1)] : [[0, 0], [0, 0]];
  const magnifies = isSmall && isZoomed;
  const margin = isSmall && !magnifies && moved.length > 0 ? 7 / scale : 0;
  const [across, down] = margin > 0 ? [x2 - x1 + 2 * margin, y2 - y1 + 2 * margin] : [0, 0];
  const ring = { x: x1 - margin, y: y1 - margin, width: across, height: down, rx: margin * 1.4 };
  for (const [name, value] of Object.entries(ring)) {
    element("ring", SVGRectElement).setAttribute(name, String(value));
  }

  /** @type {(start: number, size: number, pixels: number, middle: number) => number[]} */
  const range = (start, size, pixels, middle) => {
    const seen = magnifies ? Math.min(size, (pixels * cell) / ZOOMED_CELL) : size;
    return [Math.max(start, Math.min(start + size - seen, middle - seen / 2)), seen];
  };
  const [x, seenWidth] = range(left, width, shown.width, (x1 + x2) / 2);
  const [y, seenHeight] = range(top, height, shown.height, (y1 + y2) / 2);
  picture.setAttribute("viewBox", `${x} ${y} ${seenWidth} ${seenHeight}`);
  picture.classList.toggle("zoomed", magnifies);
  picture.classList.toggle("ringed", margin > 0);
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
  element("trail", SVGPolylineElement).setAttribute("points", trail.slice(0, position + 1).join(" "));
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
zoom.addEventListener("click", () => {
  isZoomed = !isZoomed;
  frame();
});
addEventListener("resize", frame);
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
