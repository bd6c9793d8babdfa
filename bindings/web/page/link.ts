// The address: #v=3&scene=classic&count=2000&seed=7, then each key that was changed, then &end.
// One that begins so and lacks its end has been cut off. Links without `v` have no end.
import { FORMER_SCENES } from "./former-scenes.js";
import type { Link, OwnSource, Source, Tuning } from "./protocol.js";
import { readValue, writeValue } from "./values.js";

const VERSION = "3";

/** Chat and mail programs cut longer addresses. */
export const LONGEST = 8000;

/** A source that lies in this browser's store, since no link could hold it. */
export interface Kept {
  kept: string;
  title: string;
}

export interface Address extends Tuning {
  source: Source | Kept;
  /** The step of the lesson, from 1. */
  lesson?: number;
  /** Whether it looks like the beginning of a longer link, though it can't be told. */
  doubtful?: boolean;
}

function cutOff(): never {
  throw new Error("its end is missing");
}

function wholeOf(name: string, text: string, form: RegExp): bigint {
  if (form.test(text)) return BigInt(text);
  throw new Error(`${name} must be a whole number, not "${text.slice(0, 40)}"`);
}

/** The pairs of a name and a text, without the marks of wholeness. */
function entriesOf(hash: string): { entries: [string, string][]; checked: boolean } {
  let parts = hash.replace(/^#/, "").split("&").filter(Boolean);
  const checked = /^v(=|$)/.test(parts[0] ?? "");
  if (checked) {
    // A link at the end of a sentence takes its punctuation along.
    if (!/^end[^=a-z]*$/.test(parts[parts.length - 1])) cutOff();
    if (!["v=2", `v=${VERSION}`].includes(parts[0]))
      throw new Error("it is from a newer version of this page");
    parts = parts.slice(1, -1);
  }
  if (parts.some((part) => !part.includes("=")) || /%[\da-f]?$/i.test(hash)) cutOff();
  return { entries: [...new URLSearchParams(parts.join("&"))], checked };
}

export function readAddress(hash: string, usualScene: string): Address {
  const { entries, checked } = entriesOf(hash);
  const named = new Map(entries);
  const address: Address = { source: { name: usualScene }, changes: [] };
  for (const [name, text] of entries) {
    if (name === "scene") address.source = { name: text };
    else if (name === "toml")
      address.source = { toml: text, title: named.get("title") ?? "shared", files: [] };
    else if (name === "kept") address.source = { kept: text, title: named.get("title") ?? "" };
    else if (name === "count") address.count = Number(wholeOf(name, text, /^\d+$/));
    else if (name === "seed") address.seed = wholeOf(name, text, /^-?\d+$/);
    else if (name === "lesson") address.lesson = Number(wholeOf(name, text, /^\d+$/));
    else if (name !== "title") address.changes.push([name, text === "" ? null : readValue(text)]);
  }
  const isCurrent = new RegExp(`^#?v=${VERSION}&`).test(hash);
  if (!isCurrent && "name" in address.source && address.changes.length > 0) {
    const title = address.source.name;
    const toml = FORMER_SCENES.get(title);
    if (toml) address.source = { toml, title, files: [] };
  }
  const lacksSeed = !named.has("seed") && (named.has("count") || named.has("toml"));
  // Removing an item, such as `obstacles.rock=`, leaves no value either, and is usual.
  const lacksValue = /(^|[#&])(world|[^&.]*\.[^&.]*)\.[^&]*=$/.test(hash);
  address.doubtful = !checked && (lacksSeed || lacksValue);
  return address;
}

function entriesFor(source: Source | Kept): string[][] {
  if ("kept" in source)
    return [
      ["kept", source.kept],
      ["title", source.title],
    ];
  if ("name" in source) return [["scene", source.name]];
  return [
    ["toml", source.toml],
    ["title", source.title],
  ];
}

function hashOf(entries: string[][]): string {
  return `#v=${VERSION}&${new URLSearchParams(entries)}&end`;
}

export function writeAddress({ source, count, seed, changes }: Address | Link): string {
  const first = Object.entries({ count, seed }).filter(([, value]) => value !== undefined);
  return hashOf([
    ...entriesFor(source),
    ...first.map(([name, value]) => [name, String(value)]),
    ...changes.map(([path, value]) => [path, value === null ? "" : writeValue(value)]),
  ]);
}

export function lessonAddress(step: number): string {
  return hashOf([["lesson", String(step)]]);
}

export function fitsLink(source: OwnSource): boolean {
  return source.files.length === 0 && source.toml.length <= LONGEST;
}

/** Makes a hash the newest entry of the history, and shows it. Leaving it goes to `before`. */
export function goTo(hash: string, before?: string): void {
  history.pushState({ before }, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange", { newURL: location.href }));
}
