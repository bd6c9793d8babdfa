// Makes a source of the files that the user has chosen, and saves one.
import { make } from "./dom.js";
import type { OwnSource } from "./protocol.js";
import type { Remote } from "./remote.js";
import { readValue } from "./values.js";

const LARGEST_FILE = 64 * 2 ** 20;
const NO_SCENE = /\.(obj|gltf|glb|stl|ply|fbx|png|asc|bin|jpe?g|csv|npy|volery|zip|pdf|docx?)$/i;

function sceneAmong(chosen: File[]): File {
  const scene =
    chosen.find(({ name }) => /\.toml$/i.test(name)) ??
    chosen.find(({ name }) => !NO_SCENE.test(name));
  if (scene) return scene;
  const { name } = chosen[0];
  if (/\.volery$/i.test(name))
    throw new Error(`${name} is a checkpoint, which only the desktop program opens.`);
  throw new Error(
    `${name} is not a scene. ` +
      "Press Load, and choose a .toml scene together with the shapes and models that it names.",
  );
}

/** The strings of a TOML text that are on one line, outside its comments. */
function stringsIn(toml: string): Set<string> {
  const tokens = toml.matchAll(/#.*|'([^'\n]*)'|"((?:[^"\\\n]|\\.)*)"/g);
  // A basic string has the escapes of JSON.
  return new Set(
    [...tokens].map(([, literal, basic]) => literal ?? String(readValue(`"${basic ?? ""}"`))),
  );
}

/** The other files that a glTF names. The engine tells what is wrong with a broken one. */
function urisIn(gltf: string): string[] {
  return [...gltf.matchAll(/"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\.)*")/g)].map(([, quoted]) => {
    const uri = String(readValue(quoted));
    try {
      return decodeURIComponent(uri);
    } catch {
      return uri;
    }
  });
}

/** `unused` has the names of the files that the scene has no use for. */
export async function readFiles(
  remote: Remote,
  chosen: File[],
): Promise<{ source: OwnSource; name: string; unused: string[] }> {
  const scene = sceneAmong(chosen);
  const toml = await remote.call("textOf", withinLimit(scene));
  const source: OwnSource = { toml, title: scene.name.replace(/\.toml$/i, ""), files: [] };
  const unused = new Set(chosen.filter((file) => file !== scene));
  // A browser tells no folders, so each file goes wherever the scene looks for one of its name.
  // The loop goes on to the paths that a glTF adds.
  const paths = stringsIn(toml);
  for (const path of paths) {
    const name = path.split(/[/\\]/).pop() ?? "";
    const file =
      chosen.find((each) => each.name === name) ??
      chosen.find((each) => each.name.localeCompare(name, "en", { sensitivity: "accent" }) === 0);
    if (!file || file === scene) continue;
    unused.delete(file);
    // A copy, which lasts whatever becomes of the file.
    source.files.push([path, await new Response(withinLimit(file).stream()).blob()]);
    if (/\.gltf$/i.test(name))
      for (const uri of urisIn(await file.text())) paths.add(path.slice(0, -name.length) + uri);
  }
  return { source, name: scene.name, unused: [...unused].map(({ name }) => name) };
}

function withinLimit(file: File): File {
  if (file.size <= LARGEST_FILE) return file;
  throw new Error(
    `${file.name} is too large: this page takes up to ${LARGEST_FILE / 2 ** 20} MiB a file.`,
  );
}

export function download(name: string, toml: string): void {
  const href = URL.createObjectURL(new Blob([toml], { type: "application/toml" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
