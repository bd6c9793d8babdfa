import assert from "node:assert/strict";
import { test } from "node:test";

import {
  button,
  follow,
  numberIn,
  open,
  picture,
  reads,
  reload,
  settled,
  SMALL,
  step,
  type,
} from "./page-support.js";

function lesson(number) {
  return `v=2&lesson=${number}&end`;
}

async function go(page, direction, title) {
  await button(page, direction).click();
  await reads(page, "#lesson-title", title);
  await settled(page);
}

test("the lesson brings each rule, vision, each index, and a second chapter", async (t) => {
  const page = await open(t, SMALL);
  await go(page, "Take the lesson", "No rules");
  for (const [i, name] of ["Separation", "Alignment", "Cohesion"].entries()) {
    await go(page, "Next", name);
    assert.equal(await page.getByRole("slider").count(), i + 1);
    assert.ok(Number(await page.getByRole("slider", { name }).inputValue()) > 0);
  }
  await go(page, "Next", "Vision");
  assert.equal(await page.getByRole("slider", { name: "Vision angle" }).inputValue(), "270");
  await reads(page, "#labels span", /^cohesion/);
  for (const index of ["brute", "grid", "tree"]) {
    await button(page, "Next").click();
    await reads(page, "#lesson-times .current", new RegExp(`^${index}[\\d.]+ ms$`));
  }
  for (const title of ["A predator", "A wave of panic", "Landing"]) {
    await go(page, "Next", title);
    assert.ok((await page.getByRole("slider").count()) > 0, title);
  }
  await button(page, "Finish").click();
  await reads(page, "#count", "400");
});

test("a step shows the same from any direction, and after a reload", async (t) => {
  const page = await open(t, lesson(2));
  const separation = await picture(page);
  await go(page, "Next", "Alignment");
  assert.ok((await numberIn(page, "#order")) < 0.2);
  await step(page, 3000);
  assert.ok((await numberIn(page, "#order")) > 0.5);
  await go(page, "Back", "Separation");
  assert.ok((await picture(page)) === separation);
  await go(page, "Next", "Alignment");
  assert.ok((await numberIn(page, "#order")) < 0.2);
  await reload(page);
  await reads(page, "#lesson-title", "Alignment");
  await page.evaluate(() => history.back());
  await reads(page, "#lesson-title", "Separation");
  await follow(page, lesson(99));
  await reads(page, "#notice", /no step 99/);
});

test("the timings come while the flock is paused, and for any count", async (t) => {
  const page = await open(t, lesson(6));
  await reads(page, "#lesson-times caption", /^One step of [\d,]+ boids/);
  await type(page, "Count", "700");
  await reads(page, "#lesson-times caption", /^One step of 700 boids/);
  await type(page, "Count", "100000");
  await reads(page, "#notice", /Lowered from 100,000 boids/);
  const running = (await numberIn(page, "#count")).toLocaleString("en-US");
  await reads(page, "#lesson-times caption", new RegExp(`^One step of ${running} boids`));
});

test("Leave gives the user's scene back, after a double click or a broken link", async (t) => {
  const page = await open(t, SMALL);
  await follow(page, "v=2&scene=cla");
  await page.getByLabel("Cohesion, as a number").fill("3.5");
  await button(page, "Take the lesson").evaluate((start) => [start.click(), start.click()]);
  await reads(page, "#lesson-title", "No rules");
  await follow(page, lesson(99));
  await button(page, "Leave").click();
  await reads(page, "#count", "400");
  assert.equal(await page.getByLabel("Cohesion, as a number").inputValue(), "3.5");
  await button(page, "Undo").click();
  await settled(page);
  assert.notEqual(await page.getByLabel("Cohesion, as a number").inputValue(), "3.5");
});

test("the index is drawn only in its steps, and the hawk leaves the sliders", async (t) => {
  const page = await open(t, lesson(9));
  await reads(page, "#lesson-title", "A predator");
  const plain = await picture(page);
  await go(page, "Back", "A tree");
  await go(page, "Next", "A predator");
  assert.ok((await picture(page)) === plain);
  await page.locator("#species").selectOption("hawk", { force: true });
  await settled(page);
  assert.equal(await page.getByRole("slider").count(), 2);
});
