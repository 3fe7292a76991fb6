// @ts-check
// Opens what tremaux writes in Chromium, and reads it as a user would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} Options */

const folder = mkdtempSync(join(tmpdir(), "tremaux-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {(...words: string[]) => string} */
export const tremaux = (...words) =>
  execFileSync(process.env.TREMAUX ?? "tremaux", words, { stdio: "pipe", encoding: "utf8" });

/**
 * Has tremaux write a file, and checks it in a page. Any error, dialog or request fails the test.
 * @param {string[]} words The command, up to the file's name.
 * @param {(page: Page, path: string) => Promise<void>} check
 * @param {Options} options
 */
export async function visit(words, check, options = {}) {
  const path = join(folder, words.at(-1) === "--svg" ? "out.svg" : "out.html");
  tremaux(...words, path, "--cache-dir", folder);
  const page = await browser.newPage({ offline: true, ...options });
  const address = pathToFileURL(path).href;
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  page.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  await page.goto(address);
  await check(page, path);
  await page.close();
  assert.deepEqual(faults, []);
}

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
  assert.deepEqual([await page.getByRole("status").textContent(), await labels(page)], [status, board]);
}

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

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
