// The address: #scene=classic&count=2000&seed=7, then each key that was changed.
import type { Value } from "../src/types.js";

/** A built-in scene, or the text of a file. */
export type Source =
  { name: string } | { toml: string; title: string; files: [string, Uint8Array][] };

export interface Link {
  source: Source;
  /** Of the scene's largest species. */
  count?: number;
  seed?: bigint;
  /** `null` erases. */
  changes: [path: string, value: Value | null][];
}

/** Chat and mail programs cut longer addresses. */
const LONGEST = 8000;

/** JSON, but for the two numbers that it lacks: `inf`, and whole ones beyond 2^53. */
export function writeValue(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(writeValue).join(", ")}]`;
  if (value === Infinity) return "inf";
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

/** What is no JSON is a bare word, for the engine to accept or refuse. */
export function readValue(text: string): Value {
  const word = text.trim();
  if (/^(inf|∞)$/i.test(word)) return Infinity;
  if (/^-?\d{16,}$/.test(word)) return BigInt(word);
  if (/^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(word)) return Number(word.replace(",", "."));
  try {
    return JSON.parse(word) as Value;
  } catch {
    return word;
  }
}

function wholeOf(name: string, text: string, form: RegExp): bigint {
  if (form.test(text)) return BigInt(text);
  throw new Error(`${name} must be a whole number, not "${text.slice(0, 40)}"`);
}

export function readLink(hash: string, usualScene: string): Link {
  const link: Link = { source: { name: usualScene }, changes: [] };
  for (const [name, text] of new URLSearchParams(hash.replace(/^#/, ""))) {
    if (name === "scene") link.source = { name: text };
    else if (name === "toml") link.source = { toml: text, title: "shared", files: [] };
    else if (name === "count") link.count = Number(wholeOf(name, text, /^\d+$/));
    else if (name === "seed") link.seed = wholeOf(name, text, /^-?\d+$/);
    else link.changes.push([name, text === "" ? null : readValue(text)]);
  }
  return link;
}

/** None for a scene that a link can't hold. */
export function writeLink({ source, count, seed, changes }: Link): string | undefined {
  if ("files" in source && source.files.length > 0) return undefined;
  const hash = new URLSearchParams([
    "name" in source ? ["scene", source.name] : ["toml", source.toml],
    ["count", String(count)],
    ["seed", String(seed)],
    ...changes.map(([path, value]) => [path, value === null ? "" : writeValue(value)]),
  ]).toString();
  return hash.length <= LONGEST ? `#${hash}` : undefined;
}
