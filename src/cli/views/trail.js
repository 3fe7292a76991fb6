// @ts-check
// Draws the way that a piece has come, where it makes every move. A large map also shows the
// whole route, and its two ends.

import { element, setAttributes } from "./element.js";

/** @typedef {{x: number, y: number}} Point In SVG units. */

// In pixels.
const THINNEST_LINE = 1;
const BOLDEST_LINE = 3.5;
const END_RADIUS = 6;

export class Trail {
  #line = element("trail", SVGPolylineElement);
  #plan = document.getElementById("plan");
  #stops;
  #widestLine;
  /** @type {number[]} The stops at which the line begins, turns or ends. It needs no others. */
  #corners = [];

  /**
   * @param {Point[]} stops Where the piece is at the start, and after each move.
   * @param {number} widestLine In SVG units.
   */
  constructor(stops, widestLine) {
    this.#stops = stops;
    this.#widestLine = widestLine;
    stops.forEach(({ x, y }, at) => {
      const before = stops[at - 1];
      const after = stops[at + 1];
      const isStraight = before && after && x - before.x === after.x - x && y - before.y === after.y - y;
      if (!isStraight) this.#corners.push(at);
    });
    this.#plan?.setAttribute("points", this.#points(this.#corners));
  }

  /** @param {number} move */
  drawTo(move) {
    if (this.#stops.length === 0) return;
    const passed = this.#corners.filter((at) => at < move);
    this.#line.setAttribute("points", this.#points([...passed, move]));
  }

  /**
   * Keeps a map's route and its ends easy to see, however small the cells are.
   * @param {number} scale Pixels to an SVG unit.
   */
  setScale(scale) {
    if (!this.#plan) return;
    const width = Math.max(THINNEST_LINE / scale, Math.min(BOLDEST_LINE / scale, this.#widestLine));
    setAttributes(this.#line, { "stroke-width": width });
    setAttributes(this.#plan, { "stroke-width": width });
    const ends = { origin: this.#stops[0], destination: this.#stops[this.#stops.length - 1] };
    for (const [id, { x, y }] of Object.entries(ends)) {
      const circle = { cx: x, cy: y, r: END_RADIUS / scale, "stroke-width": 2 / scale };
      setAttributes(element(id, SVGCircleElement), circle);
    }
  }

  /** @param {number[]} stops */
  #points(stops) {
    return stops.map((at) => `${this.#stops[at].x},${this.#stops[at].y}`).join(" ");
  }
}
