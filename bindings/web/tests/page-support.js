import assert from "node:assert/strict";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { Scene } from "../dist/volery.js";
import { BUILD, DEVICE, launchBrowser, watchForFaults } from "./support.js";

export const PAGE = path.join(BUILD, "web/index.html");
export const SMALL = "scene=classic&count=400&seed=5";
export const DESK = { viewport: { width: 800, height: 500 } };
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

/** For a test that needs Chromium's own means to touch the screen or to reach into a worker. */
export const CHROMIUM_ONLY = { skip: DEVICE === "firefox" };

const SLOWED_BY = 4;

const browser = await launchBrowser();
after(() => browser.close());

/** With reduced motion the page starts paused, so that a test decides how many steps it takes. */
export async function open(test, hash, { prepare, ...options } = {}) {
  const page = await blankPage(test, options);
  if (prepare) await page.addInitScript(prepare);
  await page.goto(`${pathToFileURL(PAGE)}#${hash}`);
  await started(page);
  return page;
}

export function started(page) {
  return page.locator("#rules .control, .broken").first().waitFor({ state: "attached" });
}

export async function reload(page) {
  await page.reload();
  await started(page);
}

/** Fails the test if the page logs an error. */
export async function blankPage(test, options) {
  const wanted = { ...(DEVICE === "phone" ? PHONE : DESK), reducedMotion: "reduce", ...options };
  const page = await browser.newPage(DEVICE === "firefox" ? { viewport: wanted.viewport } : wanted);
  page.setDefaultTimeout(Number(process.env.VOLERY_PATIENCE ?? 120_000));
  if (DEVICE === "slow") {
    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setCPUThrottlingRate", { rate: SLOWED_BY });
  }
  const faults = watchForFaults(page);
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export function chooseTool(page, name) {
  return page.getByRole("radio", { name }).check();
}

/** Waits until the worker has done all that it was asked, and the picture shows it. */
export function settled(page) {
  return page.evaluate(async () => {
    for (let idle = 0; idle < 3;) {
      await new Promise(requestAnimationFrame);
      idle = document.querySelector("main").ariaBusy === "false" ? idle + 1 : 0;
    }
  });
}

export async function step(page, steps) {
  await button(page, "One step").evaluate((element, times) => {
    for (let i = 0; i < times; i++) element.click();
  }, steps);
  await settled(page);
}

/** Waits for a text, or for a match of a pattern. */
export function reads(page, selector, text) {
  const hasText = typeof text === "string" ? new RegExp(`^${text}$`) : text;
  return page.locator(selector, { hasText }).first().waitFor();
}

export async function numberIn(page, selector) {
  await settled(page);
  return Number((await page.locator(selector).textContent()).replaceAll(",", ""));
}

export async function notices(page) {
  await settled(page);
  return page.locator("#notice p").allTextContents();
}

/** Types into the number field of a key, whose fold is opened if need be. */
export async function type(page, title, text, fold = "Count, vision and speed") {
  const field = page.getByLabel(`${title}, as a number`, { exact: true });
  if (!(await field.isVisible())) await page.getByText(fold, { exact: true }).click();
  await field.fill(text);
  await field.press("Enter");
  return field;
}

/** A place in the picture, by shares of its width and height, as a place in the window. */
export async function inPicture(page, right, down) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  return [x + right * width, y + down * height];
}

/** The canvas' picture, as a PNG in a data URL. */
export async function picture(page) {
  await settled(page);
  return page.evaluate(() => document.querySelector("canvas").toDataURL());
}

export function load(page, name, content, ...others) {
  return page.evaluate(
    (files) => {
      const chosen = new DataTransfer();
      for (const [name, bytes] of files) chosen.items.add(new File([new Uint8Array(bytes)], name));
      const chooser = Object.assign(document.querySelector("#file"), { files: chosen.files });
      chooser.dispatchEvent(new Event("change", { bubbles: true }));
    },
    [[name, content], ...others].map(([fileName, bytes]) => [fileName, [...Buffer.from(bytes)]]),
  );
}

/**
 * The text of the file that `press` makes the page give the browser. Playwright reports no
 * downloads in Firefox, so the file is caught on its way.
 */
export async function download(page, press = () => button(page, "Download").click()) {
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    globalThis.saved = undefined;
    URL.createObjectURL = (blob) => ((globalThis.saved ??= blob.text()), createObjectURL(blob));
  });
  await press();
  await page.waitForFunction(() => globalThis.saved !== undefined);
  return page.evaluate(() => globalThis.saved);
}

export async function sceneOf(page) {
  await settled(page);
  return Scene.fromText(await download(page));
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

/** The hash of the link that Copy link puts on the clipboard. */
export async function copiedHash(page) {
  await settled(page);
  await page.evaluate(() => {
    globalThis.copied = new Promise((resolve) => (navigator.clipboard.writeText = resolve));
  });
  await button(page, "Copy link").click();
  return new URL(await page.evaluate(() => globalThis.copied)).hash.slice(1);
}

/** As if the address had been pasted into the same tab. */
export async function follow(page, hash) {
  await page.evaluate((pasted) => (location.hash = pasted), hash);
  await settled(page);
}

export function hashOf(page) {
  return page.evaluate(() => location.hash.slice(1));
}

export function addressMatches(page, pattern) {
  return page.waitForFunction((source) => new RegExp(source).test(location.hash), pattern.source);
}
