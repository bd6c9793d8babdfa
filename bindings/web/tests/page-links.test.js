import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene } from "../dist/volery.js";
import {
  addressMatches,
  button,
  chooseTool,
  copiedHash,
  download,
  follow,
  hashOf,
  inPicture,
  load,
  notices,
  numberIn,
  open,
  picture,
  reads,
  reload,
  sceneOf,
  SMALL,
  step,
} from "./page-support.js";

const WALL = 'world.size = [9, 9, 9]\nspecies.a.count = 3\nobstacles.wall.file = "in/wall.obj"';
const TRIANGLE = "v 0 0 0\nv 5 0 0\nv 0 5 0\nf 1 2 3";

test("a shared link replays the same flock, and another seed another", async (t) => {
  const sender = await open(t, SMALL);
  await sender.getByRole("slider", { name: "Cohesion" }).press("End");
  await chooseTool(sender, "Obstacle");
  await sender.mouse.click(...(await inPicture(sender, 0.6, 0.5)));
  await chooseTool(sender, "Select");
  await addressMatches(sender, /obstacles/);
  const hash = await copiedHash(sender);
  assert.equal(hash, await hashOf(sender));
  await button(sender, "Restart").click();
  await step(sender, 30);
  const sent = await picture(sender);

  const receiver = await open(t, hash);
  await step(receiver, 30);
  assert.ok((await picture(receiver)) === sent);
  await follow(receiver, hash.replace("seed=5", "seed=6"));
  await step(receiver, 30);
  assert.ok((await picture(receiver)) !== sent);
});

test("an earlier link's keys apply to the built-in scene as it was then", async (t) => {
  const page = await open(
    t,
    "v=2&scene=murmuration&count=50&seed=1&species.starling.speed.min=20&end",
  );
  const scene = await sceneOf(page);
  assert.deepEqual(
    ["speed.min", "speed.max", "count"].map((key) => scene.get(`species.starling.${key}`)),
    [20, 25, 50],
  );
});

test("a link that is cut off anywhere says so", async (t) => {
  const page = await open(t, `${SMALL}&species.boid.cohesion.weight=3.25`);
  const hash = await copiedHash(page);
  const refused = await page.evaluate(async (whole) => {
    const messages = [];
    for (let length = 1; length < whole.length; length++) {
      location.hash = whole.slice(0, length);
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      const notice = document.querySelector("#notice .error");
      messages.push(notice?.textContent.includes("its end is missing"));
      notice?.querySelector("button").click();
    }
    return messages;
  }, hash);
  assert.deepEqual(refused, Array(hash.length - 1).fill(true));
  await follow(page, `${hash}).`); // as at the end of a sentence
  assert.equal(await page.locator("#notice .error").count(), 0);
});

test("released links open whole, and say so where they look cut off", async (t) => {
  const page = await open(t, `${SMALL}&species.boid.cohesion.weight=3&world.size=%5B104%2C+60%5D`);
  const scene = Scene.fromText(await download(page));
  assert.deepEqual(scene.get("world.size"), [104, 60]);
  assert.equal(scene.get("species.boid.cohesion.weight"), 3);
  assert.deepEqual(await notices(page), []);
  await follow(page, "toml=species.a.count+%3D+7%0A&count=9&seed=0");
  assert.equal(await numberIn(page, "#count"), 9);
  assert.deepEqual(await notices(page), []);

  for (const [hash, complaint] of [
    ["scene=classic&count=5", /may have been cut off/],
    ["toml=species.a.count+%3D+7%0A", /may have been cut off/],
    [`${SMALL}&species.boid.cohesion.weight`, /its end is missing/],
    [`${SMALL}&species.boid.cohesion.weight=`, /may have been cut off/],
    [`${SMALL}&species.boid.mass=`, /mass has no value/],
    ["count=many", /count must be a whole number, not "many"/],
    ["scene=<b>clasic</b>", /link doesn't work: .*<b>clasic<\/b>/],
  ]) {
    await follow(page, hash);
    await reads(page, "#notice", complaint);
    await follow(page, SMALL);
    for (const close of await button(page, "Close").all()) await close.click();
  }
});

test("a link is followed though the page rewrites the address before it hears of it", async (t) => {
  const page = await open(t, SMALL);
  await page.evaluate(() => {
    const shown = location.hash;
    location.hash = "scene=classic&count=37&seed=0";
    history.replaceState(null, "", shown);
  });
  await reads(page, "#count", "37");
});

test("an error or a notice stays until it is untrue", async (t) => {
  const page = await open(t, "scene=classic&count=500&seed=0&world.size=%5B104%2");
  await reads(page, "#notice", /^This link doesn't work: its end is missing/);
  await follow(page, "scene=classic&count=900000000&seed=0");
  assert.match((await notices(page)).join("|"), /^Lowered from 900,000,000 boids to [^|]*$/);
  await load(page, "open.toml", 'species.a.look.shape = "bird\n');
  await reads(page, "#notice", /Nothing was loaded.*a quote isn't closed/);
  await load(page, "mine.toml", "species.a.count = 7");
  await reads(page, "#count", "7");
  assert.deepEqual(await notices(page), []);
  await reload(page);
  assert.equal(await page.getByLabel("Scene").inputValue(), "mine");
});

test("a file is found whatever its quotes and case, and outlasts failed loads", async (t) => {
  const page = await open(t, SMALL);
  const toml = `world.size = [9, 9, 9] # Anna's
    species.a.count = 3
    obstacles.a.file = "Anna's rock.obj"
    obstacles.b.file = 'rock.obj'`;
  await load(page, "rocks.toml", toml, ["Anna's rock.obj", TRIANGLE], ["Rock.OBJ", TRIANGLE]);
  await reads(page, "#count", "3");
  await addressMatches(page, /kept/);
  for (let i = 0; i < 9; i++) {
    await load(page, `bad${i}.toml`, WALL.replace("wall.obj", "wall.glb"), ["wall.glb", "glTF"]);
    await reads(page, "#notice", new RegExp(`bad${i}.toml.*wall.glb: it is cut short`));
  }
  await reload(page);
  await reads(page, "#count", "3");
});

test("a count that is lowered stays whole in the address, link and download", async (t) => {
  const page = await open(t, "scene=classic&count=400000&seed=1");
  assert.ok((await numberIn(page, "#count")) < 400_000);
  await page.getByRole("slider", { name: "Cohesion" }).press("End");
  await addressMatches(page, /^#v=3&scene=classic&count=400000&seed=1&species[^&]*&end$/);
  assert.equal(await copiedHash(page), await hashOf(page));
  const scene = Scene.fromText(await download(page));
  assert.equal(scene.get("species.boid.count"), 400_000);
  assert.deepEqual(scene.get("world.size"), Scene.load("classic").get("world.size"));
});

test("a scene with a mesh lasts a reload, and elsewhere asks for its files", async (t) => {
  const page = await open(t, SMALL);
  await load(page, "wall.toml", WALL, ["wall.obj", TRIANGLE]);
  await reads(page, "#count", "3");
  await button(page, "Copy link").click();
  await reads(page, "#notice", /can't hold files. Press Download, .* with in\/wall.obj/);
  await reload(page);
  await reads(page, "#count", "3");
  assert.match(await download(page), /"in\/wall\.obj"/);

  const elsewhere = await open(t, await hashOf(page));
  await reads(elsewhere, "#notice", /"wall" came from files .* Press Load/);
});

test("Back and Forward go through the scenes, with their edits", async (t) => {
  const page = await open(t, SMALL);
  await page.getByRole("slider", { name: "Cohesion" }).press("Home");
  await addressMatches(page, /cohesion/);
  await page.getByLabel("Scene").selectOption("mill");
  await reads(page, "#count", String(Scene.load("mill").get("species.fish.count")));
  await page.evaluate(() => history.back());
  await reads(page, "#count", "400");
  assert.equal(await page.getByRole("slider", { name: "Cohesion" }).inputValue(), "0");
  await page.evaluate(() => history.forward());
  await page.waitForFunction(() => document.querySelector("#scene").value === "mill");
});
