// @ts-check
// Opens what tremaux writes in a browser, and works and reads it as a user would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { prepareTab, swipe } from "./browser-launch.mjs";

/** @typedef {import("puppeteer-core").Page} Page */
/** @typedef {{viewport?: import("puppeteer-core").Viewport, isDarkAndStill?: boolean}} Options */

export const TILES = ["solve", "tiles", "4 1 3 / 7 2 6 / 0 5 8"];
export const PHONE = { viewport: { width: 390, height: 844, hasTouch: true } };

const EVENTS = /** @type {const} */ (["pageerror", "console", "request", "dialog"]);
const folder = mkdtempSync(join(tmpdir(), "tremaux-"));
after(() => rmSync(folder, { recursive: true }));
/** @type {Map<string, string>} The file that each command has written. */
const written = new Map();

/** @type {(...words: string[]) => string} */
export const tremaux = (...words) =>
  execFileSync(process.env.TREMAUX ?? "tremaux", words, { stdio: "pipe", encoding: "utf8", maxBuffer: 1 << 24 });

/** @type {(name: string, text: string) => string} Writes an input file, and gives its path. */
export function save(name, text) {
  const path = join(folder, name);
  writeFileSync(path, text);
  return path;
}

/** @param {string[]} words The command, up to the file's name. */
function write(words) {
  const command = JSON.stringify(words);
  const path = written.get(command) ?? join(folder, `${written.size}.${words.at(-1) === "--svg" ? "svg" : "html"}`);
  if (!written.has(command)) tremaux(...words, path, "--cache-dir", folder);
  written.set(command, path);
  return path;
}

/**
 * Has tremaux write a file, and checks it in a tab. Any error, dialog or request fails the test.
 * @param {string[]} words The command, up to the file's name.
 * @param {(page: Page, path: string) => Promise<void>} check
 * @param {Options} options
 */
export async function visit(words, check, { viewport = { width: 1280, height: 800 }, isDarkAndStill = false } = {}) {
  const path = write(words);
  const page = await prepareTab(viewport, isDarkAndStill);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => faults.push(message.text()));
  const address = pathToFileURL(path).href;
  page.on("request", (request) => {
    if (request.url() !== address && !request.url().startsWith("data:")) faults.push(request.url());
  });
  page.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  try {
    await page.goto(address);
    await check(page, path);
  } finally {
    for (const event of EVENTS) page.removeAllListeners(event);
  }
  assert.deepEqual(faults, []);
}

/** @type {(page: Page, selector: string) => Promise<string[]>} The text of each match. */
export const texts = (page, selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent ?? ""));

/** @type {(page: Page, selector: string) => Promise<string>} The text of the first match. */
export const text = async (page, selector) => (await texts(page, selector))[0];

/** @type {(page: Page, selector: string) => Promise<string>} What a control is set to. */
export const value = (page, selector) => page.$eval(selector, (it) => /** @type {HTMLInputElement} */ (it).value);

/** @type {(page: Page, selector: string) => Promise<number>} How many matches are displayed. */
export const countShown = (page, selector) =>
  page.$$eval(selector, (all) => all.filter((it) => getComputedStyle(it).display !== "none").length);

/** @type {(page: Page, selector: string) => Promise<{x: number, y: number, width: number, height: number}>} */
export const box = (page, selector) => page.$eval(selector, (it) => it.getBoundingClientRect().toJSON());

/**
 * The labels on the screen once nothing moves, in reading order, with `o` for a piece with none.
 * @param {Page} page
 */
export const labels = (page) =>
  page.evaluate(async () => {
    await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
    return [...document.querySelectorAll("#pieces use")]
      .filter((piece) => getComputedStyle(piece).opacity === "1")
      .map((piece) => ({ piece, box: piece.getBoundingClientRect() }))
      .sort((a, b) => Math.round((a.box.y - b.box.y) / 5) || a.box.x - b.box.x)
      .map(({ piece }) => document.querySelector(piece.getAttribute("href") ?? "")?.textContent || "o")
      .join("");
  });

/**
 * @param {Page} page
 * @param {string} status
 * @param {string} board
 */
export async function shows(page, status, board) {
  assert.deepEqual([await text(page, "[role=status]"), await labels(page)], [status, board]);
}

/** @type {(page: Page, name: string) => Promise<void>} Clicks the button that has this label. */
export const press = (page, name) => page.click(`xpath///button[@aria-label="${name}" or text()="${name}"]`);

/** @type {(page: Page, ...keys: import("puppeteer-core").KeyInput[]) => Promise<void>} */
export async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** @type {(page: Page, move: number) => Promise<void>} Sets the slider. */
export const seek = (page, move) =>
  page.$eval("input#slider", (slider, move) => {
    slider.valueAsNumber = move;
    slider.dispatchEvent(new Event("input"));
  }, move);

/**
 * Drags a finger across an element, between two shares of its width.
 * @type {(page: Page, selector: string, from: number, to: number) => Promise<void>}
 */
export async function drag(page, selector, from, to) {
  await page.$eval(selector, (it) => it.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await box(page, selector);
  const shares = [0, 0.25, 0.5, 0.75, 1].map((part) => from + part * (to - from));
  await swipe(shares.map((share) => ({ x: x + share * width, y: y + height / 2 })));
  // The page may hear of a touch only with its next frame.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/**
 * Takes over the player's timer, so that no test depends on how fast the machine is.
 * @param {Page} page
 * @returns {Promise<(milliseconds: number) => Promise<void>>} Lets time pass.
 */
export async function stopClock(page) {
  const clock = await page.evaluateHandle(() => {
    /** @type {{tick: () => void, period: number, waited: number} | undefined} */
    let timer;
    /** @type {(tick: () => void, period: number) => number} */
    const setInterval = (tick, period) => {
      timer = { tick, period, waited: 0 };
      return 1;
    };
    Object.assign(window, { setInterval, clearInterval: () => (timer = undefined) });
    /** @param {number} milliseconds */
    const pass = (milliseconds) => {
      if (timer) timer.waited += milliseconds;
      while (timer && timer.waited >= timer.period) {
        timer.waited -= timer.period;
        timer.tick();
      }
    };
    return { pass };
  });
  return (milliseconds) => clock.evaluate((clock, milliseconds) => clock.pass(milliseconds), milliseconds);
}

/** @type {(page: Page) => Promise<string[]>} What axe-core finds, by all its usual rules. */
export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const run = 'axe.run({ resultTypes: ["violations"] }).then((results) => JSON.stringify(results.violations))';
  /** @type {axe.Result[]} */
  const violations = JSON.parse(String(await page.evaluate(run)));
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`));
}

/**
 * Whether something matches `inner`, and all that does lies within the screen's width and `outer`.
 * @type {(page: Page, inner: string, outer: string) => Promise<boolean>}
 */
export const isInside = (page, inner, outer) =>
  page.evaluate(([inner, outer]) => {
    const boxes = (/** @type {string} */ selector) =>
      [...document.querySelectorAll(selector)].map((element) => element.getBoundingClientRect());
    const [{ left, right, top, bottom }] = boxes(outer);
    const fits = (/** @type {DOMRect} */ box) =>
      box.left >= Math.max(left, 0) - 1 && box.right <= Math.min(right, innerWidth) + 1 &&
      box.top >= top - 1 && box.bottom <= bottom + 1;
    return boxes(inner).length > 0 && boxes(inner).every(fits);
  }, [inner, outer]);
