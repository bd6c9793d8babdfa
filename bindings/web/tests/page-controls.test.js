import assert from "node:assert/strict";
import { test } from "node:test";

import {
  button,
  chooseTool,
  CHROMIUM_ONLY,
  drag,
  follow,
  inPicture,
  load,
  notices,
  numberIn,
  open,
  PHONE,
  picture,
  reads,
  sceneOf,
  SMALL,
  step,
  type,
} from "./page-support.js";

const ALONE = "world.size = [40, 40]\nspecies.a.count = 1";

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
  for (const viewport of [
    PHONE.viewport,
    { width: 320, height: 568 },
    { width: 568, height: 320 },
  ]) {
    const page = await open(t, SMALL, { ...PHONE, viewport });
    for (const hash of [SMALL, "v=2&lesson=4&end"]) {
      await follow(page, hash);
      const unfit = await page.$$eval(
        "button, select, summary, [type=range], #tools label, .switch",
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

test("on a narrow desk, every tool is within the picture", async (t) => {
  const page = await open(t, SMALL, { viewport: { width: 761, height: 600 } });
  const { x, width } = await page.locator("canvas").boundingBox();
  const tools = await page.locator("#tools").boundingBox();
  assert.ok(tools.x >= x && tools.x + tools.width <= x + width);
});

test("the rules' sliders reach every state, and a list needs no brackets", async (t) => {
  const page = await open(t, "scene=sheep&count=10&seed=0");
  assert.equal(await page.getByLabel("Cohesion, as a number").first().inputValue(), "0.02");
  await page.getByRole("slider", { name: "Alignment" }).press("Home");
  const fold = page.locator("details", { hasText: "Goal fold" });
  await fold.locator("summary").click();
  const states = fold.getByLabel("States", { exact: true });
  await states.fill("graze, run");
  await states.press("Enter");
  const scene = await sceneOf(page);
  for (const state of ["graze", "run"])
    assert.equal(scene.get(`species.sheep.states.${state}.alignment.weight`), 0);
  assert.deepEqual(scene.get("goals.fold.states"), ["graze", "run"]);

  await page.getByLabel("Cohesion, as a number").first().fill("{}");
  await page.keyboard.press("Enter");
  await reads(page, "#notice", /^Cohesion must be .* not "{}"/);
  await page.getByLabel("Scene").selectOption("mill");
  await page.locator("#notice .error").waitFor({ state: "detached" });
});

test("a held arrow key loses no step", async (t) => {
  const page = await open(t, `${SMALL}&species.boid.cohesion.weight=0`);
  await button(page, "Play").click();
  const slider = page.getByRole("slider", { name: "Cohesion" });
  await slider.focus();
  for (let i = 0; i < 30; i++) await page.keyboard.down("ArrowRight");
  await page.keyboard.up("ArrowRight");
  const expected = 30 * Number(await slider.getAttribute("step"));
  assert.ok(Math.abs((await sceneOf(page)).get("species.boid.cohesion.weight") - expected) < 1e-9);
});

test(
  "a finger that scrolls leaves a slider alone, and one that slides moves it",
  CHROMIUM_ONLY,
  async (t) => {
    const page = await open(t, SMALL, PHONE);
    const session = await page.context().newCDPSession(page);
    const slider = page.getByRole("slider", { name: "Alignment" });
    const weight = async () => (await sceneOf(page)).get("species.boid.alignment.weight");
    const swipe = async (right, down) => {
      await slider.scrollIntoViewIfNeeded();
      const { x, y, width, height } = await slider.boundingBox();
      for (let i = 0; i <= 7; i++) {
        const point = { x: x + 0.7 * width + i * right, y: y + height / 2 + i * down };
        await session.send("Input.dispatchTouchEvent", {
          type: `touch${i === 0 ? "Start" : i < 7 ? "Move" : "End"}`,
          touchPoints: i < 7 ? [point] : [],
        });
      }
    };
    const before = await weight();
    await swipe(2, -12);
    assert.equal(await weight(), before);
    assert.equal(Number(await slider.inputValue()), before);
    await swipe(10, 1);
    assert.ok((await weight()) > before);
  },
);
