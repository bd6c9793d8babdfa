// A source, and how other scenes differ from it.
import type { NativeScene } from "../../src/native.js";
import type { Value } from "../../src/types.js";
import type { Change, Key, Source, Tuning } from "../protocol.js";
import { writeValue } from "../values.js";
import { keysOf } from "./keys.js";
import type { PageEngine } from "./show.js";

/** A copy with some changes. */
export function changed(scene: NativeScene, changes: Change[]): NativeScene {
  const copy = scene.copy();
  try {
    for (const [path, value] of changes) {
      if (value === null) copy.erase(path);
      else copy.set(path, value);
    }
  } catch (error) {
    copy.delete();
    throw error;
  }
  return copy;
}

async function sceneOf({ Scene }: PageEngine, source: Source): Promise<NativeScene> {
  if ("name" in source) return Scene.load(source.name);
  const files: [string, Uint8Array][] = [];
  for (const [path, blob] of source.files)
    files.push([path, new Uint8Array(await blob.arrayBuffer())]);
  return Scene.fromText(source.toml, files);
}

export class Origin {
  readonly keys: Map<string, Key>;
  /** The path of the largest species' count. */
  readonly #countPath: string;

  static async of(engine: PageEngine, source: Source): Promise<Origin> {
    const scene = await sceneOf(engine, source);
    if (scene.names("species").length > 0) return new Origin(engine, scene);
    scene.delete();
    throw new Error("the scene has no species. Add one, such as [species.bird]");
  }

  private constructor(
    engine: PageEngine,
    readonly scene: NativeScene,
  ) {
    this.keys = new Map(keysOf(engine.Scene, scene).map((key) => [key.path, key]));
    const counts = scene.names("species").map((name) => `species.${name}.count`);
    [this.#countPath] = counts.sort((a, b) => Number(scene.get(b)) - Number(scene.get(a)));
  }

  tuned({ count, seed, changes }: Tuning): NativeScene {
    // The page writes no link that erases what isn't there, so such a one has lost its value.
    const idle = changes.find(
      ([path, value]) => value === null && this.keys.get(path)?.given === false,
    );
    if (idle) throw new Error(`${idle[0]} has no value`);
    const first: [string, Value | undefined][] = [
      [this.#countPath, count],
      ["world.seed", seed],
    ];
    return changed(this.scene, [
      ...first.filter((each): each is [string, Value] => each[1] !== undefined),
      ...changes,
    ]);
  }

  /** Takes all keys of a scene. */
  tuningOf(keys: Key[]): Tuning {
    const now = new Map(keys.map((key) => [key.path, key]));
    const changes = new Map<string, Value | null>();
    for (const { path, within, given } of this.keys.values()) {
      if (!now.has(path))
        changes.set(outermostMissing(path.slice(0, -within.length - 1), keys), null);
      else if (given && !now.get(path)?.given) changes.set(path, null);
    }
    for (const { path, given, value } of keys) {
      const old = this.keys.get(path);
      if (given && !(old?.given && writeValue(old.value) === writeValue(value)))
        changes.set(path, value);
    }
    changes.delete(this.#countPath);
    changes.delete("world.seed");
    return {
      count: Number(now.get(this.#countPath)?.value ?? 0),
      seed: BigInt(String(now.get("world.seed")?.value)),
      changes: [...changes],
    };
  }
}

/** Of a table that is gone, such as a state's pair rule, or else of the state or item round it. */
function outermostMissing(table: string, keys: Key[]): string {
  const parts = table.split(".");
  for (let length = 2; length < parts.length; length += 2) {
    const outer = parts.slice(0, length).join(".");
    if (!keys.some(({ path }) => path.startsWith(`${outer}.`))) return outer;
  }
  return table;
}
