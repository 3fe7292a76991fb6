// @ts-check
// Plays an animation. A step holds only what changed, so seeking applies or reverses steps in plain
// arrays, and then touches just the elements that were affected.

/** @typedef {number[]} Placing `[piece, look, row, column]`, or `[piece]` once it has left. */
/** @typedef {[name: string, board: number, placings: Placing[]]} Step The first is the start. */
/** @typedef {{cell: number, trail: number[][], steps: Step[]}} Animation */

/** The moves listed at a time. */
const LISTED = 60;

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

/** @type {Animation} */
const { cell, trail, steps } = JSON.parse(element("animation", HTMLScriptElement).text);
const last = steps.length - 1;
const pieces = element("pieces", SVGGElement);
const slider = element("slider", HTMLInputElement);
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
  describe();
  listMoves();
}

/** @param {Placing} placing */
function draw([piece, look, row, column]) {
  sprites[piece] ??= pieces.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "use"));
  const sprite = sprites[piece];
  const isShown = look !== undefined;
  // A piece that arrives fades in where it stands, and does not glide from where another left.
  sprite.style.transitionProperty = sprite.style.opacity === "1" ? "" : "opacity";
  sprite.style.opacity = isShown ? "1" : "0";
  if (!isShown) return;
  sprite.setAttribute("href", `#p${look}`);
  sprite.style.transform = `translate(${column * cell}px, ${row * cell}px)`;
}

function describe() {
  const [name, board] = steps[position];
  const start = last === 0 ? "Solved at the start" : "Start";
  const text = position === 0 ? start : `Move ${position} of ${last}: ${name}`;
  statusLine.textContent = text;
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
      list.appendChild(document.createElement("li")).append(button);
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
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === speed) return;
  const button = keys[event.key];
  // Space on a button that the keyboard can reach presses that button.
  const presses = event.target instanceof HTMLButtonElement && event.target.tabIndex >= 0;
  if (button) go(targets[button]());
  else if (event.key === " " && !presses) toggle();
  else return;
  event.preventDefault();
});

pieces.replaceChildren();
seek(0);
