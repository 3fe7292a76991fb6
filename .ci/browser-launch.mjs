// @ts-check
// Starts the browser that ENGINE names, `chromium` or `firefox`. All the tests share its one tab,
// since to open a tab takes longer than most of them.

import { after } from "node:test";
import puppeteer from "puppeteer-core";

export const engine = process.env.ENGINE ?? "chromium";
/** Firefox takes the reader's theme and motion only as it starts, and a second start is slow. */
export const canEmulatePreferences = engine === "chromium";

function launchFirefox() {
  const extraPrefsFirefox = {
    "ui.prefersReducedMotion": 0,
    "dom.w3c_touch_events.enabled": 1,
    // As on a phone, a scroll bar takes no room.
    "ui.useOverlayScrollbars": 1,
  };
  return puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, extraPrefsFirefox });
}

function launchChromium() {
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  // Chromium does not start as root with its sandbox.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath: process.env.CHROMIUM, args });
}

const browser = await (engine === "firefox" ? launchFirefox() : launchChromium());
after(() => browser.close());
const page = await browser.newPage();

/**
 * The tab, made ready for a page.
 * @param {import("puppeteer-core").Viewport} viewport
 * @param {boolean} isDarkAndStill Whether the reader prefers a dark theme and less motion.
 */
export async function prepareTab(viewport, isDarkAndStill) {
  await page.setViewport(viewport);
  if (canEmulatePreferences) {
    await page.emulateMediaFeatures([
      { name: "prefers-color-scheme", value: isDarkAndStill ? "dark" : "light" },
      { name: "prefers-reduced-motion", value: isDarkAndStill ? "reduce" : "no-preference" },
    ]);
  }
  return page;
}

/**
 * Puts a finger down at the first point, moves it through the others, and lifts it.
 * @param {{x: number, y: number}[]} points
 */
export async function swipe([first, ...others]) {
  if (engine === "chromium") {
    const finger = await page.touchscreen.touchStart(first.x, first.y);
    for (const { x, y } of others) await finger.move(x, y);
    return finger.end();
  }
  // Firefox 153 refuses the angle that Puppeteer gives a finger, so this sends WebDriver's own actions.
  /** @type {(point: {x: number, y: number}) => object} */
  const moveTo = ({ x, y }) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });
  const actions = [moveTo(first), { type: "pointerDown", button: 0 }, ...others.map(moveTo), { type: "pointerUp", button: 0 }];
  const context = Reflect.get(page.mainFrame(), "browsingContext");
  await context.performActions([{ type: "pointer", id: "finger", parameters: { pointerType: "touch" }, actions }]);
}
