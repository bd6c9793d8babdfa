// Joins the TypeScript and the WebAssembly into one file.
//
//   node bundle.js module WASM_FOLDER OUTPUT.js
//   node bundle.js page WASM_FOLDER OUTPUT.html
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

const [kind, wasmFolder, output] = process.argv.slice(2);
const here = path.dirname(fileURLToPath(import.meta.url));

/** @type {import("esbuild").Plugin} */
const wasm = {
  name: "wasm",
  setup(bundler) {
    const stem = path.resolve(wasmFolder, kind);
    bundler.onResolve({ filter: /^wasm:/ }, (found) => ({ path: found.path, namespace: "wasm" }));
    bundler.onLoad({ filter: /glue/, namespace: "wasm" }, async () => ({
      contents: await readFile(`${stem}.js`),
    }));
    bundler.onLoad({ filter: /code/, namespace: "wasm" }, async () => ({
      contents: gzipSync(await readFile(`${stem}.wasm`), { level: 9 }),
      loader: "binary",
    }));
  },
};

/**
 * @param {string} entry
 * @param {Record<string, string>} constants
 */
async function bundle(entry, constants = {}) {
  const { outputFiles } = await build({
    entryPoints: [path.join(here, entry)],
    bundle: true,
    // A page that is opened from disk can start no worker that is a module.
    format: kind === "page" ? "iife" : "esm",
    target: ["es2022", "safari16.4"],
    minify: true,
    keepNames: kind === "module",
    // The glue makes a URL for the code, which it never uses and a user's bundler would follow.
    define: { "import.meta.url": '"file:///"', ...constants },
    plugins: [wasm],
    write: false,
  });
  return outputFiles[0].text;
}

/** The page's policy lets only its own script and style run, and lets nothing be fetched. */
async function page() {
  const worker = await bundle("page/worker/main.ts");
  const script = await bundle("page/main.ts", { WORKER_SOURCE: JSON.stringify(worker) });
  const style = await bundle("page/style.css");
  /** @param {string} text */
  const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy =
    `default-src 'none'; img-src data:; worker-src blob:; style-src ${hash(style)}; ` +
    `script-src ${hash(script)} 'wasm-unsafe-eval'`;
  return (await readFile(path.join(here, "page/index.html"), "utf8"))
    .replace("{{policy}}", policy)
    .replace("<style></style>", () => `<style>${style}</style>`)
    .replace('<script type="module"></script>', () => `<script type="module">${script}</script>`);
}

/** Volery's license, and those of the libraries that are compiled in, where Debian has them. */
async function licenses() {
  const libraries = ["fast-float", "fmt", "glm", "hwy", "stb", "tomlplusplus", "utfcpp"];
  const files = ["emscripten", ...libraries.map((name) => `lib${name}-dev`)]
    .map((name) => `/usr/share/doc/${name}/copyright`)
    .filter((file) => existsSync(file));
  files.push(path.join(wasmFolder, "meshoptimizer-notice.txt"));
  const texts = [path.join(here, "../../LICENSE"), ...files].map((file) => readFile(file, "utf8"));
  return (await Promise.all(texts)).join("\n\n");
}

await mkdir(path.dirname(output), { recursive: true });
if (kind === "page") {
  const comment = (await licenses()).replaceAll(/-(?=-)/g, "- ");
  await writeFile(output, `${await page()}<!--\n${comment}-->\n`);
} else {
  await writeFile(output, await bundle("src/index.ts"));
  await writeFile(path.join(path.dirname(output), "LICENSES"), await licenses());
}
