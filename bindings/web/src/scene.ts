import { nativeClass } from "./engine.js";
import { engine, Keyed } from "./keyed.js";
import type { Edit, NativeBakerClass, NativeScene, NativeSceneClass } from "./native.js";
import type { BakedModel, BuiltInScene, Changes, KeyInfo, Keys, Section, Value } from "./types.js";

const Native = nativeClass(engine, "Scene") as NativeSceneClass;
const Baker = nativeClass(engine, "Baker") as NativeBakerClass;

function isTable(entry: Changes | Value | null): entry is Changes {
  return Object.prototype.toString.call(entry) === "[object Object]";
}

const SECTIONS = [
  "species",
  "goals",
  "obstacles",
  "perches",
  "emitters",
  "sinks",
  "observers",
  "formations",
  "cues",
];

/** Each table comes before its keys. @internal */
export function flatten(changes: Changes, prefix = ""): Edit[] {
  if (!isTable(changes)) throw new TypeError("expected an object of keys");
  return Object.entries(changes).flatMap(([name, entry]): Edit[] => {
    const path = prefix + name;
    if (!isTable(entry)) return [[path, entry]];
    const within = flatten(entry, `${path}.`);
    return SECTIONS.includes(path) ? within : [[path], ...within];
  });
}

function fromKeys(keys: Keys): NativeScene {
  if (!isTable(keys)) throw new TypeError("a scene must be a Scene, or an object of keys");
  const scene = Native.fromText("", []);
  try {
    for (const edit of flatten(keys)) {
      if (edit.length === 1) scene.add(edit[0]);
      else scene.set(edit[0], edit[1] as Value);
    }
  } catch (error) {
    scene.delete();
    throw error;
  }
  return scene;
}

/** What to simulate. The keys are checked against each other when a world is made of them. */
export class Scene extends Keyed {
  /** @internal */
  override get native(): NativeScene {
    return super.native as NativeScene;
  }

  /** From keys such as `{ species: { bird: { count: 500 } } }`, or a copy of another scene. */
  constructor(keys?: Keys | Scene);
  /** @internal */
  constructor(make: () => NativeScene);
  constructor(source: Keys | Scene | (() => NativeScene) = {}) {
    if (source instanceof Scene) super(source.native.copy());
    else super(typeof source === "function" ? source() : fromKeys(source));
  }

  /** One of the built-in `scenes()`. */
  static load(name: string): Scene {
    return new Scene(() => Native.load(name));
  }

  /** Reads TOML. `files` holds the meshes, terrains and models that it names, by name. */
  static fromText(toml: string, files: Record<string, string | Uint8Array> = {}): Scene {
    return new Scene(() => Native.fromText(toml, Object.entries(files)));
  }

  /** Does what an empty table does in TOML, such as `species.bird` or `species.bird.flees.hawk`. */
  add(path: string): void {
    this.native.add(path);
  }

  /** Bakes a species' `look.model` with the clips that it plays, or gives null if it has none. */
  model(species: string): BakedModel | null {
    return Baker.bake(this.native, species);
  }

  /** Whether a key was set, and so doesn't take its default. */
  isSet(path: string): boolean {
    return this.native.isSet(path);
  }

  /** Whether a key has what it needs to have an effect. */
  applies(path: string): boolean {
    return this.native.applies(path);
  }

  /** The path of every key that the scene's items take. */
  paths(): string[] {
    return this.native.paths();
  }

  /** The sorted names in a table, such as those of the species. */
  names(section: Section): string[] {
    return this.native.names(section);
  }

  /** What is legal but probably not meant, such as a key with no effect. */
  warnings(): string[] {
    return this.native.warnings();
  }

  /** The keys that were set. */
  toToml(): string {
    return this.native.toToml();
  }
}

/** The built-in scenes, sorted by name. */
export function scenes(): BuiltInScene[] {
  return Native.scenes();
}

/** Every key, in the order in which to show them. */
export function keys(): KeyInfo[] {
  return Native.keys();
}

/** The entry for a path such as `species.fish.speed.max`. */
export function key(path: string): KeyInfo {
  return Native.key(path);
}
