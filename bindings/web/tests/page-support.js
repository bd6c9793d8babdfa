import assert from "node:assert/strict";
import path from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { BUILD, launchBrowser, watchForFaults } from "./support.js";

export const PAGE = path.join(BUILD, "web/index.html");
export const DESK = { viewport: { width: 800, height: 500 } };
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

const browser = await launchBrowser();
after(() => browser.close());

/** With reduced motion the page starts paused, so that a test decides how many steps it takes. */
export async function open(test, hash, { prepare, ...options } = {}) {
  const page = await blankPage(test, options);
  if (prepare) await page.addInitScript(prepare);
  await page.goto(`${pathToFileURL(PAGE)}#${hash}`);
  await page.locator("#rules .control, .broken").first().waitFor({ state: "attached" });
  return page;
}

/** Fails the test if the page logs an error. */
export async function blankPage(test, options) {
  const page = await browser.newPage({ ...DESK, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(120_000);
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

export function step(page, steps) {
  return button(page, "One step").evaluate((element, times) => {
    for (let i = 0; i < times; i++) element.click();
  }, steps);
}

/** Waits for a text, or for a match of a pattern. */
export function reads(page, selector, text) {
  const hasText = typeof text === "string" ? new RegExp(`^${text}$`) : text;
  return page.locator(selector, { hasText }).first().waitFor();
}

/** The canvas' next picture, as a PNG in a data URL. */
export function picture(page) {
  return page.evaluate(async () => {
    dispatchEvent(new Event("resize"));
    await new Promise(requestAnimationFrame);
    return document.querySelector("canvas").toDataURL();
  });
}

export function load(page, name, content, ...others) {
  const files = [[name, content], ...others].map(([fileName, bytes]) => ({
    name: fileName,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(bytes),
  }));
  return page.locator("#file").setInputFiles(files);
}

export async function download(page) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download").click(),
  ]);
  return Buffer.concat(await (await file.createReadStream()).toArray()).toString();
}
