// @ts-check
// What the player and the SVG show, on a desk and on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE, TILES, box, drag, isInside, labels, press, save, seek, shows, text, texts, tremaux, type, value, visit,
} from "./browser-support.mjs";

const MARKUP = `</title></script><img src=x onerror="alert(1)"> & 'co' <!--`;
const TOUR = ["solve", "checkers", tremaux("generate", "checkers", "--size", "60")];
const SIZES = tremaux("generate", "pancake", "--size", "40", "--seed", "1");
const PANCAKES = ["solve", "pancake", SIZES, "-s", "astar", "--weight", "2"];
const MAZE = tremaux("generate", "grid", "--size", "512", "--seed", "1");
const MAP = ["solve", "grid", "-f", save("maze.txt", MAZE)];
const BOTH_ENDS = "#marks use, #origins use";

/** @type {(rows: number, columns: number) => string} A corridor that winds from the top to the bottom. */
function corridor(rows, columns) {
  const wall = "#".repeat(columns - 1);
  const floor = ".".repeat(columns);
  const lines = Array.from({ length: rows }, (_, row) => [floor, `${wall}.`, floor, `.${wall}`][row % 4]);
  return `S${lines.join("\n").slice(1, -1)}G`;
}

export function testBoards() {
  test("captured pieces leave, and come back", () => {
    const board = "8 -+-+-+-+ +-+-+-+- -+-K-+-+ +-+-+-+- -o-o-+-+ +-K-+-+- -o-+-+-+ +-K-+-K-";
    return visit(["solve", "checkers", board, "--html"], async (page) => {
      const start = await labels(page);
      await type(page, "End");
      await shows(page, "Move 3 of 3: 4,3>6,5 · Solved", "KKKK");
      await type(page, "Home");
      assert.deepEqual([start, await labels(page)], ["KooKoKK", "KooKoKK"]);
    });
  });

  for (const command of [TOUR, ["solve", "queens", "100"], PANCAKES, ["solve", "matchsticks", "98"], MAP]) {
    test(`a phone shows all of a large board of ${command[1]}, or zooms in on both ends of each move`, () =>
      visit([...command, "--html"], async (page) => {
        await type(page, "End");
        assert.ok(await isInside(page, `#pieces, ${BOTH_ENDS}`, ".stage"));
        const moves = Number(await value(page, "#slider"));
        const scale = () => page.$eval("svg#picture", (picture) => picture.getScreenCTM()?.a ?? 0);
        const whole = await scale();
        await press(page, "Zoom");
        let magnified = 0;
        for (let move = 1; move <= moves; move += Math.ceil(moves / 12)) {
          await seek(page, move);
          assert.ok(await isInside(page, BOTH_ENDS, "#picture"), `move ${move}`);
          if ((await scale()) > 1.2 * whole) magnified += 1;
        }
        assert.ok(magnified > 0);
      }, PHONE));
  }

  test("zoom shows both ends of a move from one line of a folded row to the next", () =>
    visit(["solve", "matchsticks", "98", "--html"], async (page) => {
      /** @type {string[]} */
      const moves = JSON.parse(tremaux("solve", "matchsticks", "98", "--json")).moves;
      await press(page, "Zoom");
      await seek(page, moves.findIndex((name) => /^3[23]To3[45]$/.test(name)) + 1);
      assert.ok((await box(page, "#origins use")).y < (await box(page, "#marks use")).y);
      assert.ok(await isInside(page, BOTH_ENDS, "#picture"));
    }, PHONE));

  test("zoom starts on the piece, and a finger drags the view until the next move", () =>
    visit([...MAP, "--html"], async (page) => {
      await press(page, "Zoom");
      const start = await box(page, "#pieces use");
      assert.ok(start.width > 16 && (await isInside(page, "#pieces use", "#picture")));
      const { width } = await box(page, "#picture");
      await drag(page, "#picture", 0.9, 0.1);
      const dragged = start.x - (await box(page, "#pieces use")).x;
      assert.ok(Math.abs(dragged - 0.8 * width) < 3, `${dragged} of ${width} pixels`);
      await type(page, "ArrowRight");
      assert.ok(await isInside(page, BOTH_ENDS, "#picture"));
    }, PHONE));

  test("a map's image has each wall in its place, under a bold route", async () => {
    for (const option of ["--html", "--svg"]) {
      await visit([...MAP, option], async (page) => {
        const walls = await page.$eval("image", async (element) => {
          const image = /** @type {HTMLImageElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "img"));
          image.src = element.href.baseVal;
          await image.decode();
          const { naturalWidth: width, naturalHeight: height } = image;
          const canvas = new OffscreenCanvas(width, height).getContext("2d");
          canvas?.drawImage(image, 0, 0);
          const channels = canvas?.getImageData(0, 0, width, height).data ?? [];
          return Array.from({ length: width * height }, (_, at) => (channels[4 * at + 3] ? "#" : ".")).join("");
        });
        assert.ok(walls === MAZE.replace(/[SG]/g, ".").replace(/\s/g, ""), option);
        const pixels = await page.$eval("polyline.route", (line) =>
          parseFloat(getComputedStyle(line).strokeWidth) * (line.getScreenCTM()?.a ?? 0));
        assert.ok(pixels > 3, `${option}: ${pixels} pixels`);
      });
    }
  });

  test("a route of tens of thousands of moves is played, with its trail", () =>
    visit(["solve", "grid", "-f", save("corridor.txt", corridor(201, 200)), "--html"], async (page) => {
      const cellsPassed = () => page.$eval("polyline#trail", (line) => Math.round(line.getTotalLength() / 40));
      await type(page, "End");
      assert.deepEqual([await text(page, "#status"), await cellsPassed()], ["Move 20299 of 20299: E · Solved", 20299]);
      await seek(page, 3744);
      assert.equal(await cellsPassed(), 3744);
      assert.ok(await isInside(page, BOTH_ENDS, "#ring"));
    }));

  test("the piece that moved is marked, the goal and notation are stated, and the end is solved", () =>
    visit([...TOUR, "--html"], async (page) => {
      assert.match(await text(page, "header"), /Goal: Capture every.*Notation: A move such as/s);
      assert.deepEqual(await texts(page, "#marks use"), []);
      await seek(page, 5);
      const status = await text(page, "#status");
      const [row, column] = status.split(">")[1].split(",").map((it) => (Number(it) - 1) * 40);
      assert.equal(await page.$eval("#marks use", (it) => it.getAttribute("transform")), `translate(${column} ${row})`);
      assert.ok(await isInside(page, "#marks use", "#ring"));
      await type(page, "End");
      assert.match(await text(page, "#status"), /Solved$/);
    }, PHONE));

  test("a state's text marks what the last move changed, whichever way it is reached", () =>
    visit(["solve", "twisty", "--rules", "pyraminx", "-s", "bfs", "R U", "--html"], async (page) => {
      const marked = () =>
        page.$$eval("#pieces use", (lines) =>
          lines.filter((line) => line.style.opacity === "1")
            .flatMap((line) => [...document.querySelectorAll(`${line.href.baseVal} .changed`)])
            .map((part) => part.textContent)
            .sort());
      assert.deepEqual(await marked(), []);
      await type(page, "ArrowRight");
      const forward = await marked();
      await type(page, "End", "ArrowLeft");
      assert.ok(forward.length >= 4);
      assert.deepEqual(await marked(), forward);
    }));

  test("a picture of one move has a board before and after it, under the whole title", async () => {
    for (const title of ["WOMEN'S WORLD CHAMPIONSHIP", "MAMMOTH WORKLOAD ".repeat(9), "W".repeat(90)]) {
      await visit(["solve", "tiles", "1 2 3 / 4 5 6 / 7 0 8", "--title", title, "--svg"], async (page) => {
        assert.equal(await text(page, "text.title"), title);
        assert.ok(await isInside(page, "text.words:not(:empty)", ".card"), title);
        assert.deepEqual([(await texts(page, 'use[href="#b0"]')).length, await texts(page, ".stop")], [2, []]);
      });
    }
  });

  test("a title full of markup stays text", async () => {
    await visit([...TILES, "--title", MARKUP, "--html"], async (page) => {
      assert.deepEqual([await page.title(), await text(page, "h1")], [MARKUP, MARKUP]);
      await type(page, "End");
      await shows(page, "Move 6 of 6: 8 · Solved", "12345678");
    });
    await visit([...TILES, "--title", MARKUP, "--svg"], async (page) => {
      assert.equal(await text(page, "text.title"), MARKUP);
    });
  });

  test("no page is wider than its window", async () => {
    for (const command of [TILES, MAP, ["bench", "pancake", "3 1 2"]]) {
      await visit([...command, "--html"], async (page) => {
        for (const width of [320, 720, 900]) {
          await page.setViewport({ width, height: 640 });
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, command[1]);
        }
      });
    }
  });
}
