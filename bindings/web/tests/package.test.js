import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { run, PACKAGE, temporaryFolder } from "./support.js";

test("the packed module installs elsewhere, has types, and runs a scene", (t) => {
  const folder = temporaryFolder(t);
  // A copy is packed, since `prepack` would rewrite what the other tests are reading.
  for (const name of ["dist", "README.md"])
    cpSync(path.join(PACKAGE, name), path.join(folder, "source", name), { recursive: true });
  cpSync(path.join(PACKAGE, "package.json"), path.join(folder, "source/package.json"));
  const archive = run("npm", ["pack", "./source", "--ignore-scripts", "--silent"], folder).trim();
  writeFileSync(path.join(folder, "package.json"), '{ "type": "module" }');
  run("npm", ["install", "--offline", "--no-audit", "--no-fund", `./${archive}`], folder);

  const program = `
    import { Scene, World } from "volery";
    const world = new World(Scene.load("classic"));
    world.set("species.boid.count", 40);
    world.step(3);
    const positions: Float32Array = world.positions();
    // @ts-expect-error: the types are real, and not "any"
    world.native;
    console.log(world.steps, positions.length);`;
  writeFileSync(path.join(folder, "use.ts"), program);
  const flags = [
    "--strict",
    "--module",
    "nodenext",
    "--lib",
    "es2022,dom",
    "--skipDefaultLibCheck",
  ];
  run(path.join(PACKAGE, "node_modules/.bin/tsc"), [...flags, "use.ts"], folder);
  assert.equal(run(process.execPath, ["use.js"], folder), "3 120\n");
});
