import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene } from "../dist/volery.js";
import {
  button,
  chooseTool,
  CHROMIUM_ONLY,
  download,
  follow,
  inPicture,
  load,
  notices,
  numberIn,
  open,
  PHONE,
  picture,
  reads,
  settled,
  SMALL,
  step,
  type,
} from "./page-support.js";

const ALONE = "world.size = [40, 40]\nspecies.a.count = 1";

async function sceneOf(page) {
  await settled(page);
  return Scene.fromText(await download(page));
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

async function openOwn(test, toml, count) {
  const page = await open(test, SMALL);
  await load(page, "own.toml", toml);
  await reads(page, "#count", String(count));
  return page;
}

test("a typed number means what it says, or is refused and put back", async (t) => {
  const page = await open(t, SMALL);
  for (const [typed, count] of [
    ["2,000", 2000],
    ["1.200", 1200],
    ["1 100", 1100],
  ]) {
    await type(page, "Count", typed);
    assert.equal(await numberIn(page, "#count"), count);
  }
  for (const [typed, complaint] of [
    ["-1", /^Vision radius must be/],
    ["far", /^Vision radius must be/],
    ["2,000", /could mean 2000 or 2/],
  ]) {
    const field = await type(page, "Vision radius", typed);
    assert.match((await notices(page)).join(), complaint);
    assert.equal(await field.inputValue(), "5");
  }
  const slider = page.getByRole("slider", { name: "Cohesion" });
  const top = await slider.getAttribute("max");
  await type(page, "Cohesion", "100000");
  assert.equal((await sceneOf(page)).get("species.boid.cohesion.weight"), 100_000);
  assert.equal(await slider.getAttribute("max"), top);
});

test("a camera that follows the flock can be panned, and stays so", async (t) => {
  const page = await open(t, "scene=mill");
  const before = await picture(page);
  await page.locator("canvas").press("Shift+ArrowLeft");
  assert.ok((await picture(page)) !== before);
  await page.locator("canvas").press("Shift+ArrowRight");
  await page.getByText("Camera and overlays").click();
  await button(page, "Reset the camera").click();
  assert.ok((await picture(page)) === before);
});

test("idle rules have labels, which go when the boid leaves the picture", async (t) => {
  const page = await openOwn(t, ALONE, 1);
  await page.getByLabel("Why it turns").check();
  await step(page, 1);
  await reads(page, "#labels span", "cohesion: 0");
  for (let i = 0; i < 12; i++) await page.locator("canvas").press("+");
  await reads(page, "#notice", /has left the picture/);
  assert.equal(await page.locator("#labels span").count(), 0);
  await button(page, "Follow it").click();
  await button(page, "Play").click();
  await reads(page, "#labels span", "cohesion: 0");
});

test("a pinch zooms and uses no tool", CHROMIUM_ONLY, async (t) => {
  const page = await open(t, SMALL, PHONE);
  await chooseTool(page, "Obstacle");
  const before = await picture(page);
  const session = await page.context().newCDPSession(page);
  const touch = (kind, ...xs) =>
    session.send("Input.dispatchTouchEvent", {
      type: `touch${kind}`,
      touchPoints: xs.map((x, id) => ({ x, y: 200, id })),
    });
  await touch("Start", 160);
  await page.getByText("Obstacle ball1").waitFor(); // so late that the tool has been used
  await touch("Start", 160, 200);
  await touch("Move", 100, 260);
  await touch("End");
  assert.deepEqual((await sceneOf(page)).names("obstacles"), []);
  assert.ok((await picture(page)) !== before);
});

test("each gesture can be undone", async (t) => {
  const page = await open(t, SMALL);
  const scenes = [await download(page)];
  await page.getByRole("slider", { name: "Cohesion" }).press("End");
  await settled(page);
  scenes.push(await download(page));
  await chooseTool(page, "Add");
  await page.locator("canvas").press("Enter");
  await reads(page, "#count", "412");
  await button(page, "Undo").evaluate((undo) => {
    undo.click();
    dispatchEvent(new KeyboardEvent("keydown", { key: "Shift" })); // before the worker answers
  });
  assert.equal(await download(page), scenes.pop());
  await page.keyboard.press("Control+z");
  assert.equal(await download(page), scenes.pop());
  assert.equal(await numberIn(page, "#count"), 400);
});

test("Enter scatters the boids in the middle", async (t) => {
  const pictures = [];
  for (const tool of ["Select", "Scatter"]) {
    const page = await open(t, SMALL);
    await chooseTool(page, tool);
    // In one go, so that the steps come while the push lasts.
    await page.evaluate((pushes) => {
      const enter = new KeyboardEvent("keydown", { key: "Enter" });
      if (pushes) document.querySelector("canvas").dispatchEvent(enter);
      for (let i = 0; i < 20; i++) document.querySelector("#step").click();
    }, tool === "Scatter");
    await page.waitForTimeout(600);
    await chooseTool(page, "Select");
    pictures.push(await picture(page));
  }
  assert.ok(pictures[0] !== pictures[1]);
});

test("a new goal shows, an obstacle stays in the world, and Remove keeps the focus", async (t) => {
  const page = await openOwn(t, `${ALONE}\nworld.look.guides = false`, 1);
  await chooseTool(page, "Goal");
  await page.mouse.click(...(await inPicture(page, 0.4, 0.4)));
  assert.equal((await sceneOf(page)).get("world.look.guides"), true);

  const middle = await inPicture(page, 0.6, 0.6);
  await chooseTool(page, "Obstacle");
  await page.mouse.click(...middle);
  await drag(page, middle, await inPicture(page, 0.999, 0.6));
  const scene = await sceneOf(page);
  const [name] = scene.names("obstacles");
  const [x] = scene.get(`obstacles.${name}.at`);
  assert.ok(x > 35 && x <= 40, `${x}`);

  await page.getByText(`Obstacle ${name}`).click();
  await button(page, "Remove").press("Enter");
  await page.getByText(`Obstacle ${name}`).waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "SUMMARY");
});

test("on a phone, upright or not, all that can be pressed fits and suits a finger", async (t) => {
  for (const viewport of [PHONE.viewport, { width: 568, height: 320 }]) {
    const page = await open(t, SMALL, { ...PHONE, viewport });
    for (const hash of [SMALL, "v=2&lesson=4&end"]) {
      await follow(page, hash);
      const unfit = await page.$$eval(
        "button, select, summary, [type=range], #tools label",
        (all) =>
          all
            .filter((element) => {
              const { width, height, left, right, bottom } = element.getBoundingClientRect();
              const beyond = left < 0 || right > innerWidth;
              const below = element.closest("main") && bottom > innerHeight;
              return element.checkVisibility() && (Math.min(width, height) < 44 || beyond || below);
            })
            .map((element) => element.outerHTML),
      );
      assert.deepEqual(unfit, [], `${viewport.width} ${hash}`);
    }
  }
});
