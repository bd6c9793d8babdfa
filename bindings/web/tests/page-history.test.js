// Undo, redo and links, on flocks that the page has lowered.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene } from "../dist/volery.js";
import {
  addressMatches,
  button,
  chooseTool,
  copiedHash,
  download,
  drag,
  inPicture,
  numberIn,
  open,
  reads,
  reload,
  sceneOf,
  settled,
  SMALL,
  type,
} from "./page-support.js";

/** No device runs this many. */
const LOWERED = "scene=classic&count=900000&seed=1";

const COHESION = "species.boid.cohesion.weight";

test("undoing an Add on a lowered flock takes away those boids, and no others come", async (t) => {
  const page = await open(t, LOWERED);
  const count = await numberIn(page, "#count");
  await chooseTool(page, "Add");
  await page.locator("canvas").press("Enter");
  assert.equal(await numberIn(page, "#count"), count + 12);
  await button(page, "Undo").click();
  assert.equal(await numberIn(page, "#count"), count);
  await page.keyboard.press("Control+Shift+z");
  assert.equal(await numberIn(page, "#count"), count + 12);
  assert.equal((await sceneOf(page)).get("species.boid.count"), 900_012);
});

test("an obstacle on a lowered flock stays put, after an undo and in the link", async (t) => {
  const page = await open(t, "scene=crowd&count=900000&seed=1");
  const count = await numberIn(page, "#count");
  await chooseTool(page, "Obstacle");
  await page.locator("canvas").press("Enter");
  const placed = await download(page);
  await page.getByRole("slider", { name: "Cohesion" }).press("End");
  await button(page, "Undo").click();
  assert.equal(await download(page), placed);
  assert.equal(await numberIn(page, "#count"), count);

  const hash = await copiedHash(page);
  const middle = Scene.load("crowd")
    .get("world.size")
    .map((side) => side / 2);
  assert.deepEqual(JSON.parse(new URLSearchParams(hash).get("obstacles.ball1.at")), middle);
  assert.doesNotMatch(hash, /world\.(size|dt)/);
});

test("a number typed without Enter is an edit of its own, and is in the link", async (t) => {
  const page = await open(t, SMALL);
  const field = page.getByLabel("Cohesion, as a number");
  const original = await field.inputValue();
  await field.fill("3.5");
  await page.getByRole("slider", { name: "Alignment" }).click();
  await button(page, "Undo").click();
  assert.match(await copiedHash(page), /seed=5&species.boid.cohesion.weight=3.5&end$/);

  await field.fill("7");
  await field.press("Control+z");
  assert.equal(await field.inputValue(), "3.5");
  await field.press("Control+z");
  await settled(page);
  assert.equal(await field.inputValue(), original);

  await field.fill("2.25");
  assert.match(await copiedHash(page), /cohesion.weight=2.25/);
});

test("a download and the history outlast a worker that is too busy", async (t) => {
  const page = await open(t, "scene=classic&count=500000&seed=1");
  await type(page, "Cohesion", "3");
  await button(page, "Run all").click();
  await button(page, "Play").click();
  await button(page, "Run fewer").waitFor({ state: "attached" });
  // A real click would wait for frames, which a software renderer is now slow to show.
  const pressAll = () => {
    for (const id of ["step", "download"]) document.getElementById(id).click();
    [...document.querySelectorAll(".offer")].find((it) => it.textContent === "Run fewer")?.click();
  };
  const saved = await download(page, () => page.evaluate(pressAll));
  assert.equal(Scene.fromText(saved).get(COHESION), 3);
  assert.equal((await sceneOf(page)).get(COHESION), 3);
  await button(page, "Undo").click();
  assert.equal((await sceneOf(page)).get(COHESION), Scene.load("classic").get(COHESION));
});

/** Whole numbers below a limit, from a linear congruential generator. */
function seeded(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}

/** What a link says, by the module alone. */
function documentOf(hash) {
  const scene = Scene.load("classic");
  const paths = { count: "species.boid.count", seed: "world.seed" };
  for (const [name, text] of [...new URLSearchParams(hash)].slice(2, -1)) {
    if (text === "") scene.erase(name);
    else scene.set(paths[name] ?? name, JSON.parse(text));
  }
  return scene.toToml();
}

test("after any gestures, undo, lowering and reload, the link is the document", async (t) => {
  const below = seeded(Number(process.env.VOLERY_SEED ?? 1));
  const page = await open(t, SMALL);
  const place = () => inPicture(page, 0.2 + below(60) / 100, 0.4 + below(25) / 100);
  const use = async (tool) => {
    await chooseTool(page, tool);
    await drag(page, await place(), await place());
  };
  const edits = [
    () => use("Add"),
    () => use("Obstacle"),
    () => use("Goal"),
    () => use("Delete"),
    () => page.getByRole("slider", { name: "Alignment" }).press("PageUp"),
    () => type(page, "Cohesion", String(below(50) / 10)),
    () => type(page, "Count", ["300", "2000", "200000"][below(3)]),
  ];
  let documents = [await download(page)];
  let now = 0;
  for (let i = 0; i < 30; i++) {
    const choice = below(edits.length + 5) - edits.length;
    if (choice < 0) {
      await edits.at(choice)();
      await settled(page);
      const edited = await download(page);
      if (edited !== documents[now]) documents = [...documents.slice(0, ++now), edited];
    } else if (choice < 4) {
      const way = choice < 3 ? -1 : 1;
      await button(page, way < 0 ? "Undo" : "Redo").dispatchEvent("click");
      now = Math.min(Math.max(now + way, 0), documents.length - 1);
    } else {
      const hash = await copiedHash(page);
      await addressMatches(page, new RegExp(`^#${hash.replace(/\W/g, "\\$&")}$`));
      await reload(page);
      await reads(page, "#count", /\d/);
      [documents, now] = [[documents[now]], 0];
    }
    assert.equal(await download(page), documents[now], `move ${i}`);
    assert.equal(documentOf(await copiedHash(page)), documents[now], `move ${i}`);
  }
});
