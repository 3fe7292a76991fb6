// @ts-check
// Chooses what part of the board is in view. Where cells are small it rings the move, and offers a
// close view that follows the move and can be dragged.

import { element, setAttributes } from "./element.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box In SVG units. */

/** In pixels. With smaller cells than this, the move is ringed. */
const SMALL_CELL = 16;
/** In pixels, where the whole move then fits. */
const ZOOMED_CELL = 28;
/** In pixels, between a move and its ring. */
const RING_GAP = 7;

export class Camera {
  #picture = element("picture", SVGSVGElement);
  #button = element("zoom", HTMLButtonElement);
  #cell;
  #canZoom;
  #onScale;
  /** @type {Box} */
  #board;
  /** @type {Box} What is in view. */
  #view;
  /** @type {Box | undefined} Both ends of the move. */
  #subject;
  #isWanted = false;
  #isZoomed = false;
  /** The picture's size on the screen. */
  #pixels = { width: 1, height: 1 };
  /** Pixels to an SVG unit. */
  #scale = 0;

  /**
   * @param {number} cell The side of a cell, in SVG units.
   * @param {boolean} canZoom
   * @param {(scale: number) => void} onScale Hears of each new scale.
   */
  constructor(cell, canZoom, onScale) {
    const { x, y, width, height } = this.#picture.viewBox.baseVal;
    this.#board = { x, y, width, height };
    this.#view = this.#board;
    this.#cell = cell;
    this.#canZoom = canZoom;
    this.#onScale = onScale;
    this.#picture.style.setProperty("--zoomed-height", `${(height / cell) * ZOOMED_CELL}px`);
    this.#button.addEventListener("click", () => {
      this.#isWanted = !this.#isWanted;
      this.#layOut();
    });
    this.#picture.addEventListener("pointerdown", (event) => this.#startDrag(event));
    addEventListener("resize", () => this.#layOut());
    this.#layOut();
  }

  /** @param {Box | undefined} subject */
  follow(subject) {
    this.#subject = subject;
    const { x, y, width, height } = subject ?? this.#board;
    const room = this.#cell / 2;
    const closest = Math.min(ZOOMED_CELL / this.#cell, this.#scaleFor(width + room, height + room));
    const farthest = this.#scaleFor(this.#board.width, this.#board.height);
    const scale = this.#isZoomed ? Math.max(closest, farthest) : farthest;
    if (scale !== this.#scale) {
      this.#scale = scale;
      // Smoothing would blur large cells, and without it small ones would drop out.
      this.#picture.classList.toggle("crisp", scale * this.#cell >= 3);
      this.#onScale(scale);
    }
    this.#lookAt(x + width / 2, y + height / 2);
    this.#ring();
  }

  /** @type {(width: number, height: number) => number} The largest scale at which this fits. */
  #scaleFor = (width, height) => Math.min(this.#pixels.width / width, this.#pixels.height / height);

  #layOut() {
    this.#picture.classList.remove("zoomed");
    this.#pixels = this.#picture.getBoundingClientRect();
    const cellPixels = this.#scaleFor(this.#board.width, this.#board.height) * this.#cell;
    const isSmall = this.#canZoom && cellPixels < SMALL_CELL;
    this.#isZoomed = isSmall && this.#isWanted;
    this.#button.hidden = !isSmall;
    this.#button.setAttribute("aria-pressed", String(this.#isWanted));
    this.#picture.classList.toggle("zoomed", this.#isZoomed);
    this.#pixels = this.#picture.getBoundingClientRect();
    this.follow(this.#subject);
  }

  /**
   * Puts a point as near to the middle as the board's edges allow.
   * @param {number} x
   * @param {number} y
   */
  #lookAt(x, y) {
    const board = this.#board;
    const width = this.#isZoomed ? Math.min(board.width, this.#pixels.width / this.#scale) : board.width;
    const height = this.#isZoomed ? Math.min(board.height, this.#pixels.height / this.#scale) : board.height;
    const left = Math.max(board.x, Math.min(board.x + board.width - width, x - width / 2));
    const top = Math.max(board.y, Math.min(board.y + board.height - height, y - height / 2));
    this.#view = { x: left, y: top, width, height };
    this.#picture.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  }

  #ring() {
    const isSmall = this.#canZoom && this.#scale * this.#cell < SMALL_CELL;
    const subject = isSmall && !this.#isZoomed ? this.#subject : undefined;
    this.#picture.classList.toggle("fine", isSmall);
    const gap = subject ? RING_GAP / this.#scale : 0;
    const { x, y, width, height } = subject ?? { x: 0, y: 0, width: 0, height: 0 };
    const ring = { x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap, rx: 1.4 * gap };
    setAttributes(element("ring", SVGRectElement), ring);
  }

  /** @param {PointerEvent} start */
  #startDrag(start) {
    if (!this.#isZoomed || !start.isPrimary || start.button !== 0) return;
    const { x, y, width, height } = this.#view;
    const drag = new AbortController();
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (event.pointerId !== start.pointerId) return;
      const across = (event.clientX - start.clientX) / this.#scale;
      const down = (event.clientY - start.clientY) / this.#scale;
      this.#lookAt(x + width / 2 - across, y + height / 2 - down);
    };
    addEventListener("pointermove", move, { signal: drag.signal });
    addEventListener("pointerup", () => drag.abort(), { signal: drag.signal });
    addEventListener("pointercancel", () => drag.abort(), { signal: drag.signal });
  }
}
