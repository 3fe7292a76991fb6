// @ts-check
// Drives the pages that tremaux writes, as a user would. Run it through `.ci/browser`.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { isInside, labels, press, shows, tremaux, visit } from "./browser-support.mjs";

const TILES = ["solve", "tiles", "4 1 3 / 7 2 6 / 0 5 8"];
const PHONE = { viewport: { width: 390, height: 844 } };
const MARKUP = `</title></script><img src=x onerror="alert(1)"> & 'co' <!--`;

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
    for (const key of ["ArrowLeft", "End", "ArrowRight", "ArrowLeft", "ArrowLeft"]) {
      await page.keyboard.press(key);
    }
    await shows(page, "Move 4 of 6: 2", "12346758");
    await page.getByRole("slider", { name: "Move" }).fill("1");
    await shows(page, "Move 1 of 6: 7", "41326758");
    await page.getByRole("slider").press("ArrowRight");
    await shows(page, "Move 2 of 6: 4", "13426758");
    await page.keyboard.press("Home");
    await shows(page, "Start", "41372658");
  }));

test("play runs to the end, pauses, and starts again", () =>
  visit([...TILES, "--html"], async (page) => {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await press(page, "Play");
    await page.clock.runFor(700);
    await page.keyboard.press("Space");
    await page.clock.runFor(5000);
    await shows(page, "Move 2 of 6: 4", "13426758");
    await page.getByRole("heading").click();
    await page.keyboard.press("Space");
    await page.clock.runFor(5000);
    await shows(page, "Move 6 of 6: 8 · Solved", "12345678");
    await page.getByRole("combobox", { name: "Speed" }).selectOption("1");
    await press(page, "Play");
    await page.clock.runFor(1500);
    await shows(page, "Move 1 of 6: 7", "41326758");
  }));

for (const [reducedMotion, expected] of /** @type {const} */ ([["no-preference", 1], ["reduce", 0]])) {
  test(`a piece ${expected ? "glides" : "does not glide"} with reduced motion set to ${reducedMotion}`, () =>
    visit([...TILES, "--html"], async (page) => {
      await labels(page);
      const gliding = await page.evaluate(() => {
        document.getElementById("next")?.click();
        return document.getAnimations().length;
      });
      assert.equal(gliding, expected);
    }, { reducedMotion }));
}

test("thousands of moves make a small page that seeks both ways", () =>
  visit(["solve", "matchsticks", "98", "--html"], async (page, path) => {
    assert.ok(statSync(path).size < 100_000);
    await page.keyboard.press("End");
    await shows(page, "Move 2499 of 2499: 50To51 · Solved", "←".repeat(49) + "→".repeat(49));
    await page.keyboard.press("Home");
    await shows(page, "Start", "→".repeat(49) + "←".repeat(49));
  }));

test("captured pieces leave, and come back", () => {
  const board = "8 -+-+-+-+ +-+-+-+- -+-K-+-+ +-+-+-+- -o-o-+-+ +-K-+-+- -o-+-+-+ +-K-+-K-";
  return visit(["solve", "checkers", board, "--html"], async (page) => {
    const start = await labels(page);
    await page.keyboard.press("End");
    await shows(page, "Move 3 of 3: 4,3>6,5 · Solved", "KKKK");
    await page.keyboard.press("Home");
    assert.deepEqual([start, await labels(page)], ["KooKoKK", "KooKoKK"]);
  });
});

const TOUR = ["solve", "checkers", tremaux("generate", "checkers", "--size", "60")];
const PANCAKES = Array.from({ length: 30 }, (_, at) => String(((at * 7) % 30) + 1));

test("a phone shows the whole of a large board, or zooms in and follows the move", async () => {
  for (const command of [TOUR, ["solve", "queens", "100"], ["solve", "pancake", ...PANCAKES]]) {
    await visit([...command, "--html"], async (page) => {
      await page.keyboard.press("End");
      await labels(page);
      assert.ok(await isInside(page, "#board, #marks use", ".stage"), command[1]);
      if (command[1] === "pancake") return;
      await press(page, "Zoom");
      assert.ok(!(await isInside(page, "#board", ".stage")));
      const moves = Number(await page.getByRole("slider").inputValue());
      for (let move = 1; move <= moves; move += Math.ceil(moves / 12)) {
        await page.getByRole("slider").fill(String(move));
        assert.ok(await isInside(page, "#marks use", "#picture"), `${command[1]}, move ${move}`);
      }
    }, PHONE);
  }
});

test("the keys work after a click on any control, and Space presses one reached with Tab", () =>
  visit([...TILES, "--html"], async (page) => {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    const speed = page.getByRole("combobox", { name: "Speed" });
    await speed.focus();
    await speed.selectOption("10");
    await page.keyboard.press("ArrowRight");
    await shows(page, "Move 1 of 6: 7", "41326758");
    await page.keyboard.press("Space");
    await page.clock.runFor(150);
    await shows(page, "Move 2 of 6: 4", "13426758");
    assert.equal(await speed.inputValue(), "10");
    await press(page, "To the start");
    await page.keyboard.press("Space");
    await page.clock.runFor(250);
    await page.keyboard.press("ArrowLeft");
    await shows(page, "Move 1 of 6: 7", "41326758");
    for (const key of ["Tab", "Space"]) await page.keyboard.press(key);
    await shows(page, "Start", "41372658");
  }));

test("the piece that moved is marked, the goal and notation are stated, and the end is solved", () =>
  visit([...TOUR, "--html"], async (page) => {
    assert.match(await page.locator("header").innerText(), /Goal: Capture every.*Notation: A move such as/s);
    assert.equal(await page.locator("#marks use").count(), 0);
    await page.getByRole("slider").fill("5");
    const status = (await page.getByRole("status").textContent()) ?? "";
    const [row, column] = status.split(">")[1].split(",").map((it) => (Number(it) - 1) * 40);
    assert.equal(await page.locator("#marks use").getAttribute("transform"), `translate(${column} ${row})`);
    assert.ok(await isInside(page, "#marks use", "#ring"));
    await page.keyboard.press("End");
    assert.match((await page.getByRole("status").textContent()) ?? "", /Solved$/);
  }, PHONE));

test("a move is found by its number", () =>
  visit(["solve", "matchsticks", "98", "--html"], async (page) => {
    const name = JSON.parse(tremaux("solve", "matchsticks", "98", "--json")).moves[999];
    const box = page.getByRole("spinbutton", { name: "Go to move" });
    await box.click();
    await page.keyboard.type("1000");
    await page.keyboard.press("Enter");
    assert.equal(await page.getByRole("status").textContent(), `Move 1000 of 2499: ${name}`);
    assert.equal(await page.locator("li:has([aria-current])").innerText(), `1000.${name}`);
    await page.keyboard.press("ArrowRight");
    assert.equal(await box.inputValue(), "1001");
    await box.fill("99999");
    await box.press("Enter");
    assert.equal(await box.inputValue(), "2499");
  }));

test("a picture of one move has a board before and after it, under the whole title", async () => {
  for (const title of ["WOMEN'S WORLD CHAMPIONSHIP", "MAMMOTH WORKLOAD ".repeat(9), "W".repeat(90)]) {
    await visit(["solve", "tiles", "1 2 3 / 4 5 6 / 7 0 8", "--title", title, "--svg"], async (page) => {
      assert.equal(await page.locator("text.title").textContent(), title);
      assert.ok(await isInside(page, "text.words:not(:empty)", ".card"), title);
      assert.deepEqual([await page.locator('use[href="#b0"]').count(), await page.locator(".stop").count()], [2, 0]);
    });
  }
});

test("a title full of markup stays text", async () => {
  await visit([...TILES, "--title", MARKUP, "--html"], async (page) => {
    assert.deepEqual([await page.title(), await page.locator("h1").textContent()], [MARKUP, MARKUP]);
    await page.keyboard.press("End");
    await shows(page, "Move 6 of 6: 8 · Solved", "12345678");
  });
  await visit([...TILES, "--title", MARKUP, "--svg"], async (page) => {
    assert.equal(await page.locator("text.title").textContent(), MARKUP);
  });
});

test("the report has three charts, and its legend hides a strategy", () =>
  visit(["bench", "pancake", "--examples", "-s", "bfs,idastar", "--html"], async (page) => {
    const lines = () => page.locator('figure polyline[stroke-width="2"]:visible').count();
    assert.deepEqual([await page.getByRole("img", { name: "against" }).count(), await lines()], [3, 4]);
    await page.getByRole("checkbox", { name: "bfs" }).uncheck();
    assert.equal(await lines(), 2);
  }));

const SWEEP = ["bench", "tiles", "--size", "3x3", "--count", "2", "--repeat", "1", "--heuristic", "manhattan"];

test("the totals say which limit a cell hit, and its instance is marked unopened", () => {
  const boards = "1 2 3 4 5 6 7 0 8\n8 6 7 2 5 4 3 0 1";
  return visit(["bench", "tiles", boards, "-s", "bfs,idastar", "--node-limit", "50000", "--html"], async (page) => {
    assert.match(await page.getByRole("row", { name: "bfs" }).first().innerText(), /1\/2 \(1 stopped: nodes\)/);
    assert.deepEqual(await page.locator("details:not([open]) mark:visible").allInnerTexts(), ["1 stopped: nodes"]);
    assert.equal(await page.locator("details[open] mark").count(), 0);
  });
});

test("no figure of a report is clipped at 1280 px", () => {
  const contenders = ["-s", "iddfs,bidirectional,beam", "--width", "1000000", "--threads", "1,2"];
  return visit([...SWEEP, ...contenders, "--node-limit", "100000", "--html"], async (page) => {
    await page.locator("details").evaluateAll((all) => all.forEach((it) => it.setAttribute("open", "")));
    const hidden = await page.locator(".scroll").evaluateAll((all) => all.map((it) => it.scrollWidth - it.clientWidth));
    assert.deepEqual(hidden, [0, 0, 0, 0]);
  }, { viewport: { width: 1280, height: 800 } });
});

test("more than twelve lines differ in their dashes, where they are alike in colour", () => {
  const weights = Array.from({ length: 26 }, (_, at) => 2 + at).join(",");
  return visit([...SWEEP, "-s", "astar", "--weight", weights, "--html"], async (page) => {
    const lines = await page.locator('figure:first-child polyline[stroke-width="2"]').evaluateAll((all) =>
      all.map((line) => getComputedStyle(line)).map(({ stroke, strokeDasharray }) => ({
        colour: (stroke.match(/\d+/g) ?? []).map(Number),
        dashes: strokeDasharray,
      })));
    assert.equal(lines.length, 26);
    lines.forEach((line, at) => lines.slice(0, at).forEach((other) => {
      const distance = Math.hypot(...line.colour.map((part, channel) => part - other.colour[channel]));
      assert.ok(distance > (line.dashes === other.dashes ? 30 : 0), `line ${at}`);
    }));
    const keys = await page.locator(".legend path").evaluateAll((all) => all.map((it) => getComputedStyle(it).strokeDasharray));
    assert.deepEqual(keys, lines.map((line) => line.dashes));
  });
});

test("no page is wider than a phone", async () => {
  const commands = [TILES, ["solve", "matchsticks", "98"], ["bench", "pancake", "3 1 2"]];
  for (const command of commands) {
    await visit([...command, "--html"], async (page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    }, { viewport: { width: 320, height: 640 }, colorScheme: "dark" });
  }
});
