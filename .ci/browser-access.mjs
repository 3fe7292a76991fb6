// @ts-check
// Each kind of page, checked by axe-core at two sizes. Chromium's phone has the dark theme.

import assert from "node:assert/strict";
import { test } from "node:test";
import { canEmulatePreferences } from "./browser-launch.mjs";
import { PHONE, accessibilityFaults, save, tremaux, type, visit } from "./browser-support.mjs";

const BOARDS = "1 2 3 4 5 6 7 0 8\n8 6 7 2 5 4 3 0 1";
const REPORT = ["bench", "tiles", BOARDS, "-s", "bfs,astar", "--repeat", "1"];
const BASELINE = save("baseline.jsonl", "");
tremaux(...REPORT, "--node-limit", "2000", "--results", BASELINE);

const PAGES = {
  "a board that can be zoomed": ["solve", "grid", tremaux("generate", "grid", "--size", "40", "--seed", "1")],
  "a state's text": ["solve", "twisty", "--rules", "pyraminx", "-s", "bfs", "R U"],
  "a report with warnings": [...REPORT, "--node-limit", "1000", "--baseline", BASELINE],
};

export function testAccess() {
  for (const [name, command] of Object.entries(PAGES)) {
    for (const options of [{}, { ...PHONE, isDarkAndStill: canEmulatePreferences }]) {
      test(`${name} has no fault ${"viewport" in options ? "on a phone" : "on a desk"}`, () =>
        visit([...command, "--html"], async (page) => {
          await type(page, "End");
          assert.deepEqual(await accessibilityFaults(page), []);
        }, options));
    }
  }
}
