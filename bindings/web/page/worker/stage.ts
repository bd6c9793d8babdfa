// The flock on show. It keeps the scene that was asked for apart from the one that runs.
import type { NativeScene } from "../../src/native.js";
import type { Value } from "../../src/types.js";
import {
  type Asked,
  type Change,
  FEWEST,
  type Link,
  type Prelude,
  type Timing,
  type Tuning,
} from "../protocol.js";
import { writeValue } from "../values.js";
import { countsOf, totalOf } from "./capacity.js";
import { keysOf } from "./keys.js";
import { changed, Origin } from "./origin.js";
import { borrow, type PageEngine, type Show } from "./show.js";

// What a step may take, in milliseconds: unasked, for a count that the user chose, and to be timed.
const USUAL_BUDGET = 14;
const CHOSEN_BUDGET = 100;
const TIMED_BUDGET = 200;

/** The goals, obstacles and the like whose keys are sent to the page. */
const MOST_ITEMS = 100;

const SIZE = "world.size";

export class Stage {
  readonly show: Show;
  #origin: Origin | undefined;
  /** How many boids each count is short of what was asked. */
  #missing: [path: string, count: number][] = [];
  /** Undoes the shrinking of the world. */
  #regrow: Change[] = [];

  constructor(private readonly engine: PageEngine) {
    const blank = engine.Scene.fromText("species.boid.count = 0", []);
    this.show = borrow(blank, (scene) => engine.Show.make(scene));
  }

  get origin(): Origin {
    if (!this.#origin) throw new Error("no scene is open");
    return this.#origin;
  }

  async open(link: Link, prelude?: Prelude): Promise<string[]> {
    const origin = await Origin.of(this.engine, link.source);
    try {
      const warnings = borrow(origin.tuned(link), (asked) => {
        const first = changed(asked, prelude?.changes ?? []);
        borrow(first, (scene) =>
          this.#run(scene, origin.capacity.affordable(scene, USUAL_BUDGET), "anew", origin),
        );
        return asked.warnings();
      });
      this.#origin?.scene.delete();
      this.#origin = origin;
      if (prelude) {
        this.show.pass(prelude.seconds);
        this.retune(link);
      }
      return warnings;
    } finally {
      if (this.#origin !== origin) origin.scene.delete();
    }
  }

  set(path: string, value: Value | null): void {
    if (path.endsWith(".count") || (path === SIZE && this.#regrow.length > 0)) {
      this.#ask(this.#asked([[path, value]]));
      return;
    }
    if (value === null) this.show.erase(path);
    else this.show.set(path, value);
    if (path === "world.seed") this.restart();
  }

  retune(tuning: Tuning): void {
    const seed = (): string =>
      borrow(this.show.scene(), (scene) => String(scene.get("world.seed")));
    const before = seed();
    this.#ask(this.origin.tuned(tuning));
    if (seed() !== before) this.restart();
  }

  restart(): void {
    borrow(this.show.scene(), (scene) => this.show.replace(scene, true));
  }

  lower(share: number): void {
    const total = Math.max(this.#running() * share, FEWEST);
    borrow(this.#asked(), (asked) => this.#run(asked, total, "anew"));
  }

  runAll(): void {
    borrow(this.#asked(), (asked) => this.#run(asked, totalOf(asked), "anew"));
  }

  toml(): string {
    return borrow(this.#asked(), (asked) => asked.toToml());
  }

  timeWith(index: string): Timing {
    const { capacity } = this.origin;
    const scene = borrow(this.show.scene(), (now) => changed(now, [["world.index", index]]));
    return borrow(scene, () => {
      const timed = capacity.affordable(scene, TIMED_BUDGET);
      const more = Math.max(totalOf(scene), 1) / Math.max(timed, 1);
      return {
        milliseconds: capacity.stepMilliseconds(scene, timed) * more ** 2,
        estimated: more > 1,
      };
    });
  }

  /** None until a scene is open. */
  describe(): Asked | undefined {
    const origin = this.#origin;
    if (!origin) return undefined;
    return borrow(this.#asked(), (asked) => {
      const all = keysOf(this.engine.Scene, asked);
      const species = asked.names("species");
      const chosen = species[this.show.status().species];
      const placed = all.filter(({ section }) => section !== "world" && section !== "species");
      const items = [...new Set(placed.map(({ section, item }) => `${section}.${item}`))];
      const listed = new Set(["world.", `species.${chosen}`, ...items.slice(0, MOST_ITEMS)]);
      return {
        tuning: origin.tuningOf(all),
        species,
        keys: all
          .filter(({ section, item }) => listed.has(`${section}.${item}`))
          .map((key) => ({ ...key, original: origin.keys.get(key.path)?.value })),
        unlistedItems: Math.max(items.length - MOST_ITEMS, 0),
        total: totalOf(asked),
        running: this.#running(),
      };
    });
  }

  #running(): number {
    return borrow(this.show.scene(), totalOf);
  }

  /** The scene that runs, with its lowering undone and some more changes. */
  #asked(changes: Change[] = []): NativeScene {
    return borrow(this.show.scene(), (scene) => {
      const counts = this.#missing.map(([path, more]): Change => [
        path,
        Number(scene.get(path)) + more,
      ]);
      return changed(scene, [...counts, ...this.#regrow, ...changes]);
    });
  }

  /** Puts the flock under another scene, and frees that. */
  #ask(scene: NativeScene): void {
    borrow(scene, (asked) => {
      const [wanted, running] = [totalOf(asked), this.#running()];
      const settled = wanted <= running || wanted === borrow(this.#asked(), totalOf);
      const total = settled
        ? Math.min(wanted, running)
        : this.origin.capacity.affordable(asked, CHOSEN_BUDGET);
      this.#run(asked, total, "live");
    });
  }

  #run(asked: NativeScene, total: number, how: "anew" | "live", { capacity } = this.origin): void {
    borrow(capacity.thinned(asked, total), (fewer) => {
      if (how === "anew") this.show.replace(fewer, false);
      else this.show.setScene(fewer);
      const short = countsOf(asked).map(([path, count]): [string, number] => [
        path,
        count - Number(fewer.get(path)),
      ]);
      this.#missing = short.filter(([, count]) => count > 0);
      const shrunk = writeValue(fewer.get(SIZE)) !== writeValue(asked.get(SIZE));
      this.#regrow = shrunk ? [[SIZE, asked.isSet(SIZE) ? asked.get(SIZE) : null]] : [];
    });
  }
}
