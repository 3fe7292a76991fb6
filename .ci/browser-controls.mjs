// @ts-check
// The player's buttons, keys, slider and list of moves.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { canEmulatePreferences } from "./browser-launch.mjs";
import {
  PHONE, TILES, drag, labels, press, seek, shows, stopClock, text, tremaux, type, value, visit,
} from "./browser-support.mjs";

export function testControls() {
  test("the buttons and the list of moves step through a solution", () =>
    visit([...TILES, "--html"], async (page) => {
      await shows(page, "Start", "41372658");
      await press(page, "Next move");
      await press(page, "Next move");
      await shows(page, "Move 2 of 6: 4", "13426758");
      await press(page, "Previous move");
      await shows(page, "Move 1 of 6: 7", "41326758");
      await press(page, "To the end");
      await shows(page, "Move 6 of 6: 8 · Solved", "12345678");
      await press(page, "2");
      await shows(page, "Move 4 of 6: 2", "12346758");
      await press(page, "To the start");
      await shows(page, "Start", "41372658");
    }));

  test("the keys and the slider do the same, one step to a key", () =>
    visit([...TILES, "--html"], async (page) => {
      await type(page, "ArrowLeft", "End", "ArrowRight", "ArrowLeft", "ArrowLeft");
      await shows(page, "Move 4 of 6: 2", "12346758");
      await seek(page, 1);
      await shows(page, "Move 1 of 6: 7", "41326758");
      await page.focus("#slider");
      await type(page, "ArrowRight");
      await shows(page, "Move 2 of 6: 4", "13426758");
      await type(page, "Home");
      await shows(page, "Start", "41372658");
    }));

  test("a finger drags the slider both ways", () =>
    visit([...TILES, "--html"], async (page) => {
      await drag(page, "#slider", 0.02, 0.66);
      await shows(page, "Move 4 of 6: 2", "12346758");
      await drag(page, "#slider", 0.66, 0.18);
      await shows(page, "Move 1 of 6: 7", "41326758");
    }, PHONE));

  test("play runs to the end, pauses, and starts again", () =>
    visit([...TILES, "--html"], async (page) => {
      const wait = await stopClock(page);
      await press(page, "Play");
      await wait(700);
      await type(page, " ");
      await wait(5000);
      await shows(page, "Move 2 of 6: 4", "13426758");
      await page.click("h1");
      await type(page, " ");
      await wait(5000);
      await shows(page, "Move 6 of 6: 8 · Solved", "12345678");
      await page.select("#speed", "1");
      await press(page, "Play");
      await wait(1500);
      await shows(page, "Move 1 of 6: 7", "41326758");
    }));

  test("the keys work after a click on any control, and Space presses one reached with Tab", () =>
    visit([...TILES, "--html"], async (page) => {
      const wait = await stopClock(page);
      await page.focus("#speed");
      await page.select("#speed", "10");
      await type(page, "ArrowRight");
      await shows(page, "Move 1 of 6: 7", "41326758");
      await type(page, " ");
      await wait(150);
      await shows(page, "Move 2 of 6: 4", "13426758");
      assert.equal(await value(page, "#speed"), "10");
      await press(page, "To the start");
      await type(page, " ");
      await wait(250);
      await type(page, "ArrowLeft");
      await shows(page, "Move 1 of 6: 7", "41326758");
      await type(page, "Tab", " ");
      await shows(page, "Start", "41372658");
    }));

  for (const isDarkAndStill of canEmulatePreferences ? [false, true] : [false]) {
    test(isDarkAndStill ? "no piece glides for a reader who prefers less motion" : "a piece glides", () =>
      visit([...TILES, "--html"], async (page) => {
        await labels(page);
        const gliding = await page.evaluate(() => {
          document.getElementById("next")?.click();
          return document.getAnimations().length;
        });
        assert.equal(gliding, isDarkAndStill ? 0 : 1);
      }, { isDarkAndStill }));
  }

  test("thousands of moves make a small page that seeks both ways", () =>
    visit(["solve", "matchsticks", "98", "--html"], async (page, path) => {
      assert.ok(statSync(path).size < 120_000);
      await type(page, "End");
      await shows(page, "Move 2499 of 2499: 50To51 · Solved", "←".repeat(49) + "→".repeat(49));
      await type(page, "Home");
      await shows(page, "Start", "→".repeat(49) + "←".repeat(49));
    }));

  test("a move is found by its number", () =>
    visit(["solve", "matchsticks", "98", "--html"], async (page) => {
      const name = JSON.parse(tremaux("solve", "matchsticks", "98", "--json")).moves[999];
      await page.click("#number");
      await type(page, "1", "0", "0", "0", "Enter");
      assert.equal(await text(page, "#status"), `Move 1000 of 2499: ${name}`);
      assert.equal(await text(page, "li:has([aria-current])"), `1000.${name}`);
      await type(page, "ArrowRight");
      assert.equal(await value(page, "#number"), "1001");
      await page.click("#number");
      await type(page, "9", "9", "9", "9", "9", "Enter");
      assert.equal(await value(page, "#number"), "2499");
    }));
}
