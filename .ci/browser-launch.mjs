// @ts-check
// Starts the browser that ENGINE names, `chromium` or `firefox`, and opens tabs in it.

import { after } from "node:test";
import puppeteer from "puppeteer-core";

/** @typedef {import("puppeteer-core").Browser} Browser */

export const engine = process.env.ENGINE ?? "chromium";

/** @type {Map<boolean, Promise<Browser>>} By whether it prefers a dark theme and less motion. */
const browsers = new Map();
after(async () => {
  for (const browser of browsers.values()) await (await browser).close();
});

/** @param {boolean} isDarkAndStill */
function launch(isDarkAndStill) {
  if (engine === "firefox") {
    const extraPrefsFirefox = {
      "layout.css.prefers-color-scheme.content-override": isDarkAndStill ? 0 : 1,
      "ui.prefersReducedMotion": isDarkAndStill ? 1 : 0,
      "dom.w3c_touch_events.enabled": 1,
      // As on a phone, a scroll bar takes no room.
      "ui.useOverlayScrollbars": 1,
      // One process serves every page, since to start one is most of a test's time.
      "dom.ipc.keepProcessesAlive.file": 1,
      "dom.ipc.processPrelaunch.enabled": false,
    };
    return puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, extraPrefsFirefox });
  }
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  // Chromium does not start as root with its sandbox.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath: process.env.CHROMIUM, args });
}

/**
 * @param {import("puppeteer-core").Viewport} viewport
 * @param {boolean} isDarkAndStill Whether the reader prefers a dark theme and less motion.
 */
export async function openTab(viewport, isDarkAndStill) {
  // Firefox takes the reader's preferences only as it starts.
  const atLaunch = engine === "firefox" && isDarkAndStill;
  const browser = browsers.get(atLaunch) ?? launch(atLaunch);
  browsers.set(atLaunch, browser);
  const page = await (await browser).newPage();
  await page.setViewport(viewport);
  if (engine !== "firefox") {
    await page.emulateMediaFeatures([
      { name: "prefers-color-scheme", value: isDarkAndStill ? "dark" : "light" },
      { name: "prefers-reduced-motion", value: isDarkAndStill ? "reduce" : "no-preference" },
    ]);
  }
  return page;
}
