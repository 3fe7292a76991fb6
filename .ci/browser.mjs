// @ts-check
// Drives the pages that tremaux writes, as a user would. Run it through `.ci/browser`.

import { describe } from "node:test";
import { testAccess } from "./browser-access.mjs";
import { testBoards } from "./browser-boards.mjs";
import { testControls } from "./browser-controls.mjs";
import { engine } from "./browser-launch.mjs";
import { testReport } from "./browser-report.mjs";

describe(`the player's controls, in ${engine}`, testControls);
describe(`boards and pictures, in ${engine}`, testBoards);
describe(`the benchmark report, in ${engine}`, testReport);
describe(`accessibility, in ${engine}`, testAccess);
