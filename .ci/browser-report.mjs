// @ts-check
// The page that `bench` writes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { countShown, text, texts, visit } from "./browser-support.mjs";

const SWEEP = ["bench", "tiles", "--size", "3x3", "--count", "2", "--repeat", "1", "--heuristic", "manhattan"];
const LINES = 'polyline[stroke-width="2"]';

export function testReport() {
  test("the report has three charts, and its legend hides a strategy", () =>
    visit(["bench", "pancake", "--examples", "-s", "bfs,idastar", "--html"], async (page) => {
      const lines = () => countShown(page, `figure ${LINES}`);
      assert.deepEqual([await countShown(page, "[role=img][aria-label*=against]"), await lines()], [3, 4]);
      await page.click('xpath///label[contains(., "bfs")]');
      assert.equal(await lines(), 2);
    }));

  test("the totals say which limit a cell hit, and its instance is marked unopened", () => {
    const boards = "1 2 3 4 5 6 7 0 8\n8 6 7 2 5 4 3 0 1";
    return visit(["bench", "tiles", boards, "-s", "bfs,idastar", "--node-limit", "50000", "--html"], async (page) => {
      assert.match(await text(page, "tbody tr"), /^bfs.*1\/2 \(1 stopped: nodes\)/);
      assert.deepEqual(await texts(page, "details:not([open]) summary mark"), ["1 stopped: nodes"]);
      assert.deepEqual(await texts(page, "details[open] mark"), []);
    });
  });

  test("no figure of a report is clipped at 1280 px", () => {
    const contenders = ["-s", "iddfs,bidirectional,beam", "--width", "1000000", "--threads", "1,2"];
    return visit([...SWEEP, ...contenders, "--node-limit", "100000", "--html"], async (page) => {
      await page.$$eval("details", (all) => all.forEach((it) => it.setAttribute("open", "")));
      const hidden = await page.$$eval(".scroll", (all) => all.map((it) => it.scrollWidth - it.clientWidth));
      assert.deepEqual(hidden, [0, 0, 0, 0]);
    });
  });

  test("more than twelve lines differ in their dashes, where they are alike in colour", () => {
    const weights = Array.from({ length: 26 }, (_, at) => 2 + at).join(",");
    return visit([...SWEEP, "-s", "astar", "--weight", weights, "--html"], async (page) => {
      const lines = await page.$$eval(`figure:first-child ${LINES}`, (all) =>
        all.map((line) => getComputedStyle(line)).map(({ stroke, strokeDasharray }) => ({
          colour: (stroke.match(/\d+/g) ?? []).map(Number),
          dashes: strokeDasharray,
        })));
      assert.equal(lines.length, 26);
      lines.forEach((line, at) => lines.slice(0, at).forEach((other) => {
        const distance = Math.hypot(...line.colour.map((part, channel) => part - other.colour[channel]));
        assert.ok(distance > (line.dashes === other.dashes ? 30 : 0), `line ${at}`);
      }));
      const keys = await page.$$eval(".legend path", (all) => all.map((it) => getComputedStyle(it).strokeDasharray));
      assert.deepEqual(keys, lines.map((line) => line.dashes));
    });
  });
}
