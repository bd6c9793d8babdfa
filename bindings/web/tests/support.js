import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { chromium, firefox } from "playwright-core";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const BUILD = process.env.VOLERY_BUILD ?? path.join(PACKAGE, "../../build");

export function run(program, parameters, cwd) {
  return execFileSync(program, parameters, { cwd, encoding: "utf8", stdio: "pipe" });
}

/** A folder outside the checkout, which goes when the test ends. */
export function temporaryFolder(test) {
  const folder = mkdtempSync(path.join(tmpdir(), "volery-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** What the browser tests run in: `chromium`, or it as `slow` or `phone`, or `firefox`. */
export const DEVICE = process.env.VOLERY_DEVICE ?? "chromium";

export function launchBrowser() {
  if (DEVICE === "firefox")
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: run("which", ["firefox-esr"]).trim(),
      headless: false, // or it has no WebGL
      firefoxUserPrefs: {
        "webgl.force-enabled": true,
        "ui.prefersReducedMotion": 1,
        "browser.download.alwaysOpenPanel": false, // which would take the keyboard
      },
    });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? run("which", ["chromium"]).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/** Collects what the page logs as an error, throws, or fetches from elsewhere. */
export function watchForFaults(page) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" || /INVALID_/.test(message.text())) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!/^(file|data|blob):/.test(request.url())) faults.push(`fetched ${request.url()}`);
  });
  return faults;
}
