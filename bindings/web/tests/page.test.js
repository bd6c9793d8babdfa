import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { build } from "esbuild";

import { Scene, World } from "../dist/volery.js";
import {
  blankPage,
  button,
  chooseTool,
  CHROMIUM_ONLY,
  download,
  load,
  notices,
  numberIn,
  open,
  PAGE,
  PHONE,
  picture,
  reads,
  settled,
  SMALL,
  step,
  type,
} from "./page-support.js";
import { PACKAGE } from "./support.js";

/** What the page should read, by the module alone. */
function orderAfter(steps, changes) {
  const scene = Scene.load("classic");
  const keys = { "species.boid.count": 400, "world.seed": 5, ...changes };
  for (const [path, value] of Object.entries(keys)) scene.set(path, value);
  const world = new World(scene);
  world.step(steps);
  return world.polarization().toFixed(2);
}

test("the page is one file under 2.2 MB", () => {
  assert.ok(statSync(PAGE).size < 2_200_000);
});

test(
  "it opens on a moving flock, with only the three rules' sliders in view",
  CHROMIUM_ONLY,
  async (t) => {
    const page = await open(t, "count=100", { ...PHONE, reducedMotion: "no-preference" });
    assert.ok((await picture(page)) !== (await picture(page)));
    assert.equal(await page.getByRole("slider").count(), 3);
    for (const name of ["Separation", "Alignment", "Cohesion"]) {
      const box = await page.getByRole("slider", { name }).boundingBox();
      assert.ok(box.y + box.height < PHONE.viewport.height, name);
    }
    assert.equal(await page.evaluate(() => document.body.scrollWidth), PHONE.viewport.width);
  },
);

test("a slider, moved by keyboard, changes the flock as its key does in the engine", async (t) => {
  const page = await open(t, SMALL);
  await page.getByRole("slider", { name: "Alignment" }).press("Home");
  await step(page, 600);
  const expected = orderAfter(600, { "species.boid.alignment.weight": 0 });
  assert.notEqual(expected, orderAfter(600, {}));
  await reads(page, "#order", expected);
});

test(
  "taps add boids and obstacles, and the scene downloads with them",
  CHROMIUM_ONLY,
  async (t) => {
    const page = await open(t, SMALL, PHONE);
    await chooseTool(page, "Add");
    await page.touchscreen.tap(100, 150);
    await reads(page, "#count", "412");
    await chooseTool(page, "Obstacle");
    await page.touchscreen.tap(250, 200);
    const [file, toml] = await Promise.all([page.waitForEvent("download"), download(page)]);
    assert.equal(file.suggestedFilename(), "classic.toml");
    const scene = Scene.fromText(toml);
    assert.equal(scene.get("species.boid.count"), 412);
    assert.equal(scene.names("obstacles").length, 1);
  },
);

test("a state and a trigger each have a fold, whose keys reach the scene", async (t) => {
  const page = await open(t, "scene=sheep&count=10");
  await page.getByText("State graze").waitFor();
  const fold = page.locator("details", { hasText: "Trigger alarm" });
  await fold.locator("summary").click();
  await fold.getByLabel("Radius, as a number").fill("3");
  await page.keyboard.press("Enter");
  const scene = Scene.fromText(await download(page));
  assert.equal(scene.get("species.sheep.triggers.alarm.radius"), 3);
});

test("whatever the count, the page's own thread stays free, and it says what it did", async (t) => {
  // Nothing is timed here. A thread that can't run the engine can't be kept waiting by it.
  const prepare = () => delete globalThis.WebAssembly;
  const page = await open(t, SMALL, { prepare });
  await type(page, "Count", "500000");
  await reads(page, "#notice", /Lowered from 500,000 boids to [\d,]+/);
  await button(page, "Run all").click();
  await button(page, "Play").click();
  // A real click would wait for frames, which a software renderer is now slow to show.
  await button(page, "Run fewer").dispatchEvent("click");
  await button(page, "Pause").click();
  await settled(page);
  assert.ok((await numberIn(page, "#count")) < 500_000);

  await type(page, "Count", "500001");
  await reads(page, "#notice .error", /up to 500,000 boids/);
  await type(page, "Count", "300");
  await reads(page, "#count", "300");
  assert.deepEqual(await notices(page), []);
});

test("a bad file gets a message that says what to do, and names stay text", async (t) => {
  const page = await open(t, SMALL);
  await load(page, "typo.toml", "[species.a]\ncuont = 3");
  await reads(page, "#notice", /Nothing was loaded. In line 2 of typo.toml, .*did you mean count/);
  await load(page, "wall.obj", "v 0 0 0");
  await reads(page, "#notice", /wall.obj is not a scene. Press Load, and choose a .toml/);
  await load(page, "a.toml", 'world.size = [9, 9, 9]\nobstacles.a.file = "/models/wall.obj"');
  await reads(page, "#notice", /a.toml needs the file wall.obj. Press Load/);
  assert.equal(await numberIn(page, "#count"), 400);

  const name = "<img src=x onerror=alert(1)>";
  const toml =
    `\ufeff[species."${name}"]\r\ncount = 7\r\n[species."ö"]\r\ncount = 2\r\n` +
    `[goals."${name}"]`;
  await load(page, `${name}.toml`, Buffer.from(toml, "utf16le"), ["spare.obj", ""]);
  await reads(page, "#count", "9");
  await reads(page, "#notice", /Left out spare.obj, which <img .* doesn't name/);
  assert.deepEqual(await page.locator("#species option").allTextContents(), [name, "ö"]);
  await page.getByText(`Goal ${name}`).waitFor();
  assert.equal(await page.locator("img").count(), 0);
});

/** Puts some code before the worker's own. */
function inWorker(code) {
  return `{
    const Plain = Blob;
    Blob = function (parts, options) {
      const isWorker = options?.type === "text/javascript";
      return new Plain(isWorker ? [${JSON.stringify(`(${code})();`)}, ...parts] : parts, options);
    };
  }`;
}

test("a lost context gets a message, and the picture comes back", async (t) => {
  const prepare = inWorker(() => {
    const { getContext } = OffscreenCanvas.prototype;
    OffscreenCanvas.prototype.getContext = function (kind, options) {
      const context = getContext.call(this, kind, options);
      const switcher = context.getExtension?.("WEBGL_lose_context");
      if (switcher) new BroadcastChannel("test").onmessage = ({ data }) => switcher[data]();
      return context;
    };
  });
  const page = await open(t, SMALL, { prepare });
  const before = await picture(page);
  const tell = (what) => page.evaluate((it) => new BroadcastChannel("test").postMessage(it), what);
  await tell("loseContext");
  while ((await notices(page)).length === 0) await page.locator("canvas").press("Shift");
  await reads(page, "#notice", /context was lost/);
  await tell("restoreContext");
  await page.getByText("context was lost").waitFor({ state: "detached" });
  assert.ok((await picture(page)) === before);
});

test("a browser without WebGL 2 gets a message", async (t) => {
  const prepare = inWorker(() => (OffscreenCanvas.prototype.getContext = () => null));
  await reads(await open(t, "", { prepare }), "#notice", /no WebGL 2/);
});

async function checkExampleMoves(t, name) {
  const { outputFiles } = await build({
    entryPoints: [join(PACKAGE, "../../examples/web", name)],
    loader: { ".glb": "binary", ".toml": "text" },
    alias: { volery: join(PACKAGE, "dist/volery.js"), three: "three" },
    absWorkingDir: PACKAGE,
    bundle: true,
    format: "esm",
    write: false,
  });
  const page = await blankPage(t, { viewport: { width: 320, height: 200 } });
  await page.addScriptTag({ type: "module", content: outputFiles[0].text });
  await page.locator("canvas").waitFor();
  const drawn = () =>
    page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      return document.querySelector("canvas").toDataURL();
    });
  await drawn();
  assert.ok((await drawn()) !== (await drawn()));
}

for (const name of ["main.js", "hens.js"])
  test(`the three.js example ${name} draws a moving flock`, (t) => checkExampleMoves(t, name));
