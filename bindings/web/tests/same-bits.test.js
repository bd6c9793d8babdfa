import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { World } from "../dist/volery.js";
import { BUILD, run, temporaryFolder } from "./support.js";

test("the golden hash of tests/engine/same_bits_test.cpp holds in WebAssembly", () => {
  const program = path.join(BUILD, "wasm/same_bits.js");
  const report = run(process.execPath, [program, "--gtest_filter=SameBits.*GoldenHash*"]);
  assert.match(report, /\[ {2}PASSED {2}\] [1-9]/);
});

const native = path.join(BUILD, "volery");
const skip = !existsSync(native) && "the native program isn't built";

test("a native checkpoint resumes in JavaScript to the native bits", { skip }, (t) => {
  const [early, late] = ["5", "25"].map((steps) => {
    const file = path.join(temporaryFolder(t), "world.volery");
    run(native, ["run", "classic", "--steps", steps, "--save", file]);
    return World.fromBytes(readFileSync(file));
  });
  assert.notDeepEqual(early.positions(), late.positions());
  early.step(20);
  assert.deepEqual(early.positions(), late.positions());
  assert.deepEqual(early.velocities(), late.velocities());
});
