// How many boids this device can run, and a scene with that many.
import type { NativeScene } from "../../src/native.js";
import { FEWEST, MOST } from "../protocol.js";
import { keysOf } from "./keys.js";
import { borrow, type PageEngine, type Show } from "./show.js";

const TURNS = 3;
// In milliseconds. A browser's clock may count whole ones.
const SHORTEST_TURN = 6;
const LONGEST_REPEATED = 80;

export function countsOf(scene: NativeScene): [path: string, count: number][] {
  const paths = scene.names("species").map((name) => `species.${name}.count`);
  return paths.map((path) => [path, Number(scene.get(path))]);
}

export function totalOf(scene: NativeScene): number {
  return countsOf(scene).reduce((total, [, count]) => total + count, 0);
}

function withDigits(number: number, digits: number): number {
  return Number(number.toPrecision(digits));
}

function meanStep(trial: Show): number {
  const start = performance.now();
  let steps = 0;
  do {
    trial.step();
    steps++;
  } while (performance.now() - start < SHORTEST_TURN);
  return (performance.now() - start) / steps;
}

export class Capacity {
  /** `usualTotal` is the count that the scene's box was made for. */
  constructor(
    private readonly engine: PageEngine,
    private readonly usualTotal: number,
  ) {}

  /** A copy with about `total` boids. A few predators stay as few as they are. */
  thinned(scene: NativeScene, total: number): NativeScene {
    const copy = scene.copy();
    const share = total / totalOf(scene);
    if (!(share < 1)) return copy;
    for (const [path, count] of countsOf(scene))
      copy.set(path, Math.max(Math.min(count, 10), Math.floor(withDigits(count * share, 2))));
    this.#shrink(copy, total / Math.min(totalOf(scene), this.usualTotal));
    return copy;
  }

  /**
   * How many boids take a step in about so many milliseconds. It times ever larger flocks, so that
   * a huge one is never made on a device that it would stall.
   */
  affordable(scene: NativeScene, budget: number): number {
    const wanted = Math.min(totalOf(scene), MOST);
    for (let total = 2 * FEWEST; total < wanted; total *= 2) {
      const room = budget / this.stepMilliseconds(scene, total);
      // Twice the boids take up to four times as long.
      if (room < 2) return Math.min(Math.max(total * Math.sqrt(room), FEWEST), wanted);
    }
    return wanted;
  }

  /** Fewer boids flock as before if they are as dense, so a torus with no places in it shrinks. */
  #shrink(scene: NativeScene, share: number): void {
    const keys = keysOf(this.engine.Scene, scene);
    const hasPlaces = keys.some(
      (key) => key.within === "at" || (key.given && key.within.endsWith(".at")),
    );
    if (share >= 1 || hasPlaces || scene.get("world.edges") !== "wrap") return;
    const size = scene.get("world.size") as number[];
    const radii = keys.filter(
      (key) => /^(?!spawn).*\.radius$|^zones/.test(key.within) && key.applies,
    );
    const reach = Math.max(0, ...radii.map((key) => Number(key.value)).filter(Number.isFinite));
    const scale = Math.max(share ** (1 / size.length), (4 * reach) / Math.min(...size));
    if (scale < 1)
      scene.set(
        "world.size",
        size.map((side) => withDigits(side * scale, 3)),
      );
  }

  stepMilliseconds(scene: NativeScene, total: number): number {
    const trial = borrow(this.thinned(scene, total), (fewer) => this.engine.Show.make(fewer));
    trial.step(); // the first takes its memory
    let milliseconds = meanStep(trial);
    // The best of a few, since a device is often busy with something else for a moment.
    for (let turn = 1; turn < TURNS && milliseconds < LONGEST_REPEATED; turn++)
      milliseconds = Math.min(milliseconds, meanStep(trial));
    trial.delete();
    return milliseconds;
  }
}
