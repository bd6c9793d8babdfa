// The flock on show: where its scene came from, and how many boids this device gets.
import type { NativeScene } from "../src/native.js";
import type { Value } from "../src/types.js";
import { withCommas } from "./dom.js";
import { type Link, type Source, writeValue } from "./link.js";
import { say } from "./notice.js";
import { borrow, type Key, type PageEngine, type Show, type View } from "./show.js";

/** No flock is lowered below this. */
const FEWEST = 500;
/** More would take the tab's memory and minutes of its time. */
const MOST = 500_000;
/** What a step may take of a frame, in milliseconds. */
const STEP_BUDGET = 14;

function countsOf(scene: NativeScene): [path: string, count: number][] {
  const paths = scene.names("species").map((name) => `species.${name}.count`);
  return paths.map((path) => [path, Number(scene.get(path))]);
}

function totalOf(scene: NativeScene): number {
  return countsOf(scene).reduce((total, [, count]) => total + count, 0);
}

/** The path of the largest species' count. */
function mainCount(scene: NativeScene): string {
  const [largest] = countsOf(scene).sort((a, b) => b[1] - a[1]);
  if (!largest) throw new Error("the scene has no species. Add one, such as [species.bird]");
  return largest[0];
}

/** A copy with about `total` boids. A few predators stay as few as they are. */
function thinned(scene: NativeScene, total: number): NativeScene {
  const copy = scene.copy();
  const share = total / totalOf(scene);
  for (const [path, count] of share < 1 ? countsOf(scene) : [])
    copy.set(path, Math.max(Math.min(count, 10), Number((count * share).toPrecision(2)) >> 0));
  return copy;
}

export class Flock {
  readonly show: Show;
  readonly view: View = {
    paused: false,
    timeScale: 1,
    following: false,
    showIndex: false,
    showTurbulence: false,
    tool: 0,
  };
  source: Source = { name: "" };
  /** Whether the count is still the page's to lower, and not the user's choice. */
  mayLower = false;

  #keys: Key[] = [];
  #keysRevision = -1;
  #original = { keys: [] as Key[], countPath: "" };
  #wanted: [path: string, count: number][] = [];

  constructor(private readonly engine: PageEngine) {
    const blank = engine.Scene.fromText("species.boid.count = 0", []);
    this.show = borrow(blank, (scene) => engine.Show.make(scene));
  }

  get keys(): Key[] {
    const { revision } = this.show.status();
    if (revision !== this.#keysRevision)
      this.#keys = borrow(this.show.scene(), (scene) => this.engine.Show.keysOf(scene));
    this.#keysRevision = revision;
    return this.#keys;
  }

  /** Shows another scene. If that throws, the old one stays. */
  open({ source, count, seed, changes }: Link): void {
    const { Scene } = this.engine;
    const read =
      "name" in source ? Scene.load(source.name) : Scene.fromText(source.toml, source.files);
    borrow(read, (scene) => {
      const original = { keys: this.engine.Show.keysOf(scene), countPath: mainCount(scene) };
      if (count !== undefined) scene.set(original.countPath, count);
      if (seed !== undefined) scene.set("world.seed", seed);
      for (const [path, value] of changes) {
        if (value === null) scene.erase(path);
        else scene.set(path, value);
      }
      const total = this.#affordable(scene);
      this.#start(scene, total, false);
      this.source = source;
      this.#original = original;
      this.#wanted = countsOf(scene);
      this.mayLower = true;
      if (total < totalOf(scene)) this.#sayLowered();
    });
  }

  /** What opens this scene again, as it is now. */
  link(): Link {
    const now = new Map(this.keys.map((key) => [key.path, key]));
    const before = new Map(this.#original.keys.map((key) => [key.path, key]));
    const { countPath } = this.#original;
    const changes = new Map<string, Value | null>();
    for (const { path, section, item, given } of before.values()) {
      if (!now.has(path) && given) changes.set(`${section}.${item}`, null);
      else if (given && !now.get(path)?.given) changes.set(path, null);
    }
    for (const { path, given, value } of now.values()) {
      const old = before.get(path);
      if (given && !(old?.given && writeValue(old.value) === writeValue(value)))
        changes.set(path, value);
    }
    changes.delete(countPath);
    changes.delete("world.seed");
    return {
      source: this.source,
      count: Number(now.get(countPath)?.value ?? 0),
      seed: BigInt(String(now.get("world.seed")?.value)),
      changes: [...changes],
    };
  }

  /** `null` returns a key to its default, or removes an item. */
  set(path: string, value: Value | null): void {
    if (path.endsWith(".count")) {
      if (Number(value) > MOST) throw new Error(`This page runs up to ${withCommas(MOST)} boids.`);
      this.mayLower = false;
    }
    if (value === null) this.show.erase(path);
    else this.show.set(path, value);
    if (path === "world.seed") this.restart();
  }

  restart(): void {
    borrow(this.show.scene(), (scene) => this.show.replace(scene, true));
  }

  /** Starts again with this share of the boids. */
  lower(share: number): void {
    const { count } = this.show.status();
    if (!this.mayLower || count <= 1.2 * FEWEST) return;
    const total = Math.max(count * share, FEWEST);
    borrow(this.show.scene(), (scene) => this.#start(scene, total, true));
    this.#sayLowered();
  }

  #start(scene: NativeScene, total: number, keepView: boolean): void {
    borrow(thinned(scene, total), (fewer) => this.show.replace(fewer, keepView));
  }

  /** Times ever larger flocks, so that a huge one is never made on a device that it would stall. */
  #affordable(scene: NativeScene): number {
    const wanted = Math.min(totalOf(scene), MOST);
    let total = FEWEST;
    while (total < wanted) {
      const room = STEP_BUDGET / this.#stepMilliseconds(scene, total);
      // In a box of one size, twice the boids take up to four times as long.
      if (room < 4) return Math.min(total * Math.sqrt(Math.max(room, 1)), wanted);
      total *= 2;
    }
    return wanted;
  }

  #stepMilliseconds(scene: NativeScene, total: number): number {
    const trial = borrow(thinned(scene, total), (fewer) => this.engine.Show.make(fewer));
    const times = [0, 1, 2].map(() => {
      const start = performance.now();
      trial.step();
      return performance.now() - start;
    });
    trial.delete();
    return Math.min(...times);
  }

  #sayLowered(): void {
    const wanted = this.#wanted;
    const total = wanted.reduce((sum, [, count]) => sum + count, 0);
    const runAll = (): void => {
      for (const [path, count] of wanted) this.set(path, count);
      this.restart();
    };
    say(
      `Lowered from ${withCommas(total)} boids to ${withCommas(this.show.status().count)}, ` +
        "to run smoothly on this device.",
      total <= MOST ? { label: "Run all", act: runAll } : undefined,
    );
  }
}
